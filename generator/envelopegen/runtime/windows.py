"""What the launcher needs of Windows."""

from __future__ import annotations

import ctypes
import errno
import os
import re
import struct
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from ctypes import wintypes
from typing import IO, TYPE_CHECKING, Any

from .errors import ChannelName

assert sys.platform == "win32" or not TYPE_CHECKING  # Type checkers skip the rest.

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _kernel, _nt = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

_CREATE_SUSPENDED = 0x4
_BREAKAWAY_OK, _KILL_ON_JOB_CLOSE = 0x800, 0x2000
_ACCOUNTING, _LIMITS = 1, 9
"""The classes of a job's information."""
_LIMITS_LAYOUT = "qqI NNINII 6Q 4N 0q"
"""JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose third field holds the flags."""
_PIPE_SIZE = 2**20
"""A pipe cannot be waited for, so it must hold what comes between two looks."""


class Family:
    """A program and all that it starts, in a job that ends if the caller dies.

    It shares the caller's console, so Ctrl-C reaches it.
    """

    def __init__(self, argv: Sequence[str], is_apart: bool, **options: Any) -> None:
        self._is_apart = is_apart
        self.pipes: dict[ChannelName, IO[bytes]] = {}
        with ExitStack() as write_ends:
            channel: ChannelName
            for channel in ("stdout", "stderr"):
                reading, writing = _winapi.CreatePipe(None, _PIPE_SIZE)
                descriptor = msvcrt.open_osfhandle(reading, os.O_RDONLY)
                self.pipes[channel] = open(descriptor, "rb", 0)  # noqa: SIM115
                options[channel] = msvcrt.open_osfhandle(writing, os.O_WRONLY)
                write_ends.callback(os.close, options[channel])
            line = _command_line(argv, options["cwd"], options["env"] or os.environ)
            # Suspended, it can start no child before it is in the job.
            self.process: subprocess.Popen[Any] = subprocess.Popen(
                line, creationflags=_CREATE_SUSPENDED, **options
            )
        handle = wintypes.HANDLE(vars(self.process)["_handle"])
        self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        self._set_limits(_BREAKAWAY_OK | _KILL_ON_JOB_CLOSE)
        _kernel.AssignProcessToJobObject(self._job, handle)
        _nt.NtResumeProcess(handle)

    def readable(
        self, pipes: Mapping[ChannelName, IO[bytes]], wait: float
    ) -> list[ChannelName]:
        deadline = time.monotonic() + wait
        while True:
            ready: list[ChannelName] = [c for c in pipes if _has_news(pipes[c])]
            if ready or time.monotonic() > deadline:
                return ready
            time.sleep(0.002)

    def close_pipes(self) -> None:
        for pipe in self.pipes.values():
            pipe.close()

    def only_daemons_hold(self, channel: ChannelName) -> bool:
        return False

    def stop(self, cause: BaseException | None, grace: float) -> None:
        """Windows has no request to stop, but for a Ctrl-C that the program has got too."""
        try:
            if cause and not isinstance(cause, Exception):
                self._wait(grace)
        finally:
            _kernel.TerminateJobObject(self._job, 1)
            self.process.kill()
        self._wait(grace)  # Until then, their files cannot be removed.
        self.process.wait()
        self._close_job()

    def release(self) -> None:
        """A program that is apart keeps its job, so that `stop` finds what it has left."""
        if not self._is_apart:
            self._close_job()

    def _close_job(self) -> None:
        if self._job:
            self._set_limits(_BREAKAWAY_OK)
            _kernel.CloseHandle(self._job)
            self._job = wintypes.HANDLE()

    def _set_limits(self, flags: int) -> None:
        limits = struct.pack(_LIMITS_LAYOUT, 0, 0, flags, *[0] * 16)
        _kernel.SetInformationJobObject(self._job, _LIMITS, limits, len(limits))

    def _wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._job and self._running() and time.monotonic() < deadline:
            time.sleep(0.01)

    def _running(self) -> int:
        counts = (wintypes.DWORD * 12)()  # The eleventh is that of active processes.
        size = ctypes.sizeof(counts)
        _kernel.QueryInformationJobObject(self._job, _ACCOUNTING, counts, size, None)
        return int(counts[10])


def _has_news(pipe: IO[bytes]) -> bool:
    try:
        return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0])
    except BrokenPipeError:  # It has ended.
        return True


def _command_line(
    argv: Sequence[str], cwd: Any, env: Mapping[str, str]
) -> Sequence[str] | str:
    """A batch file, such as each tool that npm installs, runs through cmd.exe."""
    program = _found(argv[0], cwd, env)
    if not program.lower().endswith((".cmd", ".bat")):
        return [program, *argv[1:]]
    if any(re.search(r'["%\r\n]', word) for word in argv[1:]):
        reason = "a batch file would read a quote, a % or a line end in its arguments as code"
        raise OSError(errno.EINVAL, reason)
    # Backslashes are doubled only before a quote.
    words = [re.sub(r"(\\+)$", r"\1\1", word) for word in (program, *argv[1:])]
    quoted = " ".join(w if re.fullmatch(r"[\w.:/\\-]+", w) else f'"{w}"' for w in words)
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{shell}" /d /v:off /s /c "{quoted}"'


def _found(name: str, cwd: Any, env: Mapping[str, str]) -> str:
    """As on other systems, a path starts from `cwd`, and a bare name is on the run's PATH."""
    path = next((env[key] for key in env if key.upper() == "PATH"), "")
    folders = [cwd or "."] if os.path.dirname(name) else path.split(os.pathsep)
    endings = [".exe", ".com", ".cmd", ".bat"]
    if name.lower().endswith(tuple(endings)):
        endings = [""]
    for folder in filter(None, folders):
        for ending in endings:
            if os.path.isfile(file := os.path.join(folder, name + ending)):
                return os.path.abspath(file)
    return name
