"""The names and types of a command's `parse` and `stream`, for every Python target."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, get_args

from envelopegen.contract.model.contract import Command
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
    calls: list[str]
    """The functions that the module takes from its `_TOOL`."""


_MODULE_OF = {"AllChannels": ".asides", "WithProse": ".prose_documents"}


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


def entry_points(command: Command, bare: bool = False) -> EntryPoints:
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
    calls = (
        []
        if bare
        else ["run", "arun", *(["follow", "afollow"] if streams else []), "emit"]
    )
    return EntryPoints(
        result, all_channels, needs_stdout, streams, sorted(classes), calls
    )


def entry_names(command: Command, bare: bool) -> list[str]:
    """All that a command's module exports, besides the types of its shapes."""
    entry = entry_points(command, bare)
    streams = [name for s in entry.streams for name in (s.name, f"a{s.name}")]
    aliases = [
        *map(alias_of, read_parts(command)),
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
    if any(part.is_stream for part in command.parts):
        return f"{imports.submodule(runtime, 'stream_tools')}.StreamTool"
    return "_runtime.Tool"


def tool_hint(command: Command, imports: Imports, runtime: str) -> str:
    """Its type arguments are what `parse` returns, and what `follow` gives."""
    entry = entry_points(command)
    items = list(map(alias_of, read_parts(command)))
    items += ["ProseLine"] if "ProseLine" in entry.classes else []
    return (
        f"{tool_class(command, imports, runtime)}[{entry.returns}, {' | '.join(items)}]"
    )
