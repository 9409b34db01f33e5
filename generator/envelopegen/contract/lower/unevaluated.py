"""Works out which keys or items `unevaluatedProperties` and `unevaluatedItems` leave alone."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.contract.lower.constraints import having
from envelopegen.contract.lower.request import CHOICES, Lowering, Request
from envelopegen.contract.model.shapes import Cover, Shape
from envelopegen.contract.read.schema import Schema

_NOTHING = Cover()


def cover_of(atom: Schema, word: str, request: Request, lowering: Lowering) -> Cover:
    """What the schema that holds `word` evaluates by its other keywords."""
    of_keys = word == "unevaluatedProperties"

    def shape(schema: Schema) -> Shape:
        return lowering.shape([schema], request.types)

    def cover(*schemas: Schema) -> Cover:
        lowering.spend(atom)
        parts = lowering.atoms.of(schemas)
        for part in parts:  # a branch that was taken holds for certain
            taken = filter(None, (request.decided.get((part, w)) for w in CHOICES))
            parts += [other for other in lowering.atoms.of(taken) if other not in parts]
        rules = [part.rules for part in parts]
        rest = "additionalProperties" if of_keys else "items"
        if any(rest in p.rules or (word in p.rules and p is not atom) for p in parts):
            return Cover(everything=True)
        found = tuple(b for part in parts for b in branches(part) if b[2] != _NOTHING)
        if of_keys:
            keys = dict.fromkeys(k for r in rules for k in r.get("properties", ()))
            patterns = (p for r in rules for p in r.get("patternProperties", ()))
            return Cover(keys=tuple(keys), patterns=tuple(patterns), branches=found)
        counting = [p for p in parts if "contains" in p.rules and p.scope.draft > 2019]
        prefix = max((len(r.get("prefixItems", ())) for r in rules), default=0)
        contains = (lowering.shape([part.rules["contains"]]) for part in counting)
        return Cover(prefix=prefix, contains=tuple(contains), branches=found)

    def branches(part: Schema) -> Iterator[tuple[Shape, bool, Cover]]:
        rules = part.rules
        for choice in CHOICES:
            taken = request.decided.get((part, choice))
            if not (taken and choice == "oneOf"):
                others = (b for b in rules.get(choice, ()) if b is not taken)
                yield from ((shape(b), True, cover(b)) for b in others)
        if "if" in rules:
            test = shape(rules["if"])
            yield test, True, cover(*(rules[w] for w in ("if", "then") if w in rules))
            if "else" in rules:
                yield test, False, cover(rules["else"])
        if of_keys:
            for key, schema in rules.get("dependentSchemas", {}).items():
                yield having([key], schema.place), True, cover(schema)

    return cover(atom)
