"""What the launcher needs of Linux, macOS and their kin."""

from __future__ import annotations

import os
import select
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from glob import iglob
from io import FileIO
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from .errors import ChannelName

assert sys.platform != "win32" or not TYPE_CHECKING  # Type checkers skip the rest.

_WATCHDOG = """
family() {
    echo $1
    for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do family $child; done
}
read _ && exit
all=$(family $1); kill $all; sleep 2; kill -9 $all
"""
"""Stops the program if the caller dies, which is when stdin closes with no line."""


class _Process(NamedTuple):
    pid: int
    parent: int
    group: int


class Family:
    """A program and all that it starts.

    Unless it `is_apart`, it stays in the caller's process group. So Ctrl-C, Ctrl-Z and a
    cancelled job reach it, and it can ask for a password on the terminal.
    """

    def __init__(self, argv: Sequence[str], is_apart: bool, **options: Any) -> None:
        pipe = subprocess.PIPE
        self.process: subprocess.Popen[Any] = subprocess.Popen(
            argv, stdout=pipe, stderr=pipe, start_new_session=is_apart, **options
        )
        stdout, stderr = self.process.stdout, self.process.stderr
        assert stdout and stderr
        self.pipes: dict[ChannelName, IO[bytes]] = {"stdout": stdout, "stderr": stderr}
        self._links = {
            channel: f"pipe:[{os.fstat(pipe.fileno()).st_ino}]"
            for channel, pipe in self.pipes.items()
        }
        self._is_apart = is_apart
        self._group = self.process.pid if is_apart else os.getpgrp()
        self._known: set[int] = set()
        self._watchdog: _Watchdog | None = None
        with suppress(OSError):  # The system may have no shell.
            self._watchdog = _Watchdog(self.process.pid, is_apart)

    def readable(
        self, pipes: Mapping[ChannelName, IO[bytes]], wait: float
    ) -> list[ChannelName]:
        poll = select.poll()
        for pipe in pipes.values():
            poll.register(pipe, select.POLLIN)
        ready = dict(poll.poll(1000 * wait))
        return [channel for channel, pipe in pipes.items() if pipe.fileno() in ready]

    def close_pipes(self) -> None:
        for pipe in self.pipes.values():
            pipe.close()

    def only_daemons_hold(self, channel: ChannelName) -> bool:
        """A daemon leaves its process group. Only Linux shows who holds a pipe."""
        link = self._links[channel]
        groups = {one.group for one in _processes() if link in _written_by(one.pid)}
        return bool(groups) and self._group not in groups

    def stop(self, cause: BaseException | None, grace: float) -> None:
        members = self._members()
        first: int = signal.SIGTERM
        if self.release() == -signal.SIGINT:
            # Ctrl-C has reached the group, and a second one may cut a clean-up short.
            first = 0
        elif isinstance(cause, KeyboardInterrupt):
            first = signal.SIGINT
        try:
            for number in dict.fromkeys((first, signal.SIGTERM)):
                _send(number, members)
                deadline = time.monotonic() + grace
                while members and time.monotonic() < deadline:
                    time.sleep(0.01)
                    members = self._members()
        finally:
            _send(signal.SIGKILL, members)
            self.process.kill()
        self.process.wait()

    def release(self) -> int | None:
        """End the watchdog. Return its status, which shows any signal to the group."""
        return self._watchdog.dismiss() if self._watchdog else None

    def _members(self) -> set[int]:
        """The program, its descendants, and the orphans that are known to be its own."""
        if self.process.poll() is None:
            self._known.add(self.process.pid)
        processes = list(_processes())
        found = {p.pid for p in processes if p.pid in self._known or self._is_orphan(p)}
        while more := {p.pid for p in processes if p.parent in found} - found:
            found |= more
        self._known = found
        return found

    def _is_orphan(self, process: _Process) -> bool:
        if process.group != self._group or os.getpid() in (process.pid, process.parent):
            return False
        links = self._links.values()
        return self._is_apart or any(link in links for link in _written_by(process.pid))


class _Watchdog:
    """It shares the program's fate: a signal to their group ends it, and is not repeated."""

    def __init__(self, pid: int, is_apart: bool) -> None:
        # The read end stays open here too, so that writing never raises SIGPIPE.
        reading, writing = os.pipe()
        self._reading, self._writing = FileIO(reading), FileIO(writing, "w")
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "watchdog", str(pid)],
            stdin=self._reading,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath + os.pathsep + os.environ.get("PATH", "")},
            start_new_session=is_apart,
        )

    def dismiss(self) -> int:
        """It is asked to end. Killing it would hide a SIGINT that it has yet to handle."""
        if not self._writing.closed:
            with self._reading, self._writing:
                self._writing.write(b"\n")
        self._shell.send_signal(signal.SIGCONT)
        return self._shell.wait()


def _send(number: int, pids: set[int]) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


def _processes() -> Iterator[_Process]:
    """All that are running. A zombie is not."""
    rows = []
    for path in iglob("/proc/[0-9]*/stat"):
        with suppress(OSError), open(path, "rb") as file:
            text = file.read()  # pid (name) state parent group ...
            rows.append(text.split()[:1] + text.rpartition(b")")[2].split()[:3])
    if not rows:
        columns = ["-o", "pid=", "-o", "stat=", "-o", "ppid=", "-o", "pgid="]
        with suppress(OSError, subprocess.CalledProcessError):
            listed = subprocess.check_output(["ps", "-A", *columns])
            rows = [line.split() for line in listed.splitlines()]
    for pid, state, parent, group in filter(None, rows):
        if not state.startswith(b"Z"):
            yield _Process(int(pid), int(parent), int(group))


def _written_by(pid: int) -> Iterator[str]:
    """What a process has open for writing."""
    for path in iglob(f"/proc/{pid}/fd/*"):
        with suppress(OSError):
            if os.lstat(path).st_mode & stat.S_IWUSR:
                yield os.readlink(path)
