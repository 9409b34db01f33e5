"""Recorded runs of a program."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from envelopegen.findings import Finding, InputError, spot
from envelopegen.read.documents import Document, read_text


class Capture(NamedTuple):
    path: Path
    command: str
    exit: int
    stdout: str
    violates: str | None
    keys: dict[str, object]
    """The whole file, whose other keys are free."""


def capture_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the JSON files under the folders given."""
    return [
        file
        for path in paths
        for file in (
            sorted(path.rglob("*.json"), key=Path.as_posix) if path.is_dir() else [path]
        )
    ]


def read_capture(path: Path) -> Capture:
    document = Document(path, read_text(path, limit=None))
    keys = document.value if isinstance(document.value, dict) else {}
    wrong = [
        Finding(
            "bad-capture",
            f'A capture needs "{key}", as {expected}.',
            document.place.at(key),
        )
        for key, kind, expected in (
            ("command", str, "a string"),
            ("exit", int, "an integer"),
            ("stdout", str, "a string"),
        )
        if type(keys.get(key)) is not kind
    ]
    if not isinstance(keys.get("violates", ""), str):
        wrong.append(Finding("bad-capture", '"violates" must say why.', spot(path)))
    if wrong:
        raise InputError(*wrong)
    return Capture(
        path, keys["command"], keys["exit"], keys["stdout"], keys.get("violates"), keys
    )
