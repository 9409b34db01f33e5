"""Compares a new run with a stored capture: is it a repeat, or another kind of run?"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

from envelopegen.contract.fitting.outcomes import Read
from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.model.facts import is_constant
from envelopegen.contract.model.shapes import Record
from envelopegen.contract.read.captures import STDERR_WAS_PROSE, Capture, holds_data
from envelopegen.findings import Place
from envelopegen.runs.record.replacements import from_project
from envelopegen.runs.record.scrubbing import Scrubber
from envelopegen.runs.record.texts import Texts
from envelopegen.runs.verify.breaches import Breach
from envelopegen.runs.verify.cases import Case, judge_capture
from envelopegen.runs.verify.checker import Checker
from envelopegen.runtime import as_text, identity, spell
from envelopegen.text.masking.formats import replace_addresses

_NUMBER = re.compile(r"\d+")


class CheckedCapture(NamedTuple):
    capture: Capture
    case: Case | None
    """Nothing if there is no contract."""
    breaches: dict[tuple[str, Place], Breach]
    checker: Checker | None

    @property
    def failed(self) -> bool:
        return self.case is not None and self.case.status == "failed"

    @property
    def outcome(self) -> Outcome | None:
        verdict = self.case and self.case.verdict
        return verdict.outcome if verdict and verdict.readable else None

    def repeats(self, other: CheckedCapture) -> bool:
        """Whether it differs from a stored capture only in layout and in what varies."""
        blank = dict.fromkeys((*Texts._fields, STDERR_WAS_PROSE))
        if "scenario" not in other.capture.keys:  # The scenario was drafted from it.
            blank["scenario"] = None
        return (
            self.breaches.keys() == other.breaches.keys()
            and self.capture.keys | blank == other.capture.keys | blank
            and self._steady_values() == other._steady_values()
        )

    def _steady_values(self) -> object:
        """What was read, in any order, since threads print their records as they finish."""
        checker = self.checker
        if checker is None or self.failed:
            return Texts.of(self.capture)
        reads = steady_reads(checker, self.capture)
        return Counter((read.outcome, steady) for read, steady in reads)


def steady_reads(checker: Checker, capture: Capture) -> list[tuple[Read, Hashable]]:
    """Each document or record but those of progress, with the part that does not vary."""
    found: list[tuple[Read, Hashable]] = []
    command = checker.contract.command(capture.command)
    streams = [c for c in command.channels if c.is_stream] if command else []
    progress = {o for channel in streams for o in channel.outcomes if _is_progress(o)}

    def note(read: Read) -> None:
        shape, value = read.outcome.shape, read.value
        if shape:
            value = checker.inspector.without_varying(shape, value)
        elif isinstance(value, str):  # Prose has no place to mark its times and sizes.
            value = _NUMBER.sub("0", value)
        if read.outcome not in progress:
            found.append((read, _in_any_order(value)))

    judge_capture(checker, capture, note)
    return found


def _in_any_order(value: Any) -> Hashable:
    """A list of objects often has the order of a hash table, or of a sort with ties."""
    if isinstance(value, dict):
        return frozenset((key, _in_any_order(item)) for key, item in value.items())
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return list, frozenset(Counter(map(_in_any_order, value)).items())
    return identity(value)


def _is_progress(outcome: Outcome) -> bool:
    """Whether all that such a record must have, but for its tag, varies.

    A clock decides when it is printed, so its number and its other keys vary as well.
    """
    record = outcome.shape
    if outcome.final or not isinstance(record, Record):
        return False
    fields = (f for f in record.fields.values() if f.required or f.always)
    marks = [f.about.varies for f in fields if not is_constant(f.shape)]
    return record.about.varies or (bool(marks) and all(marks))


def check_capture(checker: Checker | None, capture: Capture) -> CheckedCapture:
    if checker is None:
        return CheckedCapture(capture, None, {}, None)
    case = judge_capture(checker, capture)
    found = case.verdict.breaches.first.values() if case.verdict else ()
    # Keys may be scrubbed too, so the contract's line says which breach is which.
    return CheckedCapture(capture, case, {(b.rule, b.place): b for b in found}, checker)


def difference_in_kind(
    old: CheckedCapture, new: CheckedCapture, scrubber: Scrubber
) -> str | None:
    """How the stored capture differs in kind from the new run, if it does."""
    if _command(old) != _command(new):
        return f"a run of the command {spell(old.capture.command)}"
    if _differ_in("scenario", old, new):
        return f"a run of the scenario {spell(old.capture.keys['scenario'])}"
    before, after = (_command_line(run.capture, scrubber) for run in (old, new))
    if before != after or _differ_in("argv_digest", old, new):
        return "a run of another command line"
    return _other_outcome(old, new)


def _command(run: CheckedCapture) -> str:
    """Its name in the contract, since a capture may give an alias."""
    return run.case.subject.command if run.case else run.capture.command


def _differ_in(key: str, old: CheckedCapture, new: CheckedCapture) -> bool:
    before, after = old.capture.keys.get(key), new.capture.keys.get(key)
    return before is not None and after is not None and before != after


def _command_line(capture: Capture, scrubber: Scrubber) -> list[str]:
    """Without what differs between two recordings: secrets, the numbers in the stand-ins
    of addresses, and the folders of the program and the project."""
    argv = scrubber.arguments(capture.argv)
    argv = [replace_addresses(from_project(word), lambda _: "@") for word in argv]
    return [*map(os.path.basename, argv[:1]), *argv[1:]]


def _other_outcome(old: CheckedCapture, new: CheckedCapture) -> str | None:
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


def _are_open_ended(old: CheckedCapture, new: CheckedCapture) -> bool:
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
