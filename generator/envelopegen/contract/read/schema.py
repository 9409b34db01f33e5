"""A JSON Schema of any draft, checked and respelt as 2020-12."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from envelopegen.findings import Place


class Scope(NamedTuple):
    """What a schema inherits from those around it."""

    base: str
    """The URI that its references start from."""
    draft: int


class Schema:
    """One schema object.

    `rules` and `notes` hold its keywords. Subschemas and the target of `$ref` are
    `Schema`s, `type` is a list, and patterns are `Pattern`s. `false` has `type: []`.
    """

    __slots__ = (
        "definitions",
        "key",
        "keyword",
        "notes",
        "parent",
        "place",
        "rules",
        "scope",
    )

    def __init__(
        self,
        place: Place,
        scope: Scope,
        parent: Schema | None = None,
        keyword: str = "",
        key: str | int = "",
    ) -> None:
        self.place = place
        self.scope = scope
        self.parent = parent
        self.keyword = keyword
        """The keyword of the parent that holds it."""
        self.key = key
        """Its key or index under that keyword. For a schema with no parent, its name."""
        self.rules: dict[str, Any] = {}
        self.notes: dict[str, Any] = {}
        self.definitions: tuple[Schema, ...] = ()

    def __repr__(self) -> str:
        return f"<Schema {self.place.steps}>"

    def inner(self) -> list[Schema]:
        """The schemas that it holds or refers to."""
        found: list[Schema] = []
        for value in self.rules.values():
            if isinstance(value, Schema):
                found.append(value)
            elif isinstance(value, list | dict):
                members = value.values() if isinstance(value, dict) else value
                found += [member for member in members if isinstance(member, Schema)]
        return found

    def conjuncts(self) -> list[Schema]:
        """The schemas that every value must fit as well."""
        rules = self.rules
        others: list[Schema] = rules.get("allOf", [])
        return [rules["$ref"], *others] if "$ref" in rules else others

    def branches(self) -> Iterator[Schema]:
        """The schemas that describe the same value, but only in some cases."""
        rules = self.rules
        yield from rules.get("anyOf", ())
        yield from rules.get("oneOf", ())
        yield from (rules[word] for word in ("if", "then", "else") if word in rules)
        yield from rules.get("dependentSchemas", {}).values()
