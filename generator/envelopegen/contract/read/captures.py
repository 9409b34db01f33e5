"""Recorded runs of a program."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.contract.read.documents import Document, read_text
from envelopegen.findings import Finding, InputError, bad_input, place_at
from envelopegen.runtime import (
    ChannelName,
    Content,
    Run,
    as_text,
    fits,
    loads,
    without_terminal_codes,
)

STDERR_WAS_PROSE = "stderr_was_prose"
_OBJECT = r'(?:\[\s*)?\{\s*["}]'
_PROGRESS = r'(?:^(?:[^\w"{\n]|\d)*(?:[^\w\s"{}\[,]|\d)|\.\.\.|…|%) *'
"""A spinner, a count or a text that announces more. A log message would have words."""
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

    @property
    def argv(self) -> list[str]:
        """It is a free key, so it may be missing or of any type."""
        argv = self.keys.get("argv")
        return list(map(str, argv)) if isinstance(argv, list) else []

    @property
    def was_stopped(self) -> bool:
        """Whether a scenario's `stop_after` ended the stream."""
        return type(self.keys.get("stopped_after")) is int

    @property
    def stderr(self) -> str:
        """Prose that `record` has left out is judged as a line of prose, and not as nothing."""
        stderr = self.keys.get("stderr")
        if isinstance(stderr, str):
            return stderr
        return (
            "(prose that was not saved)\n"
            if self.keys.get(STDERR_WAS_PROSE) is True
            else ""
        )

    @property
    def files(self) -> dict[str, str]:
        files = self.keys.get("files")
        named = files.items() if isinstance(files, dict) else ()
        return {name: text for name, text in named if isinstance(text, str)}

    def run(self, described: Iterable[ChannelName] = ()) -> Run:
        """`stderr` and `files` are free keys, unless the contract describes their channel."""
        for channel in described:
            key, expected = "stderr", "a string"
            if channel == "file":
                key, expected = "files", "an object with the text of each file"
            given = self.keys.get(key)
            sound = self.files if channel == "file" else self.stderr
            if channel != "stdout" and given is not None and given != sound:
                message = f'"{key}" must be {expected}.'
                raise bad_input("bad-capture", message, place_at(self.path))
        run = Run(self.stdout, self.exit, self.stderr, self.files)
        run.args, run.was_stopped = self.argv or None, self.was_stopped
        return run


def as_bytes(content: Content) -> bytes:
    """In a capture, a byte that is not UTF-8 stands as a lone surrogate."""
    if isinstance(content, bytes):
        return content
    try:
        return content.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return content.encode(errors="surrogatepass")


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
        raise bad_input("bad-capture", message, place_at(path))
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


def holds_data(text: str) -> bool:
    """Whether a channel that no contract describes is likely one that holds JSON.

    A log may well hold `[1]`, and a help text may show an indented example. So a line must
    open an object or an array of objects, or else the text must open with a whole array.
    Terminal codes and a sign of progress may stand before the object.
    """
    text = as_text(text)
    if re.search(f"(?m)^{_OBJECT}", text):
        return True
    shown = "\n".join(without_terminal_codes(text))
    if re.search(rf'(?m)^{_OBJECT}|{_PROGRESS}(?:\[\s*)?\{{\s*"', shown):
        return True
    first_line = text.partition("\n")[0]
    return text.startswith("[") and (fits(loads, first_line) or fits(loads, text))
