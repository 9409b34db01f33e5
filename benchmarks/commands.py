"""Every command as a whole process, at the usual size and ten times that, in many shapes.

A growth near 10 is linear, and less is the fixed cost of starting. Name JSON Schema files
in ENVELOPEGEN_BENCHMARK_SCHEMAS, separated as in PATH, to time them too.
"""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.inputs import SHAPES, Schema, history, usual
from benchmarks.timing import SCRIPTS, race, run, show_growth

USUAL = 100


def seconds(*args: str | Path, cwd: Path) -> float:
    return race({"": lambda: run(SCRIPTS / "envelopegen", *args, cwd=cwd)}, 1)[""]


def project(work: Path, files: dict[str, str]) -> Path:
    root = Path(tempfile.mkdtemp(dir=work))
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def many_files(schema: Schema) -> dict[str, str]:
    """A contract with a file for each definition, and a command for every fifth."""
    files = {
        f"schemas/tool/{name}.json": re.sub(
            r"#/\$defs/(\w+)", r"\1.json", json.dumps(shape)
        )
        for name, shape in schema["$defs"].items()
    }
    names = list(schema["$defs"])
    commands = {
        f"run {n}": {"outcomes": {"done": {"schema": {"$ref": f"{n}.json"}}}}
        for n in names[::5]
    }
    top = {
        "format": 1,
        "name": "tool",
        "version": 1,
        "languages": ["en", "tr"],
        "in_progress": ["tr"],
    }
    return {
        **files,
        "schemas/tool/contract.yaml": yaml.safe_dump({**top, "commands": commands}),
    }


def measure(count: int, work: Path) -> Iterator[tuple[str, float]]:
    for name, make in SHAPES.items():
        root = project(work, {"tool.json": json.dumps(make(count), indent=2)})
        yield f"generate, {name}", seconds("generate", "tool.json", cwd=root)
        yield f"diff, {name}", seconds("diff", "tool.json", "tool.json", cwd=root)
    root = project(work, {"tool.yaml": yaml.safe_dump(usual(count), sort_keys=False)})
    yield "generate, YAML", seconds("generate", "tool.yaml", cwd=root)
    for target in ("pydantic", "typeddict"):
        taken = seconds("generate", "tool.yaml", "--target", target, cwd=root)
        yield f"generate --target {target}", taken
    root = project(work, many_files(usual(count)))
    for command in ("translate", "generate", "check", "site"):
        yield f"{command}, many files", seconds(command, cwd=root)
    yield "vendor, many files", seconds("vendor", root, cwd=project(work, {}))
    lines = "".join(json.dumps(record) + "\n" for record in history(count * 100))
    root = project(work, {"events.ndjson": lines})
    taken = seconds("infer", "events.ndjson", "--name", "tool", cwd=root)
    yield "infer, 100 records a definition", taken


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        print(f"--help: {min(seconds('--help', cwd=work) for _ in range(5)):.2f} s")
        named = os.environ.get("ENVELOPEGEN_BENCHMARK_SCHEMAS", "").split(os.pathsep)
        for path in map(Path, filter(None, named)):
            taken = seconds("generate", path.resolve(), cwd=project(work, {}))
            print(f"generate, {path.name}: {taken:.2f} s")
        show_growth("definitions", USUAL, lambda count: measure(count, work))


if __name__ == "__main__":
    main()
