"""The names and types of a command's `parse` and `stream`, for every Python target."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, get_args

from envelopegen.contract.model.contract import Channel, Command
from envelopegen.runtime import ChannelName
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
    calls: list[str]
    """The functions that the module takes from its `_TOOL`."""


_MODULE_OF = {"AllChannels": ".asides", "WithProse": ".framing"}


def alias_of(channel: Channel) -> str:
    """The name of the union of a channel's outcomes."""
    return f"Any{channel.name.title()}" if channel.is_aside else "AnyOutcome"


def reader_name(channel: Channel) -> str:
    return f"_{channel.name.upper()}" if channel.is_aside else "_COMMAND"


def item_of(channel: Channel) -> str:
    """The type of a channel's document, or of each thing in its stream."""
    has_lines = channel.is_stream and channel.gives_prose
    return f"{alias_of(channel)} | ProseLine" if has_lines else alias_of(channel)


def entry_points(command: Command, has_runners: bool = True) -> EntryPoints:
    channels = command.read_channels
    classes = {"ContractError"}
    returns, streams = {}, []
    for channel in channels:
        item = item_of(channel)
        if channel.gives_prose:
            classes.add("ProseLine")
        if channel.is_stream:
            name = f"stream_{channel.name}" if channel.is_aside else "stream"
            source = "the file" if channel.name == "file" else channel.name
            streams.append(StreamFunction(name, item, reader_name(channel), source))
            item = f"_runtime.Records[{item}]"
        elif channel.gives_prose:
            classes.add("WithProse")
            item = f"WithProse[{item}]"
        returns[channel.name] = item
    result, all_channels = returns[command.own.name], ""
    if command.asides:
        classes.add("AllChannels")
        each = (returns.get(name, "None") for name in get_args(ChannelName))
        result, all_channels = "AnyRun", f"AllChannels[{', '.join(each)}]"
    needs_stdout = command.channel("stdout") is not None
    following = ["follow", "afollow"] if streams else []
    calls = ["run", "arun", *following, "emit"] if has_runners else []
    return EntryPoints(
        result, all_channels, needs_stdout, streams, sorted(classes), calls
    )


def entry_names(command: Command, has_runners: bool) -> list[str]:
    """All that a command's module exports, besides the types of its shapes."""
    entry = entry_points(command, has_runners)
    streams = [name for s in entry.streams for name in (s.name, f"a{s.name}")]
    aliases = [
        *map(alias_of, command.read_channels),
        *(["AnyRun"] if command.asides else []),
    ]
    return [*aliases, *entry.classes, "parse", *streams, *entry.calls]


def import_for_entry(command: Command, imports: Imports, runtime: str) -> None:
    """Import what the templates name in `parse` and `stream`. `runtime` is that package."""
    entry = entry_points(command)
    imports.name(".", "_runtime")
    imports.standard("TypeAlias")
    import_classes(entry.classes, imports, runtime)
    if entry.streams:
        imports.standard("AsyncIterable", "AsyncIterator", "Iterable", "Iterator")
        imports.submodule(runtime, "streams")


def import_classes(names: Iterable[str], imports: Imports, runtime: str) -> None:
    for name in names:
        imports.name(runtime + _MODULE_OF.get(name, ""), name)


def tool_class(command: Command, imports: Imports, runtime: str) -> str:
    """The class of a command's `_TOOL`."""
    if any(channel.is_stream for channel in command.channels):
        return f"{imports.submodule(runtime, 'stream_tools')}.StreamTool"
    return f"{imports.submodule(runtime, 'tools')}.Tool"


def tool_hint(command: Command, imports: Imports, runtime: str) -> str:
    """Its type arguments are what `parse` returns, and what `follow` gives."""
    entry = entry_points(command)
    items = list(map(alias_of, command.read_channels))
    items += ["ProseLine"] if "ProseLine" in entry.classes else []
    return (
        f"{tool_class(command, imports, runtime)}[{entry.returns}, {' | '.join(items)}]"
    )
