"""What a search is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, Literal, NamedTuple

from envelopegen.contract.model.shapes import Shape


class Goal(NamedTuple):
    """A value that fits all of some shapes, and none of the others."""

    fits: tuple[Shape, ...] = ()
    misfits: tuple[Shape, ...] = ()

    def also(self, other: Goal) -> Goal:
        return Goal(self.fits + other.fits, self.misfits + other.misfits)


class Answer(NamedTuple):
    state: Literal["found", "none", "unknown"]
    """"none" is a proof. A search that gives up says "unknown"."""
    value: Any = None

    @property
    def found(self) -> bool:
        return self.state == "found"


NONE = Answer("none")
UNKNOWN = Answer("unknown")

Search = Generator[Goal, Answer, Answer]
"""Yields each goal that it needs, so that no chain of shapes can exhaust the stack."""


def found(value: Any) -> Answer:
    return Answer("found", value)


def either(one: Answer, other: Answer) -> Answer:
    """The answer when one of two ways will do."""
    return one if one.found or other is NONE else other


def unshared(value: Any) -> Any:
    """A copy in which no two parts are one object, as they are in a found value."""
    if isinstance(value, dict):
        return {key: unshared(item) for key, item in value.items()}
    return list(map(unshared, value)) if isinstance(value, list) else value
