"""Shapes that no contract wrote, made to put a question to the search."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from envelopegen.contract.model.facts import ALL_TYPES
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Cover,
    JsonType,
    Matches,
    Never,
    Not,
    Scalar,
    Shape,
    Size,
    Unevaluated,
    Union,
    record_of,
)
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.contract.search.goals import Goal
from envelopegen.findings import place_at

NOWHERE = place_at(Path())
ANYTHING = Anything(place=NOWHERE)
NEVER = Never(place=NOWHERE)
STRING = Scalar(place=NOWHERE, type="string")
_BRANCHES = 10


@dataclass(eq=False, slots=True, kw_only=True, repr=False)
class _Meeting(Anything):
    goal: Goal


def of_types(kinds: frozenset[JsonType]) -> Shape:
    """Any value of these types. Here "number" stands for those that are not integers."""
    if kinds == ALL_TYPES:
        return ANYTHING
    plain = {"integer": _INTEGER, **PLAIN}
    if "number" in kinds:
        plain["number"] = plain["number"] if "integer" in kinds else _FRACTION
        del plain["integer"]
    return any_of(shape for kind, shape in plain.items() if kind in kinds)


@lru_cache(maxsize=1024)
def meeting(goal: Goal) -> Shape:
    """The shape of the values that meet a goal. The solver remembers answers by shape."""
    if len(goal.fits) == 1 and not goal.misfits:
        return goal.fits[0]
    constraints = (
        *(Choice(NOWHERE, (shape,)) for shape in goal.fits),
        *(Not(NOWHERE, shape) for shape in goal.misfits),
    )
    if not constraints:
        return ANYTHING
    return _Meeting(place=NOWHERE, constraints=constraints, goal=goal)


def opened(goal: Goal) -> Goal:
    """The same goal, with each shape that `meeting` made taken apart again."""
    fits, misfits = [], list(goal.misfits)
    waiting = list(reversed(goal.fits))
    while waiting:
        shape = waiting.pop()
        if type(shape) is _Meeting:
            waiting += reversed(shape.goal.fits)
            misfits += shape.goal.misfits
        else:
            fits.append(shape)
    return Goal(tuple(fits), tuple(misfits))


def among(values: Iterable[Any]) -> Shape:
    listed = tuple(values)
    return Constants(place=NOWHERE, values=listed) if listed else NEVER


def any_of(shapes: Iterable[Shape]) -> Shape:
    variants = tuple(shapes)
    if len(variants) < 2:
        return variants[0] if variants else NEVER
    return Union(place=NOWHERE, variants=variants)


def obeying(*constraints: Constraint) -> Shape:
    """Only for values of the type that the constraints are about."""
    return Anything(place=NOWHERE, constraints=constraints)


def unconstrained(shape: Shape) -> Shape:
    if not shape.constraints:
        return shape
    bare = copy(shape)
    bare.constraints = ()
    return bare


def matching(pattern: Pattern) -> Shape:
    constraints = (Matches(NOWHERE, pattern),)
    return Scalar(place=NOWHERE, type="string", constraints=constraints)


record = partial(record_of, place=NOWHERE, required=True, rest=ANYTHING)


def array(prefix: Iterable[Shape], items: Shape = ANYTHING, least: int = 0) -> Array:
    made = Array(place=NOWHERE, prefix=tuple(prefix))
    made.items = items
    made.constraints = (Size(NOWHERE, least, None),) if least else ()
    return made


def holding(step: str | int, shape: Shape) -> Shape:
    """An object or array that has such a value at a key or index."""
    if isinstance(step, str):
        return record({step: shape})
    return array([*[ANYTHING] * step, shape], least=step + 1)


def spelt_out(value: dict[str, Any] | list[Any]) -> Shape:
    """The shape that only this value fits."""
    if isinstance(value, dict):
        return record({key: among([item]) for key, item in value.items()}, rest=NEVER)
    return array((among([item]) for item in value), NEVER, len(value))


def evaluated(constraint: Unevaluated, of_object: bool) -> Shape | None:
    """The same demand as plain conditions, unless there would be too many."""

    def count(cover: Cover) -> int:
        return sum(1 + count(more) for _, _, more in cover.branches)

    def resolve(cover: Cover) -> Shape:
        if cover.everything:
            return ANYTHING
        if cover.branches:
            (test, holds, more), *others = cover.branches
            without = cover._replace(branches=tuple(others))
            joined = Cover(
                more.everything,
                without.keys + more.keys,
                without.patterns + more.patterns,
                max(without.prefix, more.prefix),
                without.contains + more.contains,
                without.branches + more.branches,
            )
            then, otherwise = (joined, without) if holds else (without, joined)
            return obeying(
                Conditional(NOWHERE, test, resolve(then), resolve(otherwise))
            )
        if not of_object:
            items = any_of([*cover.contains, constraint.shape])
            return array([ANYTHING] * cover.prefix, items)
        keys = dict.fromkeys(cover.keys, ANYTHING)
        made = record(keys, required=False, rest=constraint.shape)
        made.patterns = tuple((pattern, ANYTHING) for pattern in cover.patterns)
        return made

    return resolve(constraint.cover) if count(constraint.cover) <= _BRANCHES else None


_INTEGER = Scalar(place=NOWHERE, type="integer")
_FRACTION = Scalar(place=NOWHERE, type="number", constraints=(Not(NOWHERE, _INTEGER),))
PLAIN: dict[str, Shape] = {
    "string": STRING,
    "number": Scalar(place=NOWHERE, type="number"),
    "boolean": Scalar(place=NOWHERE, type="boolean"),
    "object": record({}),
    "array": array(()),
    "null": Scalar(place=NOWHERE, type="null"),
}
"""For each JSON type, the shape of all its values."""
