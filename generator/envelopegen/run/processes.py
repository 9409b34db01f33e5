"""Runs one process with no shell, within limits, and stops it with its children."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import IO, Self

from envelopegen.masking.messages import masked
from envelopegen.masking.secrets import Secrets
from envelopegen.run.sinks import Sink
from envelopegen.runtime import Channel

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


def endless(most_bytes: int) -> RunFailed:
    message = f"It printed more than {most_bytes // 2**20:,} MB, and was stopped."
    return RunFailed("endless-output", message)


class Process:
    """A context: on leaving it, all that the process started is stopped."""

    def __init__(
        self,
        argv: Sequence[str],
        folder: Path | None,
        env: Mapping[str, str] | None,
        stdin: bytes | None,
        secrets: Secrets,
        sinks: Mapping[Channel, Sink],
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
        self._sinks = sinks
        self._ending: Sink | OSError | None = None
        assert self._child.stdout and self._child.stderr
        self._copiers = {
            "stdout": _spawn(partial(self._copy, self._child.stdout, "stdout")),
            "stderr": _spawn(partial(self._copy, self._child.stderr, "stderr")),
        }
        if stdin:
            _spawn(lambda: self._feed(stdin))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def end_of_stderr(self) -> str:
        self._copiers["stderr"].join(_POLL)
        return self._stderr.decode(errors="replace").strip()

    @property
    def last_words(self) -> str:
        """The end of stderr, as a sentence to add to a message."""
        stderr = self.end_of_stderr
        lines = masked(stderr, self._secrets).splitlines() if stderr else []
        text = "".join(c if c.isprintable() else " " for c in "".join(lines[-1:]))
        return f" Its stderr ends: {text[-200:]}" if text else ""

    def finish(self, timeout: float, cancelled: Event) -> int | None:
        """Return the exit status, or None if it was stopped after enough records.

        A child that lives on is waited for only if it holds a pipe that has a sink.
        """
        deadline = time.monotonic() + timeout
        copiers = {c: self._copiers[c] for c in self._sinks}
        while not self._ending and not cancelled.is_set():
            if busy := [thread for thread in copiers.values() if thread.is_alive()]:
                busy[0].join(_POLL)
            elif not self._ending:  # A copier may have set it since the loop's test.
                with suppress(subprocess.TimeoutExpired):
                    return self._child.wait(_POLL)
            if time.monotonic() > deadline:
                break
        ending, exited = self._ending, self._child.poll() is not None
        held = next((c for c, thread in copiers.items() if thread.is_alive()), "stdout")
        self.stop()
        for thread in copiers.values():
            thread.join(_GRACE)
        if isinstance(ending, OSError):
            raise ending
        if ending and ending.has_enough:
            return None
        if ending:
            raise endless(ending.most_bytes)
        who = f"It exited, and a child that held its {held}" if exited else "It"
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

    def _copy(self, pipe: IO[bytes], channel: Channel) -> None:
        """Empty a pipe, into its sink if it has one."""
        sink = self._sinks.get(channel)
        with pipe, suppress(ValueError):  # the sink was closed
            while chunk := pipe.read(_CHUNK):
                if channel == "stderr":
                    self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]
                if sink and not self._ending:
                    try:
                        sink.write(chunk)
                    except OSError as error:
                        self._ending = error
                    if sink.has_enough or sink.is_overfull:
                        self._ending = sink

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
