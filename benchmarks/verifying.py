"""Times `verify` on many captures, and weighs `stream` and `verify` on a long stream.

Run it from the project's root: python -m benchmarks.verifying
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple

SCHEMAS = Path(__file__).resolve().parent.parent / "schemas"
CAPTURES = 1000
STREAM_BYTES = 100 * 10**6
_ENVELOPEGEN = (sys.executable, "-m", "envelopegen")
_READER = """
import sys
from hum_output import events
for record in events.stream(sys.stdin.buffer, exit_code=0):
    pass
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:.2f} s ({self.processor_seconds:.2f} s of processor time), "
            f"peak memory {self.megabytes:.0f} MB"
        )


def cost_of(*argv: str | Path, folder: Path, stdin: Path | None = None) -> Cost:
    """Run a program that must succeed, start-up included."""
    started = time.perf_counter()
    with open(stdin or os.devnull, "rb") as source:
        child = subprocess.Popen(
            argv, cwd=folder, stdin=source, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"This failed: {argv}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds = time.perf_counter() - started
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 10**6)


def many_captures(tool: str, folder: Path) -> Cost:
    """The committed captures of a real tool, repeated."""
    copies = folder / f"{tool}-captures"
    copies.mkdir()
    originals = sorted((SCHEMAS / tool / "captures").glob("*.json"))
    for number, path in enumerate(islice(cycle(originals), CAPTURES)):
        shutil.copy(path, copies / f"{number}.json")
    verify = (*_ENVELOPEGEN, "verify", str(SCHEMAS / tool), "--captures", str(copies))
    return min(cost_of(*verify, folder=folder) for _ in range(3))


def write_events(path: Path) -> int:
    """A page of hum's events, whose contract has two invariants across records."""
    event = {
        "schema_version": 1,
        "type": "event",
        "time": "2026-05-11T08:30:05Z",
        "kind": "lifecycle",
        "name": "worker",
        "event": "exit",
        "exit_code": 2,
        "log_cursor": 7,
    }
    size = 0
    with path.open("w", encoding="utf-8") as file:
        for cursor in count(1):
            size += file.write(json.dumps(event | {"cursor": cursor}) + "\n")
            if size >= STREAM_BYTES:
                break
        last = {"type": "metadata", "next_cursor": cursor, "has_more": True}
        file.write(json.dumps(last | {"schema_version": 1, "truncated": False}) + "\n")
    return cursor + 1


def main() -> None:
    with tempfile.TemporaryDirectory() as made:
        folder, hum = Path(made), SCHEMAS / "hum"
        for tool in ("footman", "forgelm"):
            print(
                f"verify, {CAPTURES:,} captures of {tool}: {many_captures(tool, folder)}"
            )
        events = folder / "events.ndjson"
        size = f"{STREAM_BYTES // 10**6} MB in {write_events(events):,} records"
        cost_of(*_ENVELOPEGEN, "generate", hum, "--target", "python", folder=folder)
        models = folder / "generated" / "python"
        read = cost_of(sys.executable, "-c", _READER, folder=models, stdin=events)
        print(f"stream, {size}: {read}")
        piped = ("verify", str(hum), "--command", "events", "--stdin", "--exit", "0")
        print(
            f"verify, {size}: {cost_of(*_ENVELOPEGEN, *piped, folder=folder, stdin=events)}"
        )


if __name__ == "__main__":
    main()
