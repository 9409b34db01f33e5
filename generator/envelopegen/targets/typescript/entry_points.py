"""What consumers call: a command's `parse` and `stream`, its runner, and `index.js`."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.fitting.outcomes import (
    framing_of,
    keys_of,
    table_of,
    version_key_of,
)
from envelopegen.contract.model.contract import Channel, Command, Contract, Outcome
from envelopegen.runtime import spell_exit
from envelopegen.targets.plan.names import outcome_names
from envelopegen.targets.python.entry_points import alias_of, item_of
from envelopegen.targets.typescript.names import TYPESCRIPT, exports_of
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.syntax import (
    enclosed,
    key_in_value,
    literal,
    string,
    tsdoc,
)
from envelopegen.targets.typescript.types import Types
from envelopegen.text.words import digest, pascal, settle


class OutcomeView(NamedTuple):
    """An outcome in the union of a channel's outcomes."""

    doc: str
    outcome: str
    type: str


class ChannelView(NamedTuple):
    source: str
    """The channel, in words."""
    alias: str
    """The name of the union of its outcomes."""
    members: list[OutcomeView]
    item: str
    """The type of its document, or of each thing in its stream."""
    reader: str
    """The constant that holds its table."""
    table: str
    stream: str
    """The name of its function, if it is a stream."""


class CommandView(NamedTuple):
    """A command's `parse` and `stream`."""

    channels: list[ChannelView]
    """The command's own, then those in `also`."""
    result: str
    """The type that `parse` returns."""
    parsed: str
    """The expression that reads `run`."""
    also: list[tuple[str, str, str]]
    """For each other channel, its name, its type and the expression that reads it."""
    needs_stdout: bool
    runner: str
    """The file of `run` and `follow`, if there is one."""


def reader_name(channel: Channel) -> str:
    return f"{channel.name}Reader"


def command_view(command: Command, scope: Scope, types: Types) -> CommandView:
    exports = exports_of(scope.plan.contract, command)
    names = outcome_names(command, TYPESCRIPT)

    def member(outcome: Outcome) -> OutcomeView:
        kind, shape, unit = scope.plan.outcomes[outcome]
        value = names[outcome]
        if shape and kind == "shape" and unit is not shape:
            value = str(types.of(shape))
        elif unit:
            types.name(unit)  # imports it
        return OutcomeView(_doc(outcome, command), string(outcome.name), value)

    def view(channel: Channel) -> ChannelView:
        outcomes = [o for p in channel.with_fallbacks for o in p.possible_outcomes]
        return ChannelView(
            "the file" if channel.name == "file" else channel.name,
            alias_of(channel),
            list(map(member, outcomes)),
            item_of(channel),
            reader_name(channel),
            _table(channel, scope, 0),
            exports.streams.get(channel.name, ""),
        )

    # The template itself names these.
    scope.runtime("runOf")
    scope.runtime("statusOf")
    return CommandView(
        list(map(view, command.read_channels)),
        _result(command.own),
        _parsed(command.own),
        [
            (channel.name, _result(channel), _parsed(channel))
            for channel in command.asides
        ],
        command.channel("stdout") is not None,
        exports.runner,
    )


def _doc(outcome: Outcome, command: Command) -> str:
    facts = [f"exit {spell_exit(outcome.exit)}"] if outcome.exit != "any" else []
    channel = command.channel_of(outcome)
    if channel.role == "fallback":
        facts.append("in the file" if channel.name == "file" else f"on {channel.name}")
    where = f"({', '.join(facts)})" if facts else ""
    borrowed = outcome.shape.about.description if outcome.shape else ""
    summary = (outcome.about.description or borrowed).strip().partition("\n\n")[0]
    return tsdoc(f"{summary} {where}", 2)


def _result(channel: Channel) -> str:
    alias = alias_of(channel)
    if not channel.gives_prose:
        return f"{alias}[]" if channel.is_stream else alias
    if channel.is_stream:
        return f"({alias} | ProseLine)[]"
    return f"{alias} & WithProse"


def _parsed(channel: Channel) -> str:
    is_wrapped = channel.gives_prose and not channel.is_stream
    return f"{reader_name(channel)}.{'parseWithProse' if is_wrapped else 'parse'}(run)"


