"""Turns the signals that end a job into Ctrl-C, so that no program is left running."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@contextmanager
def interruptible() -> Iterator[None]:
    """Only the first signal raises: a closing terminal sends a second during clean-up."""
    is_stopping = False

    def interrupt(*_: object) -> None:
        nonlocal is_stopping
        if not is_stopping:
            is_stopping = True
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        names = _NAMES if is_main else ()  # Only the main thread may set a handler.
        for name in names:
            number = getattr(signal, name, None)
            # Under nohup, SIGHUP is ignored and must stay so.
            if number and signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
