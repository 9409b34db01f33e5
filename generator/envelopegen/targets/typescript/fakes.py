"""What the templates of `fakes` are given: a value for each outcome of each command."""

from __future__ import annotations

import json
from typing import NamedTuple

from envelopegen.contract.fitting.outcomes import typed_outcomes
from envelopegen.contract.model.contract import Command, Contract, Outcome
from envelopegen.contract.model.facts import has_free_keys
from envelopegen.contract.model.shapes import Record
from envelopegen.contract.search.examples import example_of
from envelopegen.runtime import allows
from envelopegen.runtime.shapes import allows_any_other_key, leaves
from envelopegen.targets.python.entry_points import alias_of
from envelopegen.targets.typescript.entry_points import reader_name
from envelopegen.targets.typescript.syntax import key_in_value, literal


class FakedCommand(NamedTuple):
    slug: str
    keys: list[str]
    """Its name and aliases."""
    readers: list[str]
    aliases: list[str]
    """The union of each channel's outcomes."""
    file_name: str
    examples: list[str]


def fakes_view(contract: Contract) -> list[FakedCommand]:
    return [
        FakedCommand(
            command.slug,
            list(map(key_in_value, command.names)),
            list(map(reader_name, command.read_channels)),
            list(map(alias_of, command.read_channels)),
            literal((command.file and command.file.name) or "output.json"),
            [literal(_example(o, command)) for o in _usual_first(command)],
        )
        for command in contract.commands
    ]


def _usual_first(command: Command) -> list[Outcome]:
    """The record that ends a good run is the usual outcome, or else the first one."""
    good = [o for o in command.own.outcomes if o.final and allows(o.exit, 0)]
    return list(dict.fromkeys([*good, *typed_outcomes(command)]))


def _example(outcome: Outcome, command: Command) -> dict[str, object]:
    channel = command.channel_of(outcome)
    row: dict[str, object] = {"name": outcome.name, "channel": channel.name}
    if outcome.prints != "json":
        row["text"] = "Some text.\n" if outcome.prints == "text" else ""
    elif values := example_of(outcome):
        row["json"] = json.dumps(values[0])
    if keys := _only_keys(outcome):
        row["keys"] = keys
    if isinstance(outcome.exit, tuple):
        row["exit"] = outcome.exit
    if ("text" in row or "json" in row) and not channel.goes_on_after(outcome):
        row["ends"] = command.read_channels.index(channel) if channel.is_aside else 0
    return row


def _only_keys(outcome: Outcome) -> list[str]:
    """The keys that an outcome lists, unless it describes others too."""
    shapes = leaves(outcome.shape) if outcome.shape else ()
    records = [shape for shape in shapes if isinstance(shape, Record)]
    if any(has_free_keys(r) or not allows_any_other_key(r) for r in records):
        return []
    return list(dict.fromkeys(key for record in records for key in record.fields))
