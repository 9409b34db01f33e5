"""What a shape is asked for with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from envelopegen.contract.lower.atoms import Atoms, Types
from envelopegen.contract.model.facts import ALL_TYPES
from envelopegen.contract.model.shapes import Shape
from envelopegen.contract.read.schema import Schema

Decided = Mapping[tuple[Schema, str], Schema | None]
"""The unions that are already dealt with, by schema and keyword: the branch that was
taken, or nothing for one that is to stay a constraint."""
CHOICES = ("anyOf", "oneOf")


class Request(NamedTuple):
    """An intersection of schemas, within some JSON types."""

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
