"""Drafts `program`, `args` and `usage` from the command lines of captures."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from envelopegen.learn.infer.input_files import RunFile
from envelopegen.learn.infer.objects import Object
from envelopegen.runs.record.replacements import from_project
from envelopegen.runtime import OutputFile
from envelopegen.text.words import slug

_INTERPRETER = re.compile(
    r"(python|pypy|node|deno|bun|ruby|perl|php|lua|java|dotnet|pwsh|(ba|z|da)?sh|npx|uvx)"
    r"[\d.]*(\.exe)?"
)
"""The next word that is no option is the tool itself."""
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:-]*")
_JSON_OPTION = re.compile(r"(?i)--?([\w-]*json[\w-]*|[\w-]+=[\w-]*json[\w-]*)")
_JSON_VALUE = re.compile(r"(?i)[\w-]*json[\w-]*")


class CommandLine(NamedTuple):
    program: tuple[str, ...]
    args: tuple[str, ...]

    @classmethod
    def of(cls, run: RunFile) -> CommandLine | None:
        first, *rest = (run.capture and run.capture.argv) or [""]
        if not first:
            return None
        name = PureWindowsPath(first).name
        length = 0
        if _INTERPRETER.fullmatch(name):
            operands = (
                i for i, word in enumerate(rest, 1) if word[:1] != "-" and word != "run"
            )
            length = next(operands, 0)
        if not os.path.isabs(first):
            name = first
        elif first != from_project(first) and not shutil.which(name):
            name = f"./{from_project(first)}"
        return cls((name, *map(from_project, rest[:length])), tuple(rest[length:]))


def usual_program(runs: Iterable[RunFile]) -> tuple[str, ...]:
    lines = filter(None, map(CommandLine.of, runs))
    programs = Counter(line.program for line in lines)
    return max(programs, key=programs.__getitem__, default=())


def with_command_lines(
    entry: Object,
    name: str,
    runs: Sequence[RunFile],
    file: OutputFile | None,
    inherited: tuple[str, ...],
) -> Object:
    """A command's entry, with how it is started. `inherited` is the contract's program."""
    program = usual_program(runs)
    runs = [run for run in runs if run.exit == 0] or runs
    lines = [
        line.args
        for line in map(CommandLine.of, runs)
        if line and line.program == program
    ]
    if not lines:
        return entry
    lines = [_without_file(line, file) for line in lines]
    spellings = Counter(
        word for line in lines for word in line if _JSON_OPTION.fullmatch(word)
    )
    for usual, _ in spellings.most_common(1):
        lines = [line for line in lines if usual in line]
    args = _fixed_words(name, program, lines, has_file=file is not None)
    usage = shlex.join((*program, *args))
    if file and file.options:
        usage += f" {file.options[0]}{'' if file.options[0][-1] in '=:' else ' '}FILE"
    if any(len(line) > len(args) for line in lines):
        usage += " [ARG]..."
    start: Object = {"usage": usage}
    if program != inherited:
        start["program"] = list(program)
    return start | ({"args": args} if args else {}) | entry


def _without_file(line: tuple[str, ...], file: OutputFile | None) -> tuple[str, ...]:
    """Without the option that names the command's file, which `run` adds itself."""
    name = file.name_in(line) if file else ""
    if not (file and name):
        return line
    spellings = {o + joint + name for o in file.options for joint in ("", "=")}
    return tuple(word for word in line if word not in (*file.options, name, *spellings))


def _fixed_words(
    name: str, program: tuple[str, ...], lines: list[tuple[str, ...]], *, has_file: bool
) -> list[str]:
    """The subcommand, and the options that ask for JSON. Other words are the user's own."""
    common = [word for word in lines[0] if all(word in line for line in lines)]
    shared_start = list(os.path.commonprefix(list(map(list, lines))))
    leading = list(takewhile(_SUBCOMMAND.fullmatch, shared_start))
    if len(set(lines)) == 1:  # One line does not show where its subcommand ends.
        has_subcommands = slug(name) != slug(Path(program[-1]).stem)
        leading = leading[:1] if has_subcommands and len(lines[0]) > 1 else []
    letters = re.sub(r"[\W_]", "", name.lower())
    subcommand, asks_for_json = set(leading), set()
    for before, word in pairwise(("", *lines[0])):
        if (
            _SUBCOMMAND.fullmatch(word)
            and len(word) > 1
            and re.sub(r"\W", "", word) in letters
        ):
            subcommand.add(word)
        if _JSON_OPTION.fullmatch(word):
            asks_for_json.add(word)
        elif _JSON_VALUE.fullmatch(word) and before[:1] == "-":
            asks_for_json |= {before, word}
    if not (asks_for_json or has_file):
        # The first option may do it under another name.
        after = [word for word in shared_start if word not in subcommand]
        has_value = after[1:] and after[1][:1] != "-" and not os.path.exists(after[1])
        asks_for_json = {w for w in after[:1] if w[:1] == "-" and not has_value}
    return [
        word for word in dict.fromkeys(common) if word in subcommand | asks_for_json
    ]
