"""Runs one process with no shell, within limits, and stops it with its children."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import IO, Self

from envelopegen.masking.messages import masked
from envelopegen.masking.secrets import Secrets

_CHUNK = 2**16
_STDERR_KEPT = 2**14
"""Enough to hold the start of a private key whose end is quoted."""
_POLL = 0.05
_GRACE = 1.0


class RunFailed(Exception):
    """The run gave no output to judge."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Process:
    """A context: on leaving it, all that the process started is stopped."""

    def __init__(
        self,
        argv: Sequence[str],
        folder: Path | None,
        env: Mapping[str, str] | None,
        stdin: bytes | None,
        secrets: Secrets,
    ) -> None:
        """A `stdin` of None is this process's own."""
        source = subprocess.PIPE if stdin else subprocess.DEVNULL
        try:
            self._child = subprocess.Popen(
                argv,
                cwd=folder,
                env=env,
                stdin=None if stdin is None else source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            message = f"{argv[0]} cannot be started: {cause}."
            raise RunFailed("cannot-start", message) from None
        self._secrets = secrets
        self._stderr = b""
        self._listener = _spawn(self._keep_stderr)
        if stdin:
            _spawn(lambda: self._feed(stdin))
        self._ending: str | OSError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def last_words(self) -> str:
        """The end of stderr, as a sentence to add to a message."""
        self._listener.join(_POLL)
        stderr = self._stderr.decode(errors="replace").strip()
        lines = masked(stderr, self._secrets).splitlines() if stderr else []
        text = "".join(c if c.isprintable() else " " for c in "".join(lines[-1:]))
        return f" Its stderr ends: {text[-200:]}" if text else ""

    def finish(
        self,
        sink: IO[bytes] | None,
        timeout: float,
        cancelled: Event,
        most_bytes: int = sys.maxsize,
        stop_after: int | None = None,
    ) -> int | None:
        """Copy stdout to the sink. Return the exit status, or None if it was stopped.

        With no sink, a child that lives on with stdout open is not waited for.
        """
        deadline = time.monotonic() + timeout
        pump = _spawn(lambda: self._pump(sink, most_bytes, stop_after))
        while not self._ending and not cancelled.is_set():
            if sink and pump.is_alive():
                pump.join(_POLL)
            elif not self._ending:  # The pump may have set it since the loop's test.
                with suppress(subprocess.TimeoutExpired):
                    return self._child.wait(_POLL)
            if time.monotonic() > deadline:
                break
        ending, exited = self._ending, self._child.poll() is not None
        self.stop()
        pump.join(_GRACE)
        if isinstance(ending, OSError):
            raise ending
        if ending == "enough":
            return None
        if ending:
            megabytes = most_bytes // 2**20
            message = f"It printed more than {megabytes:,} MB, and was stopped."
            raise RunFailed("endless-output", message)
        who = "It exited, and a child that held its stdout" if exited else "It"
        message = f"{who} did not end within {timeout:g} s, and was stopped."
        raise RunFailed("timeout", message + self.last_words)

    def stop(self) -> None:
        if self._child.poll() is None:
            _kill_descendants(self._child.pid)
            self._child.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()

    def _pump(self, sink: IO[bytes] | None, room: int, records: int | None) -> None:
        assert self._child.stdout
        in_record = False
        with self._child.stdout as stdout, suppress(ValueError):  # the sink was closed
            while not self._ending and (chunk := stdout.read(_CHUNK)):
                if sink is None:
                    continue
                if records is not None:
                    end = 0
                    for line in chunk.split(b"\n"):
                        end += len(line) + 1
                        in_record = in_record or bool(line.strip())
                        if end <= len(chunk):
                            records, in_record = records - in_record, False
                        if not records:
                            chunk = chunk[:end]
                            break
                try:
                    room -= sink.write(chunk)
                except OSError as error:
                    self._ending = error
                if records == 0 or room < 0:
                    self._ending = "enough" if records == 0 else "endless"

    def _keep_stderr(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stderr:
            while chunk := stderr.read(_CHUNK):
                self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]

    def _feed(self, data: bytes) -> None:
        assert self._child.stdin
        rest = memoryview(data)
        with suppress(OSError), self._child.stdin as stdin:
            while rest:
                rest = rest[stdin.write(rest) :]


def _spawn(work: Callable[[], None]) -> Thread:
    thread = Thread(target=work, daemon=True)
    thread.start()
    return thread


def _kill_descendants(pid: int) -> None:
    """Reach the children that have left the process group, and all of them on Windows."""
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
