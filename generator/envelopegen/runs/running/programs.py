"""Finds the program that a command's scenarios start."""

from __future__ import annotations

import os
import re
import shutil
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from envelopegen.contract.model.contract import Command, Contract
from envelopegen.findings import Finding, InputError, bad_input, suggestion
from envelopegen.runtime import spell


class NotInstalled(InputError):
    """The contract's program is not on this machine, and nobody said where it is."""


def variable_for(program: str) -> str:
    """The environment variable that says where a program is."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", program).strip("_")
    return f"ENVELOPEGEN_PROGRAM_{name.upper()}"


def overrides_from(
    options: Sequence[str], commands: Iterable[Command]
) -> dict[str, str]:
    """Read each `NAME=PATH`, or a lone `PATH` where there is only one program."""
    names = sorted({command.program[0] for command in commands if command.program})
    found = {}
    for option in options:
        name, equals, path = option.partition("=")
        if equals and name in names:
            found[name] = path
        elif len(names) == 1 and (not equals or os.path.exists(option)):
            found[names[0]] = option
        elif names:
            message = (
                f"Give --program as NAME=PATH, where NAME is one of: {', '.join(names)}."
                + (suggestion(name, names) if equals else "")
            )
            raise bad_input("usage", message)
    return found


def locate(
    contract: Contract,
    command: Command,
    project: Path,
    overrides: Mapping[str, str] | None = None,
) -> tuple[str, ...]:
    """The command's `program`, in words that hold in any folder."""
    if not command.program:
        message = f'{spell(command.name)} has scenarios, and no "program" to start.'
        raise bad_input("no-program", message, command.place)
    name, *words = command.program
    variable = variable_for(name)
    given = (overrides or {}).get(name) or os.environ.get(variable)
    bases = (project, contract.source)
    if given:
        found = _on_path(os.path.expanduser(given))
    elif os.path.dirname(name):
        candidates = (shutil.which(base.absolute() / name) for base in bases)
        found = next(filter(None, candidates), None)
    else:
        found = _on_path(name)
    if found:
        return os.path.abspath(found), *(_anchored(word, bases) for word in words)
    place = contract.place.at("program")
    if given:
        message = f"{given}, given for {spell(name)}, is not a program that can be run."
        raise bad_input("missing-program", message, place)
    if any((base / name).is_file() for base in bases if os.path.dirname(name)):
        message = f"{spell(name)} is not executable."
        raise bad_input("missing-program", message, place)
    message = (
        f"The program {spell(name)} is not installed. Put it on PATH, or set {variable} "
        "to its path."
    )
    raise NotInstalled(Finding("missing-program", message, place))


def _on_path(name: str) -> str | None:
    # A virtual environment is often used without being activated.
    return shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))


def _anchored(word: str, bases: Iterable[Path]) -> str:
    """Make the script of `[node, bin/cli.js]` absolute, since runs start elsewhere."""
    if re.search(r"[./\\]", word) and not word.startswith("-"):
        for base in bases:
            if os.path.isfile(base / word):
                return os.path.abspath(base / word)
    return word
