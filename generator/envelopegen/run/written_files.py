"""Finds the files that a run has written, and tells them from those that were there."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from envelopegen.run.processes import RunFailed, endless
from envelopegen.run.sinks import Sink

_LONGEST_OPTION = 100
_GLANCE = 4096


class WatchedFiles:
    """Made before a run, with the names of the files that it may write."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self._folder = folder
        self._before = {name: _state(folder / name) for name in names if name}

    def written(self) -> Iterator[str]:
        for name, before in self._before.items():
            if _state(self._folder / name) not in (None, before):
                yield name

    def may_hold_json(self, name: str) -> bool:
        """A quick look, so that a large archive or image is never read."""
        with suppress(OSError), (self._folder / name).open("rb") as file:
            return file.read(_GLANCE).lstrip()[:1] in (b"", b"{", b"[")
        return False

    def copy(self, name: str, sink: Sink) -> None:
        path = self._folder / name
        if path.stat().st_size > sink.most_bytes:
            raise endless(sink.most_bytes)
        try:
            with path.open("rb") as file:
                shutil.copyfileobj(file, sink.file)
        except OSError as error:
            message = f"Its file cannot be read: {error.strerror}."
            raise RunFailed("unreadable-file", message) from None


def _state(path: Path) -> object:
    """Something that changes whenever a regular file is written, or None for no such file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    is_file = stat.S_ISREG(found.st_mode)
    return (
        (found.st_ino, found.st_mtime_ns, found.st_ctime_ns, found.st_size)
        if is_file
        else None
    )


def possible_names(args: Sequence[str]) -> Iterator[str]:
    """Each argument, and each end of one that may be a file, as in `--out=a.json`."""
    for word in args:
        yield word
        if word.startswith("-") and not word.startswith("--"):
            yield word[2:]
        for index, character in enumerate(word[:_LONGEST_OPTION]):
            if character in "=:":
                yield word[index + 1 :]
