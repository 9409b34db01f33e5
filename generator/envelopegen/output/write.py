"""Writes files so that a failed or interrupted run leaves each one whole."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from envelopegen.findings import bad_input, shown, spot
from envelopegen.lower.contract import MANIFESTS
from envelopegen.output.drafts import abandoned_drafts, draft_for

_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"))


def write_files(files: Mapping[Path, str]) -> None:
    """Write a user's files. A symbolic link stays, and the file behind it is written."""
    targets: dict[Path, str] = {}
    streams = [path for path in files if _is_stream(path)]
    for path, text in files.items():
        if path in streams:
            continue
        target = Path(os.path.realpath(path))
        if targets.setdefault(target, text) != text:
            message = f"This cannot be written: two files lead to {shown(target)}."
            raise bad_input("unwritable", message, spot(path))
    clear_drafts(path.parent for path in targets)
    # A manifest refers to the files around it, and tells the next run that they are there.
    in_order = sorted(targets.items(), key=lambda file: file[0].name in MANIFESTS)
    replace_files(dict(in_order))
    for path in streams:
        with _reported("written", path), path.open("ab") as stream:
            stream.write(_encoded(files[path]))


def clear_drafts(folders: Iterable[Path]) -> None:
    """Remove what killed runs left in these folders."""
    for draft in abandoned_drafts(folders):
        with suppress(OSError):  # it may be another user's
            draft.unlink()


def replace_files(
    files: Mapping[Path, str], removed: Iterable[Path] = (), keep: Collection[Path] = ()
) -> None:
    """Draft every file, then remove files, and only then move the drafts in, in order.

    So once the last file is in place, all is done. A symbolic link is itself replaced.
    A folder that the removal empties goes too, unless it is one to `keep`.
    """
    drafts = {path: draft_for(path) for path in files}
    try:
        for folder in dict.fromkeys(path.parent for path in files):
            with _reported("written", folder):
                folder.mkdir(parents=True, exist_ok=True)
        for path, draft in drafts.items():
            with _reported("written", path):
                _write_draft(draft, path, files[path])
        for path in removed:
            with _reported("removed", path):
                _remove(path, keep)
        for path in files:
            with _reported("written", path):
                _move_in(drafts[path], path, files[path])
            del drafts[path]
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _reported(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"This cannot be {verb}: {error.strerror}."
        raise bad_input("unwritable", message, spot(path)) from None


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must not be replaced by a file."""
    is_special = os.path.exists(path) and not (path.is_file() or path.is_dir())
    return is_special or path.parent in _STREAM_FOLDERS


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _write_draft(draft: Path, path: Path, text: str) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        draft.write_bytes(_encoded(text))
        return
    draft.touch(0o600)  # the file may be private
    draft.write_bytes(_encoded(text))
    with suppress(FileNotFoundError):  # `_move_in` writes a lost draft again
        draft.chmod(mode)


def _move_in(draft: Path, path: Path, text: str) -> None:
    _forget_bytecode(path)
    try:
        draft.replace(path)
    except FileNotFoundError:
        # A run in another container cannot see this process, and clears its drafts.
        path.parent.mkdir(parents=True, exist_ok=True)
        _write_draft(draft, path, text)
        draft.replace(path)


def _remove(path: Path, keep: Collection[Path]) -> None:
    _forget_bytecode(path)
    path.unlink(missing_ok=True)
    with suppress(OSError):
        (path.parent / "__pycache__").rmdir()
    with suppress(OSError):
        for folder in path.parents:
            if folder in keep:
                break
            folder.rmdir()


def _forget_bytecode(path: Path) -> None:
    # Python trusts bytecode if its source has the same size and second of change.
    if path.suffix == ".py" and path.exists():
        for compiled in (path.parent / "__pycache__").glob(f"{path.stem}.*.pyc"):
            compiled.unlink(missing_ok=True)
