"""Which unions make classes, and their simplest form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, starmap
from typing import Any

from envelopegen.contract.fitting.relations import decisive_tag, disjoint
from envelopegen.contract.lower.intersections import CHOICES, Atoms, Intersection, Types
from envelopegen.contract.lower.names import is_definition
from envelopegen.contract.model.facts import ALL_TYPES, meaning_key, type_of, types_of
from envelopegen.contract.model.shapes import (
    Choice,
    Constants,
    Never,
    Scalar,
    Shape,
    Union,
)
from envelopegen.contract.read.schema import Schema
from envelopegen.runtime import identity

_CONTENTS = frozenset(
    ("items", "prefixItems", "additionalProperties", "patternProperties")
)
_VALUES = frozenset(("enum", "const", "x-extensible-enum"))
_PAIRWISE = 60
"""Up to how many variants each pair is compared."""


def possible_types(intersection: Intersection, atoms: Atoms) -> Types:
    return intersection.types.intersection(
        *starmap(atoms.branch_types, intersection.choices())
    )


def structural(intersection: Intersection, atoms: Atoms) -> tuple[Schema, str] | None:
    """The first union whose branches differ in type, and do not merely constrain."""
    declared: dict[str, Schema] = {}
    for atom in intersection.atoms:
        declared |= atom.rules.get("properties", {})
    has_contents = bool(declared) or any(
        not _CONTENTS.isdisjoint(a.rules) for a in intersection.atoms
    )
    seen: set[Schema] = set()

    def refines(key: str, schema: Schema) -> bool:
        if key not in declared:
            return True
        given, base = atoms.unwrap(schema), atoms.unwrap(declared[key])
        if any("properties" in a.rules or "items" in a.rules for a in given.atoms):
            return given.head is not base.head
        return base.types == ALL_TYPES != given.types and not base.atoms

    def adds_type(branch: Schema) -> bool:
        if branch in seen:
            return False
        seen.add(branch)
        head, parts, types = atoms.unwrap(branch)
        return not types >= intersection.types or any(
            not _VALUES.isdisjoint(rules)
            or (not has_contents and not _CONTENTS.isdisjoint(rules))
            or ("properties" in rules and is_definition(head))
            or any(refines(*entry) for entry in rules.get("properties", {}).items())
            or any(
                adds_type(inner) for word in CHOICES for inner in rules.get(word, ())
            )
            for rules in (part.rules for part in parts)
        )

    for atom, word in intersection.choices():
        is_open = (atom, word) not in intersection.decided
        if is_open and any(map(adds_type, atom.rules[word])):
            return atom, word
    return None


def simplify(union: Union, variants: Sequence[Shape]) -> Shape:
    """Give the union its variants, or return the one shape that says the same."""
    variants = [variant for variant in variants if not isinstance(variant, Never)]
    if not variants:
        return Never(place=union.place)
    if not union.exclusive:
        variants = list(dict.fromkeys(variants))
    merged = _merge_constants(union, variants)
    if len(merged) > 1 or union.constraints:
        union.variants = tuple(merged)
        return union
    if merged[0] not in variants:
        merged[0].defined = union.defined
    return merged[0]


def _merge_constants(union: Union, variants: list[Shape]) -> list[Shape]:
    """Join the fixed values into one set, which a plain type beside it makes open."""
    fixed = [v for v in variants if isinstance(v, Constants) and not v.constraints]
    every = [value for constants in fixed for value in constants.values]
    values: list[Any] = list({identity(value): value for value in every}.values())
    if not fixed or (union.exclusive and len(values) < len(every)):
        return variants
    meanings = dict(union.about.meanings)
    for constants in fixed:
        meanings |= constants.about.meanings
        if len(constants.values) == 1 and constants.about.description:
            meanings[meaning_key(constants.values[0])] = constants.about.description
    about = union.about._replace(meanings=tuple(meanings.items()))
    others: list[Shape] = [
        v for v in variants if not isinstance(v, Constants) or v.constraints
    ]
    count = len(values)
    for index, other in enumerate(() if union.exclusive else others):
        if (
            isinstance(other, Scalar)
            and not other.constraints
            and other.type not in ("null", "boolean")
        ):
            known = [value for value in values if type_of(value) in types_of(other)]
            if known:
                values = [
                    value for value in values if type_of(value) not in types_of(other)
                ]
                others[index] = replace(
                    other,
                    known=(*known, *other.known),
                    about=about,
                    names=union.names,
                    place=union.place,
                    defined=False,
                )
    are_named_sets = all(len(c.values) > 1 and c.defined for c in fixed)
    if len(values) == count and (len(fixed) == 1 or are_named_sets):
        return variants
    joined = Constants(
        place=union.place, names=union.names, about=about, values=tuple(values)
    )
    return [joined, *others] if values else others


def settle(union: Union) -> None:
    """Drop the checks for overlap where the variants plainly cannot overlap."""
    union.exclusive = union.exclusive and not _apart(union.variants)
    union.constraints = tuple(
        c for c in union.constraints if not (isinstance(c, Choice) and _apart(c.shapes))
    )


def _apart(shapes: Sequence[Shape]) -> bool:
    if decisive_tag(shapes) is not None:
        return True
    pairs = combinations(shapes, 2)
    return len(shapes) <= _PAIRWISE and all(starmap(disjoint, pairs))
