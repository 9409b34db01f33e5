"""Tells a tool that has changed from a run that has failed, and keeps scenarios current."""

from __future__ import annotations

from collections.abc import Iterable

from envelopegen.adopt.edits import Editor
from envelopegen.adopt.unsaved import Edits
from envelopegen.model.contract import Contract, Scenario
from envelopegen.read.captures import Capture
from envelopegen.record.overwriting import kind_of_output
from envelopegen.run.scenarios import full_name
from envelopegen.runtime import allows, spell
from envelopegen.verify.cases import judge_capture
from envelopegen.verify.checker import Checker


def sign_of_failure(
    checker: Checker, new: Capture, old: Capture | None, scenario: Scenario | None
) -> str:
    """Why a run looks like an accident, which must not be learnt. Empty if it does not."""
    case = judge_capture(checker, new)
    if (
        scenario
        and case.status != "failed"
        and (scenario.exit is not None or scenario.outcome)
    ):
        return ""
    expected = (
        scenario.exit if scenario and scenario.exit is not None else old and old.exit
    )
    if expected is None and scenario:
        named = (
            o
            for c in checker.contract.commands
            if scenario in c.scenarios
            for o in c.all_outcomes
            if o.name == scenario.outcome
        )
        expected = 0 if all(allows(o.exit, 0) for o in named) else None
    if expected is not None and (expected == 0) != (new.exit == 0):
        return f"It exited {new.exit}, and not {expected}."
    printed = kind_of_output(new)
    if printed != "JSON" and (
        kind_of_output(old) == "JSON" if old else case.status == "failed"
    ):
        return f"It printed {printed}, and no JSON."
    if any(finding.rule == "cut-off" for finding in case.findings):
        return "Its output is cut off."
    return ""


def follow_new_endings(
    edits: Edits, old: Contract, captures: Iterable[Capture], *, force: bool
) -> None:
    """Give a scenario the status and outcome that it now has, if the contract lacked them.

    A scenario that has moved to an ending which was there before may well show a fault.
    """
    checker = Checker(edits.unsaved.contract)
    for capture in captures:
        command, before = checker.contract.command(capture.command), old.command(
            capture.command
        )
        assert command and before
        scenario = next(
            (s for s in command.scenarios if s.name == capture.keys.get("scenario")),
            None,
        )
        verdict = judge_capture(checker, capture).verdict
        if not (scenario and verdict and verdict.outcome and scenario.violates is None):
            continue
        name = spell(full_name(command, scenario))
        known = {outcome.name for outcome in before.all_outcomes}
        is_new_outcome = any(outcome.name not in known for outcome in verdict.outcomes)
        is_new_status = capture.exit not in old.named_exits(before)
        if not (force or is_new_outcome or is_new_status):
            continue
        if scenario.exit not in (None, capture.exit) and not capture.was_stopped:
            said = f"The scenario {name} exits {capture.exit}, where it exited {scenario.exit}."
            edits.edit(
                scenario.place.at("exit"),
                Editor.replace,
                capture.exit,
                "changed-scenario",
                said,
            )
        if scenario.outcome not in (
            None,
            *(outcome.name for outcome in verdict.outcomes),
        ):
            now = verdict.outcome.name
            said = f"The scenario {name} has the outcome {spell(now)}, where it had {spell(scenario.outcome)}."
            edits.edit(
                scenario.place.at("outcome"),
                Editor.replace,
                now,
                "changed-scenario",
                said,
            )
