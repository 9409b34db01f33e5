"""Says why a new run must not take the place of a stored capture."""

from __future__ import annotations

import os

from envelopegen.contract.read.captures import Capture, holds_data
from envelopegen.runs.record.judging import Judged
from envelopegen.runs.record.machine import from_project
from envelopegen.runs.record.scrubbing import Scrubber
from envelopegen.runs.record.texts import Texts
from envelopegen.runtime import as_text, spell
from envelopegen.text.masking.formats import replace_addresses


def difference(old: Judged, new: Judged, scrubber: Scrubber) -> str | None:
    """How the stored capture differs in kind from the new run, if it does."""
    if _command(old) != _command(new):
        return f"a run of the command {spell(old.capture.command)}"
    if _differ_in("scenario", old, new):
        return f"a run of the scenario {spell(old.capture.keys['scenario'])}"
    before, after = (_command_line(run.capture, scrubber) for run in (old, new))
    if before != after or _differ_in("argv_digest", old, new):
        return "a run of another command line"
    return _other_outcome(old, new)


def _command(run: Judged) -> str:
    """Its name in the contract, since a capture may give an alias."""
    return run.case.subject.command if run.case else run.capture.command


def _differ_in(key: str, old: Judged, new: Judged) -> bool:
    before, after = old.capture.keys.get(key), new.capture.keys.get(key)
    return before is not None and after is not None and before != after


def _command_line(capture: Capture, scrubber: Scrubber) -> list[str]:
    """Without what differs between two recordings: secrets, the numbers in the stand-ins
    of addresses, and the folders of the program and the project."""
    argv = scrubber.arguments(capture.argv)
    argv = [replace_addresses(from_project(word), lambda _: "@") for word in argv]
    return [*map(os.path.basename, argv[:1]), *argv[1:]]


def _other_outcome(old: Judged, new: Judged) -> str | None:
    before, after = old.capture, new.capture
    other_exit = f"a run that exited {before.exit}, and this run exited {after.exit}"
    if old.outcome and new.outcome:
        if old.outcome is not new.outcome and not _are_open_ended(old, new):
            names = spell(old.outcome.name), spell(new.outcome.name)
            return "the outcome {}, and this run has {}".format(*names)
        return other_exit if (before.exit == 0) != (after.exit == 0) else None
    if before.exit != after.exit:
        return other_exit
    printed = kind_of_output(before), kind_of_output(after)
    if printed[0] != printed[1] and not (old.failed and new.outcome):
        return "a run that printed {}, and this run printed {}".format(*printed)
    return None


def _are_open_ended(old: Judged, new: Judged) -> bool:
    """Whether both are streams that may end on any kind of record."""
    assert new.case and old.outcome and new.outcome
    command = new.case.subject.contract.command(new.capture.command)
    is_stream = command is not None and command.own.is_stream
    return is_stream and all(
        o.shape and not o.final for o in (old.outcome, new.outcome)
    )


def kind_of_output(capture: Capture) -> str:
    first, others = as_text(capture.stdout).lstrip()[:1], Texts.of(capture).every()[1:]
    if first in ("{", "[") or any(map(holds_data, others)):
        return "JSON"
    return "text" if first else "nothing"
