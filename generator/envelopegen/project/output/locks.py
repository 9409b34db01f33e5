"""Keeps two runs from writing in one folder at once."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from envelopegen.findings import bad_input, spot


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system gives the lock up when the process ends, so a killed run leaves none."""
    try:
        descriptor = _lock(folder)
    except (BlockingIOError, FileExistsError):
        message = (
            "Another run is writing here. Nothing was written. Try again after it."
        )
        raise bad_input("busy", message, spot(folder)) from None
    try:
        yield
    finally:
        os.close(descriptor)


def _lock(folder: Path) -> int:
    if sys.platform == "win32":
        flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        return os.open(folder / ".envelopegen.lock", flags)
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise
    except OSError:
        pass  # NFS cannot lock a folder.
    return descriptor
