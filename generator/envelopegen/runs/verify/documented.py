"""What the shapes at one position document beyond their set of values: keys, known
values, formats and invariants. Readers check none of it, and `verify` does."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Any, NamedTuple

from envelopegen.contract.model.facts import (
    declares_keys,
    describes_the_rest,
    listed_values,
    shapes_of_key,
)
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    KeyNames,
    Never,
    Record,
    Scalar,
    Shape,
    Unevaluated,
    leaves,
)
from envelopegen.findings import suggestion
from envelopegen.runs.verify.breaches import Breach
from envelopegen.runtime import describe, identity, spell, spell_choice


class Slot(NamedTuple):
    """What the contract says of one position in a document."""

    shapes: tuple[Shape, ...]
    partial: bool = False
    varies: bool = False


@cache
def _format_test(name: str) -> Callable[[str], bool]:
    """A format that the validator does not know passes everything."""
    import jsonschema_rs

    validator = jsonschema_rs.validator_for({"format": name}, validate_formats=True)
    return lambda text: validator.is_valid(text.encode(errors="replace").decode())


def _lists_exceptions(scalar: Scalar) -> bool:
    """As in "auto, or a date": the format documents the values that are not listed."""
    words = [value for value in scalar.known if isinstance(value, str)]
    return bool(scalar.format) and not all(map(_format_test(scalar.format), words))


def _key_names(records: list[Record]) -> tuple[Shape, ...]:
    constraints = (c for record in records for c in record.constraints)
    return tuple(c.shape for c in constraints if isinstance(c, KeyNames))


class Documented:
    """Worked out once for each set of shapes, none of them an open choice.

    `lenders` are other variants that the value fits. Their keys count as documented.
    """

    def __init__(self, slot: Slot, lenders: tuple[Shape, ...] = ()) -> None:
        shapes = slot.shapes
        self.partial = slot.partial or any(s.about.partial for s in shapes)
        self.varies = slot.varies or any(s.about.varies for s in shapes)
        self.invariants = [i for s in shapes for i in s.invariants if i.rule]
        self.records = [s for s in shapes if isinstance(s, Record)]
        self.arrays = [s for s in shapes if isinstance(s, Array)]
        self.prefix = max((len(array.prefix) for array in self.arrays), default=0)
        self.fields = [f for record in self.records for f in record.fields.values()]
        self.always = [f for f in self.fields if f.always and not f.required]
        scalars = [s for s in shapes if isinstance(s, Scalar)]
        self._formats = [s for s in scalars if s.format and s.type == "string"]
        self.sets = [s for s in shapes if listed_values(s)]
        self._open_sets = [s for s in scalars if s.known and not _lists_exceptions(s)]
        self.key_names = _key_names(self.records)
        self.listed = {identity(v) for s in self.sets for v in listed_values(s)}
        self.shown: set[Hashable] = set()
        """The keys and listed values that have been seen here."""
        self.keys = {field.key for field in self.fields}
        self._lenders = [s for v in lenders for s in leaves(v) if isinstance(s, Record)]
        self._lists_every_key = any(map(declares_keys, self.records)) and not (
            self.partial or any(map(describes_the_rest, self.records))
        )
        self.inert = not (
            self.invariants or self.records or self.arrays or self.sets or self._formats
        )

    def of_key(self, key: str) -> Slot | None:
        """Nothing if the key is not documented."""
        holders = [record for record in self.records if _names(record, key)]
        if not holders and self._lists_every_key:
            holders = [record for record in self._lenders if _names(record, key)][:1]
            if not holders:
                return None
        fields = [r.fields[key] for r in holders if key in r.fields]
        records = dict.fromkeys((*self.records, *holders))
        shapes = [shape for record in records for shape in shapes_of_key(record, key)]
        if not holders:
            shapes += _unevaluated(self.records)
        return Slot(
            _telling(shapes),
            any(f.about.partial for f in fields) if fields else self.partial,
            any(f.about.varies for f in fields),
        )

    def of_item(self, index: int) -> Slot:
        shapes = [array.item_at(index) for array in self.arrays]
        return Slot(_telling(shapes), self.partial)

    def undocumented(self, key: str, value: dict[str, Any], hint: bool) -> Breach:
        absent = [known for known in self.keys if known not in value] if hint else []
        advice = suggestion(key, sorted(absent)) if absent else ""
        wanted, found = "only documented keys", f"this one, with {describe(value[key])}"
        place = self.records[0].place
        return Breach("undocumented-key", wanted, found, place, (key,), advice)

    def scalar_breaches(self, value: Any) -> Iterator[Breach]:
        for shape in self._formats:
            if type(value) is str and not _format_test(shape.format)(value):
                wanted = f"the format {spell(shape.format)}"
                yield Breach("broken-format", wanted, describe(value), shape.place)
        if self._open_sets and not self.partial and identity(value) not in self.listed:
            shape = self._open_sets[0]
            if isinstance(value, str) == (shape.type == "string") and value is not None:
                wanted = f"a documented value ({spell_choice(shape.known)})"
                yield Breach("undocumented-value", wanted, describe(value), shape.place)


def _names(record: Record, key: str) -> bool:
    return key in record.fields or any(p.matches(key) for p, _ in record.patterns)


def _unevaluated(records: list[Record]) -> list[Shape]:
    """The shape of a key that no record names, where nothing else takes such keys."""
    return [
        constraint.shape
        for record in records
        for constraint in record.constraints
        if isinstance(constraint, Unevaluated) and not constraint.cover.everything
    ]


def _telling(shapes: list[Shape]) -> tuple[Shape, ...]:
    """The shapes that document anything."""
    return tuple(
        shape
        for shape in dict.fromkeys(shapes)
        if not isinstance(shape, Anything | Never)
        or shape.constraints
        or shape.invariants
        or shape.about.partial
        or shape.about.varies
    )
