"""The names and types of a command's `parse` and `stream`, for every Python target."""

from __future__ import annotations

from typing import NamedTuple, get_args

from envelopegen.model.contract import Command
from envelopegen.runtime import Channel
from envelopegen.targets.code.imports import Imports


class StreamFunction(NamedTuple):
    name: str
    item: str
    """The type of what it yields."""
    reader: str
    """The constant that holds its table of outcomes."""
    source: str
    """Its channel, in words."""


class EntryPoints(NamedTuple):
    returns: str
    """The type that `parse` returns."""
    all_channels: str
    """With several channels, the type that `AnyRun` stands for."""
    needs_stdout: bool
    streams: list[StreamFunction]
    classes: list[str]
    """The classes of the runtime that the module exports."""


def read_parts(command: Command) -> list[Command]:
    """The parts that give a result of their own. A fallback gives the command's."""
    return [command, *command.asides]


def alias_of(part: Command) -> str:
    """The name of the union of a part's outcomes."""
    return f"Any{part.channel.title()}" if part.is_aside else "AnyOutcome"


def reader_name(part: Command) -> str:
    return f"_{part.channel.upper()}" if part.is_aside else "_COMMAND"


def item_of(part: Command) -> str:
    """The type of a part's document, or of each thing in its stream."""
    has_lines = part.is_stream and part.gives_prose
    return f"{alias_of(part)} | ProseLine" if has_lines else alias_of(part)


def entry_points(command: Command) -> EntryPoints:
    parts = read_parts(command)
    classes = {"ContractError"}
    returns, streams = {}, []
    for part in parts:
        item = item_of(part)
        if part.gives_prose:
            classes.add("ProseLine")
        if part.is_stream:
            name = f"stream_{part.channel}" if part.is_aside else "stream"
            source = "the file" if part.channel == "file" else part.channel
            streams.append(StreamFunction(name, item, reader_name(part), source))
            item = f"_runtime.Records[{item}]"
        elif part.gives_prose:
            classes.add("WithProse")
            item = f"WithProse[{item}]"
        returns[part.channel] = item
    result, all_channels = returns[command.channel], ""
    if command.asides:
        classes.add("AllChannels")
        each = (returns.get(channel, "None") for channel in get_args(Channel))
        result, all_channels = "AnyRun", f"AllChannels[{', '.join(each)}]"
    needs_stdout = command.part("stdout") is not None
    return EntryPoints(result, all_channels, needs_stdout, streams, sorted(classes))


def entry_names(command: Command) -> list[str]:
    """All that a command's module exports, besides the types of its shapes."""
    entry = entry_points(command)
    aliases = [
        *map(alias_of, read_parts(command)),
        *(["AnyRun"] if command.asides else []),
    ]
    return [*aliases, *entry.classes, "parse", *(s.name for s in entry.streams)]


def import_for_entry(command: Command, imports: Imports) -> None:
    """Import what the templates name in `parse` and `stream`."""
    entry = entry_points(command)
    imports.name(".", "_runtime")
    imports.standard("TypeAlias")
    for name in entry.classes:
        imports.name("._runtime", name)
    if entry.streams:
        imports.standard("Iterable", "Iterator")
