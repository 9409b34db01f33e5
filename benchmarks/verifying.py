"""Times `verify` on many captures, and weighs `stream` and `verify` on a long stream."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.timing import REPOSITORY, SCRIPTS, race, run, show

CAPTURES = 1000
STREAM_BYTES = 100 * 10**6
_SCHEMAS, _ENVELOPEGEN = REPOSITORY / "schemas", SCRIPTS / "envelopegen"
_READER = """
import sys
from hum_output import events
for record in events.stream(sys.stdin.buffer, exit_code=0):
    pass
"""


def many_captures(tool: str, folder: Path) -> None:
    """The committed captures of a real tool, repeated."""
    copies = folder / f"{tool}-captures"
    copies.mkdir()
    originals = sorted((_SCHEMAS / tool / "captures").glob("*.json"))
    for number, path in enumerate(islice(cycle(originals), CAPTURES)):
        shutil.copy(path, copies / f"{number}.json")
    verify = _ENVELOPEGEN, "verify", _SCHEMAS / tool, "--captures", copies
    times = race({"envelopegen": lambda: run(*verify, cwd=folder)}, 3)
    show(f"verify, {CAPTURES:,} captures of {tool}", times)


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


def piped(work: str, events: Path, *args: str | Path, cwd: Path) -> None:
    peaks = []
    with events.open("rb") as stdin:
        times = race(
            {"envelopegen": lambda: peaks.append(run(*args, cwd=cwd, stdin=stdin))}, 1
        )
    show(f"{work}, at most {peaks[0]:.0f} MB of memory", times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, hum = Path(scratch), _SCHEMAS / "hum"
        for tool in "footman", "forgelm":
            many_captures(tool, folder)
        events = folder / "events.ndjson"
        size = f"{STREAM_BYTES // 10**6} MB in {write_events(events):,} records"
        run(_ENVELOPEGEN, "generate", hum, "--target", "python", cwd=folder)
        models = folder / "generated" / "python"
        piped(f"stream, {size}", events, sys.executable, "-c", _READER, cwd=models)
        verify = "verify", hum, "--command", "events", "--stdin", "--exit", "0"
        piped(f"verify, {size}", events, _ENVELOPEGEN, *verify, cwd=folder)


if __name__ == "__main__":
    main()
