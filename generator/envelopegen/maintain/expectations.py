"""Tells a tool that has changed from a run that has failed, and keeps scenarios current."""

from __future__ import annotations

import re
from collections.abc import Iterable

from envelopegen.adopt.edits import Editor
from envelopegen.adopt.infer.kinds import VERDICTS
from envelopegen.adopt.infer.maps import is_map
from envelopegen.adopt.unsaved import Edits
from envelopegen.model.contract import Contract, Scenario
from envelopegen.read.captures import Capture
from envelopegen.record.overwriting import kind_of_output
from envelopegen.run.scenarios import full_name
from envelopegen.runtime import allows, fits, loads, spell
from envelopegen.verify.cases import judge_capture
from envelopegen.verify.checker import Checker

_CRASH_STATUSES = (126, 127, *range(129, 144))
"""Those of a shell that cannot start a program, or reports a signal."""
_CRASH = re.compile(
    rb"(?m)^Traceback \(most recent|panicked|^panic: |^Exception in thread|Segmentation fault|^ +at .+:\d+:\d+\)?$"
)


def sign_of_failure(
    checker: Checker,
    new: Capture,
    old: Capture | None,
    scenario: Scenario | None,
    stderr: bytes,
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
    if new.exit not in (0, expected) and (
        new.exit in _CRASH_STATUSES or _CRASH.search(stderr)
    ):
        return f"It crashed with exit status {new.exit}."
    if old and new.exit == 0 and _reports_failure(old.stdout, new.stdout):
        return "It printed an error, or none of its earlier keys."
    printed = "JSON" if fits(loads, new.stdout) else kind_of_output(new)
    if printed != "JSON" and (
        kind_of_output(old) == "JSON" if old else case.status == "failed"
    ):
        return f"It printed {printed}, and no JSON."
    if any(finding.rule == "cut-off" for finding in case.findings):
        return "Its output is cut off."
    return ""


def _reports_failure(earlier: str, now: str) -> bool:
    """For two documents that came with exit status 0."""
    old, new = (loads(text) if fits(loads, text) else None for text in (earlier, now))
    if not (isinstance(old, dict) and isinstance(new, dict)) or is_map([old], ""):
        return False
    is_denied = any(old.get(key) is True and new.get(key) is False for key in VERDICTS)
    return is_denied or old.keys().isdisjoint(new)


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