def _table(channel: Channel, scope: Scope, indent: int) -> str:
    inner = indent + 2
    rows = [
        enclosed("{", _row(o, channel, scope), "}", inner + 2) for o in channel.outcomes
    ]
    members = [f"command: {string(channel.command_name)}"]
    if made_for := scope.plan.contract.made_for:
        members.append(f"madeFor: {string(made_for)}")
    if channel.name != "stdout":
        members.append(f"channel: {string(channel.name)}")
    if channel.name == "file" and channel.file:
        name = {"name": channel.file.name} if channel.file.name else {}
        members.append(f"file: {literal({'options': channel.file.options, **name})}")
    if channel.prose:
        members.append("prose: true")
    if keys := keys_of(channel):
        members.append(enclosed("keys: [", list(map(string, keys)), "]", inner))
    if version := version_key_of(channel):
        stated = {"key": version.key, "values": version.values}
        members.append(f"versionKey: {literal(stated)}")
    members.append(enclosed("outcomes: [", rows, "]", inner))
    if channel.is_stream:
        members += _about_stream(channel, scope, inner)
    if channel.fallbacks:
        tables = [_table(other, scope, inner + 2) for other in channel.fallbacks]
        members.append(enclosed("fallbacks: [", tables, "]", inner))
    reader = scope.runtime("StreamReader" if channel.is_stream else "DocumentReader")
    opening = f"/* @__PURE__ */ new {reader}({{"
    return enclosed(opening, members, "})", indent, may_join=False)


def _about_stream(channel: Channel, scope: Scope, indent: int) -> list[str]:
    table = table_of(channel)
    members = [f"framing: {scope.runtime(framing_of(channel.framing).__name__)}"]
    if channel.is_aside:
        members.append("aside: true")
    if channel.ends:
        members.append("ends: true")
    if table.by is not None:
        tags = list(map(literal, table.tags.items()))
        members += [f"by: {string(table.by)}", enclosed("tags: [", tags, "]", indent)]
    if channel.unknown:
        row = _row(channel.unknown, channel, scope)
        members.append(enclosed("unknown: {", row, "}", indent))
    if table.untagged:
        members.append(f"untagged: {literal(table.untagged)}")
    return members


def _row(outcome: Outcome, channel: Channel, scope: Scope) -> list[str]:
    shape = scope.plan.outcomes[outcome].shape
    members = [f"name: {string(outcome.name)}"]
    if shape:
        members.append(f"shape: {scope.shape(shape)}")
    if outcome.prints != "json":
        members.append(f"prints: {string(outcome.prints)}")
    if outcome.exit != "any":
        members.append(f"exit: {literal(outcome.exit)}")
    if outcome.exit_key:
        members.append(f"exitKey: {literal(outcome.exit_key)}")
    if outcome.when:
        members.append(f"when: {scope.shape(outcome.when)}")
    if channel.is_stream and outcome.final:
        members.append("final: true")
    return members


class IndexEntry(NamedTuple):
    """A command in `index.js`."""

    module: str
    namespace: str
    suffix: str
    """Its functions are imported as `parse<suffix>` and `stream<suffix>`."""
    keys: list[str]
    """Its name and aliases."""
    is_stream: bool


class IndexView(NamedTuple):
    doc: str
    commands: list[IndexEntry]
    only: str
    """The command that is meant if none is named, or nothing."""


class RunnerView(NamedTuple):
    doc: str
    package: str
    module: str
    types: list[str]
    """The types that it needs from the command's module."""
    program: str
    args: str
    env: str
    readers: list[str]
    item: str
    """The type of what `follow` yields, or nothing if the command prints no stream."""


def index_view(contract: Contract) -> IndexView:
    commands = contract.commands
    slugs = sorted(command.slug for command in commands)
    suffixes = settle({s: (pascal(s), f"{pascal(s)}_{digest(s)}") for s in slugs})

    def listed(command: Command) -> IndexEntry:
        exports, suffix = exports_of(contract, command), suffixes[command.slug]
        keys = list(map(key_in_value, command.names))
        return IndexEntry(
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
    has_prose = bool(items) and any(channel.gives_prose for channel in channels)
    return RunnerView(
        tsdoc(
            f"Runs {contract.about.title}'s `{command.name}`. For Node, Deno and Bun."
        ),
        exports.package,
        exports.module,
        sorted(["AnyRun", *items]),
        literal(command.program),
        literal(command.args),
        literal(dict(command.env)),
        readers,
        " | ".join([*items, "ProseLine"] if has_prose else items),
    )
