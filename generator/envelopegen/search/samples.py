"""Small values that fit a shape, for synthetic examples and for witnesses."""

from __future__ import annotations

from typing import Any

from envelopegen.model.shapes import Shape
from envelopegen.search.goals import Goal
from envelopegen.search.solver import Solver


def sample(*shapes: Shape) -> tuple[Any, ...]:
    """One small value that all the shapes accept, or nothing. It is the same every time."""
    answer = Solver().find(Goal(shapes))
    return (unshared(answer.value),) if answer.found else ()


def unshared(value: Any) -> Any:
    """A copy in which no two parts are one object, as they are in a found value."""
    if isinstance(value, dict):
        return {key: unshared(item) for key, item in value.items()}
    return list(map(unshared, value)) if isinstance(value, list) else value
