"""Shows on a terminal what long work is doing. Anywhere else it shows nothing."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
_PAUSE = 0.25
"""Seconds between redraws. Work that is over sooner shows nothing."""
_stages: list[str] = []
"""What is going on, with the innermost last."""
_drawing = threading.Lock()
_width = 0
"""That of the line which is on the screen."""


@contextmanager
def stage(label: str) -> Iterator[None]:
    _stages.append(label)
    try:
        yield
    finally:
        with _drawing:
            _stages.pop()
            if not _stages:
                _draw("")


def through(label: str, items: Collection[T]) -> Iterator[T]:
    return through_total(len(items), label, items)


def through_total(total: int, label: str, items: Iterable[T]) -> Iterator[T]:
    """Pass on the items, and show how many are done."""
    with stage(f"{label}: 0 of {total:,}"):
        level = len(_stages) - 1
        for done, item in enumerate(items, 1):
            yield item
            _stages[level] = f"{label}: {done:,} of {total:,}"


@contextmanager
def on_terminal() -> Iterator[None]:
    """A thread draws the line, so that it moves even during one long step."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    is_over, started = threading.Event(), time.monotonic()

    def keep_drawing() -> None:
        while not is_over.wait(_PAUSE):
            with _drawing:
                if _stages:
                    _draw(f"{_stages[-1]} ({time.monotonic() - started:.0f} s)")

    thread = threading.Thread(target=keep_drawing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
        _draw("")


def _draw(line: str) -> None:
    global _width
    if line or _width:
        sys.stderr.write(f"\r{line:{_width}}\r")
        sys.stderr.flush()
        _width = len(line)
