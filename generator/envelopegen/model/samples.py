"""Small values that fit a shape, for synthetic examples and for witnesses."""

from __future__ import annotations

from typing import Any

from envelopegen.model.search.goals import Goal
from envelopegen.model.search.solver import Solver
from envelopegen.model.shapes import Shape

_MOST_VALUES = 120_000
_DEEPEST = 150


def sample(shape: Shape) -> tuple[Any, ...]:
    """One small value that the shape accepts, or nothing. It is the same every time."""
    answer = Solver().find(Goal((shape,)))
    return written_out(answer.value) if answer.found else ()


def size_of(value: Any) -> int | None:
    """How many values a document holds, or nothing if it is too large or deep to show."""
    level, size = [value], 0
    for _ in range(_DEEPEST):
        size += len(level)
        holders = [held for held in level if isinstance(held, dict | list)]
        if size + sum(map(len, holders)) > _MOST_VALUES:
            break
        if not holders:
            return size
        level = [
            item
            for held in holders
            for item in (held.values() if isinstance(held, dict) else held)
        ]
    return None


def written_out(value: Any) -> tuple[Any, ...]:
    """A copy of a found value in which no two parts are one object, if it can be shown."""

    def copy(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: copy(item) for key, item in part.items()}
        return list(map(copy, part)) if isinstance(part, list) else part

    return () if size_of(value) is None else (copy(value),)
