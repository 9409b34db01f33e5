"""Waits for what other processes do, so that no test depends on the machine's speed."""

import threading
import time
from pathlib import Path

import psutil

PATIENCE = 60
"""Seconds after which a test gives up. Only a test that fails waits so long."""
LINGER = f"for _ in range({40 * PATIENCE}): time.sleep(0.05)"
"""Python that outlasts our patience. One long sleep would miss a signal at its very start."""
WAIT_FOR_READER = "print(' ' * 2**22, file=sys.stderr, flush=True)"
"""Python that prints more than any buffer holds, and so goes on only once its caller reads."""


def eventually(is_met):
    deadline = time.monotonic() + PATIENCE
    while not is_met():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def is_written(file):
    return Path(file).exists() and Path(file).stat().st_size > 0


def are_stopped(file="pids"):
    """Whether the processes that the file lists come to an end."""
    pids = [int(pid) for pid in Path(file).read_text().split()]
    assert pids
    return eventually(lambda: not any(map(_is_running, pids)))


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def hold_timeouts(monkeypatch, until):
    """Let a run's timeout start to count only once the file `until` is written."""
    run, file = threading.Timer.run, Path(until).absolute()

    def run_when_written(timer):
        eventually(lambda: is_written(file) or timer.finished.is_set())
        run(timer)

    monkeypatch.setattr(threading.Timer, "run", run_when_written)
