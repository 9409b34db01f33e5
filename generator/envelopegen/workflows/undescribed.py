"""`check --descriptions`: finds each command, outcome and key that has no description."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import printed_fields
from envelopegen.findings import Finding, Place
from envelopegen.runtime import spell


def undescribed(contract: Contract) -> Iterator[Finding]:
    """Keys of one name come together, and the commonest name comes first."""
    for command in contract.commands:
        if not (command.about.description or contract.bare):
            yield _finding("command", command.name, command.place)
    for outcome in contract.outcomes:
        borrowed = outcome.shape and outcome.shape.about.description
        if not (outcome.about.description or borrowed):
            yield _finding("outcome", outcome.name, outcome.place)
    definitions = [shape for c in contract.commands for shape in c.definitions]
    places: dict[str, dict[Place, None]] = {}
    for field in printed_fields([*contract.outcome_shapes, *definitions]):
        if not field.about.description:
            places.setdefault(field.key, {})[field.place] = None
    for key in sorted(places, key=lambda key: -len(places[key])):
        count, advice = len(places[key]), ""
        if count > 1 and not contract.bare:
            advice = f" One glossary entry would describe it in {count} places."
        for place in places[key]:
            yield _finding("key", key, place, advice)


def _finding(kind: str, name: str, place: Place, advice: str = "") -> Finding:
    message = f"The {kind} {spell(name)} has no description.{advice}"
    return Finding(f"undescribed-{kind}", message, place)
