"""Which key is the tag: the key whose fixed values tell shapes apart."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from envelopegen.contract.model.facts import fixed_values, is_scalar, types_of
from envelopegen.contract.model.shapes import Constants, Record, Shape, leaves
from envelopegen.runtime import identity

_SAMPLE = 3
"""A tag must be a key of one of the first so many shapes."""


class Tag(NamedTuple):
    key: str
    values: dict[Hashable, Any]
    """Each value that some shape gives the key, by its identity."""
    holders: dict[Hashable, list[Shape]]
    """The shapes that allow each value."""
    untagged: list[Shape]
    """The shapes that do not fix the key's value."""

    @property
    def is_decisive(self) -> bool:
        """Whether every shape has the tag, and no two share a value."""
        return not self.untagged and all(len(s) == 1 for s in self.holders.values())


def tag_of(shapes: Sequence[Shape]) -> Tag | None:
    """The required key that tells most of the shapes apart."""
    return next(iter(ranked_tags(shapes)), None)


def decisive_tag(shapes: Sequence[Shape]) -> str | None:
    """The required key whose value alone says which of the shapes is meant."""
    tag = tag_of(shapes)
    return tag.key if tag and tag.is_decisive else None


def ranked_tags(shapes: Sequence[Shape], *, optional: bool = False) -> list[Tag]:
    """Each key that could be the tag, best first. With `optional`, it may be absent."""
    sample = (leaf for shape in shapes[:_SAMPLE] for leaf in leaves(shape))
    keys = dict.fromkeys(
        key
        for leaf in sample
        if isinstance(leaf, Record)
        for key, field in leaf.fields.items()
        if isinstance(field.shape, Constants) and (optional or field.required)
    )

    def merit(tag: Tag) -> tuple[int, int]:
        alike = {s for some in tag.holders.values() if len(some) > 1 for s in some}
        singled_out = len(shapes) - len(tag.untagged) - len(alike)
        return singled_out, min(len(tag.values), len(shapes))

    tags = (_tag(shapes, key, optional) for key in keys)
    return sorted((tag for tag in tags if tag.values), key=merit, reverse=True)


def _tag(shapes: Sequence[Shape], key: str, optional: bool) -> Tag:
    tag = Tag(key, {}, {}, [])
    for shape in shapes:
        values = _if_present(shape, key) if optional else fixed_values(shape, key)
        if not values:
            tag.untagged.append(shape)
        for mark, value in {identity(value): value for value in values or ()}.items():
            tag.values.setdefault(mark, value)
            tag.holders.setdefault(mark, []).append(shape)
    return tag


def _if_present(shape: Shape, key: str) -> list[Any] | None:
    """The values that the key may have in an object, if they are fixed scalars."""
    values: list[Any] = []
    for leaf in leaves(shape):
        if "object" in types_of(leaf):
            field = leaf.fields.get(key) if isinstance(leaf, Record) else None
            if not field or not isinstance(field.shape, Constants):
                return None
            values += field.shape.values
    return values if all(map(is_scalar, values)) else None


class TagIndex:
    """Finds the variants that matter in a wide union, without a look at each."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self._tag = tag_of(shapes) if len(shapes) > 1 else None
        self.key = self._tag.key if self._tag else None

    def meeting(self, shape: Shape) -> Sequence[Shape]:
        """The variants that their tag does not keep from sharing a value with a shape."""
        tag = self._tag
        if tag is None or (values := fixed_values(shape, tag.key)) is None:
            return self.shapes
        tagged = (s for value in values for s in tag.holders.get(identity(value), ()))
        return [*dict.fromkeys(tagged), *tag.untagged]
