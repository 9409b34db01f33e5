"""`diff`, as a whole process: scribe against an edited copy, and growth to 5,000 definitions."""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.inputs import SHAPES
from benchmarks.timing import REPOSITORY, SCRIPTS, race, run, show


def timed(old: Path, new: Path, rounds: int) -> float:
    def ours() -> float:
        return run(SCRIPTS / "envelopegen", "diff", old, new, cwd=new.parent, status=1)

    return race({"envelopegen": ours}, rounds)["envelopegen"]


def scribe(work: Path) -> None:
    old = REPOSITORY / "schemas" / "scribe"
    new = shutil.copytree(old, work / "scribe")
    for path in new.glob("*.yaml"):  # in each file, one integer becomes any number
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("type: integer", "type: number", 1), "utf-8")
    show("scribe against an edited scribe", {"envelopegen": timed(old, new, 5)})


def growth(name: str, work: Path) -> None:
    for count in 50, 500, 5000:
        schema = SHAPES[name](count)
        old, new = work / "old.json", work / "new.json"
        old.write_text(json.dumps(schema))
        records = [*schema["$defs"].values()] if "$defs" in schema else [schema]
        for record in records[:: max(len(records) // 10, 1)]:
            del record["properties"][next(iter(record["properties"]))]
            record["properties"]["added"] = {"type": "string"}
        new.write_text(json.dumps(schema))
        seconds = timed(old, new, 3 if count < 5000 else 1)
        each = f"{seconds / count * 1000:.2f} ms each"
        show(f"{name}, {count:,} definitions ({each})", {"envelopegen": seconds})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scribe(Path(folder))
        for shape in "usual", "deep", "wide", "unions":
            growth(shape, Path(folder))
