"""Quick, cautious answers about pairs of shapes. "No" may mean "cannot tell"."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from envelopegen.model.conform import accepts, shapes_of_key, type_of
from envelopegen.model.shapes import (
    Anything,
    Array,
    Constants,
    JsonType,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
    leaves,
)

ALL_TYPES: frozenset[JsonType] = frozenset(
    ("null", "boolean", "integer", "number", "string", "array", "object")
)
"""As a set, "number" stands for the numbers that are not integers."""
_DEPTH = 4


def types_of(shape: Shape) -> frozenset[JsonType]:
    """The JSON types that a shape may accept."""
    if isinstance(shape, Scalar):
        return frozenset(
            ("integer", "number") if shape.type == "number" else (shape.type,)
        )
    if isinstance(shape, Record):
        return frozenset(("object",))
    if isinstance(shape, Array):
        return frozenset(("array",))
    if isinstance(shape, Constants):
        return frozenset(map(type_of, shape.values))
    if isinstance(shape, Union):
        return frozenset().union(*map(types_of, leaves(shape)))
    return ALL_TYPES if isinstance(shape, Anything) else frozenset()


def is_free(shape: Shape) -> bool:
    """Whether a shape accepts every value."""
    return type(shape) is Anything and not shape.constraints


def holds_anything(shape: Shape | None) -> bool:
    """Whether a shape is an object or an array that says nothing of its members."""
    if isinstance(shape, Record):
        return not (shape.fields or shape.patterns) and is_free(shape.rest)
    return isinstance(shape, Array) and not shape.prefix and is_free(shape.items)


def is_bare(shape: Shape) -> bool:
    """Whether a shape asks for one JSON type, and no more."""
    if shape.constraints:
        return False
    return isinstance(shape, Scalar) or holds_anything(shape)


def is_nullable(shape: Shape) -> bool:
    if isinstance(shape, Constants):
        return None in shape.values
    return "null" in types_of(shape) and accepts(shape, None)


def tags(shape: Shape, key: str) -> tuple[Any, ...] | None:
    """The values that a key must have, if the shape requires it and fixes them."""
    if isinstance(shape, Union):
        each = [tags(variant, key) for variant in leaves(shape)]
        return (
            None if None in each else tuple(tag for some in each for tag in some or ())
        )
    field = shape.fields.get(key) if isinstance(shape, Record) else None
    if field and field.required and isinstance(field.shape, Constants):
        return field.shape.values
    return None


def tag_keys(shapes: Iterable[Shape]) -> list[str]:
    """The keys that any of the shapes requires with fixed values."""
    found: dict[str, None] = {}
    for shape in shapes:
        if isinstance(shape, Union):
            found |= dict.fromkeys(tag_keys(leaves(shape)))
        elif isinstance(shape, Record):
            found |= {key: None for key in shape.fields if tags(shape, key)}
    return list(found)


def disjoint(one: Shape, other: Shape, depth: int = _DEPTH) -> bool:
    """Whether it is plain that no value fits both."""
    if not types_of(one) & types_of(other):
        return True
    for a, b in (one, other), (other, one):
        if isinstance(a, Constants):
            return not any(accepts(b, value) for value in a.values)
        if isinstance(a, Union):
            return all(disjoint(variant, b, depth) for variant in leaves(a))
    if depth and isinstance(one, Record) and isinstance(other, Record):
        return any(
            disjoint(field.shape, shape, depth - 1)
            for a, b in ((one, other), (other, one))
            for key, field in a.fields.items()
            if field.required
            for shape in shapes_of_key(b, key)
        )
    return False


def includes(wide: Shape, narrow: Shape, depth: int = _DEPTH) -> bool:
    """Whether it is plain that every value of `narrow` fits `wide`."""
    if wide is narrow or is_free(wide) or isinstance(narrow, Never):
        return True
    if isinstance(narrow, Constants):
        return all(accepts(wide, value) for value in narrow.values)
    if isinstance(narrow, Union):
        return all(includes(wide, variant, depth) for variant in leaves(narrow))
    if wide.constraints or not depth:
        return False
    if isinstance(wide, Union):
        return not wide.exclusive and any(
            includes(v, narrow, depth) for v in wide.variants
        )
    if isinstance(wide, Record) and isinstance(narrow, Record):
        return _includes_record(wide, narrow, depth - 1)
    if isinstance(wide, Array) and isinstance(narrow, Array):
        slots = (*narrow.prefix, narrow.items)
        return not wide.prefix and all(
            includes(wide.items, s, depth - 1) for s in slots
        )
    return isinstance(wide, Scalar) and types_of(narrow) <= types_of(wide)


def _includes_record(wide: Record, narrow: Record, depth: int) -> bool:
    if wide.patterns or narrow.patterns and not is_free(wide.rest):
        return False
    for key, field in wide.fields.items():
        if field.required and not (
            key in narrow.fields and narrow.fields[key].required
        ):
            return False
    return includes(wide.rest, narrow.rest, depth) and all(
        includes(shapes_of_key(wide, key)[0], shapes_of_key(narrow, key)[0], depth)
        for key in wide.fields | narrow.fields
    )
