"""`record`: runs the scenarios or a command line, and saves each run as a capture."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from envelopegen.contract.lower.commands import RESERVED
from envelopegen.contract.model.contract import Command, Contract
from envelopegen.findings import (
    Finding,
    Result,
    bad_input,
    counted,
    display_path,
    printable,
    suggestion,
)
from envelopegen.project.output.write import write_files
from envelopegen.project.settings import Settings
from envelopegen.project.sources import find_sources, load_contracts, project_settings
from envelopegen.runs import selection
from envelopegen.runs.record import saving
from envelopegen.runs.record.capturing import of_command_line, of_scenarios
from envelopegen.runs.record.replacements import MachineFolders
from envelopegen.runs.record.saving import PendingCaptures
from envelopegen.runs.record.scrubbing import Scrubber
from envelopegen.runs.running.processes import RunFailed
from envelopegen.runs.verify.checker import Checker
from envelopegen.runtime import spell
from envelopegen.text.masking import MASK
from envelopegen.text.masking.messages import masked
from envelopegen.text.masking.secrets import Secrets
from envelopegen.text.words import digest, slug, slugs


@dataclass(frozen=True, kw_only=True)
class Request:
    sources: Sequence[Path] = ()
    commands: Sequence[str] = ()
    scenarios: Sequence[str] = ()
    programs: Sequence[str] = ()
    jobs: int | None = None
    out: Path | None = None
    mask_keys: Sequence[str] = ()
    keep_keys: Sequence[str] = ()
    mask_text: Sequence[re.Pattern[str]] = ()
    force: bool = False
    argv: Sequence[str] = ()
    """A command line to record, in place of the scenarios."""
    files: Sequence[str] = ()
    """Files that it writes, and that no argument names."""
    name: str | None = None
    timeout: float = 30


def record(request: Request) -> Result:
    masks_text = bool(request.mask_text)
    pending = PendingCaptures(
        request.mask_keys, request.keep_keys, masks_text, request.force
    )
    settings = project_settings(request.sources, look_below=not request.out)
    (_command_line if request.argv else _scenarios)(request, settings, pending)
    files = dict(sorted(pending.files.items()))
    write_files(files)
    written = list(map(display_path, files))
    what = written[0] if len(written) == 1 else counted(len(written), "capture")
    summary = printable(f"Wrote {what}")
    summary += f", left {pending.unchanged:,} unchanged." if pending.unchanged else "."
    scrubbed = {path: pending.scrubbed[path] for path in files}
    summary = "\n".join([*saving.replacements_as_lines(scrubbed), summary])
    replaced = saving.replacements_as_json(scrubbed)
    data = {"written": written, "unchanged": pending.unchanged, "replaced": replaced}
    return Result(sorted(pending.findings, key=lambda f: f.message), summary, data)


def _folder(request: Request, contract: Contract | None, several: bool = False) -> Path:
    if request.out:
        return request.out / contract.slug if contract and several else request.out
    if folder := contract and selection.captures_folder(contract):
        return folder
    raise bad_input("usage", "Say where the capture goes, with --out.")


def _scenarios(request: Request, settings: Settings, pending: PendingCaptures) -> None:
    contracts = load_contracts(request.sources, settings)
    chosen = selection.choose(contracts, request.commands)
    names, programs = request.scenarios, request.programs
    ready_scenarios = selection.ready_scenarios(chosen, names, programs, settings.root)
    if not ready_scenarios:
        message = 'No command has "scenarios". Add some, or give a command after --.'
        raise bad_input("nothing-to-record", message)
    folders = {
        ready.contract: _folder(request, ready.contract, len(chosen) > 1)
        for ready in ready_scenarios
    }
    recordings = of_scenarios(
        ready_scenarios,
        folders,
        pending.findings,
        jobs=request.jobs,
        masks=request.mask_text,
    )
    checkers = {contract: Checker(contract) for contract in chosen}
    for ready, recording in recordings.items():
        pending.add(recording, checkers[ready.contract])


def _chosen_command(
    request: Request, settings: Settings
) -> tuple[Contract, Command] | None:
    """With --out, a command line may be of a tool that has no contract yet."""
    is_optional = request.out and not request.sources
    if is_optional and not find_sources(settings):
        return None
    contracts = load_contracts(request.sources, settings)
    is_known = any(c.command(name) for c in contracts for name in request.commands)
    if is_optional and not is_known:
        return None
    if len(request.commands) == 1 and not is_known:
        [name] = request.commands
        known = [n for c in contracts for command in c.commands for n in command.names]
        message = (
            f"There is no command {spell(name)}.{suggestion(name, known)} If it is new, "
            'save the run with --out FOLDER, and add it with "envelopegen infer FOLDER".'
        )
        raise bad_input("usage", message)
    return selection.only_one(selection.choose(contracts, request.commands))


def _command_line(
    request: Request, settings: Settings, pending: PendingCaptures
) -> None:
    """Record a command line, run in the current folder with this environment."""
    argv = request.argv
    contract, command = _chosen_command(request, settings) or (None, None)
    if command is None and len(request.commands) != 1:
        raise bad_input("usage", "Say which command it is, with --command.")
    name = command.name if command else request.commands[0]
    folder = _folder(request, contract)
    try:
        recorded = of_command_line(
            folder,
            name,
            argv,
            command,
            timeout=request.timeout,
            files=request.files,
            masks=request.mask_text,
        )
    except RunFailed as error:
        pending.findings.append(Finding(error.rule, f"{argv[0]}: {error}"))
        return
    stem = command.slug if command else slugs([name], RESERVED)[name]
    path = folder / f"{stem}-{_label(request, recorded.scrubber.folders)}.json"
    recorded = recorded._replace(capture=recorded.capture._replace(path=path))
    pending.add(recorded, Checker(contract) if contract else None)


def _label(request: Request, folders: MachineFolders) -> str:
    """An unnamed capture is named by its arguments, as they read on any machine."""
    if request.name:
        secrets = Secrets(os.environ, [request.argv], request.mask_text)
        return slug(masked(request.name, secrets).replace(MASK, " masked "))
    scrubber = Scrubber(Secrets(os.environ, [request.argv], request.mask_text), folders)
    return digest(json.dumps(scrubber.arguments(request.argv, addresses=False)[1:]))
