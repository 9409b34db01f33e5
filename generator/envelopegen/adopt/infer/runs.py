"""Reads captures and plain output files."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from envelopegen import progress, runtime
from envelopegen.findings import Finding, InputError, spot
from envelopegen.model.contract import Command
from envelopegen.plan.reader import reader_of
from envelopegen.read.captures import Capture, read_capture
from envelopegen.read.documents import reporting_unreadable
from envelopegen.runtime import (
    Channel,
    ContractError,
    OutputFile,
    as_text,
    fits,
    loads,
    was_killed,
)

_STDIN = Path("-")
STREAM_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *STREAM_SUFFIXES, ".txt", ".out", ".log", "")


class Run(NamedTuple):
    path: Path
    command: str
    exit: int | None
    """Nothing for a plain file, unless the user gave it."""
    stdout: str
    """For a plain file, what the command's own channel held."""
    capture: Capture | None = None

    @property
    def captured(self) -> bool:
        return self.capture is not None

    @classmethod
    def of(cls, capture: Capture) -> Run:
        return cls(capture.path, capture.command, capture.exit, capture.stdout, capture)

    @property
    def was_stopped(self) -> bool:
        return self.capture is not None and self.capture.was_stopped

    def refusal(
        self, command: Command, part: Command | None = None
    ) -> ContractError | None:
        """Why the reader of a command's own channel, or of another part, refuses it."""
        try:
            reader_of(part or command).parse(self.for_reader(command))
        except ContractError as error:
            return error
        return None

    def text(self, channel: Channel, file: OutputFile | None) -> str:
        if self.capture is None or channel == "stdout":
            return self.stdout
        try:
            return as_text(self.capture.run().content(channel, file) or "")
        except ContractError:  # It has several files, and none is known to be the one.
            return ""

    def for_reader(self, command: Command) -> runtime.Run:
        if self.capture:
            return self.capture.run()
        return command.run_of({command.channel: self.stdout}, self.exit)


def read_runs(
    paths: Iterable[Path], command: str, exit: int | None, findings: list[Finding]
) -> list[Run]:
    """`command` and `exit` are for plain files, which say neither."""
    runs, errors = [], list[Finding]()
    files = {file.resolve(): file for file in _files(paths)}
    for path in progress.through("Reading runs", files.values()):
        try:
            text = _text(path)
            capture = read_capture(path) if _is_capture(text) else None
        except InputError as error:
            errors += error.findings
            continue
        if capture is None:
            runs.append(Run(path, command, exit, text))
        elif capture.violates is None:
            runs.append(Run.of(capture))
        else:
            message = 'This capture is left out, since it is marked "violates".'
            findings.append(Finding("skipped", message, spot(path), "note"))
    if errors:
        raise InputError(*errors)
    return alive(runs, findings)


def alive(runs: Sequence[Run], findings: list[Finding]) -> list[Run]:
    """The runs whose program was not killed, with a finding for each of the others."""
    findings += [_killed(run) for run in runs if _was_killed(run)]
    return kept(runs, findings)


def kept(runs: Sequence[Run], findings: Sequence[Finding]) -> list[Run]:
    """The runs that no finding has left out."""
    left_out = {
        f.place.file.path for f in findings if f.place and f.details.get("left_out")
    }
    return [run for run in runs if run.path not in left_out]


def _was_killed(run: Run) -> bool:
    could_be = was_killed(run.exit, finished=False)
    return could_be and was_killed(run.exit, finished=fits(loads, run.stdout))


def _killed(run: Run) -> Finding:
    message = (
        f"This run is left out, since exit status {run.exit} means that the program was "
        'killed. If that is how it ends, list the status in the "exit" of an outcome.'
    )
    return Finding("killed", message, spot(run.path), details={"left_out": True})


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*"), key=Path.as_posix):
            hidden = any(part[0] == "." for part in file.relative_to(path).parts)
            if file.suffix.lower() in _SUFFIXES and file.is_file() and not hidden:
                yield file


def _text(path: Path) -> str:
    with reporting_unreadable(path):
        saved = sys.stdin.buffer.read() if path == _STDIN else path.read_bytes()
        return saved.decode(json.detect_encoding(saved))  # PowerShell saves UTF-16


def _is_capture(text: str) -> bool:
    if '"stdout"' not in text:
        return False
    try:
        keys = loads(text)
    except ContractError:
        return False
    # One that lacks a key is still a capture, to be refused and not learnt as output.
    return (
        isinstance(keys, dict)
        and "stdout" in keys
        and len(keys.keys() & {"command", "exit", "argv"}) > 1
    )
