"""Notices a file that is edited while a command runs, so that the edit is not overwritten."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_hashes: ContextVar[dict[str, int] | None] = ContextVar("hashes", default=None)
"""The hash of each file's text, by its real path. None outside a command."""


@contextmanager
def remembering_files() -> Iterator[None]:
    """Surrounds one command."""
    token = _hashes.set({})
    try:
        yield
    finally:
        _hashes.reset(token)


def remember(path: Path, text: str) -> None:
    """A command may load a contract again, but its plans rest on the first reading."""
    if (hashes := _hashes.get()) is not None:
        hashes.setdefault(os.path.realpath(path), hash(text))


def forget(path: Path) -> None:
    if (hashes := _hashes.get()) is not None:
        hashes.pop(os.path.realpath(path), None)


def has_changed(path: Path, text: str | None) -> bool:
    """`text` is what the file holds now, or None if it is not there.

    A command reads a file before it replaces it, so an unread one has appeared since.
    """
    hashes = _hashes.get()
    if hashes is None:
        return False
    return hashes.get(os.path.realpath(path)) != (None if text is None else hash(text))
