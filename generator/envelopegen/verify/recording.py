"""`record`: runs the scenarios or a command line, and saves each run as a capture."""

from __future__ import annotations

import io
import json
import os
import re
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envelopegen.findings import Finding, InputError, Result, counted, shown
from envelopegen.model.contract import Command, Contract
from envelopegen.model.words import digest, slug, slugs
from envelopegen.output.write import write_files
from envelopegen.settings import Settings, load_settings
from envelopegen.sources import find_sources, load_contracts
from envelopegen.verify import running, selection
from envelopegen.verify.album import Album, Take
from envelopegen.verify.cases import judge_run
from envelopegen.verify.checker import Checker
from envelopegen.verify.processes import Process, RunFailed
from envelopegen.verify.scrubbing import Machine, Scrubber


@dataclass(frozen=True, kw_only=True)
class Request:
    sources: Sequence[Path] = ()
    commands: Sequence[str] = ()
    scenarios: Sequence[str] = ()
    programs: Sequence[str] = ()
    jobs: int | None = None
    out: Path | None = None
    mask_keys: Sequence[str] = ()
    mask_text: Sequence[re.Pattern[str]] = ()
    force: bool = False
    argv: Sequence[str] = ()
    """A command line to record, in place of the scenarios."""
    name: str | None = None
    timeout: float = 30


def record(request: Request) -> Result:
    album = Album(request.mask_keys, request.mask_text, request.force)
    (_command_line if request.argv else _scenarios)(request, load_settings(), album)
    files = dict(sorted(album.files.items()))
    write_files(files)
    written = list(map(shown, files))
    what = written[0] if len(written) == 1 else counted(len(written), "capture")
    summary = f"Wrote {what}"
    summary += f", left {album.unchanged:,} unchanged." if album.unchanged else "."
    data = {"written": written, "unchanged": album.unchanged}
    return Result(sorted(album.findings, key=lambda f: f.message), summary, data)


def _folder(request: Request, contract: Contract | None, several: bool = False) -> Path:
    if request.out:
        return request.out / contract.slug if contract and several else request.out
    if folder := contract and selection.captures_folder(contract):
        return folder
    raise InputError(Finding("usage", "Say where the capture goes, with --out."))


def _text(stdout: bytes) -> str:
    return stdout.decode(errors="surrogateescape")


def _scenarios(request: Request, settings: Settings, album: Album) -> None:
    contracts = load_contracts(request.sources, settings)
    chosen = selection.choose(contracts, request.commands)
    names, programs = request.scenarios, request.programs
    trials = selection.trials(chosen, names, programs, settings.root)
    if not trials:
        message = 'No command has "scenarios". Add some, or give a command after --.'
        raise InputError(Finding("nothing-to-record", message))
    checkers = {contract: Checker(contract) for contract in chosen}
    stems = {
        command: slugs(scenario.name for scenario in command.scenarios)
        for commands in chosen.values()
        for command in commands
    }
    with running.side_by_side(trials, request.jobs) as runs:
        for run in runs:
            contract, command, scenario, program = run.trial
            with run.stdout:
                if run.failure:
                    album.findings += judge_run(checkers[contract], run).findings
                    continue
                keys = _keys_of(run)
            name = f"{command.slug}-{stems[command][scenario.name]}.json"
            path = _folder(request, contract, len(chosen) > 1) / name
            machine = Machine(program[0], run.sandbox, running.inherited())
            album.add(Take(path, keys, machine, run.last_words), checkers[contract])


def _keys_of(run: running.Run) -> dict[str, Any]:
    _, command, scenario, _ = run.trial
    keys = {
        "command": command.name,
        "scenario": scenario.name,
        "argv": [*command.program, *scenario.args],
        "exit": run.exit or 0,
        "stopped_after": scenario.stop_after if run.exit is None else None,
        "violates": scenario.violates,
        "stdout": _text(run.stdout.read()),
    }
    return {key: value for key, value in keys.items() if value is not None}


def _meant(request: Request, settings: Settings) -> tuple[Contract, Command] | None:
    """With --out, a command line may be of a tool that has no contract yet."""
    is_optional = request.out and not request.sources
    if is_optional and not find_sources(settings):
        return None
    contracts = load_contracts(request.sources, settings)
    is_known = any(c.command(name) for c in contracts for name in request.commands)
    if is_optional and not is_known:
        return None
    return selection.only_one(selection.choose(contracts, request.commands))


def _command_line(request: Request, settings: Settings, album: Album) -> None:
    """It runs here, with this environment, as if it had been typed."""
    argv = request.argv
    contract, command = _meant(request, settings) or (None, None)
    if command is None and len(request.commands) != 1:
        raise InputError(Finding("usage", "Say which command it is, with --command."))
    name = command.name if command else request.commands[0]
    folder, program = _folder(request, contract), shutil.which(argv[0])
    if program is None:
        message = f"{argv[0]} is not a program that can be run."
        raise InputError(Finding("missing-program", message))
    stdout, most = io.BytesIO(), running.MOST_BYTES["document"]
    try:
        with running.interruptible(), Process(argv, None, None, None) as process:
            exit = process.finish(stdout, request.timeout, threading.Event(), most)
    except RunFailed as error:
        album.findings.append(Finding(error.rule, f"{argv[0]}: {error}"))
        return
    machine = Machine(os.path.abspath(program), None, os.environ)
    stem = command.slug if command else slug(name)
    path = folder / f"{stem}-{_label(request, machine)}.json"
    text = _text(stdout.getvalue())
    keys = {"command": name, "argv": argv, "exit": exit, "stdout": text}
    checker = Checker(contract) if contract else None
    album.add(Take(path, keys, machine, process.last_words), checker)


def _label(request: Request, machine: Machine) -> str:
    """An unnamed capture is named by its arguments, as they read on any machine."""
    if request.name:
        return slug(request.name)
    return digest(json.dumps(list(map(Scrubber(machine).words, request.argv[1:]))))
