"""What a contract promises beyond its set of values: keys, known values, formats, invariants.

A reader's shape is held against all the writer's shapes that stand for it, so a record
may be split into variants and keep its keys.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from envelopegen.diff import invariants, scalars
from envelopegen.diff.gaps import Gap, Loss, between
from envelopegen.diff.partners import Partners, lost_its_type
from envelopegen.diff.routes import Pair, Root, Step, Walk, key_step
from envelopegen.diff.values import key_edit
from envelopegen.findings import near
from envelopegen.model.relations import is_free, types_of
from envelopegen.model.search import built
from envelopegen.model.search.solver import Solver
from envelopegen.model.shapes import (
    Array,
    Constants,
    Contains,
    Field,
    KeyNames,
    Never,
    Record,
    Scalar,
    Shape,
    Size,
    Union,
)
from envelopegen.runtime._errors import spell

_FEW_KEYS = 20


class Promises:
    def __init__(
        self, roots: Sequence[Root], solver: Solver, partners: Partners
    ) -> None:
        self.walk = Walk(roots)
        self._solver = solver
        self._partners = partners

    def gaps(self) -> Iterator[Gap]:
        losses = [(pair, loss) for pair in self.walk for loss in self._compare(pair)]
        for pair, loss in losses:
            last = "" if loss.key is None else key_step(loss.key).shown
            path, subject = pair.located(last)
            yield Gap(
                rule=loss.rule,
                edit=loss.edit,
                path=path,
                subject=subject,
                read_at=loss.read_at,
                written_at=loss.written_at,
                read=loss.read,
                written=loss.written,
                commands=self.walk.commands_of(pair),
                hint=loss.hint,
            )

    def _enter(
        self, pair: Pair, step: Step, reader: Shape, writers: list[Shape]
    ) -> None:
        if isinstance(reader, Scalar | Constants) or is_free(reader):
            silent = not (reader.invariants or reader.constraints or reader.defined)
            if silent and not (
                isinstance(reader, Scalar) and (reader.known or reader.format)
            ):
                return
        if writers:
            self.walk.enter(pair, step, reader, *dict.fromkeys(writers))

    def _compare(self, pair: Pair) -> Iterator[Loss]:
        reader = pair.reader
        if lost_its_type(reader, pair.writers):
            return
        variants = self._partners.written(*pair.writers)
        if not pair.is_variant:
            yield from scalars.lost_values(reader, pair.writer, variants)
            yield from scalars.lost_formats(reader, variants, self._solver)
        if isinstance(reader, Union):
            matched: dict[Shape, list[Shape]] = {}
            for variant in variants:
                for partner in self._partners.of(variant, reader):
                    matched.setdefault(partner, []).append(variant)
            for partner, some in matched.items():
                self._enter(pair, self._partners.step(partner, reader), partner, some)
            return
        variants = [v for v in variants if types_of(v) & types_of(reader)]
        yield from _invariants(pair, variants)
        if isinstance(reader, Record):
            records = [v for v in variants if isinstance(v, Record)]
            if records:
                yield from self._keys(pair, reader, records)
                yield from scalars.lost_in_conditions(reader, records)
        elif isinstance(reader, Array):
            arrays = [v for v in variants if isinstance(v, Array)]
            for index, item in enumerate(reader.prefix):
                slots = [(*a.prefix[index : index + 1], a.items)[0] for a in arrays]
                self._enter(pair, Step(f"[{index}]", index), item, slots)
            tail = len(reader.prefix)
            slots = [slot for a in arrays for slot in (*a.prefix[tail:], a.items)]
            self._enter(pair, Step("[]", tail), reader.items, _in_use(slots, arrays))
        for kind, step in (KeyNames, Step(".*", "")), (Contains, Step("[]", 0)):
            for inner in _tested(reader, kind):
                tested = [shape for v in variants for shape in _tested(v, kind)]
                free = (self._partners.anything(v.place) for v in variants)
                unsaid = self._partners.written(*free)
                self._enter(pair, step, inner, tested or unsaid)

    def _keys(
        self, pair: Pair, reader: Record, records: list[Record]
    ) -> Iterator[Loss]:
        written: dict[str, list[Field]] = {}
        for field in (f for record in records for f in record.fields.values()):
            if not isinstance(field.shape, Never):
                written.setdefault(field.key, []).append(field)
        added = [key for key in written if key not in reader.fields]
        gone = [key for key in reader.fields if key not in written]
        for key, read in reader.fields.items():
            if key in written:
                fields = written[key]
                shapes = [shape for field in fields for shape in _documented(field)]
                self._enter(
                    pair, key_step(key), built.any_of(_documented(read)), shapes
                )
                for field in fields if read.always and not read.required else ():
                    if not (field.always or field.required):
                        places = read.place, field.place
                        edit = between("required", *places)
                        yield Loss("key-made-optional", edit, *places, key=key)
            elif not isinstance(read.shape, Never):
                renamed = near(key, added) if 0 < len(added) < _FEW_KEYS else None
                renamed = added[0] if len(added) == len(gone) == 1 else renamed
                hint = f"Was it renamed to {spell(renamed)}?" if renamed else ""
                places = read.place, records[0].place
                yield Loss("key-removed", key_edit(read), *places, key=key, hint=hint)
        rests = [record.rest for record in records]
        for pattern, shape in reader.patterns:
            alike = [dict(record.patterns).get(pattern) for record in records]
            others = [s for record in records for _, s in record.patterns] or rests
            self._enter(
                pair, Step(".*", ""), shape, list(filter(None, alike)) or others
            )
        self._enter(pair, Step(".*", ""), reader.rest, rests)


def _documented(field: Field) -> Sequence[Shape]:
    if field.conditional and is_free(field.shape):
        return field.conditional
    return (field.shape,)


def _in_use(slots: list[Shape], arrays: list[Array]) -> list[Shape]:
    """Leave out the items of a tuple that has no room for any."""
    full = {
        array.items
        for array in arrays
        for size in array.constraints
        if isinstance(size, Size)
        and size.most is not None
        and size.most <= len(array.prefix)
    }
    return [slot for slot in slots if slot not in full or not is_free(slot)]


def _tested(shape: Shape, kind: type[KeyNames | Contains]) -> list[Shape]:
    return [c.shape for c in shape.constraints if isinstance(c, kind)]


def _invariants(pair: Pair, variants: list[Shape]) -> Iterator[Loss]:
    reader = pair.reader
    for variant in variants if reader.invariants else ():
        kept = variant.invariants
        top = pair.parent if pair.is_variant else pair
        if (
            top and top.parent is None
        ):  # it may have moved from the shape to the outcome
            kept += pair.root.writer.outcome.invariants
        if lost := invariants.dropped(reader.invariants, kept):
            edit = "invariant", *(invariant.place for invariant in lost)
            words = invariants.quoted(lost)
            yield Loss("invariant-dropped", edit, lost[0].place, variant.place, words)
