"""The variants of a writer's shape, and the reader's variants that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

from envelopegen.contract.fitting.relations import TagIndex
from envelopegen.contract.model.facts import ALL_TYPES, fixed_keys, types_of
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Never,
    Record,
    Shape,
    Union,
)
from envelopegen.contract.search import built
from envelopegen.contract.search.sameness import Sameness
from envelopegen.diff import details
from envelopegen.diff.details import Detail
from envelopegen.diff.pairing import Counterparts, Pairing
from envelopegen.diff.walk import STAY, Step
from envelopegen.findings import Place
from envelopegen.runtime import spell
from envelopegen.runtime.dispatch import fixed_values
from envelopegen.runtime.shapes import is_free, leaves


class VariantMatcher:
    def __init__(self, sameness: Sameness) -> None:
        self._model = sameness.model
        self._anything: dict[Place, Shape] = {}
        self._typed: dict[Shape, list[Shape]] = {}
        self._indexes: dict[Shape, TagIndex] = {}
        self._pairings: dict[tuple[Shape, Shape], Pairing] = {}

    def written(self, *shapes: Shape) -> list[Shape]:
        """The variants of a writer's shapes. An untyped one has a variant for each type."""
        found: list[Shape] = []
        for leaf in (leaf for shape in shapes for leaf in variants_of(shape)):
            if isinstance(leaf, Anything) and leaf not in self._typed:
                self._typed[leaf] = [self._as(leaf, p) for p in built.PLAIN.values()]
            found += self._typed.get(leaf, [leaf])
        return list(dict.fromkeys(found))

    def anything(self, place: Place) -> Shape:
        """The shape of what the schema at a place leaves unsaid."""
        return self._anything.setdefault(place, Anything(place=place))

    def _as(self, untyped: Anything, plain: Shape) -> Shape:
        typed = copy(plain)
        typed.place, typed.constraints = untyped.place, untyped.constraints
        typed.invariants = untyped.invariants
        if isinstance(typed, Record):
            typed.rest = self.anything(untyped.place)
        elif isinstance(typed, Array):
            typed.items = self.anything(untyped.place)
        return typed

    def continued(self, writer: Shape, reader: Shape) -> Counterparts:
        """For each of a writer's variants that is not new, the reader's that it continues."""
        return self._pairing(writer, reader).continued

    def standing_for(self, writer: Shape, reader: Shape) -> Counterparts:
        """Like `continued`, with each piece of a split variant paired too."""
        return self._pairing(writer, reader).with_pieces

    def _pairing(self, writer: Shape, reader: Shape) -> Pairing:
        if (writer, reader) not in self._pairings:
            variants, index = self.written(writer), self._index(reader)
            self._pairings[writer, reader] = Pairing(variants, index, self._model)
        return self._pairings[writer, reader]

    def _index(self, reader: Shape) -> TagIndex:
        if reader not in self._indexes:
            self._indexes[reader] = TagIndex(variants_of(reader))
        return self._indexes[reader]

    def step(self, variant: Shape, reader: Shape) -> Step:
        """How a path shows the way into one of a reader's variants."""
        if not isinstance(reader, Union) or not isinstance(variant, Record):
            return STAY
        key = self._index(reader).key
        values = None if key is None else fixed_values(variant, key)
        if not values:
            return STAY
        value = values[0] if isinstance(values[0], str) else spell(values[0])
        return Step(f"({key}={value})")


def variants_of(shape: Shape) -> Sequence[Shape]:
    if isinstance(shape, Union):
        return [leaf for leaf in leaves(shape) if not isinstance(leaf, Never)]
    return () if isinstance(shape, Never) else (shape,)


def lost_its_type(reader: Shape, writers: Sequence[Shape]) -> bool:
    """Whether a typed value became untyped, which is reported as a single change."""
    return all(map(is_free, writers)) and types_of(reader) != ALL_TYPES


def described(variant: Shape) -> Detail:
    """Tell a variant from its fellows: 'an object whose type is "a"'."""
    if isinstance(variant, Record) and (keys := fixed_keys([variant])):
        key = keys[0]
        values = built.among(fixed_values(variant, key) or ())
        return details.of_type(variant, f" whose {spell(key)} is {values.expected()}")
    if variant.defined and variant.names:
        return details.of_type(variant, f" ({variant.names[0]})")
    return details.of_type(variant)
