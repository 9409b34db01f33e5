"""Prints the tables of outcomes behind a command's `parse` and `stream`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, get_args

from envelopegen.contract.fitting.outcomes import (
    framing_of,
    keys_of,
    table_of,
    version_key_of,
)
from envelopegen.contract.model.contract import Channel, Command, Outcome
from envelopegen.runtime import ChannelName, OutputFile
from envelopegen.runtime.framing import Lines
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.plan.names import outcome_names
from envelopegen.targets.python import docstrings
from envelopegen.targets.python.declarations import RUNTIME, Declarations
from envelopegen.targets.python.entry_points import (
    EntryPoints,
    alias_of,
    entry_points,
    import_for_entry,
    item_of,
    reader_name,
    tool_class,
    tool_hint,
)
from envelopegen.targets.python.names import PYTHON


class ChannelReader(NamedTuple):
    """The constant that reads a channel, and the alias for the channel's outcomes."""

    name: str
    hint: str
    table: str
    alias: str
    result: str


class Entry(NamedTuple):
    """A command's `parse` and `stream`."""

    doc: str
    points: EntryPoints
    parsed: str
    """The expression that reads `output`."""
    readers: list[ChannelReader]
    """That of the command's own channel, then those in `also`."""
    tool: str
    """The statement that makes `_TOOL`, if the package has runners."""
    run_doc: str


def entry_of(command: Command, hints: Declarations) -> Entry:
    names = outcome_names(command, PYTHON)

    def reader(channel: Channel) -> ChannelReader:
        hint = f"{_reader_class(channel, hints)}[{item_of(channel)}]"
        table = _table(channel, names, hints)
        result = hints.plain.written(hints.plain.of_outcomes(command, channel))
        return ChannelReader(
            reader_name(channel), hint, table, alias_of(channel), result
        )

    import_for_entry(command, hints.imports, RUNTIME)
    readers = list(map(reader, command.read_channels))
    doc = docstring(docstrings.of_parse(command), 4)
    points = entry_points(command, hints.plan.contract.has_runners)
    return Entry(
        doc,
        points,
        _parsed(command),
        readers,
        _tool(command, hints) if points.calls else "",
        docstring(docstrings.of_run(command)),
    )


def _reader_class(channel: Channel, hints: Declarations) -> str:
    if channel.is_stream:
        return f"{hints.imports.submodule(RUNTIME, 'streams')}.Stream"
    if channel.gives_prose:
        return f"{hints.imports.submodule(RUNTIME, 'framing')}.ProseDocument"
    return hints.runtime("Document")


def _tool(command: Command, hints: Declarations) -> str:
    arguments = ["parse", *map(reader_name, command.read_channels)]
    for name, words in ("program", command.program), ("args", command.args):
        arguments += [f"{name}={literal(list(words))}"] if words else []
    if command.env:
        arguments.append(f"env={literal(dict(command.env))}")
    hint = tool_hint(command, hints.imports, RUNTIME)
    return f"_TOOL: {hint} = {tool_class(command, hints.imports, RUNTIME)}({', '.join(arguments)})"


def _parsed(command: Command) -> str:
    calls = {}
    for channel in command.read_channels:
        is_wrapped = channel.gives_prose and not channel.is_stream
        method = "parse_with_prose" if is_wrapped else "parse"
        calls[channel.name] = f"{reader_name(channel)}.{method}(output)"
    if not command.asides:
        return calls[command.own.name]
    calls |= {name: "None" for name in get_args(ChannelName) if name not in calls}
    return f"AllChannels({', '.join(map('='.join, calls.items()))})"


def _table(channel: Channel, names: Mapping[Outcome, str], hints: Declarations) -> str:
    def row(outcome: Outcome) -> str:
        return _row(outcome, names[outcome], channel.is_stream, hints)

    table = table_of(channel)
    arguments = [literal(channel.command_name), *map(row, channel.outcomes)]
    if channel.name != "stdout":
        arguments.append(f"channel={literal(channel.name)}")
    if channel.name == "file" and channel.file:
        arguments.append(
            f"file={file_expression(channel.file, hints.runtime('OutputFile'))}"
        )
    if channel.is_stream and (framing := framing_of(channel.framing)) is not Lines:
        module = hints.imports.submodule(RUNTIME, "framing")
        arguments.append(f"framing={module}.{framing.__name__}")
    if channel.prose:
        arguments.append("prose=True")
    if keys := keys_of(channel):
        arguments.append(f"keys={literal(tuple(keys))}")
    if version := version_key_of(channel):
        words = ", ".join(map(literal, (version.key, *version.values)))
        arguments.append(f"version_key={hints.runtime('VersionKey')}({words})")
    if channel.is_stream and channel.is_aside:
        arguments.append("aside=True")
    if channel.is_stream and channel.ends:
        arguments.append("ends=True")
    if table.by is not None:
        arguments += [f"by={literal(table.by)}", f"tags={literal(table.tags)}"]
    if channel.unknown:
        arguments.append(f"unknown={row(channel.unknown)}")
    if table.untagged:
        arguments.append(f"untagged={literal(table.untagged)}")
    if channel.fallbacks:
        tables = (_table(other, names, hints) for other in channel.fallbacks)
        arguments.append(f"fallbacks=[{', '.join(tables)}]")
    return f"{_reader_class(channel, hints)}({', '.join(arguments)})"


def file_expression(file: OutputFile, class_name: str) -> str:
    words = list(map(literal, file.options))
    words += [f"name={literal(file.name)}"] if file.name else []
    return f"{class_name}({', '.join(words)})"


def _row(outcome: Outcome, name: str, is_stream: bool, hints: Declarations) -> str:
    kind, shape, _ = hints.plan.outcomes[outcome]
    if shape and kind == "shape" and shape not in hints.plan.classes:
        reader = f"{hints.private_name(shape)}.from_dict"
    else:
        reader = f"{name}.from_dict" if shape else f"{name}.from_text"
    arguments = [literal(outcome.name), reader]
    if outcome.exit != "any":
        arguments.append(f"exit={literal(outcome.exit)}")
    if outcome.exit_key:
        arguments.append(f"exit_key={literal(outcome.exit_key)}")
    if outcome.prints != "json":
        arguments.append(f"prints={literal(outcome.prints)}")
    if outcome.when:
        arguments.append(f"when={hints.private_name(outcome.when)}.from_dict")
    if is_stream and outcome.final:
        arguments.append("final=True")
    return f"{hints.runtime('Outcome')}({', '.join(arguments)})"
