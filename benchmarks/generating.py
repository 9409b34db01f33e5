"""`generate`, as a whole process into a fresh folder, beside datamodel-code-generator."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

from benchmarks.inputs import usual
from benchmarks.timing import REPOSITORY, SCRIPTS, race, run, show


def compare(count: int, work: Path, targets: list[str], rounds: int) -> None:
    source = work / "tool.json"
    source.write_text(json.dumps(usual(count), indent=2))
    peaks = []

    def ours() -> None:
        out = tempfile.mkdtemp(dir=work)
        peaks.append(
            run(
                SCRIPTS / "envelopegen",
                "generate",
                source,
                "--out",
                out,
                *targets,
                cwd=work,
            )
        )

    def peer() -> None:
        run(
            *(
                SCRIPTS / "datamodel-codegen",
                "--input",
                source,
                "--input-file-type",
                "jsonschema",
            ),
            *(
                "--output-model-type",
                "dataclasses.dataclass",
                "--formatters",
                "builtin",
            ),
            *("--output", Path(tempfile.mkdtemp(dir=work), "tool.py")),
            cwd=work,
        )

    times = race({"envelopegen": ours, "datamodel-code-generator": peer}, rounds)
    show(
        f"{'python' if targets else 'four targets'}, {count:,} definitions, {max(peaks):.0f} MB",
        times,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for count, rounds in (50, 9), (500, 5), (5000, 2):
            compare(count, work, ["--target", "python"], rounds)
        compare(500, work, [], 5)
        both = [REPOSITORY / "schemas" / name for name in ("footman", "hum")]
        generate = (SCRIPTS / "envelopegen", "generate", *both, "--out")
        times = race(
            {"envelopegen": lambda: run(*generate, tempfile.mkdtemp(dir=work))}, 5
        )
        show("generate footman and hum", times)
    check = race(
        {"envelopegen": lambda: run(SCRIPTS / "envelopegen", "check", cwd=REPOSITORY)},
        5,
    )
    show("check every shipped contract", check)


if __name__ == "__main__":
    main()
