"""Respells two habits of OpenAPI's schemas, so that readers accept what their authors meant.

The branches of a `oneOf` that only `format` tells apart become one `anyOf`. Readers do not
check formats, so to them a valid value would fit several such branches.

`nullable: true` becomes keywords that allow null. OpenAPI 3.0.3 gives it an effect only
beside `type`, but people also write it beside `$ref`, `allOf` and `enum`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from envelopegen.contract.graphs import components, reachable
from envelopegen.contract.read.schema import Schema
from envelopegen.runtime import identity

_SCALARS = frozenset(("string", "integer", "number"))
_TYPES = _SCALARS | {"object", "array"}
_INSIDE = ("items", "additionalProperties", "propertyNames")
_Pair = tuple[Schema, Schema]

_MAY_REFUSE_NULL = frozenset(("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"))
"""Apart from `type` and `enum`, which can simply list it."""


class _Outline(NamedTuple):
    """What a schema and its conjuncts say, as far as it can tell branches apart."""

    types: frozenset[str]
    values: frozenset[object] | None
    """The listed values, if it has a list."""
    formats: frozenset[str]
    required: frozenset[str]
    inside: dict[tuple[str, str | int], list[Schema]]
    """The schemas of its keys and items."""
    branches: list[Schema]


def respell_formats(every: Collection[Schema]) -> None:
    """References must be linked."""
    comparison = _Comparison(every)
    unions = [s for s in every if "oneOf" in s.rules and s in comparison.with_format]
    groups = {union: comparison.grouped(union.rules["oneOf"]) for union in unions}
    for union in unions:
        _regroup(union, groups[union])


def _regroup(union: Schema, groups: list[list[Schema]]) -> None:
    if len(groups) == len(union.rules["oneOf"]):
        return
    if len(groups) == 1 and "anyOf" not in union.rules:
        _hold(union, "anyOf", union.rules.pop("oneOf"))
        return
    branches = []
    for group in groups:
        branch = group[0]
        if len(group) > 1:
            branch = Schema(union.place.at("oneOf"), union.scope)
            _hold(branch, "anyOf", group)
        branches.append(branch)
    _hold(union, "oneOf", branches)


def _hold(parent: Schema, word: str, branches: list[Schema]) -> None:
    parent.rules[word] = branches
    for index, branch in enumerate(branches):
        branch.parent, branch.keyword, branch.key = parent, word, index


class _Comparison:
    def __init__(self, every: Collection[Schema]) -> None:
        self._outline = cache(_outline)
        formatted = [schema for schema in every if "format" in schema.rules]
        holders: dict[Schema, list[Schema]] = {}
        for schema in reachable(every if formatted else (), Schema.inner):
            for inner in schema.inner():
                holders.setdefault(inner, []).append(schema)
        self.with_format = set(reachable(formatted, lambda s: holders.get(s, ())))
        """The schemas that have a format, at any depth."""

    def grouped(self, branches: list[Schema]) -> list[list[Schema]]:
        """The branches in their order, with those that need a format in one group."""
        alike: dict[Schema, list[Schema]] = {branch: [] for branch in branches}
        for one, other in combinations(branches, 2):
            if self._differ_by_format((one, other)):
                alike[one].append(other)
                alike[other].append(one)
        groups = components(branches, alike.__getitem__)
        return [sorted(group, key=branches.index) for group in groups]

    def _differ_by_format(self, pair: _Pair) -> bool:
        if not self._may_overlap(pair):
            return False
        return any(map(self._has_two_formats, reachable([pair], self._counterparts)))

    def _has_two_formats(self, pair: _Pair) -> bool:
        one, other = map(self._outline, pair)
        if one.formats == other.formats or one.branches or other.branches:
            return False
        common = one.types & other.types
        if one.formats and other.formats:
            return bool(common & _SCALARS)
        # A format decides nothing about a listed value that it stands beside.
        return "string" in common and (one if one.formats else other).values is None

    def _counterparts(self, pair: _Pair) -> Iterator[_Pair]:
        """The pairs of schemas in these two that may describe one value."""
        one, other = map(self._outline, pair)
        pairs = [(branch, pair[1]) for branch in one.branches]
        pairs += [(pair[0], branch) for branch in other.branches]
        for position in one.inside.keys() & other.inside.keys():
            pairs += product(one.inside[position], other.inside[position])
        return filter(self._may_overlap, pairs)

    def _may_overlap(self, pair: _Pair) -> bool:
        """False too where no format could be what keeps the two apart."""
        if pair[0] is pair[1] or self.with_format.isdisjoint(pair):
            return False
        one, other = map(self._outline, pair)
        if _share_no_value(one, other) or not one.types & other.types:
            return False
        tags = (("properties", key) for key in one.required & other.required)
        return not any(
            _share_no_value(self._outline(ours), self._outline(theirs))
            for tag in tags
            for ours in one.inside.get(tag, ())
            for theirs in other.inside.get(tag, ())
        )


def _share_no_value(one: _Outline, other: _Outline) -> bool:
    if one.values is None or other.values is None:
        return False
    return one.values.isdisjoint(other.values)


def _outline(schema: Schema) -> _Outline:
    types, values = _TYPES, None
    formats, required, branches = set(), set(), []
    inside: dict[tuple[str, str | int], list[Schema]] = {}
    for part in reachable([schema], Schema.conjuncts):
        rules = part.rules
        if "type" in rules:
            integers = ["integer"] if "number" in rules["type"] else []
            types &= {*rules["type"], *integers}
        if "const" in rules or "enum" in rules:
            listed = [rules["const"]] if "const" in rules else rules["enum"]
            values = frozenset(map(identity, listed))
        if "format" in rules:
            formats.add(rules["format"])
        required.update(rules.get("required", ()))
        branches += [*rules.get("anyOf", ()), *rules.get("oneOf", ())]
        for inner in _keys_and_items(part):
            inside.setdefault((inner.keyword, inner.key), []).append(inner)
    return _Outline(
        types, values, frozenset(formats), frozenset(required), inside, branches
    )


def _keys_and_items(schema: Schema) -> Iterator[Schema]:
    rules = schema.rules
    yield from rules.get("properties", {}).values()
    yield from rules.get("patternProperties", {}).values()
    yield from rules.get("prefixItems", ())
    yield from (rules[word] for word in _INSIDE if word in rules)


def respell_nullable(marked: Iterable[Schema], every: Iterable[Schema]) -> None:
    """`marked` are the schemas that have the keyword. References must be linked."""
    nullable = dict.fromkeys(map(_meant, marked))
    if not nullable:
        return
    unions = [schema for schema in every if _has_nullable_branch(schema, nullable)]
    for schema in dict.fromkeys([*nullable, *unions]):
        _admit_null(schema)


def _meant(schema: Schema) -> Schema:
    """In `allOf: [A, {nullable: true}]`, the keyword is about the whole."""
    is_alone = not schema.rules and schema.keyword == "allOf"
    return schema.parent if is_alone and schema.parent else schema


def _has_nullable_branch(schema: Schema, nullable: dict[Schema, None]) -> bool:
    """A `oneOf` would refuse null if two of its branches took it."""
    if "oneOf" not in schema.rules or "type" in schema.rules or schema.conjuncts():
        return False
    parts = reachable(schema.rules["oneOf"], Schema.conjuncts)
    return any(part in nullable for part in parts)


def _admit_null(schema: Schema) -> None:
    rules = schema.rules
    if not rules and schema.keyword in ("anyOf", "oneOf"):
        rules["type"] = ["null"]  # as in `oneOf: [A, {nullable: true}]`
    elif _MAY_REFUSE_NULL.isdisjoint(rules):
        for word, null in ("type", "null"), ("enum", None):
            if word in rules and null not in rules[word]:
                rules[word] = [*rules[word], null]
    else:
        _put_in_union_with_null(schema)


def _put_in_union_with_null(schema: Schema) -> None:
    rest = Schema(schema.place, schema.scope, schema, "anyOf", 0)
    null = Schema(schema.place.at("nullable"), schema.scope, schema, "anyOf", 1)
    rest.rules, null.rules = schema.rules, {"type": ["null"]}
    for inner in rest.inner():
        if inner.parent is schema and inner.keyword != "$defs":
            inner.parent = rest
    schema.rules = {"anyOf": [rest, null]}
