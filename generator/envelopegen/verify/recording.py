"""`record`: saves runs as captures, and leaves a capture alone if nothing has changed."""

from __future__ import annotations

import io
import json
import os
import re
import shutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.findings import Finding, InputError, Result, counted, shown, spot
from envelopegen.model.contract import Contract
from envelopegen.model.reading import Read
from envelopegen.model.words import digest, slug, slugs
from envelopegen.output.write import write_files
from envelopegen.read.captures import Capture, read_capture
from envelopegen.runtime._values import identity
from envelopegen.settings import Settings, load_settings
from envelopegen.sources import find_sources, load_contracts
from envelopegen.verify import running, selection
from envelopegen.verify.cases import Case, judge_capture, judge_run
from envelopegen.verify.checker import Checker
from envelopegen.verify.processes import Process, RunFailed
from envelopegen.verify.scrubbing import Scrubber

_OWN_KEYS = ("scenario", "stopped_after", "masked_keys", "masked_text")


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


class _Take(NamedTuple):
    """A run that is about to be saved."""

    path: Path
    keys: Mapping[str, Any]
    """Those of the capture, with nothing scrubbed yet."""
    program: str
    sandbox: Path | None


@dataclass
class _Album:
    """Collects what to write, so that an interrupted run writes nothing."""

    request: Request
    files: dict[Path, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unchanged: int = 0

    def add(self, take: _Take, checker: Checker | None) -> None:
        request, path = self.request, take.path
        old = read_capture(path) if path.exists() else None
        before = old.keys if old else {}
        if before.get("masked_text") and not (request.mask_text or request.force):
            message = (
                "This was recorded with --mask-text. Give it again, or add --force."
            )
            raise InputError(Finding("would-unmask", message, spot(path)))
        remembered = before.get("masked_keys")
        masked = {
            *request.mask_keys,
            *map(str, remembered if type(remembered) is list else ()),
        }
        scrub = Scrubber(take.program, take.sandbox, masked, request.mask_text)
        stale = (*_OWN_KEYS, *["violates"] * ("scenario" in take.keys))
        keys = {**take.keys, "argv": list(map(scrub, take.keys["argv"]))}
        keys |= {k: v for k, v in before.items() if k not in keys and k not in stale}
        keys |= {"masked_keys": sorted(masked)} if masked else {}
        keys |= {"masked_text": True} if request.mask_text else {}
        keys["stdout"] = scrub(keys["stdout"])
        if checker:
            raw = _judged(
                checker, _capture(path, keys | {"stdout": take.keys["stdout"]})
            )
            new = _judged(checker, _capture(path, keys))
            if (
                new.breaches != raw.breaches
            ):  # perhaps the user's name is a value of a set
                keys["stdout"] = scrub(take.keys["stdout"], names=False)
                new = _judged(checker, _capture(path, keys))
                self._scrubbing_broke(path, new, raw)
            self.findings += [f for f in new.case.findings if f.severity == "error"]
            if old and not request.force:
                was = _judged(checker, old)
                is_worse = new.case.status == "failed" != was.case.status
                if is_worse:
                    message = "The capture stays as it was. To replace it, add --force."
                    self.findings.append(
                        Finding("capture-kept", message, spot(path), "note")
                    )
                is_same = was[1:] == new[1:] and before | {"stdout": ""} == keys | {
                    "stdout": ""
                }
                if is_worse or (
                    is_same and scrub(old.stdout, names=False) == old.stdout
                ):
                    keys = before
        if keys == before:
            self.unchanged += 1
        else:
            self.files[path] = json.dumps(keys, indent=2, ensure_ascii=False) + "\n"

    def _scrubbing_broke(self, path: Path, new: _Judged, raw: _Judged) -> None:
        for breach in (
            new.case.verdict.breaches.first.values() if new.case.verdict else ()
        ):
            if (breach.rule, breach.kind[2]) not in raw.breaches:
                message = f"With masks and paths replaced, the output breaks the contract: {breach}"
                raise InputError(Finding("bad-mask", message, spot(path)))
        message = (
            "Your user or host name is left in, since the contract needs that word."
        )
        self.findings.append(Finding("name-kept", message, spot(path), "warning"))


class _Judged(NamedTuple):
    case: Case
    breaches: set[tuple[str, object]]
    essence: list[object]
    """What was read, without the values that vary. Nothing for a known fault."""


def _capture(path: Path, keys: dict[str, Any]) -> Capture:
    return Capture(
        path, keys["command"], keys["exit"], keys["stdout"], keys.get("violates"), keys
    )


def _judged(checker: Checker, capture: Capture) -> _Judged:
    essence: list[object] = []

    def note(read: Read) -> None:
        shape, value = read.outcome.shape, read.value
        steady = checker.inspector.steady(shape, value) if shape else value
        essence.append((read.outcome, identity(steady)))

    case = judge_capture(checker, capture, note)
    found = case.verdict.breaches.first.values() if case.verdict else ()
    if case.status == "failed":
        essence.append(capture.stdout)
    return _Judged(case, {(b.rule, b.kind[2]) for b in found}, essence)


def record(request: Request) -> Result:
    settings, album = load_settings(), _Album(request)
    (_command_line if request.argv else _scenarios)(request, settings, album)
    files = dict(sorted(album.files.items()))
    write_files(files)
    summary = f"Wrote {counted(len(files), 'capture')}"
    summary += f", left {album.unchanged:,} unchanged." if album.unchanged else "."
    if len(files) == 1:
        summary = f"{summary[:-1]}: {shown(next(iter(files)))}"
    data = {"written": list(map(shown, files)), "unchanged": album.unchanged}
    return Result(sorted(album.findings, key=lambda f: f.message), summary, data)


def _folder(request: Request, contract: Contract | None, several: bool = False) -> Path:
    if request.out:
        return request.out / contract.slug if contract and several else request.out
    if folder := contract and selection.captures_folder(contract):
        return folder
    raise InputError(Finding("usage", "Say where the capture goes, with --out."))


def _text(stdout: bytes) -> str:
    return stdout.decode(errors="surrogateescape")


def _scenarios(request: Request, settings: Settings, album: _Album) -> None:
    chosen = selection.choose(
        load_contracts(request.sources, settings), request.commands
    )
    trials = selection.trials(
        chosen, request.scenarios, request.programs, settings.root
    )
    if not trials:
        message = (
            'No command has "scenarios". Add some, or give a command line after --.'
        )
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
                stdout = _text(run.stdout.read())
            if run.failure:
                album.findings += judge_run(checkers[contract], run).findings
                continue
            keys: dict[str, Any] = {
                "command": command.name,
                "scenario": scenario.name,
                "argv": [*command.program, *scenario.args],
                "exit": run.exit or 0,
            }
            keys |= {"stopped_after": scenario.stop_after} if run.exit is None else {}
            keys |= {"violates": scenario.violates} if scenario.violates else {}
            name = f"{command.slug}-{stems[command][scenario.name]}.json"
            path = _folder(request, contract, len(chosen) > 1) / name
            take = _Take(path, keys | {"stdout": stdout}, program[0], run.sandbox)
            album.add(take, checkers[contract])


def _command_line(request: Request, settings: Settings, album: _Album) -> None:
    """It runs here, with this environment, as if it had been typed."""
    contract = None
    if request.sources or not request.out or find_sources(settings):
        contracts = load_contracts(request.sources, settings)
        is_known = any(c.command(name) for c in contracts for name in request.commands)
        if request.sources or is_known or not request.out:
            contract, command = selection.only_one(
                selection.choose(contracts, request.commands)
            )
    if contract is None and len(request.commands) != 1:
        raise InputError(Finding("usage", "Say which command it is, with --command."))
    name, stem = (
        (command.name, command.slug)
        if contract
        else (request.commands[0], slug(request.commands[0]))
    )
    # An unnamed capture is named by its arguments, so that it replaces no other.
    label = slug(request.name) if request.name else digest(json.dumps(request.argv[1:]))
    path = _folder(request, contract) / f"{stem}-{label}.json"
    program = shutil.which(request.argv[0])
    if program is None:
        message = f"{request.argv[0]} is not a program that can be run."
        raise InputError(Finding("missing-program", message))
    stdout, most = io.BytesIO(), running.MOST_BYTES["document"]
    try:
        with (
            running.interruptible(),
            Process(request.argv, None, None, None) as process,
        ):
            exit = process.finish(stdout, request.timeout, threading.Event(), most)
    except RunFailed as error:
        album.findings.append(Finding(error.rule, f"{request.argv[0]}: {error}"))
        return
    keys = {
        "command": name,
        "argv": request.argv,
        "exit": exit,
        "stdout": _text(stdout.getvalue()),
    }
    take = _Take(path, keys, os.path.abspath(program), None)
    album.add(take, Checker(contract) if contract else None)
