"""The shapes that a shape leads to."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.contract.model.shapes import (
    Array,
    Bound,
    Choice,
    Conditional,
    Contains,
    Cover,
    KeyNames,
    Not,
    Record,
    Shape,
    Size,
    Unevaluated,
    Union,
)


def parts(shape: Shape) -> list[Shape]:
    """The shapes that this one's type is made of."""
    if type(shape) is Record:
        found = [field.shape for field in shape.fields.values()]
        found += [value for _, value in shape.patterns] if shape.patterns else ()
        return [*found, shape.rest]
    if type(shape) is Array:
        return [*shape.prefix, shape.items]
    return list(shape.variants) if type(shape) is Union else []


def conditions(shape: Shape) -> list[Shape]:
    """The shapes that this one's constraints test a value against."""
    found: list[Shape] = []
    for constraint in shape.constraints:
        match constraint:
            case Bound() | Size():  # the commonest
                pass
            case Contains(shape=inner) | KeyNames(shape=inner) | Not(shape=inner):
                found.append(inner)
            case Conditional(test=test, then=then, otherwise=otherwise):
                found += filter(None, (test, then, otherwise))
            case Choice(shapes=shapes):
                found += shapes
            case Unevaluated(cover=cover, shape=inner):
                found += [*_tested(cover), inner]
    return found


def _tested(cover: Cover) -> Iterator[Shape]:
    yield from cover.contains
    for test, _, more in cover.branches:
        yield test
        yield from _tested(more)


def neighbours(shape: Shape) -> list[Shape]:
    return parts(shape) + conditions(shape) if shape.constraints else parts(shape)
