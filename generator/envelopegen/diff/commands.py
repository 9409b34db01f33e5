"""Compares what JSON Schema cannot say: commands, outcomes, exit statuses and framing."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from envelopegen.contract.fitting.outcomes import table_of
from envelopegen.contract.invariants import implication
from envelopegen.contract.model.contract import Channel, Command, Contract, Outcome
from envelopegen.contract.model.shapes import Record, Shape
from envelopegen.contract.search import built
from envelopegen.diff import channels, details, outcome_goals
from envelopegen.diff.details import Detail
from envelopegen.diff.gaps import Gap, between
from envelopegen.diff.routing import Routing
from envelopegen.diff.tools import Tools
from envelopegen.diff.variants import variants_of
from envelopegen.diff.walk import Root, Side
from envelopegen.findings import Place
from envelopegen.runtime import spell, spell_exit, spell_path
from envelopegen.runtime.dispatch import fixed_values

Paired = list[tuple[Command, Command]]
_PRINTS = {"json": "JSON", "empty": "no output", "text": "text"}


def paired(old: Contract, new: Contract) -> Paired:
    """A command is followed to a new name if the old one is an alias of it."""
    if (old.bare or new.bare) and len(old.commands) == len(new.commands) == 1:
        return [(old.commands[0], new.commands[0])]
    named = _by_name(new)
    return [(c, named[c.name]) for c in old.commands if c.name in named]


def _by_name(contract: Contract) -> dict[str, Command]:
    return {name: c for c in contract.commands for name in c.names}


class Commands:
    def __init__(self, reader: Contract, writer: Contract, tools: Tools) -> None:
        self.reader, self.writer = reader, writer
        self.roots: dict[tuple[Outcome, Outcome, object], Root] = {}
        """The outcomes whose shapes are to be compared. `gaps` fills it."""
        self._bare = reader.bare or writer.bare
        self._shared = {outcome.name for outcome in writer.shared}
        self._tools = tools

    def gaps(self, pairs: Paired) -> Iterator[Gap]:
        names = _by_name(self.writer)
        read = {} if self._bare and pairs else _by_name(self.reader)
        for name, command in read.items():
            if name not in names and (name == command.name or command.name in names):
                yield Gap(
                    rule="command-removed",
                    edit=("command", name),
                    path=name,
                    subject=name,
                    read_at=command.place,
                    written_at=self.writer.place.at("commands"),
                    commands=[command.name],
                )
        for reader, writer in pairs:
            for gap in self._command(reader, writer):
                gap.commands = [writer.name]
                yield gap

    def _command(self, reader: Command, writer: Command) -> Iterator[Gap]:
        def gap(rule: str, **rest: Any) -> Gap:
            named = {"path": writer.name, "subject": writer.name}
            places = {"read_at": reader.place, "written_at": writer.place}
            edit = between(rule, reader.place, writer.place)
            return Gap(**{"rule": rule, "edit": edit, **named, **places, **rest})

        pairs = channels.paired_channels(reader, writer)
        for read, written in ((r, w) for r, w in pairs if w):
            path = (
                writer.name
                if written is writer.own
                else f"{writer.name}/{written.name}"
            )
            yield from channels.gaps(read, written, path)
            if lost := implication.dropped(read.invariants, written.invariants):
                words = details.of_invariants(lost)
                yield gap("invariant-dropped", edit=lost[0].place, read=words)
        documented = self.writer.documented_exits(writer)
        for code in sorted(self.reader.documented_exits(reader) - documented):
            own = code not in self.reader.exit_codes
            path = f"{writer.name}/exit_codes/{code}" if own else f"exit_codes/{code}"
            before, after = (reader, writer) if own else (self.reader, self.writer)
            read_at = before.place.at("known_exits")
            if code in before.exit_codes:
                read_at = before.place.at("exit_codes", str(code))
            yield gap(
                "exit-code-removed",
                edit=path,
                path=path,
                subject=str(code),
                read_at=read_at,
                written_at=after.place.at("exit_codes"),
            )
        moved = dict(self._moved(reader, writer))
        yield from filter(None, moved.values())
        for read, other in pairs:
            yield from self._outcomes(
                read, other or replace(writer.own, outcomes=()), moved
            )
        yield from self._new_fallbacks(reader, writer, moved)

    def _moved(
        self, reader: Command, writer: Command
    ) -> Iterator[tuple[str, Gap | None]]:
        """The outcomes that have left their channel for another, by name."""
        written = {outcome.name: outcome for outcome in writer.outcomes}
        for channel, other in channels.paired_channels(reader, writer):
            for outcome in (o for o in channel.outcomes if o.name in written):
                namesake = written[outcome.name]
                now = writer.channel_of(namesake)
                if now is not other and now.name == channel.name:
                    yield outcome.name, None  # The command's own channel has moved.
                elif now is not other:
                    yield outcome.name, self._gap(
                        "channel-changed",
                        Side(now, namesake),
                        edit=between("channel", outcome.place, namesake.place),
                        read_at=outcome.place,
                        read=channel.location,
                        written=now.location,
                        proof="refused",
                    )

    def _new_fallbacks(
        self, reader: Command, writer: Command, moved: Container[str]
    ) -> Iterator[Gap]:
        for channel in (p for p in writer.own.fallbacks if not reader.channel(p.name)):
            for outcome in (o for o in channel.outcomes if o.name not in moved):
                readers = self._tools.readers
                code = channels.refusing_status(reader.own, writer, outcome, readers)
                hint = f"It is {channel.location}, where they do not look."
                if code is not None:
                    hint += f" That happens at exit status {code}."
                yield self._gap(
                    "outcome-rerouted" if code is None else "outcome-unreadable",
                    Side(channel, outcome),
                    edit=("outcome", outcome.place),
                    read_at=reader.place,
                    read="was added",
                    written="its runs",
                    hint=hint,
                    proof="refused",
                )

    def _label(self, channel: Channel, outcome: Outcome) -> str:
        if self._bare:
            return ""
        return f"{'*' if outcome.shared else channel.command_name}/{outcome.name}"

    def _gap(self, rule: str, side: Side, **rest: Any) -> Gap:
        """A gap about one outcome. A shared outcome gives the same gap in every command."""
        label = self._label(*side)
        own: dict[str, Any] = {
            "rule": rule,
            "edit": (rule, label),
            "path": label or "$",
            "subject": side.outcome.name,
            "read_at": side.outcome.place,
            "written_at": side.outcome.place,
        }
        return Gap(**own | rest)

    def _outcomes(
        self, reader: Channel, writer: Channel, moved: Container[str]
    ) -> Iterator[Gap]:
        written = {outcome.name: outcome for outcome in writer.outcomes}
        both = {o: written[o.name] for o in reader.outcomes if o.name in written}
        if self._bare and not both and writer.outcomes:
            both = {reader.outcomes[0]: writer.outcomes[0]}
        for outcome in reader.outcomes:
            if outcome.name in moved:
                continue
            if outcome not in both:
                edit, side = ("outcome", outcome.place), Side(reader, outcome)
                place = writer.place
                if outcome.shared and outcome.name not in self._shared:
                    place = self.writer.place.at("outcomes")
                # A channel that the writer does not describe may hold anything.
                is_described = writer.outcomes or reader.role == "own"
                proof = "documented" if is_described else "refused"
                yield self._gap(
                    "outcome-removed", side, edit=edit, written_at=place, proof=proof
                )
                continue
            read, printed = Side(reader, outcome), Side(writer, both[outcome])
            yield from self._outcome(read, printed)
            yield from self._lost_tags(read, printed)
            # An open stream lets an outcome's tag grow, so it is a root of its own.
            key = outcome, printed.outcome, reader.open_by and reader
            root = Root(self._label(*printed), read, printed, [])
            self.roots.setdefault(key, root).commands.append(writer.command_name)
        has_moves = any(o.name in moved for o in (*reader.outcomes, *writer.outcomes))
        if writer.outcomes and not (has_moves or channels.is_reframed(reader, writer)):
            yield from Routing(reader, writer, both, self._tools, self._gap).gaps()

    def _outcome(self, reading_side: Side, side: Side) -> Iterator[Gap]:
        read, written = reading_side.outcome, side.outcome

        def gap(rule: str, key: str, words: Sequence[Detail | str]) -> Gap:
            return self._gap(
                rule,
                side,
                edit=between(key, read.place, written.place),
                read_at=read.place.at(key),
                written_at=written.place.at(key),
                read=words[0],
                written=words[1],
                proof="refused",
            )

        outcomes = read, written
        streams = reading_side.channel.is_stream and side.channel.is_stream
        no_longer_ends = reading_side.channel.ends and not side.channel.ends
        if read.prints != written.prints:
            words = [_PRINTS[o.prints] for o in outcomes]
            yield gap("framing-changed", "stdout", words)
        elif streams and (read.shape or written.final) and read.final != written.final:
            words = ["a final record" if o.final else "not final" for o in outcomes]
            yield gap("framing-changed", "final", words)
        elif streams and read.final and not read.shared and no_longer_ends:
            words = ["the record that ends the stream", "a shared outcome"]
            yield gap("framing-changed", "final", words)
        lost_its_key = read.exit_key not in ((), written.exit_key)
        if lost_its_key or _gains_a_status(reading_side, side):
            yield gap("exit-changed", "exit", [_spell_exit(o) for o in outcomes])
        if not read.invariants:
            return
        for variant in variants_of(written.shape or built.ANYTHING):
            kept = written.invariants + variant.invariants
            if lost := implication.dropped(read.invariants, kept):
                sides = details.of_invariants(lost), ""
                dropped = gap("invariant-dropped", "invariants", sides)
                dropped.proof, dropped.edit = "documented", lost[0].place
                yield dropped

    def _lost_tags(self, reading_side: Side, side: Side) -> Iterator[Gap]:
        """An open stream's tags are an open set: no reader refuses a renamed one."""
        key, read = reading_side.channel.open_by, reading_side.outcome
        if key is None or read.final or not (read.shape and side.outcome.shape):
            return
        kept = fixed_values(side.outcome.shape, key) or ()
        lost = [tag for tag in fixed_values(read.shape, key) or () if tag not in kept]
        if lost:
            listed = table_of(side.channel).tags
            lost = [tag for tag in lost if isinstance(tag, str) and tag not in listed]
        if lost:
            read_at = _key_place(read.shape, key)
            yield self._gap(
                "known-value-removed",
                side,
                edit=("tags", read_at),
                path=f"{self._label(*side)}/{spell_path([key])}",
                subject=spell_path([key]),
                read_at=read_at,
                written_at=_key_place(side.outcome.shape, key),
                read=" and ".join(map(spell, lost)),
            )


def _gains_a_status(reader: Side, writer: Side) -> bool:
    return reader.outcome.exit != writer.outcome.exit and any(
        outcome_goals.may_exit(*writer, code)
        and not outcome_goals.may_exit(*reader, code)
        for code in outcome_goals.exit_statuses(reader.channel, writer.channel)
    )


def _key_place(shape: Shape, key: str) -> Place:
    field = shape.fields.get(key) if isinstance(shape, Record) else None
    return (field or shape).place


def _spell_exit(outcome: Outcome) -> str:
    key = f" (equal to {'.'.join(outcome.exit_key)})" if outcome.exit_key else ""
    return spell_exit(outcome.exit) + key
