"""The branches of `if`, and of a union that only constrains, and what stands in them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.contract.fitting.relations import disjoint, includes
from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import (
    Choice,
    Conditional,
    Constants,
    Constraint,
    Field,
    Record,
    Shape,
)
from envelopegen.contract.search.sameness import Sameness
from envelopegen.runtime.shapes import leaves


class Refinement(NamedTuple):
    """What a branch says of one key of a record."""

    guard: Hashable
    """When the branch is taken. It is equal in both contracts unless that was edited."""
    shape: Shape
    is_sure: bool
    """Whether the branch is taken for every value of a given record."""


def refinements(
    record: Record, given: Record, sameness: Sameness
) -> dict[str, list[Refinement]]:
    found: dict[str, list[Refinement]] = {}
    waiting: list[tuple[Shape, Hashable, bool]] = [(record, (), True)]
    seen: set[Shape] = {record}
    for shape, outer, outer_is_sure in waiting:
        for branch, guard, is_sure in _branches(shape, given, sameness):
            guard, is_sure = (outer, guard), is_sure and outer_is_sure
            for leaf in leaves(branch):
                if leaf not in seen:
                    seen.add(leaf)
                    waiting.append((leaf, guard, is_sure))
                for key, field in _fields(leaf).items():
                    refinement = Refinement(guard, field.shape, is_sure)
                    found.setdefault(key, []).append(refinement)
    return found


def _branches(
    shape: Shape, given: Record, sameness: Sameness
) -> Iterator[tuple[Shape, Hashable, bool]]:
    for check in shape.constraints:
        if isinstance(check, Conditional):
            test = sameness.model.get(check.test, check.test)
            if check.then:
                yield check.then, (test, True), includes(check.test, given)
            if check.otherwise:
                yield check.otherwise, (test, False), disjoint(check.test, given)
        elif isinstance(check, Choice):
            possible = [s for s in check.shapes if not disjoint(s, given)]
            for option in check.shapes:
                fixed = frozenset(
                    (key, sameness.model.get(field.shape, field.shape))
                    for key, field in _fields(option).items()
                    if isinstance(field.shape, Constants)
                )
                yield option, fixed, possible == [option]


def _fields(shape: Shape) -> dict[str, Field]:
    return shape.fields if isinstance(shape, Record) else {}


def paired_branches(
    read: Constraint, written: Sequence[Constraint], sameness: Sameness
) -> list[tuple[Shape, Shape]] | None:
    """Each branch with the one that took its place, if the check itself is unchanged.

    An edit inside is then reported where it is, and once, however many checks lead to it.
    """
    for other in written:
        match read, other:
            case Choice() as a, Choice() as b if a.exclusive == b.exclusive:
                sides = list(a.shapes), list(b.shapes)
            case Conditional() as c, Conditional() as d:
                if not sameness.same(c.test, d.test) or bool(c.then) != bool(d.then):
                    continue
                sides = _arms(c), _arms(d)
            case _:
                continue
        if list(map(_outline, sides[0])) == list(map(_outline, sides[1])):
            return list(zip(*sides, strict=True))
    return None


def _arms(check: Conditional) -> list[Shape]:
    return list(filter(None, (check.then, check.otherwise)))


def _outline(shape: Shape) -> object:
    return (
        type(shape),
        shape.values if isinstance(shape, Constants) else shape.place.steps,
        types_of(shape),
        {key: field.required for key, field in _fields(shape).items()},
    )
