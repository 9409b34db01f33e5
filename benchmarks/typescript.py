"""The typescript target beside Ajv, zod and quicktype. Needs Node and npm."""

from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.inputs import usual
from benchmarks.timing import REPOSITORY, SCRIPTS, race, run, show

_PEERS = ("ajv@8", "zod@4", "quicktype@26")
_TARGETS = ("--target", "typescript", "--target", "jsonschema")


def printed(capture: str) -> list[Any]:
    text = (REPOSITORY / "schemas" / capture).read_text("utf-8")
    return [json.loads(line) for line in json.loads(text)["stdout"].splitlines()]


def closed_rows() -> tuple[dict[str, Any], list[Any]]:
    properties = {
        "path": {"type": "string"},
        "line": {"type": "integer", "minimum": 1},
        "level": {"enum": ["note", "warning", "error"]},
        "fix": {"type": ["string", "null"]},
        "tags": {"type": "array", "items": {"type": "string"}},
    }
    row = {"type": "object", "properties": properties, "required": [*properties]}
    rows = [
        {"path": f"{n}.py", "line": n, "level": "error", "fix": None, "tags": ["a"]}
        for n in range(1, 10_001)
    ]
    return {"type": "array", "items": row | {"additionalProperties": False}}, rows


def checking(work: Path, packages: Path) -> None:
    schema, rows = closed_rows()
    (work / "rows.json").write_text(json.dumps(schema))
    sources = work / "rows.json", REPOSITORY / "schemas/restic"
    run(
        SCRIPTS / "envelopegen",
        "generate",
        *sources,
        "--out",
        work,
        *_TARGETS,
        cwd=work,
    )
    (snapshots,) = printed("restic/captures/snapshots-two.json")
    listed = printed("restic/captures/ls-by_id.json")
    nodes = [record for record in listed if record["message_type"] == "node"]
    for label, contract, command, values in (
        ("10,000 closed records", "rows", "rows", [rows]),
        ("10,000 restic snapshots", "restic", "snapshots", [snapshots * 5000]),
        ("10,000 records of restic ls", "restic", "ls", (nodes * 10_000)[:10_000]),
    ):
        (work / "values.json").write_text(json.dumps(values))
        schema = json.loads(
            (work / f"jsonschema/{contract}/{command}.json").read_text()
        )
        if command == "ls":  # The peers are told the kind of record, and we are not.
            schema = {"$ref": "#/$defs/Node", "$defs": schema["$defs"]}
        (work / "schema.json").write_text(json.dumps(schema))
        files = (
            work / f"typescript/{contract}_output/{command}.js",
            work / "schema.json",
            work / "values.json",
        )
        script = Path(__file__).with_suffix(".mjs")
        times = subprocess.check_output(["node", script, packages, *files])
        show(label, json.loads(times))
        forbidding = "node", "--disallow-code-generation-from-strings"
        times = subprocess.check_output([*forbidding, script, packages, *files])
        show(f"{label}, without new Function", json.loads(times))


def generating(work: Path, packages: Path, count: int, rounds: int) -> None:
    source = work / "tool.json"
    source.write_text(json.dumps(usual(count), indent=2))

    def ours() -> None:
        words = source, "--target", "typescript", "--out", tempfile.mkdtemp(dir=work)
        run(SCRIPTS / "envelopegen", "generate", *words, cwd=work)

    def peer() -> None:
        words = "--src-lang", "schema", "--out", work / "tool.ts", source
        run(packages / ".bin/quicktype", *words, cwd=work)

    times = race({"envelopegen": ours, "quicktype": peer}, rounds)
    show(f"generate, {count:,} definitions", times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        run("npm", "install", "--silent", "--prefix", work / "peers", *_PEERS)
        packages = work / "peers/node_modules"
        checking(work, packages)
        for count, rounds in (50, 5), (500, 3):
            generating(work, packages, count, rounds)


if __name__ == "__main__":
    main()
