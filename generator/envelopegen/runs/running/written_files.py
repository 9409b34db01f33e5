"""Finds the files that a run has written, and tells them from those that were there."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from envelopegen.runs.running.processes import RunFailed, endless
from envelopegen.runs.running.sinks import MOST_DOCUMENT_BYTES, Sink
from envelopegen.runtime import file_state

_LONGEST_OPTION = 100
_GLANCE = 4096


class WatchedFiles:
    """Made before a run, with the names of the files that it may write."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self._folder = folder
        self._before = {name: file_state(folder / name) for name in names if name}

    def written(self) -> Iterator[str]:
        for name, before in self._before.items():
            if file_state(self._folder / name) not in (None, before):
                yield name

    def may_hold_json(self, name: str) -> bool:
        """A quick look, so that an archive or an image is never read."""
        path = self._folder / name
        with suppress(OSError), path.open("rb") as file:
            is_small = path.stat().st_size <= MOST_DOCUMENT_BYTES
            return is_small and b"\0" not in file.read(_GLANCE)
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


def possible_names(args: Sequence[str]) -> Iterator[str]:
    """Each argument, and each end of one that may be a file, as in `--out=a.json`."""
    for word in args:
        yield word
        if word.startswith("-") and not word.startswith("--"):
            yield word[2:]
        for index, character in enumerate(word[:_LONGEST_OPTION]):
            if character in "=:":
                yield word[index + 1 :]
