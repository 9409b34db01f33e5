"""What is promised of a scalar and checked by no reader: its format and known values."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from envelopegen.diff.gaps import Loss, between
from envelopegen.diff.partners import variants_of
from envelopegen.model.conform import type_of
from envelopegen.model.graph import reachable
from envelopegen.model.relations import types_of
from envelopegen.model.search.goals import NONE, Goal
from envelopegen.model.search.solver import Solver
from envelopegen.model.shapes import (
    Choice,
    Conditional,
    Constants,
    Record,
    Scalar,
    Shape,
)
from envelopegen.runtime._errors import spell, spell_choice
from envelopegen.runtime._values import identity

_WIDER_FORMATS = {
    "uri": ("uri-reference", "iri", "iri-reference"),
    "uri-reference": ("iri-reference",),
    "iri": ("iri-reference",),
    "email": ("idn-email",),
    "hostname": ("idn-hostname",),
    "int32": ("int64",),
    "uint32": ("uint64", "int64"),
    "float": ("double",),
}


def lost_formats(
    reader: Shape, variants: list[Shape], solver: Solver
) -> Iterator[Loss]:
    leaves = variants_of(reader)
    for variant in variants if any(map(_formats, leaves)) else ():
        rivals = [leaf for leaf in leaves if types_of(leaf) & types_of(variant)]
        promised = list(dict.fromkeys(f for rival in rivals for f in _formats(rival)))
        if not promised or not isinstance(variant, Scalar) or _keeps(variant, promised):
            continue
        plain = tuple(rival for rival in rivals if not _formats(rival))
        if not plain or solver.find(Goal((variant,), plain)) is not NONE:
            places = next(filter(_formats, rivals)).place, variant.place
            given = _formats(variant)
            words = spell_choice(promised), spell_choice(given) if given else "none"
            yield Loss("format-changed", between("format", *places), *places, *words)


def _keeps(shape: Shape, promised: Collection[str]) -> bool:
    given = _formats(shape)
    wider = ({name, *_WIDER_FORMATS.get(name, ())} for name in given)
    return bool(given) and all(not names.isdisjoint(promised) for names in wider)


def _formats(shape: Shape) -> list[str]:
    """The formats that a scalar may have, if it must have one."""
    if not isinstance(shape, Scalar):
        return []
    if shape.format:
        return [shape.format]
    for constraint in shape.constraints:
        if isinstance(constraint, Choice):
            each = [_formats(option) for option in constraint.shapes]
            if all(each):
                return [name for some in each for name in some]
    return []


def lost_values(reader: Shape, writer: Shape, variants: list[Shape]) -> Iterator[Loss]:
    sets = [
        leaf for leaf in variants_of(reader) if isinstance(leaf, Scalar) and leaf.known
    ]
    if not sets:
        return
    kinds = {kind for variant in variants for kind in types_of(variant)}
    listed = {
        identity(value)
        for variant in variants
        for value in (getattr(variant, "known", ()) or getattr(variant, "values", ()))
    }
    for known in sets:
        lost = [
            v for v in known.known if type_of(v) in kinds and identity(v) not in listed
        ]
        if lost:
            places = known.place, writer.place
            words = " and ".join(map(spell, lost))
            yield Loss("known-value-removed", between("known", *places), *places, words)


def lost_in_conditions(reader: Record, records: list[Record]) -> Iterator[Loss]:
    """What a branch adds to a listed key must still be said of that key somewhere."""
    if not reader.constraints:
        return
    written: dict[str, list[Shape]] = {}
    writers: list[Shape] = [*records]
    readers: list[Shape] = [reader]
    for key, shape in _keys_of(reachable(writers, _branches)):
        written.setdefault(key, []).append(shape)
    for key, read in _keys_of(reachable(readers, _branches)[1:]):
        if (
            key not in written
            or key not in reader.fields
            or reader.fields[key].conditional
        ):
            continue
        alike = [shape for shape in written[key] if types_of(shape) & types_of(read)]
        if not alike or all(isinstance(shape, Constants) for shape in alike):
            continue
        yield from (
            loss._replace(key=key) for loss in lost_values(read, alike[0], alike)
        )
        if (promised := _formats(read)) and not any(_keeps(s, promised) for s in alike):
            edit, places = ("format", read.place), (read.place, alike[0].place)
            yield Loss(
                "format-changed", edit, *places, spell_choice(promised), "none", key
            )


def _branches(shape: Shape) -> Iterator[Shape]:
    for constraint in shape.constraints:
        if isinstance(constraint, Conditional):
            for branch in filter(None, (constraint.then, constraint.otherwise)):
                yield from variants_of(branch)
        elif isinstance(constraint, Choice):
            yield from (leaf for s in constraint.shapes for leaf in variants_of(s))


def _keys_of(shapes: list[Shape]) -> Iterator[tuple[str, Shape]]:
    for shape in shapes:
        for key, field in shape.fields.items() if isinstance(shape, Record) else ():
            yield from ((key, leaf) for leaf in variants_of(field.shape))
