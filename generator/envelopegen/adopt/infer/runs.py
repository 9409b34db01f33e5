"""Reads captures and plain output files, and finds each command's framing."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from envelopegen.findings import Finding, InputError, spot
from envelopegen.read.captures import read_capture
from envelopegen.read.documents import reporting_unreadable
from envelopegen.runtime import ContractError, fits, is_blank, loads, scan, was_killed

Framing = Literal["document", "ndjson"]
_STDIN = Path("-")
_STREAM_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_STREAM_SUFFIXES, ".txt", ".out", ".log", "")


class Run(NamedTuple):
    path: Path
    command: str
    exit: int | None
    """Nothing for a plain file, unless the user gave it."""
    stdout: str
    captured: bool


class Printed(NamedTuple):
    """A run, read in its command's framing."""

    run: Run
    values: list[Any]
    problem: ContractError | None = None
    """Why stdout is not JSON."""


def read_runs(
    paths: Iterable[Path], command: str, exit: int | None, findings: list[Finding]
) -> list[Run]:
    """`command` and `exit` are for plain files, which say neither."""
    runs, errors = [], list[Finding]()
    for path in {file.resolve(): file for file in _files(paths)}.values():
        try:
            text = _text(path)
            capture = read_capture(path) if _is_capture(text) else None
        except InputError as error:
            errors += error.findings
            continue
        if capture is None:
            runs.append(Run(path, command, exit, text, captured=False))
        elif capture.violates is None:
            runs.append(Run(path, capture.command, capture.exit, capture.stdout, True))
        else:
            message = 'This capture is left out, since it is marked "violates".'
            findings.append(Finding("skipped", message, spot(path), "note"))
    if errors:
        raise InputError(*errors)
    findings += [_killed(run) for run in runs if _was_killed(run)]
    return [run for run in runs if not _was_killed(run)]


def _was_killed(run: Run) -> bool:
    could_be = was_killed(run.exit, finished=False)
    return could_be and was_killed(run.exit, finished=fits(loads, run.stdout))


def _killed(run: Run) -> Finding:
    message = (
        f"This run is left out, since exit status {run.exit} means that the program was "
        'killed. If that is how it ends, list the status in the "exit" of an outcome.'
    )
    return Finding("killed", message, spot(run.path), "warning")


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


def framing_of(runs: Iterable[Run]) -> Framing:
    """A stream shows in a file's name, or in a whole value that more lines follow."""
    for run in runs:
        first, _, rest = run.stdout.strip().partition("\n")
        second = rest.lstrip().partition("\n")[0]
        is_named_so = run.path.suffix.lower() in _STREAM_SUFFIXES
        if is_named_so or (fits(loads, first) and fits(loads, second)):
            return "ndjson"
    return "document"


def printed(run: Run, framing: Framing) -> Printed:
    values = []
    parts = run.stdout.split("\n") if framing == "ndjson" else [run.stdout]
    for number, part in enumerate(parts, 1):
        try:
            if not is_blank(part):
                values.append(loads(part))
        except ContractError as error:
            if framing == "ndjson":
                error.line = number
            elif not run.captured:
                error.line = getattr(error.__context__, "lineno", None)
            return Printed(run, [], error)
    return Printed(run, values)


def not_json(output: Printed, *, left_out: bool) -> Finding:
    assert output.problem
    run, line = output.run, output.problem.line
    consequence = "It is left out." if left_out else 'It counts as "stdout: text".'
    cause = output.problem.problem
    where = f" on line {line}" if line and run.captured else ""
    advice = _advice(run.stdout)
    message = f"The output is not JSON{where}: {cause}. {advice}{consequence}"
    place = spot(run.path, 1 if run.captured else line or 1)
    return Finding("not-json", message, place, "warning", {"left_out": left_out})


def _advice(stdout: str) -> str:
    if "\x1b[" in stdout:
        return "It holds colour codes: save it again with colour off. "
    text = stdout.strip()
    try:
        _, end = scan(text, 0)
    except (StopIteration, ValueError, RecursionError):
        return ""
    if end == len(text):
        return "It is one value on several lines. For that, give --framing document. "
    if text[end:].lstrip().startswith(("{", "[")):
        return 'A stream needs each value on its own line, as "jq -c" prints them. '
    return ""
