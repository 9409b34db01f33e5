"""`import`: makes shapes from a Python tool's models, or checks them for drift."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from envelopegen.contract.lower.contract import is_source
from envelopegen.contract.model.contract import DRAFT_VERSION
from envelopegen.findings import (
    Finding,
    InputError,
    Result,
    bad_input,
    counted,
    display_path,
    place_at,
)
from envelopegen.learn.location import contract_place, next_step
from envelopegen.learn.unsaved_contract import load_draft
from envelopegen.learn.yaml_writer import to_yaml
from envelopegen.project.output.compare import Difference, compare
from envelopegen.project.output.stamps import stamped
from envelopegen.project.output.write import write_files
from envelopegen.project.settings import Settings
from envelopegen.project.sources import project_settings
from envelopegen.text.words import settle, slug, snake

_SHAPES = "models.yaml"
_CURRENT = "The shapes are up to date."
_DRIFT = {
    "missing": "The models have not been imported.",
    "stale": "The models have changed since they were imported.",
    "edited": "These shapes were edited by hand. Edit the models instead.",
    "foreign": "envelopegen did not write this file, and the shapes go here.",
}


def import_models(
    models: Sequence[str],
    name: str | None = None,
    out: Path | None = None,
    *,
    check: bool = False,
    force: bool = False,
) -> Result:
    settings = project_settings([out] if out else [], look_below=False)
    name, folder = contract_place(name, out, settings)
    described = _describe(sorted(set(models)))
    path = folder / _SHAPES
    body = to_yaml({"$defs": described["definitions"]})
    wanted = {path: stamped(path, body, slug(name), "import")}
    differences = compare(wanted, [], None)
    if check:
        summary = "Run it again without --check." if differences else _CURRENT
        return Result(list(map(_drift, differences)), summary, {"written": []})
    if differences and differences[0].precious and not force:
        advice = " Nothing was written. Save what you need from it, and add --force."
        raise InputError(_drift(differences[0], advice))
    files = wanted if differences else {}
    notes = []
    if not is_source(folder):
        roots, twins = described["roots"], described["twins"]
        manifest = folder / "contract.yaml"
        files[manifest] = to_yaml(_contract(name, roots, twins))
        notes = [_two_spellings(r, twins[r], manifest) for r in roots if r in twins]
        load_draft(folder, wanted | files, settings)
    elif files:
        notes = _unused(described["roots"], path, wanted, settings)
    write_files(files)
    summary = f"Wrote {counted(len(files), 'file')}. {next_step(folder, settings)}"
    written = list(map(display_path, files))
    return Result(notes, summary if written else _CURRENT, {"written": written})


def _drift(difference: Difference, advice: str = "") -> Finding:
    path, state, found, wanted, _ = difference
    new = wanted.split("\n") if wanted else []
    pairs = enumerate(zip(found.split("\n"), new, strict=False), 1)
    line = next((n for n, (a, b) in pairs if n > 1 and a != b), 1)  # past the stamp
    return Finding(f"{state}-import", _DRIFT[state] + advice, place_at(path, line))


def _describe(models: list[str]) -> dict[str, Any]:
    """Importing runs the tool's code, which may print or exit, so it gets its own process."""
    if not find_spec("pydantic"):
        message = (
            '"import" needs pydantic. Install envelopegen with its '
            '"pydantic" extra, in the environment of your tool.'
        )
        raise bad_input("missing-extra", message)
    with TemporaryDirectory() as scratch:
        answer = Path(scratch, "answer.json")
        module = "envelopegen.learn.from_python.models"
        run = subprocess.run(
            [sys.executable, "-B", "-P", "-m", module, answer, *models],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if not answer.exists():
            message = f"Python exited {run.returncode} while it imported the models."
            raise bad_input("bad-model", message)
        described: dict[str, Any] = json.loads(answer.read_bytes())
    if "error" in described:
        file, line = described["at"] or (None, 1)
        place = place_at(Path(file), line) if file else None
        raise bad_input("bad-model", described["error"], place)
    return described


def _unused(
    roots: list[str], path: Path, files: dict[Path, str], settings: Settings
) -> list[Finding]:
    """A note, if the contract that is there does not read the imported shapes."""
    with suppress(InputError):  # `generate` says what is wrong with the contract.
        if path.resolve() not in load_draft(path.parent, files, settings).files:
            message = (
                "Nothing refers to the imported shapes yet. Give an outcome in "
                f'contract.yaml the schema {{$ref: "{_SHAPES}#/$defs/{roots[0]}"}}.'
            )
            return [Finding("unused-import", message, place_at(path), "note")]
    return []


def _two_spellings(root: str, twin: str, manifest: Path) -> Finding:
    message = (
        f'"{root}" is what the model prints with by_alias=True, and "{twin}" what it '
        "prints without. The contract allows both. Delete the one that your tool does "
        "not print."
    )
    return Finding("two-spellings", message, place_at(manifest), "note")


def _contract(name: str, roots: list[str], twins: dict[str, str]) -> dict[str, Any]:
    """A first contract, with a command for each model."""
    names = settle({root: [snake(root).replace("_", "-")] for root in roots})
    commands = {}
    for root, command in names.items():
        spellings = [root, twins[root]] if root in twins else [root]
        shapes = [{"$ref": f"{_SHAPES}#/$defs/{one}"} for one in spellings]
        outcome = {"schema": {"anyOf": shapes} if root in twins else shapes[0]}
        commands[command] = {"outcomes": {snake(root): outcome}}
    return {"format": 1, "name": name, "version": DRAFT_VERSION, "commands": commands}
