"""A program for tests, which plays given runs in place of the real one."""

from __future__ import annotations

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ._runs import OutputFile, arguments
from .calling import STAND_INS, program_name

_PLAY = "import sys; sys.path.append(sys.argv[1]); from _runtime.stand_in import play; play()"
_NO_RUN_LEFT = 125
_SCRIPT_ENDING = ".cmd" if os.name == "nt" else ""


class StandIn:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._calls: list[list[str]] | None = None
        self.path = folder / "bin" / (name + _SCRIPT_ENDING)
        """The program, as a file."""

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
    runs: Sequence[Any],
    name: str | None,
    programs: Sequence[Sequence[str]],
    files: Sequence[OutputFile],
) -> Iterator[StandIn]:
    """`programs` and `files` are those that the contract's commands start and write.

    The stand-in is reached in three ways. The package's runners find it in a variable,
    whatever `program` they are given. `subprocess` is redirected to it, whatever the
    program's folder. Shells and other programs find it on PATH.
    """
    from unittest.mock import patch

    if not all(hasattr(run, "returncode") for run in runs):
        raise TypeError("on_path takes finished processes, as example and process give")
    lines = [[name]] if name else [arguments(run.args) for run in runs]
    names = [program_name(line[0]) for line in lines if line]
    if not names:
        raise TypeError("no run names its program: pass name=")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as made:
        folder, package = Path(made), Path(__file__).resolve().parent.parent
        words = [sys.executable, "-I", "-c", _PLAY, str(package), made]
        (folder / "runs").write_text(json.dumps([_script(run, files) for run in runs]))
        (folder / "bin").mkdir()
        for each in names:
            _write_program(StandIn(folder, each).path, words)
        outer = json.loads(os.environ.get(STAND_INS, "{}"))
        variables = {
            "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            STAND_INS: json.dumps(outer | dict.fromkeys(names, words)),
        }
        spellings = [[program_name(word) for word in program] for program in programs]
        replaced = [s for s in spellings if s[0] in names]
        replaced += [[each] for each in names if each not in [s[0] for s in spellings]]
        redirected = _redirected(subprocess.Popen.__init__, replaced, words)
        stand_in = StandIn(folder, names[0])
        with _set(variables), patch.object(subprocess.Popen, "__init__", redirected):
            try:
                yield stand_in
            finally:
                stand_in.close()


@contextmanager
def _set(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


def _redirected(start: Any, programs: Sequence[list[str]], words: list[str]) -> Any:
    """`Popen.__init__`, made to start `words` in place of any of the programs."""

    def start_stand_in(popen: Any, args: Any, *more: Any, **options: Any) -> None:
        is_line = isinstance(args, (str, bytes))
        is_whole_name = isinstance(args, os.PathLike) or (
            is_line and not options.get("shell") and os.name != "nt"
        )
        line = [os.fsdecode(args)] if is_whole_name else arguments(args) or []
        names = [program_name(word) for word in line]
        if any(names[: len(program)] == program for program in programs):
            if not options.get("shell"):
                args, options["executable"] = [*words, *line[1:]], None
            elif os.path.dirname(line[0]):
                raise ValueError(f"a shell would start the real {line[0]}")
        start(popen, args, *more, **options)

    return start_stand_in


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


def _write_program(path: Path, words: Sequence[str]) -> None:
    if sys.platform == "win32":
        path.write_text(f"@{subprocess.list2cmdline(words)} %*\n", "oem")
    else:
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
        path = Path(OutputFile(*options, name=name).to_write(args))
        path.write_bytes(text.encode(errors="surrogateescape"))
    for channel, pipe in ("stdout", sys.stdout), ("stderr", sys.stderr):
        pipe.buffer.write(run[channel].encode(errors="surrogateescape"))
        pipe.flush()
    if run["exit"] < 0 and os.name != "nt":
        with suppress(OSError):  # SIGKILL has no handler to remove.
            signal.signal(-run["exit"], signal.SIG_DFL)
        os.kill(os.getpid(), -run["exit"])
    sys.exit(run["exit"])
