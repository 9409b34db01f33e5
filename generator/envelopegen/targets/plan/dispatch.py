"""How to pick a union's variant: by JSON type, then by tag, then by the keys present.

Each step only rules out variants that cannot fit. So trying the variants that are left,
the last resort, always gives the verdict that trying them all would.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from envelopegen.contract.fitting.tags import Tag, ranked_tags
from envelopegen.contract.model.facts import (
    fixed_values,
    is_bare,
    is_free,
    shapes_of_key,
    types_of,
)
from envelopegen.contract.model.shapes import Never, Record, Scalar, Shape, Union
from envelopegen.targets.plan.checks import HasKey

_TYPES = ("object", "array", "string", "number", "boolean", "null")
_MOST_UNTAGGED = 2
"""Untagged variants are tried under every value of a tag."""
_MOST_NESTED_TAGS = 3
_MOST_BY_KEYS = 5


class Try(NamedTuple):
    """Read the value as each of the variants. With only one, there is nothing to choose."""

    variants: Sequence[Shape]


class ByKeys(NamedTuple):
    cases: list[tuple[list[HasKey], Record]]
    """The first record whose tests all hold is the only one that can fit."""
    otherwise: Try


class ByTag(NamedTuple):
    key: str
    cases: list[tuple[Any, Dispatch]]
    otherwise: Dispatch | None
    """For a value with another tag or none. Without this, it is refused."""


Dispatch: TypeAlias = Try | ByKeys | ByTag


def dispatch_of(union: Union) -> dict[str, Dispatch]:
    """What to do with a value of each JSON type. Any other type is refused."""
    by_type: dict[str, list[Shape]] = {name: [] for name in _TYPES}
    for variant in union.variants:
        for name in {"number" if t == "integer" else t for t in types_of(variant)}:
            by_type[name].append(variant)
    return {
        name: _objects(variants, ()) if name == "object" else Try(variants)
        for name, variants in by_type.items()
        if variants
    }


def only_variant(dispatch: Dispatch) -> Shape | None:
    variants = dispatch.variants if isinstance(dispatch, Try) else ()
    return variants[0] if len(variants) == 1 else None


def takes_as_it_is(shape: Shape) -> bool:
    """Whether a value of the right JSON type is the result. An integer may come as 1.0."""
    if isinstance(shape, Scalar) and shape.type == "integer":
        return False
    return is_bare(shape) or is_free(shape)


def plain_types(union: Union) -> list[str]:
    """The types of a union of a few plain scalars, which needs no dispatch. Else empty."""
    scalars = (v for v in union.variants if isinstance(v, Scalar))
    plain: list[str] = [v.type for v in scalars if takes_as_it_is(v)]
    return (
        plain if len(plain) == len(union.variants) < 4 and not union.exclusive else []
    )


def variant_beside_null(union: Union) -> Shape | None:
    """The other variant of a union of one shape and null, which needs no dispatch."""
    others = [
        v for v in union.variants if types_of(v) != {"null"} or not takes_as_it_is(v)
    ]
    if union.exclusive or len(others) != 1 or isinstance(others[0], Union):
        return None
    return others[0]


def _objects(variants: Sequence[Shape], used: tuple[str, ...]) -> Dispatch:
    """`used` are the tags that have narrowed the variants down to these."""
    if len(variants) == 1:
        return Try(variants)
    tags = ranked_tags(variants, optional=True) if len(used) < _MOST_NESTED_TAGS else []
    tag = next((t for t in tags if t.key not in used and _pays(t, len(variants))), None)
    if tag is None:
        return ByKeys(list(_by_keys(variants)), Try(variants))
    used = (*used, tag.key)
    cases = [
        (value, _objects([*tag.holders[mark], *tag.untagged], used))
        for mark, value in tag.values.items()
    ]
    others = [variant for variant in variants if fixed_values(variant, tag.key) is None]
    return ByTag(tag.key, cases, _objects(others, used) if others else None)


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
        if any(isinstance(shape, Never) for shape in shapes_of_key(other, key)):
            return HasKey(key)
    missing = sorted(_required(other), key=lambda key: key in record.fields)
    return next((HasKey(key, present=False) for key in missing if key not in own), None)
