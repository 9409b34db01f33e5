"""What the templates of `index.ts` and of the modules for Node are given."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.model.contract import Command, Contract
from envelopegen.targets.python.entry_points import alias_of
from envelopegen.targets.typescript.names import exports_of
from envelopegen.targets.typescript.outcomes import reader_name
from envelopegen.targets.typescript.text import (
    enclosed,
    key_in_value,
    literal,
    string,
    tsdoc,
)
from envelopegen.text.words import digest, pascal, settle


class Listed(NamedTuple):
    """A command in `index.ts`."""

    module: str
    namespace: str
    suffix: str
    """Its functions are imported as `parse<suffix>` and `stream<suffix>`."""
    keys: list[str]
    """Its name and aliases."""
    is_stream: bool


class IndexView(NamedTuple):
    doc: str
    commands: list[Listed]
    only: str
    """The command that is meant if none is named, or nothing."""


class RunnerView(NamedTuple):
    doc: str
    imports: str
    """The import from the command's module."""
    program: str
    args: str
    env: str
    readers: list[str]
    item: str
    """The type of what `follow` yields, or nothing if the command prints no stream."""
    has_prose: bool


def index_view(contract: Contract) -> IndexView:
    commands = contract.commands
    slugs = sorted(command.slug for command in commands)
    suffixes = settle({s: (pascal(s), f"{pascal(s)}_{digest(s)}") for s in slugs})

    def listed(command: Command) -> Listed:
        exports, suffix = exports_of(contract, command), suffixes[command.slug]
        keys = list(map(key_in_value, command.names))
        return Listed(
            exports.module, exports.namespace, suffix, keys, command.own.is_stream
        )

    version = f", version {contract.version}" if contract.version else ""
    doc = (
        f"Readers for the JSON that {contract.about.title} prints{version}.\n\n"
        "Each command has a module with its types and its own `parse`."
    )
    only = string(commands[0].name) if len(commands) == 1 else ""
    return IndexView(tsdoc(doc), list(map(listed, commands)), only)


def runner_view(contract: Contract, command: Command) -> RunnerView:
    exports, channels = exports_of(contract, command), command.read_channels
    readers = list(map(reader_name, channels))
    items = list(map(alias_of, channels)) if exports.streams else []
    names = [
        *(f"type {name}" for name in sorted(["AnyRun", *items])),
        "readRun",
        *readers,
    ]
    has_prose = bool(items) and any(channel.gives_prose for channel in channels)
    return RunnerView(
        tsdoc(
            f"Runs {contract.about.title}'s `{command.name}`. For Node, Deno and Bun."
        ),
        enclosed("import {", names, f'}} from "./{exports.module}";'),
        literal(command.program),
        literal(command.args),
        literal(dict(command.env)),
        readers,
        " | ".join([*items, "ProseLine"] if has_prose else items),
        has_prose,
    )
