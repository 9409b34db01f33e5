"""Sees through `$ref` and `allOf` to the schemas that all apply to one value.

Each schema object that says more than a type is an atom. A shape is made from the
intersection of some atoms.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

from envelopegen.contract.model.facts import ALL_TYPES
from envelopegen.contract.model.shapes import JsonType, Shape
from envelopegen.contract.read.schema import Schema
from envelopegen.runtime import as_written, identity

Types = frozenset[JsonType]
TRANSPARENT = frozenset(("$ref", "allOf", "type"))
"""Keywords that give a schema no identity of its own."""
AS_SET: dict[str, Types] = {name: frozenset((name,)) for name in ALL_TYPES}
AS_SET["number"] = frozenset(("integer", "number"))


class Unwrapped(NamedTuple):
    """A schema with its wrappers taken off."""

    head: Schema
    """What owns the shape: `{$ref: A, description: ...}` is just A."""
    atoms: tuple[Schema, ...]
    """Every schema object that applies and says more than a type, bases first."""
    types: Types


def is_fixed(atom: Schema) -> bool:
    return "enum" in atom.rules or "const" in atom.rules


def _values(atom: Schema) -> dict[Hashable, Any]:
    rules = atom.rules
    listed = rules["enum"] if "enum" in rules else [rules["const"]]
    return {
        identity(value): as_written(value)
        for value in listed
        if "const" not in rules or identity(value) == identity(rules["const"])
    }


class Atoms:
    """Finds the atoms of schemas. It caches, since a union's variants often share a base."""

    def __init__(self) -> None:
        self._unwrapped: dict[Schema, Unwrapped] = {}
        self.values = cache(_values)
        """What a fixed atom allows, by identity."""
        self.lists = cache(self._lists)
        self.branch_types = cache(self._branch_types)

    def _lists(self, atom: Schema, word: str) -> bool:
        """Whether each branch of a union has fixed values."""
        return all(any(map(is_fixed, self.unwrap(b).atoms)) for b in atom.rules[word])

    def _branch_types(self, atom: Schema, word: str) -> Types:
        return frozenset().union(*(self.unwrap(b).types for b in atom.rules[word]))

    def unwrap(self, schema: Schema) -> Unwrapped:
        found = self._unwrapped.get(schema)
        if found is None:
            found = self._unwrapped[schema] = self._work_out(schema)
        return found

    def of(self, schemas: Iterable[Schema]) -> list[Schema]:
        return list(
            dict.fromkeys(a for schema in schemas for a in self.unwrap(schema).atoms)
        )

    def _work_out(self, schema: Schema) -> Unwrapped:
        rules = schema.rules
        types = ALL_TYPES
        if "type" in rules:
            names = rules["type"]
            types = (
                AS_SET[names[0]]
                if len(names) == 1
                else frozenset().union(*map(AS_SET.__getitem__, names))
            )
        if "not" in rules and self.unwrap(rules["not"])[1:] == ((), ALL_TYPES):
            types = frozenset()  # `not: {}`, which is how zod writes `undefined`
        own = () if TRANSPARENT.issuperset(rules) else (schema,)
        if "$ref" not in rules and "allOf" not in rules:
            return Unwrapped(schema, own, types)
        parts = [self.unwrap(part) for part in schema.conjuncts()]
        types = types.intersection(*(part.types for part in parts))
        with_atoms = [part for part in parts if part.atoms] or parts[:1]
        renamed = schema.notes.get("x-python-name", "")[:1].isupper()
        if len(with_atoms) == 1 and not own and not renamed:
            return Unwrapped(with_atoms[0].head, with_atoms[0].atoms, types)
        atoms = dict.fromkeys(atom for part in parts for atom in part.atoms)
        return Unwrapped(schema, (*atoms, *own), types)


Decided = Mapping[tuple[Schema, str], Schema | None]
"""The unions that are already dealt with, by schema and keyword: the branch that was
taken, or nothing for one that is to stay a constraint."""
CHOICES = ("anyOf", "oneOf")


class Intersection(NamedTuple):
    """Schemas that a value must all fit, and the JSON types that it may have."""

    heads: tuple[Schema, ...]
    atoms: Sequence[Schema]
    types: Types
    decided: Decided

    def choices(self) -> list[tuple[Schema, str]]:
        """The unions of which no branch was taken."""
        return [
            (atom, word)
            for atom in self.atoms
            for word in CHOICES
            if word in atom.rules and not self.decided.get((atom, word))
        ]


class Lowering(Protocol):
    """What the parts of lowering need from the whole."""

    atoms: Atoms

    def shape(
        self,
        schemas: Sequence[Schema],
        types: Types = ALL_TYPES,
        decided: Decided | None = None,
    ) -> Shape: ...

    def spend(self, schema: Schema) -> None: ...
