"""A check that is written as it was, with an edit only somewhere inside its branches.

That edit is then reported where it is, and once, however many checks lead to it.
"""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.model.relations import types_of
from envelopegen.model.search.sameness import Sameness
from envelopegen.model.shapes import (
    Choice,
    Conditional,
    Constants,
    Constraint,
    Record,
    Shape,
)


def paired_branches(
    read: Constraint, written: Sequence[Constraint], sameness: Sameness
) -> list[tuple[Shape, Shape]] | None:
    """Each branch with the one that took its place, if the check itself is unchanged."""
    for other in written:
        match read, other:
            case Choice() as a, Choice() as b if a.exclusive == b.exclusive:
                sides = list(a.shapes), list(b.shapes)
            case Conditional() as c, Conditional() as d if sameness.same(
                c.test, d.test
            ) and bool(c.then) == bool(d.then):
                sides = (
                    list(filter(None, (c.then, c.otherwise))),
                    list(filter(None, (d.then, d.otherwise))),
                )
            case _:
                continue
        if list(map(_outline, sides[0])) == list(map(_outline, sides[1])):
            return list(zip(*sides, strict=True))
    return None


def _outline(shape: Shape) -> object:
    fields = shape.fields.values() if isinstance(shape, Record) else ()
    return (
        type(shape),
        shape.values if isinstance(shape, Constants) else shape.place.steps,
        types_of(shape),
        {field.key: field.required for field in fields},
    )
