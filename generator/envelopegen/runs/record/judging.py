"""What a capture comes to under its contract, so that two captures can be compared."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.fitting.reader import Read
from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.read.captures import STDERR_WAS_PROSE, Capture
from envelopegen.findings import Place
from envelopegen.runs.record.texts import Texts
from envelopegen.runs.verify.breaches import Breach
from envelopegen.runs.verify.cases import Case, judge_capture
from envelopegen.runs.verify.checker import Checker
from envelopegen.runtime import identity


class Judged(NamedTuple):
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

    def repeats(self, other: Judged) -> bool:
        """Whether the two differ only in layout and in values that vary."""
        blank = dict.fromkeys((*Texts._fields, STDERR_WAS_PROSE))
        return (
            self.breaches.keys() == other.breaches.keys()
            and self.capture.keys | blank == other.capture.keys | blank
            and self._essence() == other._essence()
        )

    def _essence(self) -> object:
        """What was read, without the values that vary."""
        checker, essence = self.checker, []
        if checker is None or self.failed:
            return Texts.of(self.capture)

        def note(read: Read) -> None:
            shape, value = read.outcome.shape, read.value
            steady = checker.inspector.without_varying(shape, value) if shape else value
            essence.append((read.outcome, identity(steady)))

        judge_capture(checker, self.capture, note)
        return essence


def judged(checker: Checker | None, capture: Capture) -> Judged:
    if checker is None:
        return Judged(capture, None, {}, None)
    case = judge_capture(checker, capture)
    found = case.verdict.breaches.first.values() if case.verdict else ()
    # Keys may be scrubbed too, so the contract's line says which breach is which.
    return Judged(capture, case, {(b.rule, b.place): b for b in found}, checker)
