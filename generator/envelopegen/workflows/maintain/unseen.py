"""Lists what the earlier runs showed, and the new ones do not."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.read.captures import Capture
from envelopegen.findings import Finding, Place
from envelopegen.runs.verify import coverage
from envelopegen.runs.verify.cases import judge_capture
from envelopegen.runs.verify.checker import Checker


def no_longer_shown(
    contract: Contract, old: Sequence[Capture], new: Sequence[Capture]
) -> list[Finding]:
    before, after = _shown(contract, old), _shown(contract, new)
    gone = {item: place for item, place in before.items() if item not in after}
    # The keys of an outcome that is gone need no line of their own.
    in_outcomes = tuple(f"{name}: " for kind, name in gone if kind == "outcome")
    return [
        Finding(
            "no-longer-shown",
            f"No run shows the {kind} {name} any more.",
            place,
            "warning",
        )
        for (kind, name), place in gone.items()
        if not name.startswith(in_outcomes)
    ]


def _shown(
    contract: Contract, captures: Sequence[Capture]
) -> dict[tuple[str, str], Place]:
    """By kind and name."""
    checker, found = Checker(contract), {}
    for capture in captures:
        judge_capture(checker, capture)
        if (command := contract.command(capture.command)) and not capture.was_stopped:
            found["exit status", f"{capture.exit} of {command.name}"] = (
                command.place.at("known_exits")
            )
    items = coverage.items(checker, contract.commands)
    return {(item.kind, item.name): item.place for item in items if item.shown} | found
