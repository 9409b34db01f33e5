"""What a contract says of one position in a document, such as the items of `files`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import NamedTuple

from envelopegen.contract.model.facts import (
    declares_keys,
    describes_the_rest,
    listed_values,
)
from envelopegen.contract.model.shapes import (
    Array,
    Choice,
    Conditional,
    KeyNames,
    Record,
    Scalar,
    Shape,
    Unevaluated,
    Union,
)
from envelopegen.runtime import identity
from envelopegen.runtime.shapes import is_free, leaves

Fork = Choice | Conditional
"""A place where the value decides which shapes apply."""


class Terms(NamedTuple):
    """All that tells one position from another."""

    shapes: tuple[Shape, ...]
    """First the shape that is declared here, then those that forks have added."""
    partial: bool = False
    varies: bool = False
    forks_taken: int = 0
    other_variants: tuple[Shape, ...] = ()
    """Variants that the value fits too. Their keys count as documented."""


class Position:
    """Positions with equal terms are one object, so a recursive contract has only a few."""

    def __init__(self, terms: Terms, position_of: Callable[[Terms], Position]) -> None:
        self.terms, self._position_of = terms, position_of
        shapes = terms.shapes
        forks = [fork for shape in shapes for fork in _forks(shape)]
        self.fork = next(iter(forks[terms.forks_taken :]), None)
        """The next fork to take, before the position can judge a value."""
        self.has_checks = any(map(_has_checks, shapes))
        """False if every value that fits is also documented, as for a plain integer."""
        self.partial = terms.partial or any(s.about.partial for s in shapes)
        self.varies = terms.varies or any(s.about.varies for s in shapes)
        self.of_unknown_type = [s for s in shapes if s.about.seen_types and is_free(s)]
        self.invariants = [i for s in shapes for i in s.invariants if i.rule]

        self.records = [s for s in shapes if isinstance(s, Record)]
        self.fields = {
            key: field
            for r in reversed(self.records)
            for key, field in r.fields.items()
        }
        constraints = [c for record in self.records for c in record.constraints]
        self._key_names = [c.shape for c in constraints if isinstance(c, KeyNames)]
        self._unevaluated = [
            c.shape
            for c in constraints
            if isinstance(c, Unevaluated) and not c.cover.everything
        ]
        self._lists_every_key = any(map(declares_keys, self.records)) and not (
            self.partial or any(map(describes_the_rest, self.records))
        )
        self.arrays = [s for s in shapes if isinstance(s, Array)]
        self.prefix = max((len(array.prefix) for array in self.arrays), default=0)

        scalars = [s for s in shapes if isinstance(s, Scalar)]
        self.formats = [s for s in scalars if s.format and s.type == "string"]
        self.sets = [s for s in shapes if listed_values(s)]
        self.listed = {identity(v) for s in self.sets for v in listed_values(s)}
        open_sets = [s for s in scalars if s.known and not _lists_exceptions(s)]
        self.open_set = open_sets[0] if open_sets and not self.partial else None
        """The open set that must list the value."""

        self.shown: set[Hashable] = set()
        """For coverage: the keys and listed values that have been seen here."""
        self.sound_values: set[str | int] = set()
        """Strings and integers that need no second look here."""
        self.sound_keys: dict[tuple[str, ...], list[tuple[str, Position]]] = {}
        """Lists of keys that need no second look, each with the values to walk."""
        self._after: dict[tuple[Shape, ...], Position] = {}
        self._below: dict[str | int, Position] = {}

    def after_fork(self, branches: tuple[Shape, ...]) -> Position:
        """The first branch is taken. Any others are variants that fit less well."""
        if branches not in self._after:
            terms = self.terms._replace(
                shapes=tuple(dict.fromkeys(self.terms.shapes + branches[:1])),
                forks_taken=self.terms.forks_taken + 1,
                other_variants=self.terms.other_variants + branches[1:],
            )
            self._after[branches] = self._position_of(terms)
        return self._after[branches]

    def of_variant(self, variant: Shape) -> Position:
        """This position, if it had no other shape."""
        return self._of([variant], self.terms.partial, self.terms.varies)

    def of_key_names(self) -> Position | None:
        return self._of(self._key_names, self.partial) if self._key_names else None

    def of_item(self, index: int) -> Position:
        if index not in self._below:
            shapes = [array.item_at(index) for array in self.arrays]
            self._below[index] = self._of(shapes, self.partial)
        return self._below[index]

    def of_key(self, key: str) -> Position | None:
        """Nothing if the key is not documented."""
        if key in self._below:
            return self._below[key]
        holders = [record for record in self.records if names_key(record, key)]
        if not holders and self._lists_every_key:
            others = (leaf for v in self.terms.other_variants for leaf in leaves(v))
            records = (other for other in others if isinstance(other, Record))
            holders = [record for record in records if names_key(record, key)][:1]
            if not holders:
                return None
        shapes = [s for r in (*self.records, *holders) for s in r.shapes_of_key(key)]
        if not holders:
            shapes += self._unevaluated
        fields = [r.fields[key] for r in holders if key in r.fields]
        partial = any(f.about.partial for f in fields) if fields else self.partial
        below = self._of(shapes, partial, any(f.about.varies for f in fields))
        if fields:  # The keys of a map are endless, so they are not kept.
            self._below[key] = below
        return below

    def _of(
        self, shapes: Iterable[Shape], partial: bool, varies: bool = False
    ) -> Position:
        return self._position_of(Terms(tuple(dict.fromkeys(shapes)), partial, varies))

    def declared_variant(self) -> Shape | None:
        """The declared shape or, if that is a union, the variant that was taken."""
        shapes = self.terms.shapes
        shape: Shape | None = shapes[0]
        while isinstance(shape, Union):
            shape = next((s for s in shapes if s in shape.variants), None)
        return shape


def names_key(record: Record, key: str) -> bool:
    return key in record.fields or any(p.matches(key) for p, _ in record.patterns)


@cache
def format_test(name: str) -> Callable[[str], bool]:
    """A format that the validator does not know passes everything."""
    import jsonschema_rs

    validator = jsonschema_rs.validator_for({"format": name}, validate_formats=True)
    return lambda text: validator.is_valid(text.encode(errors="replace").decode())


def _lists_exceptions(scalar: Scalar) -> bool:
    """As in "auto, or a date": the format documents the values that are not listed."""
    words = [value for value in scalar.known if isinstance(value, str)]
    return bool(scalar.format) and not all(map(format_test(scalar.format), words))


def _forks(shape: Shape) -> list[Fork]:
    forks = [c for c in shape.constraints if isinstance(c, Fork)]
    if isinstance(shape, Union):
        return [Choice(shape.place, shape.variants), *forks]
    return forks


def _has_checks(shape: Shape) -> bool:
    if isinstance(shape, Record | Array) or shape.invariants or listed_values(shape):
        return True
    if shape.about.seen_types or (isinstance(shape, Scalar) and shape.format):
        return True
    for fork in _forks(shape):
        branches = (
            fork.shapes if isinstance(fork, Choice) else (fork.then, fork.otherwise)
        )
        if any(map(_has_checks, filter(None, branches))):
            return True
    return False
