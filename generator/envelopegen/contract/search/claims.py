"""Breaks "this value fits that shape", and its denial, down to cases of plain facts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from envelopegen.contract.model.facts import listed_values, types_of
from envelopegen.contract.model.shapes import (
    Array,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Contains,
    JsonType,
    KeyNames,
    Not,
    Record,
    Shape,
    Size,
    Unevaluated,
    Union,
)
from envelopegen.contract.search import built
from envelopegen.contract.search.built import NOWHERE
from envelopegen.contract.search.goals import Goal
from envelopegen.runtime.shapes import is_free


@dataclass(frozen=True, slots=True)
class Contents:
    """What a record, array or closed set asks of a value, apart from its constraints."""

    shape: Record | Array | Constants


@dataclass(frozen=True, slots=True)
class Absent:
    key: str


@dataclass(frozen=True, slots=True)
class Misfit:
    """The key or index is there, and its value does not fit the shape."""

    step: str | int
    shape: Shape


@dataclass(frozen=True, slots=True)
class SomeKey:
    """There is a key with such a name and such a value."""

    name: Goal
    value: Goal


@dataclass(frozen=True, slots=True)
class SomeItem:
    """There is an item, from `start` on, that does not fit the shape."""

    start: int
    shape: Shape


Subject = Shape | Constraint | Contents | Absent | Misfit | SomeKey | SomeItem


class Claim(NamedTuple):
    subject: Subject
    holds: bool = True

    def denied(self) -> Claim:
        return Claim(self.subject, not self.holds)


Cases = list[list[Claim]]
"""All the claims of any one case."""


def cases(claim: Claim, kind: JsonType) -> Cases | None:
    """The ways for a value of this kind to meet a claim. A plain fact has none to give."""
    subject, holds = claim
    match subject:
        case Shape():
            if kind not in types_of(subject):
                return [] if holds else [[]]
            parts: list[Subject] = list(subject.constraints)
            if isinstance(subject, Union):
                parts.insert(0, Choice(NOWHERE, subject.variants, subject.exclusive))
            elif isinstance(subject, Record | Array | Constants):
                parts.insert(0, Contents(subject))
            return _all([Claim(part) for part in parts], holds)
        case Not(shape=shape):
            return [[Claim(shape, not holds)]]
        case Conditional(test=test, then=then, otherwise=otherwise):
            return [
                [Claim(test, taken), Claim(branch or built.ANYTHING, holds)]
                for taken, branch in ((False, otherwise), (True, then))
                if holds or branch
            ]
        case Choice():
            possible = [s for s in subject.shapes if kind in types_of(s)]
            return _choice(possible, subject.exclusive, holds)
        case Unevaluated():
            plain = built.evaluated(subject, kind == "object")
            return [[Claim(plain, holds)]] if plain else None
    return None if holds else _denials(subject, kind)


def _all(claims: Sequence[Claim], holds: bool) -> Cases:
    return [list(claims)] if holds else [[claim.denied()] for claim in claims]


def _choice(shapes: Sequence[Shape], exclusive: bool, holds: bool) -> Cases:
    denied = [Claim(shape, False) for shape in shapes]
    if not exclusive or len(shapes) < 2:
        return _all(denied, not holds)
    # "Another one" is a claim of its own, so the pairs are spelt out only where needed.
    cases = [] if holds else [denied]
    for index, shape in enumerate(shapes):
        earlier = shapes[:index] if holds else ()
        rivals = (*earlier, *shapes[index + 1 :])
        cases.append([Claim(shape), Claim(Choice(NOWHERE, rivals), not holds)])
    return cases


def _denials(subject: Subject, kind: JsonType) -> Cases | None:
    ways: Iterable[Subject]
    match subject:
        case Size(least=least, most=most):
            ways = [Size(NOWHERE, *span) for span in _outside(least, most)]
        case Contains(shape=shape, least=least, most=most):
            ways = [Contains(NOWHERE, shape, *span) for span in _outside(least, most)]
        case KeyNames(shape=shape):
            ways = [SomeKey(Goal((), (shape,)), Goal())]
        case Contents(shape=Record() as record):
            ways = _record_faults(record)
        case Contents(shape=Array() as array):
            ways = [Misfit(i, s) for i, s in enumerate(array.prefix) if not is_free(s)]
            if not is_free(array.items):
                ways = [*ways, SomeItem(len(array.prefix), array.items)]
        case Contents(shape=Constants(values=values)) if kind in ("object", "array"):
            whole = (v for v in values if isinstance(v, dict | list))
            return [[Claim(built.spelt_out(value), False) for value in whole]]
        case _:
            return None
    return [[Claim(way)] for way in ways]


def _outside(least: int, most: int | None) -> Iterator[tuple[int, int | None]]:
    if least:
        yield 0, least - 1
    if most is not None:
        yield most + 1, None


def _record_faults(record: Record) -> Iterator[Subject]:
    yield from (Absent(key) for key, field in record.fields.items() if field.required)
    for key, field in record.fields.items():
        if not is_free(field.shape):
            yield Misfit(key, field.shape)
    for name, shape in unlisted_keys(record):
        if not is_free(shape):
            yield SomeKey(name, Goal((), (shape,)))


def unlisted_keys(record: Record) -> list[tuple[Goal, Shape]]:
    """The names that each pattern governs, then those of the rest, with their shapes."""
    listed = built.among(record.fields)
    named = [(built.matching(pattern), shape) for pattern, shape in record.patterns]
    others = Goal((built.STRING,), (listed, *(name for name, _ in named)))
    return [
        *((Goal((name,), (listed,)), shape) for name, shape in named),
        (others, record.rest),
    ]


def span(facts: Iterable[Claim]) -> tuple[int, float]:
    """The least and the most characters, items or keys."""
    sizes = [fact.subject for fact in facts if isinstance(fact.subject, Size)]
    return (
        max((size.least for size in sizes), default=0),
        min((s.most for s in sizes if s.most is not None), default=float("inf")),
    )


def excluded(facts: Iterable[Claim]) -> list[object]:
    """The values that a closed set, denied, rules out."""
    denied = (s.shape for s, holds in facts if isinstance(s, Contents) and not holds)
    return [value for shape in denied for value in listed_values(shape)]
