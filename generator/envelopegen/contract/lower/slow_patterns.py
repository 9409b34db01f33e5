"""Warns of each pattern that can hang a validator that is given the exported schemas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from envelopegen.contract.patterns.ambiguity import backtracks_without_end
from envelopegen.contract.read.schema import Schema
from envelopegen.findings import Finding
from envelopegen.runtime import spell

_ADVICE = (
    "A repeated group in it can match one text in several ways, and a validator "
    "that is given the exported schema may try them all on a string that nearly fits. "
    "Leave one way only: for example, write "
    '"[a-z]+(-[a-z]+)*-?" for "([a-z]+-?)+".'
)


def find(schemas: Iterable[Schema]) -> Iterator[Finding]:
    for schema in schemas:
        rules = schema.rules
        if "pattern" not in rules and "patternProperties" not in rules:
            continue
        placed = [(p, s.place) for p, s in rules.get("patternProperties", {}).items()]
        if "pattern" in rules:
            placed.append((rules["pattern"], schema.place.at("pattern")))
        for pattern, place in placed:
            if backtracks_without_end(pattern.python):
                problem = (
                    f"The pattern {spell(pattern.source)} can backtrack without end."
                )
                yield Finding("slow-pattern", f"{problem} {_ADVICE}", place, "warning")
