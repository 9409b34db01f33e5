"""Starts a command's program with no shell, takes in what it prints, and stops it."""

from __future__ import annotations

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, AnyStr, TypeVar

from ._errors import CannotStart, Channel, ContractError, TimedOut, spell
from ._runs import Files, file_state
from ._tools import Program, Tool, Word

E = TypeVar("E", bound=ContractError)
Chunk = tuple[Channel, bytes]
CHUNK = 2**16
GRACE = 2.0
"""Seconds that a program has to clean up, between SIGTERM and SIGKILL."""
WAITING_CHUNKS = 16
_END_OF_STDERR = 2**16
_POLL = 0.05


class Finished(subprocess.CompletedProcess[AnyStr]):
    """A finished process, with the files that it wrote."""

    files: Files = {}  # noqa: RUF012


class Call:
    """One start of a program. As a context, it holds a folder for the program's file."""

    def __init__(
        self,
        tool: Tool[Any, Any],
        args: Sequence[Word],
        program: Program,
        cwd: Word | None,
        env: Mapping[str, str] | None,
        input: str | bytes | None,
        timeout: float | None,
    ) -> None:
        words = tool.program if program is None else program
        words = [words] if isinstance(words, (str, os.PathLike)) else words
        if not words:
            raise TypeError(
                f"the contract of {spell(tool.name)} names no program: pass program="
            )
        self.tool = tool
        self._fixed = [*(os.fspath(word) for word in words), *tool.args]
        self._args = [os.fspath(word) for word in args]
        self.input = input.encode() if isinstance(input, str) else input
        self.options: dict[str, Any] = {
            "cwd": cwd,
            "env": env,
            "stdin": subprocess.DEVNULL if input is None else subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "start_new_session": True,  # so that its children can be stopped with it
        }
        self._timeout = timeout
        self._deadline = float("inf")
        self.file_name = self.file_path = ""
        self._file_before: object = None
        self._stack = ExitStack()
        self._kept = {"stdout": bytearray(), "stderr": bytearray()}
        self.whole = {reader.channel for reader in tool.every_reader}
        """The pipes that are kept whole. Of any other, only the end is kept."""

    @property
    def argv(self) -> list[str]:
        return self._fixed + self._args

    def __enter__(self) -> None:
        if file := self.tool.file:
            option = file.options[0] if file.options else ":"
            if not (file.name_in(self.argv) or option.endswith(":")):
                from tempfile import TemporaryDirectory

                folder = self._stack.enter_context(TemporaryDirectory())
                path = os.path.join(folder, "output.json")
                self._fixed += (
                    [option + path] if option.endswith("=") else [option, path]
                )
            self.file_name = file.name_in(self.argv)
            self.file_path = os.path.join(self.options["cwd"] or "", self.file_name)
            self._file_before = file_state(self.file_path)
        if self._timeout is not None:
            self._deadline = time.monotonic() + self._timeout

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def has_written(self) -> bool:
        """Whether its file is there, and is not one that an earlier run has left."""
        return file_state(self.file_path) not in (None, self._file_before)

    def longest_wait(self) -> float | None:
        """Seconds until the deadline, or until the next look at a file. Raises if it is past."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            problem = (
                f"the program did not end within {self._timeout:g} s, and was stopped"
            )
            raise self.explained(TimedOut(problem))
        if self.file_name:
            return min(left, _POLL)
        return None if self._timeout is None else min(left, threading.TIMEOUT_MAX)

    def keep(self, channel: Channel, chunk: bytes) -> None:
        if chunk:
            kept = self._kept[channel]
            kept += chunk
            if channel not in self.whole:
                del kept[:-_END_OF_STDERR]

    def finished(self, code: int) -> Finished[bytes]:
        stdout, stderr = map(bytes, self._kept.values())
        process = Finished(self.argv, code, stdout, stderr)
        if "file" in self.whole and self.has_written():
            with open(self.file_path, "rb") as file:
                process.files = {self.file_name: file.read()}
        return process

    def explained(self, error: E) -> E:
        error.command, error.quotes_stderr = self.tool.name, True
        error.stderr = self._kept["stderr"].decode(errors="replace")
        return error

    def cannot_start(self, cause: OSError) -> CannotStart:
        name = str(cause.filename or self.argv[0])
        verb = "start" if name == self.argv[0] else f"start {self.argv[0]} in"
        error = self.explained(CannotStart(f"cannot {verb} {name}: {cause.strerror}"))
        error.exit_code = 127 if isinstance(cause, FileNotFoundError) else 126
        return error


def send_stop(process: Any, *, at_once: bool) -> None:
    """Signal a program, and on POSIX all that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL if at_once else signal.SIGTERM)


class Child:
    """A running program. Threads empty both of its pipes, so that neither can fill up."""

    def __init__(self, call: Call) -> None:
        try:
            self.process = subprocess.Popen(call.argv, bufsize=0, **call.options)
        except OSError as error:
            raise call.cannot_start(error) from None
        self._call = call
        self._events: queue.Queue[Chunk | None] = queue.Queue(WAITING_CHUNKS)
        self._is_stopped = False
        self._busy = 3
        for work, args in (
            (self._copy, ("stdout", self.process.stdout)),
            (self._copy, ("stderr", self.process.stderr)),
            (self._feed_and_wait, ()),
        ):
            threading.Thread(target=work, args=args, daemon=True).start()

    def chunks(self) -> Iterator[Chunk]:
        """Until the program has ended. An empty chunk only says that time has passed."""
        while self._busy:
            try:
                event = self._events.get(timeout=self._call.longest_wait())
            except queue.Empty:
                event = "file", b""
            if event is None:
                self._busy -= 1
            else:
                self._call.keep(*event)
                yield event

    def stop(self) -> None:
        if self._busy:
            self._is_stopped, self._busy = True, 0
            try:
                send_stop(self.process, at_once=False)
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(GRACE)
            finally:
                send_stop(self.process, at_once=True)
            self.process.wait()

    def _report(self, event: Chunk | None) -> None:
        while not self._is_stopped:
            with suppress(queue.Full):
                return self._events.put(event, timeout=_POLL)

    def _copy(self, channel: Channel, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(CHUNK):
                self._report((channel, chunk))
        self._report(None)

    def _feed_and_wait(self) -> None:
        if stdin := self.process.stdin:
            rest = memoryview(self._call.input or b"")
            with suppress(OSError), stdin:  # The program need not read it all.
                while rest:
                    rest = rest[stdin.write(rest) :]
        self.process.wait()
        self._report(None)


@contextmanager
def started(call: Call) -> Iterator[Child]:
    with call:
        child = Child(call)
        try:
            yield child
        finally:
            child.stop()


def run(call: Call) -> Finished[bytes]:
    with started(call) as child:
        for _ in child.chunks():
            pass
        return call.finished(child.process.returncode)
