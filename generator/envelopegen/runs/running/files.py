"""The files of a run: those that it starts with, and those that it writes."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from envelopegen.contract.model.contract import Scenario
from envelopegen.findings import display_path
from envelopegen.runs.running.processes import (
    MOST_DOCUMENT_BYTES,
    RunFailed,
    Sink,
    endless_output,
)
from envelopegen.runtime.launcher import file_state


def fill_folder(
    sandbox: Path, scenario: Scenario, contract: Path, project: Path
) -> Path:
    folder = sandbox / "project"
    try:
        for name in ("project", "home", "temp"):
            (sandbox / name).mkdir()
        for source in scenario.copy:
            _copy(source, folder, contract.resolve(), ())
        for name in scenario.inputs:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _copy(project / name, folder / name, project.resolve(), ())
        for name, content in scenario.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        name = os.path.basename(error.filename or "")
        message = f"The file {name} cannot be put in place: {error.strerror}."
        raise RunFailed("setup-failed", message) from None
    return folder


def _copy(source: Path, to: Path, root: Path, above: tuple[Path, ...]) -> None:
    """Copy what links point at, so that no run can change the contract's own files."""
    real = Path(os.path.realpath(source))
    if not real.is_relative_to(root) or real in above:
        where = "in a circle" if real in above else f"out of {display_path(root)}"
        raise RunFailed(
            "setup-failed", f"The link {display_path(source)} leads {where}."
        )
    if real.is_dir():
        to.mkdir(exist_ok=True)
        for entry in real.iterdir():
            _copy(entry, to / entry.name, root, (*above, real))
    else:
        shutil.copyfile(real, to)
        to.chmod(real.stat().st_mode | 0o600)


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
            raise endless_output(sink.most_bytes)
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
