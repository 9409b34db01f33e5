"""What is promised of a scalar and checked by no reader: its format and known values."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.model.facts import listed_values, type_of, types_of
from envelopegen.contract.model.shapes import Anything, Choice, Constants, Scalar, Shape
from envelopegen.contract.search.goals import NONE, Goal
from envelopegen.contract.search.solver import Solver
from envelopegen.diff.gaps import Loss, between
from envelopegen.diff.variants import variants_of
from envelopegen.runtime import identity, spell, spell_choice

_WIDER_FORMATS = {
    "uri": ("uri-reference", "iri", "iri-reference"),
    "uri-reference": ("iri-reference",),
    "iri": ("iri-reference",),
    "email": ("idn-email",),
    "hostname": ("idn-hostname",),
    "float": ("double",),
}
_INTEGER = re.compile(r"(u?)int(8|16|32|64|128)")


def lost_formats(
    reader: Shape, variants: list[Shape], solver: Solver
) -> Iterator[Loss]:
    leaves = variants_of(reader)
    if not any(map(_formats, leaves)):
        return
    for variant in variants:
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
    return bool(given) and all(any(_within(g, p) for p in promised) for g in given)


def _within(narrow: str, wide: str) -> bool:
    small, large = _INTEGER.fullmatch(narrow), _INTEGER.fullmatch(wide)
    if small and large and int(small[2]) < int(large[2]):
        return bool(small[1]) or not large[1]
    return wide in (narrow, *_WIDER_FORMATS.get(narrow, ()))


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


def lost_values(reader: Shape, variants: list[Shape]) -> Iterator[Loss]:
    """The values that an open set listed, and that the writer does not."""
    known = [(leaf, _known(leaf, reader)) for leaf in variants_of(reader)]
    if not any(values for _, values in known):
        return
    listed = {identity(v) for variant in variants for v in listed_values(variant)}
    for leaf, values in known:
        continued = [
            variant for variant in variants if types_of(variant) & types_of(leaf)
        ]
        kinds = {kind for variant in continued for kind in types_of(variant)}
        lost = [v for v in values if type_of(v) in kinds and identity(v) not in listed]
        if lost:
            places = leaf.place, continued[0].place
            words = " and ".join(map(spell, lost))
            yield Loss("known-value-removed", ("known", *places), *places, words)


def _known(leaf: Shape, whole: Shape) -> Sequence[object]:
    """A leaf's known values. Constants count if another variant allows them anyway."""
    if isinstance(leaf, Constants):
        others = [v for v in variants_of(whole) if isinstance(v, Scalar | Anything)]
        return others and [v for v in leaf.values if any(accepts(o, v) for o in others)]
    return leaf.known if isinstance(leaf, Scalar) else ()
