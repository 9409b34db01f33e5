"""Decides what each capture is to hold, and leaves one alone if nothing has changed."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.findings import Finding, InputError, Place, spot
from envelopegen.model.reading import Read
from envelopegen.read.captures import Capture, read_capture
from envelopegen.runtime._errors import spell_path
from envelopegen.runtime._values import identity
from envelopegen.verify.breaches import Breach
from envelopegen.verify.cases import Case, explained, judge_capture
from envelopegen.verify.checker import Checker
from envelopegen.verify.scrubbing import Machine, Names, Scrubber

_OWN_KEYS = ("scenario", "stopped_after", "masked_keys", "masked_text")


class Take(NamedTuple):
    """A run that is about to be saved."""

    path: Path
    keys: Mapping[str, Any]
    """Those of the capture, with nothing scrubbed yet."""
    machine: Machine
    last_words: str


class _Judged(NamedTuple):
    capture: Capture
    case: Case
    breaches: dict[tuple[str, Place], Breach]
    essence: list[object]
    """What was read, without the values that vary."""

    @property
    def failed(self) -> bool:
        return self.case.status == "failed"

    def repeats(self, other: _Judged) -> bool:
        return (
            self.breaches.keys() == other.breaches.keys()
            and self.essence == other.essence
            and _with(self.capture, "") == _with(other.capture, "")
        )


@dataclass
class Album:
    """Collects what to write, so that an interrupted run writes nothing."""

    mask_keys: Sequence[str]
    mask_text: Sequence[re.Pattern[str]]
    force: bool
    files: dict[Path, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unchanged: int = 0

    def add(self, take: Take, checker: Checker | None) -> None:
        old = read_capture(take.path) if take.path.exists() else None
        masks = self._masks(old)
        scrub = Scrubber(take.machine, masks.get("masked_keys", ()), self.mask_text)
        keys = {**take.keys, "argv": list(map(scrub.words, take.keys["argv"]))}
        raw = Capture.of(take.path, keys | _added_by_hand(old, keys) | masks)
        if checker is None:
            return self._save(_with(raw, scrub.output(raw.stdout, "values")), old)
        new = self._scrubbed(raw, scrub, checker)
        errors = [f for f in new.case.findings if f.severity == "error"]
        self.findings += explained(errors, raw.exit, take.last_words)
        if old and not self.force and self._keeps(_judged(checker, old), new, scrub):
            return self._save(old, old)
        self._save(new.capture, old)

    def _masks(self, old: Capture | None) -> dict[str, Any]:
        """A capture remembers its masked keys. A pattern may be a secret, so it cannot."""
        before = old.keys if old else {}
        if old and before.get("masked_text") and not (self.mask_text or self.force):
            message = "This was recorded with --mask-text. Repeat that, or add --force."
            raise InputError(Finding("would-unmask", message, spot(old.path)))
        kept = before.get("masked_keys")
        names = {*self.mask_keys, *map(str, kept if isinstance(kept, list) else ())}
        masks = {"masked_keys": sorted(names), "masked_text": bool(self.mask_text)}
        return {key: value for key, value in masks.items() if value}

    def _scrubbed(self, raw: Capture, scrub: Scrubber, checker: Checker) -> _Judged:
        """Take out as much as leaves the verdict alone. A user may be named like a key."""
        before = _judged(checker, raw)
        reaches: tuple[Names, ...] = ("everywhere", "values", "nowhere")
        for names in reaches:
            after = _judged(checker, _with(raw, scrub.output(raw.stdout, names)))
            if after.breaches.keys() == before.breaches.keys():
                if names == "nowhere":
                    message = "Your user or host name stays, as the contract needs it."
                    self._tell("name-kept", message, raw, warn=True)
                return after
        raise InputError(Finding("bad-mask", _harm(before, after), spot(raw.path)))

    def _keeps(self, old: _Judged, new: _Judged, scrub: Scrubber) -> bool:
        if new.failed and not old.failed:
            message = "The capture stays as it was. To replace it, add --force."
            self._tell("capture-kept", message, old.capture)
            return True
        stdout = old.capture.stdout
        return new.repeats(old) and scrub.output(stdout, "nowhere") == stdout

    def _tell(self, rule: str, text: str, about: Capture, warn: bool = False) -> None:
        place = spot(about.path)
        self.findings.append(Finding(rule, text, place, "warning" if warn else "note"))

    def _save(self, capture: Capture, old: Capture | None) -> None:
        if capture == old:
            self.unchanged += 1
        else:
            text = json.dumps(capture.keys, indent=2, ensure_ascii=False)
            self.files[capture.path] = text + "\n"


def _added_by_hand(old: Capture | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    """The free keys of the earlier capture. A scenario itself says what it violates."""
    ours = {*keys, *_OWN_KEYS, *["violates"] * ("scenario" in keys)}
    return {k: v for k, v in old.keys.items() if k not in ours} if old else {}


def _with(capture: Capture, stdout: str) -> Capture:
    return Capture.of(capture.path, capture.keys | {"stdout": stdout})


def _judged(checker: Checker, capture: Capture) -> _Judged:
    essence: list[object] = []

    def note(read: Read) -> None:
        shape, value = read.outcome.shape, read.value
        steady = checker.inspector.steady(shape, value) if shape else value
        essence.append((read.outcome, identity(steady)))

    case = judge_capture(checker, capture, note)
    found = case.verdict.breaches.first.values() if case.verdict else ()
    if case.status == "failed":
        essence.append(capture.stdout)
    # Keys may be scrubbed too, so the contract's line says which breach is which.
    return _Judged(capture, case, {(b.rule, b.place): b for b in found}, essence)


def _harm(before: _Judged, after: _Judged) -> str:
    lead = "With masks and paths replaced, the output"
    for kind, breach in after.breaches.items():
        if kind not in before.breaches:
            return f"{lead} breaks the contract: {breach}"
    lost = next(b for kind, b in before.breaches.items() if kind not in after.breaches)
    where = spell_path(lost.path) or "the top"
    return f"{lead} hides a fault of the run: {lost.rule}, at {where}."
