"""Edits a contract, round by round, until `verify` passes on its runs."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from envelopegen.contract.model.contract import Command, Contract
from envelopegen.contract.read.captures import Capture, as_bytes, read_capture
from envelopegen.findings import Finding, InputError, place_at
from envelopegen.learn.infer.additions import Options, additions
from envelopegen.learn.infer.runs import RunFile, kept
from envelopegen.learn.unsaved import UnsavedContract
from envelopegen.runs import selection
from envelopegen.runs.verify.breaches import Breach
from envelopegen.runs.verify.cases import no_such_command, run_of_capture
from envelopegen.runs.verify.checker import Checker
from envelopegen.text import progress
from envelopegen.text.masking.secrets import Secrets

_MOST_ROUNDS = 12


def learn_runs(
    unsaved: UnsavedContract,
    runs: Sequence[RunFile],
    stored: Sequence[RunFile],
    options: Options,
    findings: list[Finding],
    *,
    is_drafted: bool = False,
) -> list[Finding]:
    """Returns an error for each run that could not be learnt.

    `stored` runs teach only if they fail, as an edit for another run can make them do.
    `is_drafted` says that the contract was just drafted from `runs`.
    """

    def edit_for(some: Sequence[RunFile], *, loosen_first: bool) -> bool:
        with progress.stage("Learning"):
            files = additions(
                unsaved, some, options, findings, loosen_first=loosen_first
            )
            return unsaved.change(files)

    if not is_drafted:
        # A run that passes may still show a channel, or an unknown type.
        edit_for(runs, loosen_first=True)
    for rounds in count():
        failing = faults_by_run(unsaved.contract, kept([*runs, *stored], findings))
        if not failing or rounds == _MOST_ROUNDS:
            break
        refused = [run for run, _ in failing]
        if not any(edit_for(refused, loosen_first=first) for first in (True, False)):
            break
    return [
        not_learnt(run.path, fault) for run, fault in failing if kept([run], findings)
    ]


def not_learnt(path: Path, fault: str) -> Finding:
    message = (
        f"The contract still refuses this run: {fault} Change the contract by hand or, if "
        'the program is at fault, mark the capture "violates".'
    )
    return Finding("not-learnt", message, place_at(path))


def faults_by_run(
    contract: Contract, runs: Sequence[RunFile]
) -> list[tuple[RunFile, str]]:
    """Each run that `verify` refuses, whatever its scenario expects, with its first fault."""
    checker = Checker(contract)
    failing = []
    for run in progress.through("Checking runs", runs):
        command = contract.command(run.command)
        if command is None:
            failing.append((run, no_such_command(contract, run.command)))
        elif breaches := _breaches(checker, command, run):
            secrets = Secrets(os.environ, [run.capture.argv] if run.capture else [])
            lines = {
                b.line for b in breaches if b.line and b.channel == command.own.name
            }
            failing.append((run.with_lines(lines), str(breaches[0].masked(secrets))))
    return failing


def _breaches(checker: Checker, command: Command, run: RunFile) -> list[Breach]:
    stream = (
        run.whole()
        if run.whole and not run.capture
        else io.BytesIO(as_bytes(run.stdout))
    )
    if run.capture:
        checked = run_of_capture(command, run.capture)
    else:
        checked = command.run_of({command.own.name: stream}, run.exit)
        checked.excerpt_of = command.own.name if command.asides else None
    try:
        with stream:
            return list(checker.check(command, checked).breaches.first.values())
    except InputError as error:
        if error.findings[0].rule != "usage":
            raise
        return []  # Only its exit status could tell which outcome it is.


def stored_captures(contract: Contract) -> list[Capture]:
    return [read_capture(path) for path in selection.own_captures(contract)]
