"""A JSON or YAML file, as plain values."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from envelopegen.findings import Finding, InputError, Place, Steps, spot
from envelopegen.read import json_text, limits

Positions = dict[Steps, tuple[int, int]]


def read_text(path: Path, limit: int | None = limits.FILE_BYTES) -> str:
    """Read a UTF-8 file, or raise an `InputError` that says why not."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(Finding("unreadable", "This is not a file.", spot(path)))
        if limit is not None and path.stat().st_size > limit:
            message = f"The file is larger than the limit of {limit // 2**20} MB."
            raise InputError(Finding("too-large", message, spot(path)))
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        raise InputError(Finding("unreadable", message, spot(path))) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = "The file is not UTF-8. Save it as UTF-8."
        raise InputError(Finding("not-utf8", message, spot(path, line))) from None


class Document:
    """The value of a file. Reading it again for positions waits until one is needed."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = read_text(path) if text is None else text
        if not self.text.strip():
            raise InputError(Finding("empty-file", "The file is empty.", spot(path)))
        if self.text.startswith("```"):
            message = "The file starts with a Markdown code fence. Remove the fences."
            raise InputError(Finding("syntax", message, spot(path)))
        if path.suffix.lower() == ".json":
            self.value: Any = json_text.load(self.text, path)
            self._read_positions = partial(json_text.positions, self.text)
            self._read_spellings: Callable[[], Any] = lambda: self.value
        else:
            from envelopegen.read import yaml_text

            self.value = yaml_text.load(self.text, path)
            self._read_positions = partial(yaml_text.positions, self.text, path)
            self._read_spellings = partial(yaml_text.spellings, self.text, path)

    @property
    def place(self) -> Place:
        return Place(self)

    @cached_property
    def _positions(self) -> Positions:
        return self._read_positions()

    @cached_property
    def _spellings(self) -> Any:
        return self._read_spellings()

    def spelling(self, steps: Steps) -> str:
        """An integer as the file has it, which in YAML may be `007`."""
        value = self._spellings
        for step in steps:
            value = value[step]
        return str(value)

    def position(self, steps: Steps) -> tuple[int, int]:
        """Where a value's key, or else the value, starts. For an alias, where that stands."""
        while steps and steps not in self._positions:
            steps = steps[:-1]
        return self._positions.get(steps, (1, 1))
