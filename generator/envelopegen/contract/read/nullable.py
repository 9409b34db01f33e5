"""Respells OpenAPI's `nullable: true` in the keywords of JSON Schema.

OpenAPI 3.0.3 gives it an effect only beside `type`. People also write it beside `$ref`,
`allOf` and `enum`, and always to say that the value may be null, so it means that here.
"""

from __future__ import annotations

from collections.abc import Iterable

from envelopegen.contract.graphs import reachable
from envelopegen.contract.read.schema import Schema

_MAY_REFUSE_NULL = frozenset(("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"))
"""Apart from `type` and `enum`, which can simply list it."""


def respell(marked: Iterable[Schema], every: Iterable[Schema]) -> None:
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
