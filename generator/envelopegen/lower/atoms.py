"""Sees through `$ref` and `allOf` to the schema objects that say something."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from envelopegen.model.relations import ALL_TYPES
from envelopegen.model.shapes import JsonType
from envelopegen.read.schema import Schema

Types = frozenset[JsonType]
TRANSPARENT = frozenset(("$ref", "allOf", "type"))
"""Keywords that give a schema no identity of its own."""
AS_SET: dict[str, Types] = {name: frozenset((name,)) for name in ALL_TYPES}
AS_SET["number"] = frozenset(("integer", "number"))


class Essence(NamedTuple):
    """A schema with its wrappers taken off."""

    head: Schema
    """What owns the shape: `{$ref: A, description: ...}` is just A."""
    atoms: tuple[Schema, ...]
    """Every schema object that applies and says more than a type, bases first."""
    types: Types


class Atoms:
    def __init__(self) -> None:
        self._essences: dict[Schema, Essence] = {}

    def essence(self, schema: Schema) -> Essence:
        found = self._essences.get(schema)
        if found is None:
            found = self._essences[schema] = self._work_out(schema)
        return found

    def of(self, schemas: Iterable[Schema]) -> list[Schema]:
        return list(
            dict.fromkeys(a for schema in schemas for a in self.essence(schema).atoms)
        )

    def _work_out(self, schema: Schema) -> Essence:
        rules = schema.rules
        types = ALL_TYPES
        if "type" in rules:
            names = rules["type"]
            types = (
                AS_SET[names[0]]
                if len(names) == 1
                else frozenset().union(*map(AS_SET.__getitem__, names))
            )
        own = () if TRANSPARENT.issuperset(rules) else (schema,)
        if "$ref" not in rules and "allOf" not in rules:
            return Essence(schema, own, types)
        parts = [self.essence(part) for part in schema.conjuncts()]
        types = types.intersection(*(part.types for part in parts))
        speaking = [part for part in parts if part.atoms] or parts[:1]
        renamed = schema.notes.get("x-python-name", "")[:1].isupper()
        if len(speaking) == 1 and not own and not renamed:
            return Essence(speaking[0].head, speaking[0].atoms, types)
        atoms = dict.fromkeys(atom for part in parts for atom in part.atoms)
        return Essence(schema, (*atoms, *own), types)
