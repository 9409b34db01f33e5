"""What `update` is asked to do, and how it runs stored command lines again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.read.captures import Capture
from envelopegen.findings import Finding, place_at
from envelopegen.learn.infer.command_lines import CommandLine
from envelopegen.learn.infer.input_files import RunFile
from envelopegen.learn.infer.scenarios import Consent, is_whole_line
from envelopegen.runs.record.capturing import Recording, of_command_line
from envelopegen.runs.record.replacements import from_project
from envelopegen.runs.running.processes import RunFailed
from envelopegen.runs.running.programs import locate, overrides_from
from envelopegen.text import progress


@dataclass(frozen=True, kw_only=True)
class UpdateRequest:
    sources: Sequence[Path] = ()
    commands: Sequence[str] = ()
    programs: Sequence[str] = ()
    jobs: int | None = None
    mask_text: Sequence[re.Pattern[str]] = ()
    consent: Consent
    rerun: bool = False
    """Whether to run the command lines of captures that have no scenario."""
    timeout: float = 30
    accept: Sequence[str] = ()
    """The scenarios that may end in any new way."""
    force: bool = False
    dry_run: bool = False


def rerun(
    contract: Contract,
    captures: Sequence[Capture],
    request: UpdateRequest,
    project: Path,
    findings: list[Finding],
) -> list[Recording]:
    """Run stored command lines one by one, in the project's folder."""
    done = []
    for capture in progress.through("Running command lines", captures):
        line = CommandLine.of(RunFile.of(capture))
        command = contract.command(capture.command)
        assert line and command
        program, args = line.program, [from_project(word) for word in line.args]
        if not is_whole_line([*program, *args], capture):
            message = (
                "This command line cannot be run again, "
                "since private parts of it were replaced."
            )
            findings.append(Finding("not-run", message, place_at(capture.path), "note"))
            continue
        if program == command.program:
            overrides = overrides_from(request.programs, contract.commands)
            program = locate(contract, command, project, overrides)
        try:
            with chdir(project):
                run = of_command_line(
                    capture.path,
                    capture.command,
                    [*program, *args],
                    command,
                    timeout=request.timeout,
                    masks=request.mask_text,
                    keeps_stderr=True,
                )
        except RunFailed as error:
            findings.append(Finding(error.rule, str(error), place_at(capture.path)))
        else:
            run.capture.keys["argv"] = capture.argv
            done.append(run)
    return done
