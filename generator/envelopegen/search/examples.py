"""Makes up a value for an outcome: it fits the shape, and meets every invariant."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from envelopegen.invariants.rules import broken
from envelopegen.judge.faults import Judge, accepts
from envelopegen.model.contract import Outcome
from envelopegen.model.facts import shapes_of_key
from envelopegen.model.shapes import Array, Record, Shape, Union
from envelopegen.search.goals import Goal, unshared
from envelopegen.search.solver import Solver

_MOST_TRIES = 500
"""Changes that are tried for each invariant that is broken."""


def made_up(outcome: Outcome) -> tuple[Any, ...]:
    """One value, or nothing if no change of counts and flags meets the invariants."""
    shape = outcome.shape
    if shape is None:
        return ()
    shapes = [shape, *filter(None, [outcome.when])]

    def fits(value: Any) -> bool:
        return all(accepts(each, value) for each in shapes)

    def count_broken(value: Any) -> int:
        return len(broken(outcome.invariants, value)) + _broken_inside(shape, value)

    for smallest in sample(*shapes):
        for value in filter(fits, _starting_points(shape, smallest)):
            left = count_broken(value)
            while left:
                numbers = sorted({0, 1, 2, 3, *_integers(value)})
                tries = islice(_changed(value, numbers), _MOST_TRIES)
                better = next(
                    (v for v in tries if count_broken(v) < left and fits(v)), None
                )
                if better is None:
                    break
                value, left = better, count_broken(better)
            if not left:
                return (value,)
    return ()


def _starting_points(shape: Shape, smallest: Any) -> Iterator[Any]:
    yield smallest
    yield _with_items(shape, smallest)


def _members(shape: Shape, value: Any) -> Iterator[tuple[Any, Shape]]:
    """Each key or index of a value, with its shape."""
    if isinstance(shape, Record):
        yield from ((key, shapes_of_key(shape, key)[0]) for key in value)
    elif isinstance(shape, Array):
        yield from ((index, shape.item_at(index)) for index in range(len(value)))
    elif isinstance(shape, Union) and (variant := Judge().meant(shape.variants, value)):
        yield from _members(variant, value)


def _broken_inside(shape: Shape, value: Any) -> int:
    inner = (_broken_inside(s, value[step]) for step, s in _members(shape, value))
    return len(broken(shape.invariants, value)) + sum(inner)


def _with_items(shape: Shape, value: Any) -> Any:
    """The value with an item in each empty list, so that a sum need not be zero."""
    if isinstance(shape, Array) and not value:
        return list(sample(shape.items))
    inner = {step: _with_items(s, value[step]) for step, s in _members(shape, value)}
    if not inner:
        return value
    return inner if isinstance(value, dict) else list(inner.values())


def _integers(value: Any) -> Iterator[int]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _integers(item)
    elif type(value) is int:
        yield value


def _changed(value: Any, numbers: list[int]) -> Iterator[Any]:
    """Copies of a value, each with one flag or integer changed."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (number for number in numbers if number != value)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: other} for other in _changed(item, numbers))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            for other in _changed(item, numbers):
                yield [*value[:index], other, *value[index + 1 :]]


def sample(*shapes: Shape) -> tuple[Any, ...]:
    """One small value that all the shapes accept, or nothing. It is the same every time."""
    answer = Solver().find(Goal(shapes))
    return (unshared(answer.value),) if answer.found else ()
