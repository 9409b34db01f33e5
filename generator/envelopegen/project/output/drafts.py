"""A draft is a file that is being written beside its place. A killed run leaves some."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_DRAFT = re.compile(r"\.([0-9]{1,9})\.[0-9]+\.tmp")


def draft_for(path: Path) -> Path:
    """The name has a random part, since threads and containers can share a process id."""
    return path.with_name(f".{os.getpid()}.{int.from_bytes(os.urandom(6))}.tmp")


def is_draft(name: str) -> bool:
    return _DRAFT.fullmatch(name) is not None


def abandoned_drafts(folders: Iterable[Path]) -> list[Path]:
    """The drafts in these folders whose run has ended."""
    by_process: dict[int, list[Path]] = {}
    for folder in dict.fromkeys(folders):
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                match = _DRAFT.fullmatch(entry.name)
                if match and entry.is_file(follow_symlinks=False):
                    by_process.setdefault(int(match[1]), []).append(folder / entry.name)
    ended = (pid for pid in by_process if not _may_be_another_run(pid))
    return sorted(draft for pid in ended for draft in by_process[pid])


def _may_be_another_run(pid: int) -> bool:
    """Process ids are used again, so the process must also look like envelopegen."""
    import psutil

    if pid == os.getpid():
        return False
    try:
        command_line = " ".join(psutil.Process(pid).cmdline()).lower()
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True
    return "python" in command_line or "envelopegen" in command_line
