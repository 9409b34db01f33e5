"""Recorded runs of a program."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.findings import Finding, InputError, bad_input, spot
from envelopegen.read.documents import Document, read_text

_NEEDED = {
    "command": (str, "a string"),
    "exit": (int, "an integer"),
    "stdout": (str, "a string"),
}


class Capture(NamedTuple):
    path: Path
    command: str
    exit: int
    stdout: str
    violates: str | None
    keys: dict[str, object]
    """The whole file, whose other keys are free."""

    @classmethod
    def of(cls, path: Path, keys: dict[str, Any]) -> Capture:
        needed = keys["command"], keys["exit"], keys["stdout"]
        return cls(path, *needed, keys.get("violates"), keys)


def capture_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the JSON files under the folders given."""
    return [file for path in paths for file in _files(path)]


def _files(path: Path) -> list[Path]:
    return sorted(path.rglob("*.json"), key=Path.as_posix) if path.is_dir() else [path]


def read_capture(path: Path) -> Capture:
    document = Document(path, read_text(path, limit=None))
    keys = document.value if isinstance(document.value, dict) else {}
    if "stdout" not in keys and "exit" not in keys:
        message = (
            'This is not a capture, which has "command", "exit" and "stdout". To check '
            'plain output, pipe it to "envelopegen verify --stdin".'
        )
        raise bad_input("bad-capture", message, spot(path))
    wrong = {
        key: f'A capture needs "{key}", as {expected}.'
        for key, (kind, expected) in _NEEDED.items()
        if type(keys.get(key)) is not kind
    }
    if not isinstance(keys.get("violates", ""), str):
        wrong["violates"] = '"violates" must say why.'
    if wrong:
        at = document.place.at
        raise InputError(*(Finding("bad-capture", m, at(k)) for k, m in wrong.items()))
    return Capture.of(path, keys)
