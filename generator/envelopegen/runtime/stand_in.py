"""A program for a test's PATH, which plays given runs and records its arguments."""

from __future__ import annotations

import json
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from ._runs import OutputFile, arguments

_PLAY = "import sys; sys.path.append(sys.argv[1]); from _runtime.stand_in import play; play()"
_NO_RUN_LEFT = 125


class StandIn:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._calls: list[list[str]] | None = None
        self.path = folder / "bin" / name
        """The program, for code that does not look on PATH."""

    @property
    def calls(self) -> list[list[str]]:
        """The arguments of each start so far, without the program's name."""
        if self._calls is not None:
            return self._calls
        paths = sorted(self._folder.glob("call-*"))
        return [json.loads(text) for path in paths if (text := path.read_text("ascii"))]

    def close(self) -> None:
        self._calls = self.calls


@contextmanager
def on_path(
    runs: Sequence[Any], name: str | None, files: Sequence[OutputFile]
) -> Iterator[StandIn]:
    """`files` are those that the contract's commands write."""
    if not all(hasattr(run, "returncode") for run in runs):
        raise TypeError("on_path takes finished processes, as example and process give")
    lines = [arguments(run.args) for run in runs]
    names = [name] if name else [os.path.basename(line[0]) for line in lines if line]
    if not names:
        raise TypeError("no run names its program: pass name=")
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        (folder / "runs").write_text(json.dumps([_script(run, files) for run in runs]))
        (folder / "bin").mkdir()
        for each in names:
            _write_program(folder / "bin" / each, folder)
        stand_in, before = StandIn(folder, names[0]), os.environ.get("PATH", os.defpath)
        os.environ["PATH"] = f"{folder / 'bin'}{os.pathsep}{before}"
        try:
            yield stand_in
        finally:
            os.environ["PATH"] = before
            stand_in.close()


def _script(run: Any, files: Sequence[OutputFile]) -> dict[str, Any]:
    def text(content: str | bytes | None) -> str:
        return (
            content.decode(errors="surrogateescape")
            if isinstance(content, bytes)
            else content or ""
        )

    args, written = arguments(run.args) or (), []
    for name, content in getattr(run, "files", {}).items():
        options = next((f.options for f in files if f.name_in(args) == name), ())
        written.append([options, name, text(content)])
    printed = {"stdout": text(run.stdout), "stderr": text(run.stderr)}
    return {"exit": run.returncode, "files": written, **printed}


def _write_program(path: Path, folder: Path) -> None:
    package = Path(__file__).resolve().parent.parent
    words = [sys.executable, "-I", "-c", _PLAY, str(package), str(folder)]
    path.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n', "utf-8")
    path.chmod(0o755)


def play() -> None:
    """The stand-in itself. Several may start at once, and each takes the next run."""
    _, _, folder, *args = sys.argv
    runs = json.loads(Path(folder, "runs").read_text())
    for number in count():
        try:
            with open(Path(folder, f"call-{number:09}"), "x", encoding="ascii") as call:
                call.write(json.dumps(args))
        except FileExistsError:
            continue
        if number >= len(runs):
            print(
                f"The stand-in has played all {len(runs)} of its runs.", file=sys.stderr
            )
            sys.exit(_NO_RUN_LEFT)
        _play(runs[number], args)


def _play(run: dict[str, Any], args: Sequence[str]) -> None:
    for options, name, text in run["files"]:
        path = Path(OutputFile(*options, name=name).name_in(args))
        path.write_bytes(text.encode(errors="surrogateescape"))
    for channel, pipe in ("stdout", sys.stdout), ("stderr", sys.stderr):
        pipe.buffer.write(run[channel].encode(errors="surrogateescape"))
        pipe.flush()
    if run["exit"] < 0:
        if -run["exit"] not in (signal.SIGKILL, signal.SIGSTOP):
            signal.signal(-run["exit"], signal.SIG_DFL)
        os.kill(os.getpid(), -run["exit"])
    sys.exit(run["exit"])
