"""`infer`: reads runs, then drafts a contract or adds to the one that is there."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from difflib import unified_diff
from itertools import starmap
from pathlib import Path

from envelopegen.adopt.draft_check import load_draft
from envelopegen.adopt.infer.additions import additions
from envelopegen.adopt.infer.draft import MANIFEST, draft, sketch_command
from envelopegen.adopt.infer.layouts import layouts_of
from envelopegen.adopt.infer.runs import Run, read_runs
from envelopegen.adopt.location import contract_place, next_step
from envelopegen.adopt.yaml_writer import to_yaml
from envelopegen.findings import (
    Finding,
    InputError,
    Result,
    bad_input,
    counted,
    shown,
    spot,
)
from envelopegen.lower.contract import is_source, load
from envelopegen.model.contract import Contract, Framing
from envelopegen.output.write import write_files
from envelopegen.plan.reader import reader_of
from envelopegen.runtime import ContractError
from envelopegen.settings import load_settings
from envelopegen.sources import without_collection


@without_collection()
def infer(
    paths: Sequence[Path],
    name: str | None = None,
    out: Path | None = None,
    *,
    command: str | None = None,
    exit: int | None = None,
    framing: Framing | None = None,
    values: bool = False,
    dry_run: bool = False,
) -> Result:
    settings = load_settings()
    name, folder = contract_place(name, out, settings)
    before = None
    if is_source(folder):
        before = load(folder, settings.roots, settings.references)
    findings: list[Finding] = []
    only = before.commands[0].name if before and len(before.commands) == 1 else name
    runs = read_runs(paths, command or only, exit, findings)
    if before:  # a folder may hold the contract's own JSON files, beside its captures
        runs = [run for run in runs if run.path.resolve() not in before.files]
    plain = next((run.path for run in runs if not run.captured), None)
    if plain and before and not (command or before.command(only)):
        message = "Say with --command which command printed this."
        raise bad_input("usage", message, spot(plain))
    try:
        if before and runs:
            files = additions(before, runs, framing, findings, values=values)
        else:
            files = _new_contract(name, folder, runs, framing, findings, values)
    except RecursionError:
        message = "The output is nested too deeply to learn from."
        raise bad_input("too-deep", message) from None
    places = (finding.place for finding in findings if finding.details.get("left_out"))
    left_out = {place.file.path for place in places if place}
    runs = [run for run in runs if run.path not in left_out]
    contract = load_draft(folder, files, settings, before)
    findings += _unread(contract, runs)
    changes = "".join(starmap(_diff, files.items())) if before or dry_run else ""
    if not dry_run:
        write_files(files)
    if not files:
        summary = f"{counted(len(runs), 'run')} read. There is nothing to add."
    elif dry_run:
        summary = f"{changes}Nothing was written."
    elif before:
        summary = f"{changes}Changed {counted(len(files), 'file')}. Review the changes."
    else:
        outcomes = {o for each in contract.commands for o in each.all_outcomes}
        summary = (
            f"Drafted {shown(folder)} from {counted(len(runs), 'run')}: "
            f"{counted(len(contract.commands), 'command')}, "
            f"{counted(len(outcomes), 'outcome')}. {next_step(folder, settings)}"
        )
    data = {
        "written": [] if dry_run else list(map(shown, files)),
        "commands": {
            c.name: [o.name for o in c.all_outcomes] for c in contract.commands
        },
        "diff": changes,
    }
    return Result(findings, summary, data)


def _new_contract(
    name: str,
    folder: Path,
    runs: list[Run],
    framing: Framing | None,
    findings: list[Finding],
    values: bool,
) -> dict[Path, str]:
    by_command: dict[str, list[Run]] = {}
    for run in runs:
        by_command.setdefault(run.command, []).append(run)
    plans = {}
    for command, some in sorted(by_command.items()):
        plan = sketch_command(some, layouts_of(some, framing), findings)
        if plan.every_sketch:
            plans[command] = plan
    if not any(
        s.prints == "json" for plan in plans.values() for s in plan.every_sketch
    ):
        raise InputError(*findings, _no_output(runs))
    shared, commands, shapes = draft(plans, values=values)
    manifest = {"format": 1, "name": name, "version": "0.1.0"}
    manifest |= {"outcomes": shared} if shared else {}
    documents = {MANIFEST: manifest | {"commands": commands}, **shapes}
    files = {folder / file: to_yaml(value) for file, value in documents.items()}
    message = "A file of the draft goes here. Move this one, or choose another --out."
    # A run that was killed may have written some of the files already.
    done = [p for p in files if p.is_file() and p.read_bytes() == files[p].encode()]
    if in_the_way := [p for p in files if os.path.lexists(p) and p not in done]:
        raise InputError(*(Finding("exists", message, spot(p)) for p in in_the_way))
    return files


def _no_output(runs: Sequence[Run]) -> Finding:
    if runs and not any(run.stdout.strip() for run in runs):
        message = (
            "The output is empty. If the tool prints its JSON to stderr or a file, save a "
            'run with "envelopegen record".'
        )
        return Finding("no-output", message, spot(runs[0].path))
    return Finding("no-output", "There is no JSON output to learn from.")


def _diff(path: Path, text: str) -> str:
    old = path.read_text(encoding="utf-8") if path.exists() else ""
    lines = unified_diff(
        old.splitlines(), text.splitlines(), shown(path), shown(path), n=2, lineterm=""
    )
    return "".join(f"{line}\n" for line in lines)


def _unread(contract: Contract, runs: Iterable[Run]) -> list[Finding]:
    """A finding for each run that the contract refuses."""
    readers = {part: reader_of(part) for c in contract.commands for part in c.parts}
    findings = []
    for run in runs:
        command = contract.command(run.command)
        assert command
        try:
            for part in command, *(command.asides if run.captured else ()):
                readers[part].parse(run.for_reader(command))
        except ContractError as error:
            if run.exit is None and error.problem.startswith("the outcome may be"):
                continue
            message = (
                f"The contract still refuses this run: {error}. Change the contract by "
                'hand or, if the program is at fault, mark the capture "violates".'
            )
            findings.append(Finding("not-learnt", message, spot(run.path)))
    return findings
