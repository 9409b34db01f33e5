"""Times rivals in turn, so that a busy moment of the machine falls on all of them."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import IO

REPOSITORY = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sys.executable).parent


def race(rivals: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The best time of each rival, in seconds."""
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, work in rivals.items():
            gc.collect()
            start = time.perf_counter()
            result = work()
            best[name] = min(best[name], time.perf_counter() - start)
            del result
    return best


def run(
    *args: str | Path,
    cwd: Path | None = None,
    status: int = 0,
    stdin: IO[bytes] | None = None,
) -> float:
    """Run a whole process, and return its peak memory in MB."""
    env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    process = subprocess.Popen(
        args, cwd=cwd, env=env, stdin=stdin, stdout=subprocess.DEVNULL
    )
    _, waited, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(waited)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, args)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def show(work: str, times: Mapping[str, float]) -> None:
    """Print our time, and each other one with its ratio to ours."""
    ours = times["envelopegen"]
    others = (
        f"{name} {seconds * 1000:,.1f} ms (we take {ours / seconds:.2f}x, it {seconds / ours:.2f}x)"
        for name, seconds in times.items()
        if name != "envelopegen"
    )
    print("; ".join([f"{work}: {ours * 1000:,.1f} ms", *others]), flush=True)


def show_growth(
    unit: str, usual: int, measure: Callable[[int], Iterable[tuple[str, float]]]
) -> None:
    """Print the time of each work at the usual size, and at ten times that."""
    print(f"{unit:36}{usual:>11,}{usual * 10:>11,}  growth")
    small = dict(measure(usual))
    for work, seconds in measure(usual * 10):
        times = f"{small[work] * 1000:8,.0f} ms{seconds * 1000:8,.0f} ms"
        print(f"{work:36}{times}{seconds / small[work]:8.1f}", flush=True)
