"""How to pick a union's variant: by JSON type, then by tag, then by the keys present.

Each step only rules out variants that cannot fit. So trying the variants that are left,
the last resort, always gives the verdict that trying them all would.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from .shapes import (
    TYPES,
    Constants,
    Never,
    Node,
    Record,
    Shape,
    Union,
    json_type,
    leaves,
)
from .values import identity

_SAMPLE = 3
"""A tag must be a key of one of the first so many shapes."""
_MOST_UNTAGGED = 2
"""Untagged variants are tried under every value of a tag."""
_MOST_NESTED_TAGS = 3
_MOST_BY_KEYS = 5


class HasKey(NamedTuple):
    key: str
    present: bool = True


class Try(Node):
    """Read the value as each of the variants. With only one, there is nothing to choose."""

    variants: Sequence[Any]


class ByKeys(Node):
    cases: list[tuple[list[HasKey], Any]]
    """The first record whose tests all hold is the only one that can fit."""
    otherwise: Try


class ByTag(Node):
    key: str
    cases: dict[Hashable, tuple[Any, Dispatch]]
    """Each value of the tag, by its identity."""
    otherwise: Dispatch | None
    """For a value with another tag or none. Without this, it is refused."""


Dispatch = Try | ByKeys | ByTag


class Tag(Node):
    """A key whose fixed values tell shapes apart."""

    key: str
    values: dict[Hashable, Any]
    """Each value that some shape gives the key, by its identity."""
    holders: dict[Hashable, list[Any]]
    """The shapes that allow each value."""
    untagged: list[Any]
    """The shapes that do not fix the key's value."""

    @property
    def is_decisive(self) -> bool:
        """Whether every shape has the tag, and no two share a value."""
        return not self.untagged and all(len(s) == 1 for s in self.holders.values())


def dispatch_of(union: Union) -> dict[str, Dispatch]:
    """What to do with a value of each JSON type. Any other type is refused."""
    if union.dispatch is None:
        by_type: dict[str, list[Shape]] = {name: [] for name in TYPES}
        for variant in union.variants:
            for name in variant.json_types():
                by_type[name].append(variant)
        union.dispatch = {
            name: _objects(variants, ()) if name == "object" else Try(variants=variants)
            for name, variants in by_type.items()
            if variants
        }
    dispatch: dict[str, Dispatch] = union.dispatch
    return dispatch


def narrowed(dispatch: Dispatch, value: Any) -> Try | ByTag:
    """The variants that are left for a value, or the step at which its tag is wrong."""
    while isinstance(dispatch, ByTag):
        key = dispatch.key
        case = dispatch.cases.get(identity(value[key])) if key in value else None
        following = case[1] if case else dispatch.otherwise
        if following is None:
            return dispatch
        dispatch = following
    if isinstance(dispatch, Try):
        return dispatch
    for tests, record in dispatch.cases:
        if all((key in value) == present for key, present in tests):
            return Try(variants=[record])
    return dispatch.otherwise


def candidates(union: Union, value: Any) -> Sequence[Any]:
    """The variants that a value may fit."""
    dispatch = dispatch_of(union).get(json_type(value))
    left = dispatch and narrowed(dispatch, value)
    return left.variants if isinstance(left, Try) else ()


def best(results: Sequence[Any], value: Any) -> Any:
    """Of a value's readings as several variants, that which leaves the fewest keys unknown."""
    if not isinstance(value, dict):
        return results[0]
    return min(results, key=lambda result: len(getattr(result, "extra", value)))


def _objects(variants: Sequence[Shape], used: tuple[str, ...]) -> Dispatch:
    """`used` are the tags that have narrowed the variants down to these."""
    if len(variants) == 1:
        return Try(variants=variants)
    tags = ranked_tags(variants, optional=True) if len(used) < _MOST_NESTED_TAGS else []
    tag = next((t for t in tags if t.key not in used and _pays(t, len(variants))), None)
    if tag is None:
        return ByKeys(cases=list(_by_keys(variants)), otherwise=Try(variants=variants))
    used = (*used, tag.key)
    cases = {
        mark: (value, _objects([*tag.holders[mark], *tag.untagged], used))
        for mark, value in tag.values.items()
    }
    others = [variant for variant in variants if fixed_values(variant, tag.key) is None]
    otherwise = _objects(others, used) if others else None
    return ByTag(key=tag.key, cases=cases, otherwise=otherwise)


def _pays(tag: Tag, count: int) -> bool:
    """Whether every value leaves fewer variants, without making too many cases."""
    most_left = max(map(len, tag.holders.values())) + len(tag.untagged)
    is_small = len(tag.untagged) <= _MOST_UNTAGGED and len(tag.values) <= 4 * count
    return is_small and most_left < count


def _by_keys(variants: Sequence[Shape]) -> Iterator[tuple[list[HasKey], Record]]:
    records = [variant for variant in variants if isinstance(variant, Record)]
    if len(records) < len(variants) or len(records) > _MOST_BY_KEYS:
        return
    for index, record in enumerate(records):
        others = records[:index] + records[index + 1 :]
        tests = [test for other in others if (test := _rules_out(other, record))]
        if len(tests) == len(others):
            # Without a key of its own, the output may be another variant, damaged.
            own = [
                k for k in _required(record) if all(k not in o.fields for o in others)
            ]
            yield list(dict.fromkeys([*map(HasKey, own[:1]), *tests])), record


def _required(record: Record) -> list[str]:
    return [key for key, field in record.fields.items() if field.required]


def _rules_out(other: Record, record: Record) -> HasKey | None:
    """A test that `other` cannot pass, and that a value of `record` is likely to."""
    own = _required(record)
    for key in own:
        if any(isinstance(shape, Never) for shape in other.shapes_of_key(key)):
            return HasKey(key)
    missing = sorted(_required(other), key=lambda key: key in record.fields)
    return next((HasKey(key, present=False) for key in missing if key not in own), None)


def fixed_values(shape: Shape, key: str) -> tuple[Any, ...] | None:
    """The values that a key must have, if the shape requires it and fixes them."""
    values: list[Any] = []
    for leaf in leaves(shape):
        field = leaf.fields.get(key) if isinstance(leaf, Record) else None
        if not (field and field.required and isinstance(field.shape, Constants)):
            return None
        values += field.shape.values
    return tuple(values)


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
    tag = Tag(key=key, values={}, holders={}, untagged=[])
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
        if "object" in leaf.json_types():
            field = leaf.fields.get(key) if isinstance(leaf, Record) else None
            if not field or not isinstance(field.shape, Constants):
                return None
            values += field.shape.values
    return None if any(isinstance(v, (list, dict)) for v in values) else values
