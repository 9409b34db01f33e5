"""Drafts a scenario for each capture whose command line would do the same in a fresh folder."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from envelopegen.adopt.edits import Editor
from envelopegen.adopt.infer.command_lines import CommandLine
from envelopegen.adopt.infer.objects import Object
from envelopegen.adopt.infer.runs import Run
from envelopegen.adopt.unsaved import Edits
from envelopegen.findings import InputError
from envelopegen.lower.scenarios import is_inner_path
from envelopegen.model.contract import Command, Contract
from envelopegen.read.captures import Capture
from envelopegen.record.machine import has_stand_in
from envelopegen.record.texts import Texts
from envelopegen.run.programs import locate
from envelopegen.run.written_files import possible_names
from envelopegen.runtime import spell
from envelopegen.words import slug

_SETTINGS_FILE = re.compile(
    r"\..*|.*\.(toml|json|ya?ml|ini|cfg|conf|mod|lock|config\.\w+)"
)
_LIKE_A_PATH = re.compile(r"[\w./-]*(/[\w.-]*|\w\.[A-Za-z]\w{0,4})")
_IN_PROJECT = re.compile(r"(?<![\w.-])/project/([\w.-]*\w)")
_TEXT_SEARCHED = 100_000


def add_scenarios(edits: Edits, runs: Sequence[Run], project: Path) -> None:
    contract = edits.unsaved.contract
    for command in contract.commands:
        own = [
            r
            for r in runs
            if r.command in command.names
            and r.capture
            and "scenario" not in r.capture.keys
        ]
        entries = dict(_entries(contract, command, own, project))
        # A failure may have other causes in a fresh folder, unless a run succeeds or has its files.
        is_trusted = any(e["exit"] == 0 or "inputs" in e for e in entries.values())
        if not (command.scenarios or is_trusted):
            continue
        for name, entry in entries.items():
            said = f"{spell(command.name)} gains the scenario {spell(name)}."
            place = command.place.at("scenarios", name)
            edits.edit(place, Editor.add, entry, "new-scenario", said)


def _entries(
    contract: Contract, command: Command, runs: Sequence[Run], project: Path
) -> Iterator[tuple[str, Object]]:
    """Each is named after its capture, so that `record` saves its runs in the same file."""
    lines = [
        (run, line)
        for run in runs
        if (line := CommandLine.of(run)) and line.program == command.program
    ]
    if not lines or not _is_installed(contract, command, project):
        return
    inputs = {run.path: _inputs(line, run, command, project) for run, line in lines}
    if _reads_its_surroundings(command, runs, inputs, project):
        return
    known = {scenario.args for scenario in command.scenarios}
    names = {slug(scenario.name).casefold() for scenario in command.scenarios}
    for run, (_, args) in lines:
        name = run.path.stem.removeprefix(f"{command.slug}-")
        name = name.removeprefix(f"{slug(command.name)}-")
        is_new = args not in known and slug(name).casefold() not in names
        if is_new and _can_repeat(run, args, project, contract):
            known.add(args)
            names.add(slug(name).casefold())
            entry = {"args": list(args), "inputs": inputs[run.path], "exit": run.exit}
            yield name, {key: value for key, value in entry.items() if value != []}


def _is_installed(contract: Contract, command: Command, project: Path) -> bool:
    try:
        locate(contract, command, project)
    except InputError:
        return False
    scripts = filter(_LIKE_A_PATH.fullmatch, command.program[1:])
    return "-m" in command.program or all(
        os.path.exists(project / script) for script in scripts
    )


def _inputs(line: CommandLine, run: Run, command: Command, project: Path) -> list[str]:
    """The project's files and folders that a command line names, and does not write."""
    assert run.capture
    names = list(
        possible_names([word for word in line.args if word not in command.args])
    )
    if line.program[-2:-1] == ("-m",):
        package = line.program[-1].partition(".")[0]
        names += [package, f"{package}.py"]
    found = (
        os.path.normpath(name)
        for name in names
        if is_inner_path(name) and name not in run.capture.files
    )
    return [
        Path(name).as_posix()
        for name in dict.fromkeys(found)
        if os.path.exists(project / name)
    ]


def _reads_its_surroundings(
    command: Command,
    runs: Sequence[Run],
    inputs: Mapping[Path, list[str]],
    project: Path,
) -> bool:
    """Whether there is a sign that it needs variables, or files that no argument names."""
    tool = Path(command.program[-1]).stem.lower()
    if any(name.lower().startswith(f"{tool}_") for name in os.environ):
        return True
    named = {
        Path(path).parts[0]
        for paths in (*inputs.values(), command.program)
        for path in paths
        if Path(path).parts
    }
    captures = [run.capture for run in runs if run.capture]
    named |= {name for capture in captures for name in capture.files}
    printed = "\n".join(
        text[:_TEXT_SEARCHED] for c in captures for text in Texts.of(c).every()
    )
    successes = (c.stdout[:_TEXT_SEARCHED] for c in captures if c.exit == 0)
    if any(not named.issuperset(_IN_PROJECT.findall(text)) for text in successes):
        return True
    for entry in (entry for entry in project.iterdir() if entry.name not in named):
        is_for_it = re.match(rf"\.?{re.escape(tool)}(rc)?(\.|$)", entry.name.lower())
        if is_for_it and _SETTINGS_FILE.fullmatch(entry.name):
            return True
        ending = "/" if entry.is_dir() else r"(?![\w-]|\.\w)"
        mention = rf"(?:/project/|(?<![\w./-])(?:\./)?){re.escape(entry.name)}{ending}"
        if (
            (entry.is_dir() or entry.suffix)
            and entry.name in printed
            and re.search(mention, printed)
        ):
            return True
    return False


def _can_repeat(
    run: Run, args: Sequence[str], project: Path, contract: Contract
) -> bool:
    assert run.capture
    if not is_whole_line(args, run.capture) or any("://" in word for word in args):
        return False
    for name in set(possible_names(args)) - {"", *run.capture.files}:
        if name == "-" or "\0" in name:
            return False
        path = project / name
        if os.path.exists(path):
            holds_contract = contract.source.resolve().is_relative_to(path.resolve())
            if holds_contract or not is_inner_path(name):
                return False
            continue
        is_operand = name in args and name[0] != "-"
        if run.exit == 0 and is_operand and _LIKE_A_PATH.fullmatch(name):
            return False  # The run read a file that is gone.
        if "*" in name and next(glob.iglob(name, root_dir=project), None):
            return False
    return True


def is_whole_line(args: Sequence[str], capture: Capture) -> bool:
    """Whether `record` has replaced nothing in these words of a capture."""
    return "argv_digest" not in capture.keys and not any(map(has_stand_in, args))
