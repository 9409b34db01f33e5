"""`record`: runs the scenarios or a command line, and saves each run as a capture."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from envelopegen.findings import Finding, Result, bad_input, counted, printable, shown
from envelopegen.masking import MASK
from envelopegen.masking.messages import masked
from envelopegen.masking.secrets import Secrets
from envelopegen.model.contract import Command, Contract
from envelopegen.output.write import write_files
from envelopegen.record import replacements
from envelopegen.record.machine import Folders
from envelopegen.record.saving import PendingCaptures, RawRun
from envelopegen.record.scrubbing import Scrubber
from envelopegen.record.texts import keys_to_save
from envelopegen.run import scenarios
from envelopegen.run.processes import Process, RunFailed
from envelopegen.run.sinks import Sink
from envelopegen.run.written_files import WatchedFiles, possible_names
from envelopegen.runtime import Channel
from envelopegen.settings import Settings, load_settings
from envelopegen.sources import find_sources, load_contracts
from envelopegen.verify import selection
from envelopegen.verify.cases import judge_run, output_of_run
from envelopegen.verify.checker import Checker
from envelopegen.words import digest, slug, slugs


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
    (_command_line if request.argv else _scenarios)(request, load_settings(), pending)
    files = dict(sorted(pending.files.items()))
    write_files(files)
    written = list(map(shown, files))
    what = written[0] if len(written) == 1 else counted(len(written), "capture")
    summary = printable(f"Wrote {what}")
    summary += f", left {pending.unchanged:,} unchanged." if pending.unchanged else "."
    scrubbed = {path: pending.scrubbed[path] for path in files}
    summary = "\n".join([*replacements.as_lines(scrubbed), summary])
    replaced = replacements.as_json(scrubbed)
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
    trials = selection.trials(chosen, names, programs, settings.root)
    if not trials:
        message = 'No command has "scenarios". Add some, or give a command after --.'
        raise bad_input("nothing-to-record", message)
    checkers = {contract: Checker(contract) for contract in chosen}
    stems = {
        command: slugs(scenario.name for scenario in command.scenarios)
        for commands in chosen.values()
        for command in commands
    }
    with scenarios.side_by_side(trials, request.jobs, request.mask_text) as runs:
        for run in runs:
            contract, command, scenario, program = run.trial
            with closing(run):
                if run.failure:
                    pending.findings += judge_run(checkers[contract], run).findings
                    continue
                keys = _keys_of(run)
            name = f"{command.slug}-{stems[command][scenario.name]}.json"
            path = _folder(request, contract, len(chosen) > 1) / name
            scrubber = Scrubber(run.secrets, Folders(program[0], run.sandbox))
            pending.add(
                RawRun(path, keys, scrubber, run.last_words), checkers[contract]
            )


def _keys_of(run: scenarios.Run) -> dict[str, Any]:
    _, command, scenario, _ = run.trial
    output = output_of_run(run)
    files = {run.file_name: output.read("file")} if "file" in run.channels else {}
    keys = {
        "command": command.name,
        "scenario": scenario.name,
        "argv": [*command.program, *scenario.args],
        "exit": run.exit or 0,
        "stopped_after": scenario.stop_after if run.exit is None else None,
        "violates": scenario.violates,
        **keys_to_save(
            command, run.exit, output.read("stdout"), output.read("stderr"), files
        ),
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


def _command_line(
    request: Request, settings: Settings, pending: PendingCaptures
) -> None:
    """Record a command line, run in the current folder with this environment."""
    argv = request.argv
    contract, command = _meant(request, settings) or (None, None)
    if command is None and len(request.commands) != 1:
        raise bad_input("usage", "Say which command it is, with --command.")
    name = command.name if command else request.commands[0]
    folder, program = _folder(request, contract), shutil.which(argv[0])
    secrets = Secrets(os.environ, [argv], request.mask_text)
    if program is None:
        message = f"{masked(argv[0], secrets)} is not a program that can be run."
        raise bad_input("missing-program", message)
    try:
        run = partial(_run_here, request, command, secrets)
        exit, texts, last_words = scenarios.until_interrupted(run)
    except RunFailed as error:
        pending.findings.append(Finding(error.rule, f"{argv[0]}: {error}"))
        return
    folders = Folders(os.path.abspath(program), None)
    stem = command.slug if command else slug(name)
    path = folder / f"{stem}-{_label(request, folders)}.json"
    keys = {"command": name, "argv": list(argv), "exit": exit, **texts}
    checker = Checker(contract) if contract else None
    pending.add(RawRun(path, keys, Scrubber(secrets, folders), last_words), checker)


def _run_here(
    request: Request, command: Command | None, secrets: Secrets, cancelled: Event
) -> tuple[int | None, dict[str, Any], str]:
    """The exit status, what is to be saved, and the end of stderr."""
    argv = request.argv
    names = [*possible_names(argv[1:]), *request.files]
    if command:
        names = [command.file.name_in(argv)] if command.file else []
    watched = WatchedFiles(Path(), names)
    with ExitStack() as stack:

        def sink() -> Sink:
            made = Sink()
            stack.callback(made.file.close)
            return made

        sinks: dict[Channel, Sink] = {"stdout": sink()}
        if command is None or command.part("stderr"):
            sinks["stderr"] = sink()
        with Process(argv, None, None, None, secrets, sinks) as process:
            exit = process.finish(request.timeout, cancelled)
        files = {}
        for name in watched.written():
            if command or watched.may_hold_json(name):
                watched.copy(name, copy := sink())
                files[name] = copy.read()
        stderr = sinks["stderr"].read() if "stderr" in sinks else b""
        texts = keys_to_save(command, exit, sinks["stdout"].read(), stderr, files)
    return exit, texts, process.last_words


def _label(request: Request, folders: Folders) -> str:
    """An unnamed capture is named by its arguments, as they read on any machine."""
    if request.name:
        secrets = Secrets(os.environ, [request.argv], request.mask_text)
        return slug(masked(request.name, secrets).replace(MASK, " masked "))
    scrubber = Scrubber(Secrets(os.environ, [request.argv]), folders)
    return digest(json.dumps(scrubber.arguments(request.argv, addresses=False)[1:]))
