"""Starts a program with no shell, takes in what it prints, and stops it."""

from __future__ import annotations

import os
import queue
import stat
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from .errors import CannotStart, ChannelName, TimedOut
from .runs import CHUNK

if sys.platform == "win32":
    from .windows import Family
else:
    from .posix import Family

Chunk = tuple[ChannelName, bytes]
"""An empty one only says that time has passed."""
POLL = 0.05
_GRACE = 2.0
"""Seconds that a program and its children get to clean up, after each request to stop."""
_WAITING_CHUNKS = 16
_READS_TO_EMPTY = 2**20 // CHUNK
"""So many reads empty the largest pipe."""


class Child:
    """A running program. A thread empties its pipes and a timer stops it, since the caller
    may be busy with a record.

    `input` of None is the caller's own stdin. A program that `is_apart` gets no terminal,
    and `stop` also reaches the processes that it has abandoned. `awaits` is asked if the
    program has exited and other processes keep some of its pipes open: it says whether
    the result may still come on those. `wake` is called whenever there is news.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        cwd: Any = None,
        env: Mapping[str, str] | None = None,
        input: bytes | memoryview | None = b"",
        timeout: float | None = None,
        is_apart: bool = False,
        awaits: Callable[[Collection[ChannelName]], bool],
        wake: Callable[[], object] = lambda: None,
    ) -> None:
        if timeout is not None and not isinstance(timeout, (int, float)):
            raise TypeError(f"timeout must be seconds, not {type(timeout).__name__}")
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be at least 0, not {timeout}")
        stdin = subprocess.PIPE if input else subprocess.DEVNULL
        options = {"cwd": cwd, "env": env, "stdin": None if input is None else stdin}
        try:
            self._family = Family(argv, is_apart, bufsize=0, **options)
        except OSError as error:
            raise _cannot_start(argv[0], error) from None
        self.process = self._family.process
        self.is_done = False
        self._awaits, self._wake, self._timeout = awaits, wake, timeout
        self._news: queue.SimpleQueue[Chunk | set[ChannelName]] = queue.SimpleQueue()
        """Chunks, and after the program's exit the channels that are still open."""
        self._room = threading.Semaphore(_WAITING_CHUNKS)
        self._stopping = threading.Lock()
        self._has_caught_up = threading.Event()
        """All that was printed before the timeout has been read."""
        self._is_overdue = self._ran_too_long = False
        self._is_discarding = self._is_stopped = False
        self._timer = threading.Timer(
            min(timeout or 0, threading.TIMEOUT_MAX), self._time_is_up
        )
        self._timer.daemon = True
        if timeout is not None:
            self._timer.start()
        threading.Thread(target=self._read_pipes, daemon=True).start()
        if input:
            feeding = self.process.stdin, memoryview(input)
            threading.Thread(target=_feed, args=feeding, daemon=True).start()

    @property
    def has_news(self) -> bool:
        return not self._news.empty()

    def take(self, wait: float) -> Chunk:
        """The next chunk, or an empty one after `wait` seconds and at the end."""
        with suppress(queue.Empty):
            news = self._news.get(timeout=wait)
            self._room.release()
            if isinstance(news, tuple):
                return news
            self._after_exit(news)
        return "file", b""

    def _after_exit(self, held: set[ChannelName]) -> None:
        """All that the program itself printed has been taken."""
        if self._ran_too_long:
            late = "the program did not end within"
        elif not (held and self._awaits(held) and self._awaits(self._in_use(held))):
            self.is_done = self._is_discarding = True
            self._timer.cancel()
            return
        elif self._is_overdue:
            late = "a child of the program kept its output open for"
        else:
            return
        self.stop()
        self.is_done = True
        raise TimedOut(f"{late} {self._timeout:g} s, and was stopped")

    def _in_use(self, held: set[ChannelName]) -> set[ChannelName]:
        """A daemon only forgot to close the pipe. Any other child may be a filter."""
        return {one for one in held if not self._family.only_daemons_hold(one)}

    def stop(self, cause: BaseException | None = None) -> None:
        """Stop the program and its children. `cause` is what the caller is raising."""
        self._timer.cancel()
        self._is_discarding = True
        with self._stopping:
            try:
                if not self._is_stopped:
                    self._family.stop(cause, _GRACE)
            finally:
                self._is_stopped = True

    def close(self, cause: BaseException | None = None) -> None:
        """What a finished program has left running stays, as under `subprocess.run`."""
        try:
            if not self.is_done:
                self.stop(cause)
        finally:
            self._family.release()

    def _time_is_up(self) -> None:
        self._is_overdue = True
        if self.process.poll() is None:
            self._ran_too_long = True
            # If the caller is slow, what was printed in time still waits in the pipes.
            self._has_caught_up.wait()
            self.stop()

    def _read_pipes(self) -> None:
        """Go on after the run, if a daemon has the pipes: closing them could kill it."""
        pipes = dict(self._family.pipes)
        reads_since_timeout = reads_since_exit = 0
        next_report = _READS_TO_EMPTY
        while pipes and not self._is_stopped:
            is_ending = self.process.poll() is not None and not self._is_discarding
            is_late = self._ran_too_long
            ready = self._family.readable(pipes, 0.01 if is_ending else POLL)
            for channel in ready:
                if chunk := pipes[channel].read(CHUNK):
                    self._report((channel, chunk))
                else:
                    del pipes[channel]
            reads_since_timeout += is_late
            if is_late and (not ready or reads_since_timeout >= _READS_TO_EMPTY):
                self._has_caught_up.set()
            reads_since_exit += is_ending
            # Each report makes the caller look at all the output, so they grow rarer.
            due = _READS_TO_EMPTY if self._is_overdue else next_report
            if is_ending and reads_since_exit >= due:
                self._report(set(pipes))
                next_report = 2 * reads_since_exit
        self._has_caught_up.set()
        self.process.wait()
        self._family.close_pipes()
        self._news.put(set())
        self._wake()

    def _report(self, news: Chunk | set[ChannelName]) -> None:
        while not self._is_discarding:
            if self._ran_too_long or self._room.acquire(timeout=POLL):
                self._news.put(news)
                self._wake()
                return


def _feed(stdin: IO[bytes], rest: memoryview) -> None:
    with suppress(OSError), stdin:  # The program need not read it all.
        while rest:
            rest = rest[stdin.write(rest) :]


def _cannot_start(program: str, cause: OSError) -> CannotStart:
    name = str(cause.filename or program)
    verb = "start" if name == program else f"start {program} in"
    error = CannotStart(f"cannot {verb} {name}: {cause.strerror}")
    is_missing = isinstance(cause, FileNotFoundError) and verb == "start"
    error.exit_code = 127 if is_missing else 126
    return error


def file_state(path: str | os.PathLike[str]) -> object:
    """Something that changes whenever a regular file is written, or None for no such file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    state = found.st_ino, found.st_mtime_ns, found.st_ctime_ns, found.st_size
    return state if stat.S_ISREG(found.st_mode) else None
