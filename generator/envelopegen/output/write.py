"""Writes files so that a failed or interrupted run leaves each one whole."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from envelopegen.findings import Finding, InputError, spot

DRAFT = re.compile(r"\.\d+\.\d+\.tmp")
"""The name of a file that is being written, which a killed run leaves behind."""


def write_files(files: Mapping[Path, str]) -> None:
    """Write every file beside its place, and only then move them all in."""
    drafts = {
        path: path.with_name(f".{os.getpid()}.{i}.tmp") for i, path in enumerate(files)
    }
    path = Path()
    try:
        for path in dict.fromkeys(file.parent for file in files):
            path.mkdir(parents=True, exist_ok=True)
        for path, draft in drafts.items():
            draft.write_bytes(files[path].encode("utf-8", "backslashreplace"))
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode)
        for path in list(drafts):
            _forget_bytecode(path)
            drafts[path].replace(path)
            del drafts[path]
    except OSError as error:
        message = f"This cannot be written: {error.strerror}."
        raise InputError(Finding("unwritable", message, spot(path))) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def remove_files(paths: Iterable[Path], keep: Iterable[Path]) -> None:
    """Remove files, and the folders that this empties, short of those to keep."""
    kept = set(keep)
    for path in paths:
        try:
            _forget_bytecode(path)
            path.unlink(missing_ok=True)
        except OSError as error:
            message = f"This cannot be removed: {error.strerror}."
            raise InputError(Finding("unwritable", message, spot(path))) from None
        with suppress(OSError):
            (path.parent / "__pycache__").rmdir()
        with suppress(OSError):
            for folder in path.parents:
                if folder in kept:
                    break
                folder.rmdir()


def _forget_bytecode(path: Path) -> None:
    # Python trusts bytecode if its source has the same size and second of change.
    if path.suffix == ".py" and path.exists():
        for compiled in (path.parent / "__pycache__").glob(f"{path.stem}.*.pyc"):
            compiled.unlink(missing_ok=True)
