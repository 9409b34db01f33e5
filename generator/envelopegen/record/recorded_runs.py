"""What a scenario or a command line has printed, before it is scrubbed and saved."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from envelopegen.findings import bad_input
from envelopegen.masking.messages import masked
from envelopegen.masking.secrets import Secrets
from envelopegen.model.contract import Command, Scenario
from envelopegen.record.machine import Folders
from envelopegen.record.saving import RawRun
from envelopegen.record.scrubbing import Scrubber
from envelopegen.record.texts import keys_to_save
from envelopegen.run import scenarios
from envelopegen.run.processes import Process
from envelopegen.run.sinks import Sink
from envelopegen.run.written_files import WatchedFiles, possible_names
from envelopegen.runtime import Channel
from envelopegen.verify.cases import output_of_run
from envelopegen.words import slugs


class RecordedRun(NamedTuple):
    path: Path
    """That of its capture."""
    keys: Mapping[str, Any]
    """Those of its capture that are not what it printed."""
    exit: int | None
    printed: tuple[bytes, bytes, Mapping[str, bytes]]
    """Stdout, stderr and the files."""
    scrubber: Scrubber
    last_words: str

    def to_save(self, command: Command | None, *, finds_json: bool = False) -> RawRun:
        texts = keys_to_save(command, self.exit, *self.printed, finds_json=finds_json)
        return RawRun(self.path, {**self.keys, **texts}, self.scrubber, self.last_words)


def capture_name(command: Command, scenario: Scenario) -> str:
    stems = slugs(each.name for each in command.scenarios)
    return f"{command.slug}-{stems[scenario.name]}.json"


def of_scenario(run: scenarios.Run, folder: Path) -> RecordedRun:
    _, command, scenario, program, *_ = run.ready
    output = output_of_run(run)
    files = {run.file_name: output.read("file")} if "file" in run.channels else {}
    keys = {
        "command": command.name,
        "scenario": scenario.name,
        "argv": [*command.program, *scenario.args],
        "exit": run.exit or 0,
        "stopped_after": scenario.stop_after if run.exit is None else None,
        "violates": scenario.violates,
    }
    return RecordedRun(
        folder / capture_name(command, scenario),
        {key: value for key, value in keys.items() if value is not None},
        run.exit,
        (output.read("stdout"), output.read("stderr"), files),
        Scrubber(run.secrets, Folders(program[0], run.sandbox)),
        run.last_words,
    )


def of_command_line(
    path: Path,
    name: str,
    argv: Sequence[str],
    command: Command | None,
    *,
    timeout: float,
    files: Sequence[str] = (),
    masks: Sequence[re.Pattern[str]] = (),
    keeps_stderr: bool = False,
) -> RecordedRun:
    """Run it in the current folder, with this environment. May raise `RunFailed`.

    `files` are those that it writes, and that no argument names.
    """
    secrets, program = Secrets(os.environ, [argv], masks), shutil.which(argv[0])
    if program is None:
        message = f"{masked(argv[0], secrets)} is not a program that can be run."
        raise bad_input("missing-program", message)
    names = [*possible_names(argv[1:]), *files]
    if command:
        names = [command.file.name_in(argv)] if command.file else []
    watched = WatchedFiles(Path(), names)
    with ExitStack() as stack:

        def sink() -> Sink:
            made = Sink()
            stack.callback(made.file.close)
            return made

        def run(cancelled: Event) -> tuple[int | None, Process]:
            with Process(argv, None, None, None, secrets, sinks) as process:
                return process.finish(timeout, cancelled), process

        sinks: dict[Channel, Sink] = {"stdout": sink()}
        if keeps_stderr or command is None or command.part("stderr"):
            sinks["stderr"] = sink()
        exit, process = scenarios.until_interrupted(run)
        written = {}
        for file in watched.written():
            if command or watched.may_hold_json(file):
                watched.copy(file, copy := sink())
                written[file] = copy.read()
        printed = (
            sinks["stdout"].read(),
            sinks["stderr"].read() if "stderr" in sinks else b"",
            written,
        )
    keys = {"command": name, "argv": list(argv), "exit": exit}
    scrubber = Scrubber(secrets, Folders(os.path.abspath(program), None))
    return RecordedRun(path, keys, exit, printed, scrubber, process.last_words)
