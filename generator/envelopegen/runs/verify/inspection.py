"""Walks a value beside its shape, to find what it has that the contract does not say.

`verify` words each difference as a breach. `infer` and `update` edit the contract for it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from envelopegen.contract.fitting.judge import Judge
from envelopegen.contract.invariants.rules import broken
from envelopegen.contract.model.facts import type_of, types_of
from envelopegen.contract.model.shapes import (
    Choice,
    Conditional,
    Field,
    Never,
    Record,
    Shape,
)
from envelopegen.findings import Steps
from envelopegen.runs.verify.positions import Position, Terms, format_test, names_key
from envelopegen.runtime import identity
from envelopegen.runtime.dispatch import candidates
from envelopegen.runtime.shapes import holds_anything, is_free, json_type

_MOST_REMEMBERED = 500
"""Sound values, and sound lists of keys, that one position keeps."""


class Difference(NamedTuple):
    kind: Literal[
        "undocumented-key",
        "missing-key",
        "undocumented-value",
        "undocumented-type",
        "broken-format",
        "broken-invariant",
        "refused-value",  # of another type, or outside a closed set
        "untyped-value",  # the shape says nothing of it, or of its members
    ]
    shape: Shape
    """The shape that says otherwise. For an undocumented or missing key, the record."""
    value: Any
    """None for a missing key, and a `Broken` for an invariant."""
    path: Steps = ()
    field: Field | None = None
    """The declaration of the key that the path ends in, if it has one."""
    absent_keys: Collection[str] = ()
    """For an undocumented key: the documented keys that it may be a misspelling of."""

    def under(self, step: str | int, field: Field | None = None) -> Difference:
        field = self.field if self.path else field
        return self._replace(path=(step, *self.path), field=field)


class Inspector:
    """Serves any number of values. Its memory grows with the contract, not with them.

    With `learning`, it also gives what `verify` has no use for: the keys and values that
    readers refuse, which the judge words better, and the values that have no type yet.
    """

    def __init__(self, *, learning: bool = False) -> None:
        self._learning = learning
        self.positions: dict[Terms, Position] = {}
        self._roots: dict[Shape, Position] = {}

    def differences(
        self, shape: Shape, value: Any, fits: bool = True
    ) -> list[Difference]:
        """A value that does not fit is spared the invariants, and adds no coverage."""
        return self._walk(self._start(shape, fits), value)

    def without_varying(self, shape: Shape, value: Any) -> Any:
        """A value without the parts that are marked `x-varies`."""
        return self._without_varying(self._start(shape, fits=True), value)

    def _start(self, shape: Shape, fits: bool) -> Position:
        """Forget the last value, and give the position of the next."""
        self._judge, self._fits, self._is_ranking = Judge(), fits, False
        self._distances: dict[tuple[Position, int], int] = {}
        if shape not in self._roots:
            self._roots[shape] = self._position(Terms((shape,)))
        return self._roots[shape]

    def _position(self, terms: Terms) -> Position:
        if terms not in self.positions:
            self.positions[terms] = Position(terms, self._position)
        return self.positions[terms]

    def _walk(self, start: Position, value: Any) -> list[Difference]:
        position = self._after_forks(start, value) if start.fork else start
        kind = type(value)
        if kind is dict:
            found = self._in_object(position, value) if position.records else []
        elif kind is list:
            found = self._in_array(position, value) if position.arrays else []
        elif kind is str and value in position.listed:
            found = []
        else:
            found = _in_scalar(position, value)
        for shape in position.of_unknown_type:
            if {type_of(value), json_type(value)}.isdisjoint(shape.about.seen_types):
                found.append(Difference("undocumented-type", shape, value))
        if position.invariants and self._fits:
            shape = position.terms.shapes[0]
            for each in broken(position.invariants, value):
                found.append(Difference("broken-invariant", shape, each))
        if self._learning and not self._is_ranking:
            found = self._with_differences_to_learn(position, value, found)
        if self._fits and not self._is_ranking:
            if position.sets and (key := identity(value)) in position.listed:
                position.shown.add(key)
            is_plain = kind is str or kind is int
            if is_plain and not found and len(start.sound_values) < _MOST_REMEMBERED:
                start.sound_values.add(value)
        return found

    def _in_object(self, position: Position, value: dict[str, Any]) -> list[Difference]:
        found: list[Difference] = []
        keys = tuple(value)
        if (to_walk := position.sound_keys.get(keys)) is None:
            found, to_walk = self._in_keys(position, value)
            if self._fits and not self._is_ranking:
                position.shown |= position.fields.keys() & keys
                is_small = max(len(keys), len(position.sound_keys)) < _MOST_REMEMBERED
                if is_small and not found:
                    position.sound_keys[keys] = to_walk
        for key, below in to_walk:
            item = value[key]
            if (type(item) is str or type(item) is int) and item in below.sound_values:
                continue
            for difference in self._walk(below, item):
                found.append(difference.under(key, position.fields.get(key)))
        return found

    def _in_keys(
        self, position: Position, value: dict[str, Any]
    ) -> tuple[list[Difference], list[tuple[str, Position]]]:
        """The differences in an object's keys, and the keys whose values need a walk."""
        found = [
            Difference("missing-key", record, None, (key,), field)
            for record in position.records
            for key, field in record.fields.items()
            if field.always and not field.required and key not in value
        ]
        if names := position.of_key_names():
            for key in value:  # Like a condition, a rule for names is not loosened.
                of_name = self._walk(names, key)
                found += [d.under(key) for d in of_name if d.kind != "refused-value"]
        record, absent = position.records[0], position.fields.keys() - value.keys()
        to_walk = []
        for key, item in value.items():
            below = position.of_key(key)
            if below is None:
                new = Difference("undocumented-key", record, item, (key,), None, absent)
                found.append(new)
            elif below.has_checks or self._learning:
                to_walk.append((key, below))
        return found, to_walk

    def _in_array(self, position: Position, value: list[Any]) -> list[Difference]:
        found: list[Difference] = []
        for index, item in enumerate(value):
            if index <= position.prefix:
                below = position.of_item(index)
            if below.has_checks or self._learning:
                for difference in self._walk(below, item):
                    found.append(difference.under(index))
            elif index >= position.prefix:
                break
        return found

    def _with_differences_to_learn(
        self, position: Position, value: Any, found: list[Difference]
    ) -> list[Difference]:
        """Add the differences that only `learning` asks for.

        They concern the declared shape alone: a condition is for its author to loosen.
        """
        shape, variant = position.terms.shapes[0], position.declared_variant()
        if is_free(shape) or holds_anything(variant):
            # Its members have no place of their own in the contract.
            found = [each for each in found if each.kind != "untyped-value"]
            found.append(Difference("untyped-value", shape, value))
        if self._fits or isinstance(shape, Never):
            return found
        if self._judge.meant((shape,), value) is None:
            return [Difference("refused-value", shape, value)]
        if isinstance(variant, Record) and not self._judge.accepts(variant, value):
            return [*_refused_keys(position, variant, value), *found]
        return found

    def _after_forks(self, position: Position, value: Any) -> Position:
        """The position with all the shapes that apply to this value."""
        while fork := position.fork:
            if isinstance(fork, Conditional):
                holds = self._judge.accepts(fork.test, value)
                branch = fork.then if holds else fork.otherwise
                position = position.after_fork((branch,) if branch else ())
            else:
                variants = self._variants(position, fork, value)
                position = position.after_fork(variants)
        return position

    def _variants(
        self, position: Position, choice: Choice, value: Any
    ) -> tuple[Shape, ...]:
        """The variants that a value fits, best first, or else the one that was meant."""
        variants = choice.shapes
        if self._fits:
            typed = tuple(candidates(choice.union, value))
        else:
            typed = tuple(v for v in variants if type_of(value) in types_of(v))
        if len(typed) < 2:
            return typed
        accepts = self._judge.accepts
        fitting = tuple([variant for variant in typed if accepts(variant, value)])
        if len(fitting) > 1:
            return self._ranked(position, fitting, value)
        return fitting or tuple(filter(None, [self._judge.meant(variants, value)]))

    def _ranked(
        self, position: Position, variants: tuple[Shape, ...], value: Any
    ) -> tuple[Shape, ...]:
        """The variant with the fewest differences comes first, and a record before a map."""

        def distance(variant: Shape) -> tuple[int, bool]:
            alone = position.of_variant(variant)
            key = alone, id(value)  # Or nested unions would take exponential time.
            if key not in self._distances:
                self._distances[key] = len(self._walk(alone, value))
            return self._distances[key], not alone.fields

        was_ranking, self._is_ranking = self._is_ranking, True
        ranked = tuple(sorted(variants, key=distance))
        self._is_ranking = was_ranking
        return ranked

    def _without_varying(self, position: Position | None, value: Any) -> Any:
        if position is None:
            return value
        position = self._after_forks(position, value)
        if position.varies:
            return ...
        if isinstance(value, dict):
            kept = {
                key: self._without_varying(position.of_key(key), item)
                for key, item in value.items()
            }
            return {key: item for key, item in kept.items() if item is not ...}
        if isinstance(value, list):
            return [
                self._without_varying(
                    position.of_item(min(index, position.prefix)), item
                )
                for index, item in enumerate(value)
            ]
        return value


def _in_scalar(position: Position, value: Any) -> list[Difference]:
    found = []
    for shape in position.formats:
        if type(value) is str and not format_test(shape.format)(value):
            found.append(Difference("broken-format", shape, value))
    open_set = position.open_set
    if open_set and value is not None and identity(value) not in position.listed:
        is_of_its_type = isinstance(value, str) == (open_set.type == "string")
        if is_of_its_type:
            found.append(Difference("undocumented-value", open_set, value))
    return found


def _refused_keys(
    position: Position, record: Record, value: dict[str, Any]
) -> Iterator[Difference]:
    """The required keys that are missing, and the keys that a closed record lacks."""
    for key, field in record.fields.items():
        if field.required and key not in value:
            yield Difference("missing-key", record, None, (key,), field)
    for key, item in value.items():
        below = None if names_key(record, key) else position.of_key(key)
        if below and any(isinstance(shape, Never) for shape in below.terms.shapes):
            yield Difference("undocumented-key", record, item, (key,))
