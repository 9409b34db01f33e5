"""Prints the tables of outcomes behind a command's `parse` and `stream`."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.fitting.outcome_table import keys_of, table_of
from envelopegen.contract.fitting.reader import framing_of
from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.runtime import spell_exit
from envelopegen.targets.plan.names import outcome_names
from envelopegen.targets.python.entry_points import alias_of, item_of, read_parts
from envelopegen.targets.typescript.names import TYPESCRIPT, exports_of
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.text import enclosed, literal, string, tsdoc
from envelopegen.targets.typescript.types import Types


class Member(NamedTuple):
    """An outcome in the union of a channel's outcomes."""

    doc: str
    outcome: str
    type: str


class ChannelView(NamedTuple):
    source: str
    """The channel, in words."""
    alias: str
    """The name of the union of its outcomes."""
    members: list[Member]
    item: str
    """The type of its document, or of each thing in its stream."""
    reader: str
    """The constant that holds its table."""
    table: str
    stream: str
    """The name of its function, if it is a stream."""


class Entry(NamedTuple):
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


def reader_name(part: Command) -> str:
    return f"{part.channel}Reader"


def entry_of(command: Command, scope: Scope, types: Types) -> Entry:
    exports = exports_of(scope.plan.contract, command)
    names = outcome_names(command, TYPESCRIPT)

    def member(outcome: Outcome) -> Member:
        kind, shape, unit = scope.plan.outcomes[outcome]
        value = names[outcome]
        if shape and kind == "shape" and unit is not shape:
            value = str(types.of(shape))
        elif unit:
            types.name(unit)  # imports it
        return Member(_doc(outcome, command), string(outcome.name), value)

    def channel(part: Command) -> ChannelView:
        outcomes = [o for p in (part, *part.fallbacks) for o in p.every_outcome]
        return ChannelView(
            "the file" if part.channel == "file" else part.channel,
            alias_of(part),
            list(map(member, outcomes)),
            item_of(part),
            reader_name(part),
            _table(part, scope, f"<{item_of(part)}>", 0),
            exports.streams.get(part.channel, ""),
        )

    # The template itself names these.
    scope.runtime("runOf")
    scope.runtime("statusOf")
    streaming = ["ChunkSource", "StreamOptions"] if exports.streams else []
    for name in "ParseOptions", "RawRun", "WithBigints", *streaming:
        scope.runtime(name, is_type=True)
    return Entry(
        list(map(channel, read_parts(command))),
        _result(command, scope),
        _parsed(command),
        [
            (part.channel, _result(part, scope), _parsed(part))
            for part in command.asides
        ],
        command.part("stdout") is not None,
        exports.runner,
    )


def _doc(outcome: Outcome, command: Command) -> str:
    facts = [f"exit {spell_exit(outcome.exit)}"] if outcome.exit != "any" else []
    part = command.part_of(outcome)
    if part.role == "fallback":
        facts.append("in the file" if part.channel == "file" else f"on {part.channel}")
    where = f"({', '.join(facts)})" if facts else ""
    borrowed = outcome.shape.about.description if outcome.shape else ""
    summary = (outcome.about.description or borrowed).strip().partition("\n\n")[0]
    return tsdoc(f"{summary} {where}", 2)


def _result(part: Command, scope: Scope) -> str:
    alias = alias_of(part)
    if not part.gives_prose:
        return f"{alias}[]" if part.is_stream else alias
    if part.is_stream:
        return f"({alias} | {scope.runtime('ProseLine', is_type=True)})[]"
    return f"{alias} & {scope.runtime('WithProse', is_type=True)}"


def _parsed(part: Command) -> str:
    is_wrapped = part.gives_prose and not part.is_stream
    return f"{reader_name(part)}.{'parseWithProse' if is_wrapped else 'parse'}(run)"


def _table(part: Command, scope: Scope, type_argument: str, indent: int) -> str:
    inner = indent + 2
    rows = [enclosed("{", _row(o, part, scope), "}", inner + 2) for o in part.outcomes]
    members = [f"command: {string(part.name)}"]
    if part.channel != "stdout":
        members.append(f"channel: {string(part.channel)}")
    if part.channel == "file" and part.file:
        name = {"name": part.file.name} if part.file.name else {}
        members.append(f"file: {literal({'options': part.file.options, **name})}")
    if part.prose:
        members.append("prose: true")
    if keys := keys_of(part):
        members.append(enclosed("keys: [", list(map(string, keys)), "]", inner))
    members.append(enclosed("outcomes: [", rows, "]", inner))
    if part.is_stream:
        members += _about_stream(part, scope, inner)
    if part.fallbacks:
        tables = [_table(other, scope, "", inner + 2) for other in part.fallbacks]
        members.append(enclosed("fallbacks: [", tables, "]", inner))
    reader = scope.runtime("StreamReader" if part.is_stream else "DocumentReader")
    opening = f"/* @__PURE__ */ new {reader}{type_argument}({{"
    return enclosed(opening, members, "})", indent, may_join=False)


def _about_stream(part: Command, scope: Scope, indent: int) -> list[str]:
    table = table_of(part)
    members = [f"framing: {scope.runtime(framing_of(part.framing).__name__)}"]
    if part.is_aside:
        members.append("aside: true")
    if part.ends:
        members.append("ends: true")
    if table.by is not None:
        tags = list(map(literal, table.tags.items()))
        members += [f"by: {string(table.by)}", enclosed("tags: [", tags, "]", indent)]
    if part.unknown:
        row = _row(part.unknown, part, scope)
        members.append(enclosed("unknown: {", row, "}", indent))
    if table.untagged:
        members.append(f"untagged: {literal(table.untagged)}")
    return members


def _row(outcome: Outcome, part: Command, scope: Scope) -> list[str]:
    shape = scope.plan.outcomes[outcome].shape
    members = [f"name: {string(outcome.name)}"]
    if shape:
        members.append(f"check: {scope.checker(shape)}")
    if outcome.prints != "json":
        members.append(f"prints: {string(outcome.prints)}")
    if outcome.exit != "any":
        members.append(f"exit: {literal(outcome.exit)}")
    if outcome.exit_key:
        members.append(f"exitKey: {literal(outcome.exit_key)}")
    if outcome.when:
        members.append(f"when: {scope.checker(outcome.when)}")
    if part.is_stream and outcome.final:
        members.append("final: true")
    return members
