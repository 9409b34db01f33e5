"""Starts a program with no shell, takes in what it prints, and stops it."""

from __future__ import annotations

import os
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from ._errors import Channel
from .calling import CHUNK, Call, Finished

Chunk = tuple[Channel, bytes]
"""An empty one only says that time has passed."""
_GRACE = 2.0
"""Seconds that a program has to clean up, between SIGTERM and SIGKILL."""
_WAITING_CHUNKS = 16
_POLL = 0.05


class Child:
    """A running program. Threads empty both of its pipes, so that neither can fill up.

    They also keep the time, since the caller may be busy with a record. `wake` is called
    whenever there is news.
    """

    def __init__(self, call: Call, wake: Callable[[], object] = lambda: None) -> None:
        try:
            self.process = subprocess.Popen(call.argv, bufsize=0, **call.options)
        except OSError as error:
            raise call.cannot_start(error) from None
        self._call, self._wake = call, wake
        self.longest_wait = _POLL if call.file_name else None
        """A file gives no sign when it grows."""
        self._chunks: queue.SimpleQueue[Chunk | None] = queue.SimpleQueue()
        self._room = threading.Semaphore(_WAITING_CHUNKS)
        self._is_stopping = self._is_abandoned = False
        self._timed_out: Callable[[], Exception] | None = None
        self.is_done = False
        self._workers = [
            _thread(self._copy, "stdout", self.process.stdout),
            _thread(self._copy, "stderr", self.process.stderr),
            _thread(self.process.wait),
        ]
        if self.process.stdin:
            _thread(self._feed, self.process.stdin)
        _thread(self._keep_time)

    def take(self, wait: float | None) -> Chunk:
        """The next chunk, or an empty one after `wait` seconds and at the end."""
        with suppress(queue.Empty):
            if chunk := self._chunks.get(timeout=wait):
                self._room.release()
                self._call.keep(*chunk)
                return chunk
            self.is_done = True
            if self._timed_out:
                raise self._timed_out()
        return "file", b""

    def chunks(self) -> Iterator[Chunk]:
        while not self.is_done:
            yield self.take(self.longest_wait)

    def stop(self) -> None:
        """Stop the program, and on POSIX all that it has started."""
        if self._is_abandoned or self._ends_within(0):
            return
        self._is_stopping = True
        self._room.release(2)
        try:
            self._signal(at_once=False)
            self._ends_within(_GRACE)
        finally:
            self._signal(at_once=True)
            self._is_abandoned = True
        self.process.wait()

    def _signal(self, *, at_once: bool) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(
                    self.process.pid, signal.SIGKILL if at_once else signal.SIGTERM
                )

    def _ends_within(self, seconds: float | None) -> bool:
        """A run has ended when its program has, and no child holds its pipes open."""
        if seconds is None:
            seconds = threading.TIMEOUT_MAX
        deadline = time.monotonic() + seconds
        for worker in self._workers:
            worker.join(min(deadline - time.monotonic(), threading.TIMEOUT_MAX))
        return not any(worker.is_alive() for worker in self._workers)

    def _keep_time(self) -> None:
        if not self._ends_within(self._call.timeout):
            is_finished = self.process.returncode is not None
            if is_finished:  # Its last chunks may only be waiting for room.
                self._room.release(4 * _WAITING_CHUNKS)
            if not (is_finished and self._ends_within(4 * _POLL)):
                self._timed_out = lambda: self._call.timed_out(is_finished)
                self.stop()
        self._chunks.put(None)
        self._wake()

    def _copy(self, channel: Channel, pipe: IO[bytes]) -> None:
        with pipe:
            while self._wait_for(pipe) and (chunk := pipe.read(CHUNK)):
                if not self._is_stopping:
                    self._chunks.put((channel, chunk))
                    self._wake()
                    self._room.acquire()

    def _wait_for(self, pipe: IO[bytes]) -> bool:
        """False once the run is given up: a child that has left the session outlives it."""
        if sys.platform != "win32":
            poll = select.poll()
            poll.register(pipe, select.POLLIN)
            while not (self._is_abandoned or poll.poll(1000 * _POLL)):
                pass
        return not self._is_abandoned

    def _feed(self, stdin: IO[bytes]) -> None:
        rest = self._call.input
        with suppress(OSError), stdin:  # The program need not read it all.
            while rest:
                rest = rest[stdin.write(rest) :]


def _thread(work: Callable[..., object], *args: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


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
