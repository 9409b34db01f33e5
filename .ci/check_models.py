"""Generates the models of each schema in some test sets, and runs mypy, black and ruff on them."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as scratch:
    sources = []
    for path in (
        p for folder in sys.argv[1:] for p in sorted(Path(folder).rglob("*.json"))
    ):
        for index, group in enumerate(json.loads(path.read_bytes())):
            sources.append(Path(scratch, f"{path.stem}_{index}.json"))
            sources[-1].write_text(json.dumps(group["schema"]))
    for command in (
        ["envelopegen", "generate", "--target", "python", *sources],
        ["mypy", "--strict", "generated/python"],
        ["black", "--check", "generated/python"],
        ["ruff", "check", "--target-version", "py310", "generated/python"],
    ):
        subprocess.run([sys.executable, "-m", *command], cwd=scratch, check=True)
