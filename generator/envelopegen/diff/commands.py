"""Compares what JSON Schema cannot say: commands, outcomes, exit statuses and framing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from envelopegen.diff import invariants, reading
from envelopegen.diff.gaps import Gap, between
from envelopegen.diff.partners import variants_of
from envelopegen.diff.routes import Root, Side
from envelopegen.diff.witnesses import Witnesses
from envelopegen.findings import Place
from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.model.reading import is_untagged, record_tags, untagged
from envelopegen.model.relations import tags
from envelopegen.model.search import built
from envelopegen.model.search.goals import NONE, Answer, Goal, either
from envelopegen.model.search.solver import Solver
from envelopegen.model.shapes import Record, Shape
from envelopegen.runtime._errors import spell, spell_path
from envelopegen.runtime._exits import allows, spell_exit

Paired = list[tuple[Command, Command]]
_STDOUT = {"json": "JSON", "empty": "no output", "text": "text"}
_FRAMING = {"document": "one document", "ndjson": "a stream"}


def paired(old: Contract, new: Contract) -> Paired:
    """A command is followed to a new name if the old one is an alias of it."""
    if (old.bare or new.bare) and len(old.commands) == len(new.commands) == 1:
        return [(old.commands[0], new.commands[0])]
    named = _by_name(new)
    return [(c, named[c.name]) for c in old.commands if c.name in named]


def _by_name(contract: Contract) -> dict[str, Command]:
    return {name: c for c in contract.commands for name in (c.name, *c.aliases)}


class Commands:
    def __init__(
        self, reader: Contract, writer: Contract, solver: Solver, witnesses: Witnesses
    ) -> None:
        self.reader, self.writer = reader, writer
        self.roots: dict[tuple[Outcome, Outcome, object], Root] = {}
        """The outcomes whose shapes are to be compared. `gaps` fills it."""
        self._bare = reader.bare or writer.bare
        self._shared = {outcome.name for outcome in writer.shared}
        self._solver = solver
        self._witnesses = witnesses

    def gaps(self, pairs: Paired) -> Iterator[Gap]:
        names = _by_name(self.writer)
        read = {} if self._bare and pairs else _by_name(self.reader)
        for name, command in read.items():
            if name not in names and (name == command.name or command.name in names):
                yield Gap(
                    rule="command-removed",
                    edit=("command", name),
                    path=name,
                    subject=f"`{name}`",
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
            named = {"path": writer.name, "subject": f"`{writer.name}`"}
            places = {"read_at": reader.place, "written_at": writer.place}
            edit = between(rule, reader.place, writer.place)
            return Gap(**{"rule": rule, "edit": edit, **named, **places, **rest})

        if reader.framing != writer.framing:
            was, now = _FRAMING[reader.framing], _FRAMING[writer.framing]
            yield gap("framing-changed", read=was, written=now, proof="refused")
        elif writer.open_by not in (None, reader.open_by):
            was, now = _openness(reader), _openness(writer)
            yield gap("stream-opened", read=was, written=now, proof="refused")
        if lost := invariants.dropped(reader.invariants, writer.invariants):
            words = invariants.quoted(lost)
            yield gap("invariant-dropped", edit=lost[0].place, read=words)
        documented = {*self.writer.exit_codes, *writer.exit_codes}
        for code in sorted({*self.reader.exit_codes, *reader.exit_codes} - documented):
            own = code not in self.reader.exit_codes
            path = f"{writer.name}/" * own + f"exit_codes/{code}"
            before, after = (reader, writer) if own else (self.reader, self.writer)
            yield gap(
                "exit-code-removed",
                edit=path,
                path=path,
                subject=str(code),
                read_at=before.place.at("exit_codes", str(code)),
                written_at=after.place.at("exit_codes"),
            )
        yield from self._outcomes(reader, writer)

    def _label(self, command: Command, outcome: Outcome) -> str:
        if self._bare:
            return ""
        return f"{'*' if outcome.shared else command.name}/{outcome.name}"

    def _gap(self, rule: str, side: Side, **rest: Any) -> Gap:
        """A gap about one outcome, which for a shared one is the same in every command."""
        label = self._label(*side)
        own: dict[str, Any] = {
            "rule": rule,
            "edit": (rule, label),
            "path": label or "$",
            "subject": f"`{side.outcome.name}`",
            "read_at": side.outcome.place,
            "written_at": side.outcome.place,
        }
        return Gap(**own | rest)

    def _outcomes(self, reader: Command, writer: Command) -> Iterator[Gap]:
        written = {outcome.name: outcome for outcome in writer.outcomes}
        both = {o: written[o.name] for o in reader.outcomes if o.name in written}
        if self._bare and not both:
            both = {reader.outcomes[0]: writer.outcomes[0]}
        for outcome in reader.outcomes:
            if outcome not in both:
                edit, side = ("outcome", outcome.place), Side(reader, outcome)
                place = writer.place
                if outcome.shared and outcome.name not in self._shared:
                    place = self.writer.place.at("outcomes")
                yield self._gap("outcome-removed", side, edit=edit, written_at=place)
                continue
            read, printed = Side(reader, outcome), Side(writer, both[outcome])
            yield from self._outcome(read, printed)
            yield from self._lost_tags(read, printed)
            # An open stream lets an outcome's tag grow, so it is a root of its own.
            key = outcome, printed.outcome, reader.open_by and reader
            root = Root(self._label(*printed), read, printed, [])
            self.roots.setdefault(key, root).commands.append(writer.name)
        if reader.framing == writer.framing:
            for outcome in writer.outcomes:
                if outcome not in both.values():
                    yield from self._unread(reader, Side(writer, outcome))
            yield from self._rerouted(reader, writer, both)

    def _outcome(self, reading_side: Side, side: Side) -> Iterator[Gap]:
        read, written = reading_side.outcome, side.outcome

        def gap(rule: str, key: str, words: list[str]) -> Gap:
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
        streams = reading_side.command.framing == side.command.framing == "ndjson"
        no_longer_ends = reading_side.command.ends and not side.command.ends
        if read.stdout != written.stdout:
            words = [_STDOUT[o.stdout] for o in outcomes]
            yield gap("framing-changed", "stdout", words)
        elif streams and read.shape and read.final != written.final:
            words = ["a final record" if o.final else "not final" for o in outcomes]
            yield gap("framing-changed", "final", words)
        elif streams and read.final and not read.shared and no_longer_ends:
            words = ["the record that ends the stream", "a shared outcome"]
            yield gap("framing-changed", "final", words)
        codes = reading.exit_statuses(reading_side.command, side.command)
        if read.exit_key not in ((), written.exit_key) or any(
            allows(written.exit, code) and not allows(read.exit, code) for code in codes
        ):
            yield gap("exit-changed", "exit", [_spell_exit(o) for o in outcomes])
        variants = variants_of(written.shape or built.ANYTHING)
        for variant in variants if read.invariants else ():
            kept = written.invariants + variant.invariants
            if lost := invariants.dropped(read.invariants, kept):
                words = [invariants.quoted(lost), ""]
                dropped = gap("invariant-dropped", "invariants", words)
                dropped.proof, dropped.edit = "promise", lost[0].place
                yield dropped

    def _lost_tags(self, reading_side: Side, side: Side) -> Iterator[Gap]:
        """An open stream's tags are an open set: no reader refuses a renamed one."""
        key, read = reading_side.command.open_by, reading_side.outcome
        if key is None or read.final or not (read.shape and side.outcome.shape):
            return
        kept = tags(side.outcome.shape, key) or ()
        if lost := [tag for tag in tags(read.shape, key) or () if tag not in kept]:
            listed = record_tags(side.command)[1]
            lost = [tag for tag in lost if isinstance(tag, str) and tag not in listed]
        if lost:
            read_at = _key_place(read.shape, key)
            yield self._gap(
                "known-value-removed",
                side,
                edit=("tags", read_at),
                path=f"{self._label(*side)}/{spell_path([key])}",
                subject=f"`{spell_path([key])}`",
                read_at=read_at,
                written_at=_key_place(side.outcome.shape, key),
                read=" and ".join(map(spell, lost)),
            )

    def _unread(self, reader: Command, side: Side) -> Iterator[Gap]:
        """An outcome that only the writer has is safe if the reader takes it as another."""
        writer, outcome = side
        codes = reading.exit_statuses(reader, writer)
        exits = [code for code in codes if allows(outcome.exit, code)]
        stream = reader.framing == "ndjson"
        kinds = [o for o in reader.outcomes if o.shape and not o.final]
        # Whether a stream may run out after it, with no final record.
        may_end = not reader.ends and all(
            allows(k.exit, c) for k in kinds for c in exits
        )
        answer = NONE
        if outcome.shape is None:
            alike = [o for o in reader.outcomes if o.stdout == outcome.stdout]
            silent = stream and outcome.stdout == "empty" and may_end and bool(kinds)
            refused = not silent and not all(
                any(allows(o.exit, code) for o in alike) for code in exits
            )
        else:
            refused = stream and not outcome.final and not (reader.ends or may_end)
            for code in reading.statuses_of(writer, outcome, codes):
                goal = reading.read_as(writer, outcome, code, keyed=False)
                takers = reading.accepted(reader, code)
                if stream:
                    takers = self._in_stream(reader, outcome, code, may_end)
                answer = either(answer, self._solver.find(goal.also(Goal((), takers))))
        if refused or answer is not NONE:
            shown = self._witnesses.of(Goal(), *side, reader) if answer.found else None
            yield self._gap(
                "outcome-unreadable",
                side,
                edit=("outcome", outcome.place),
                read_at=reader.place,
                proof="refused" if refused or answer.found else "undecided",
                witness=shown,
            )

    def _in_stream(
        self, reader: Command, outcome: Outcome, code: int | None, may_end: bool
    ) -> tuple[Shape, ...]:
        """The records that a reader takes, in the place that an outcome has in a stream."""
        goes_on = not outcome.final or may_end
        takers = [
            built.meeting(reading.read_as(reader, other, code))
            for other in reader.outcomes
            if other.shape
            and (outcome.final and allows(other.exit, code) if other.final else goes_on)
        ]
        if goes_on:
            # A record that looks final by its documented keys ends the stream too soon.
            finals = tuple(
                built.meeting(Goal((other.shape, _only_documented(outcome))))
                for other in reader.outcomes
                if other.final and other.shape and not is_untagged(reader, other)
            )
            unlisted = reading.unlisted_records(reader)
            takers += [built.meeting(Goal((shape,), finals)) for shape in unlisted]
        return tuple(takers)

    def _rerouted(
        self, reader: Command, writer: Command, both: dict[Outcome, Outcome]
    ) -> Iterator[Gap]:
        """Output that suits an outcome on both sides, yet that the reader does not take for it."""
        order = [o for o in writer.outcomes if o in both.values()]
        tagged = {*untagged(reader)} - {*untagged(writer)} if writer.open_by else ()
        edited = [
            (r, w)
            for r, w in both.items()
            if r.name in tagged or not self._agree(r.when, w.when)
        ]
        moved = [
            (r, w)
            for (r, w), at in zip(both.items(), order, strict=True)
            if w is not at
        ]
        if not (edited or moved):
            return
        # What a rival no longer takes, because it was tightened, is no change of route.
        rivals = {
            written.name: read.shape for read, written in both.items() if read.shape
        }
        gone = (o.when or o.shape for o in reader.outcomes if o not in both)
        lost = tuple(filter(None, gone))
        codes = reading.exit_statuses(reader, writer)
        for read, written in both.items():
            if not (read.shape and written.shape):
                continue
            answer: Answer = NONE
            for code in reading.statuses_of(writer, written, codes):
                if allows(read.exit, code):
                    now = reading.read_as(
                        writer, written, code, keyed=False, rivals=rivals
                    )
                    was = reading.read_as(reader, read, code, keyed=False)
                    goal = now.also(Goal((read.shape,), (built.meeting(was), *lost)))
                    answer = either(answer, self._solver.find(goal))
            if answer is NONE:
                continue
            witness = self._witnesses.of(Goal((read.shape,)), writer, written, reader)
            tried = order[: order.index(written) + 1]
            causes = [(r, w) for r, w in edited if w in tried] or moved[:1] or edited
            for before, after in causes:
                yield self._gap(
                    "outcome-rerouted",
                    Side(writer, after),
                    edit=between("route", before.place, after.place),
                    read_at=before.place.at("when") if before.when else before.place,
                    written_at=after.place.at("when") if after.when else after.place,
                    written=f"some output of `{written.name}`",
                    proof="refused" if answer.found else "undecided",
                    witness=witness,
                )

    def _agree(self, one: Shape | None, other: Shape | None) -> bool:
        if one is None or other is None:
            return one is other
        goals = Goal((one,), (other,)), Goal((other,), (one,))
        return all(self._solver.find(goal) is NONE for goal in goals)


def _only_documented(outcome: Outcome) -> Shape:
    variants = variants_of(outcome.shape or built.NEVER)
    keys = (key for v in variants if isinstance(v, Record) for key in v.fields)
    listed = dict.fromkeys(keys, built.ANYTHING)
    return built.record(listed, required=False, rest=built.NEVER)


def _key_place(shape: Shape, key: str) -> Place:
    field = shape.fields.get(key) if isinstance(shape, Record) else None
    return (field or shape).place


def _openness(command: Command) -> str:
    return f"open by {spell(command.open_by)}" if command.open_by else "closed"


def _spell_exit(outcome: Outcome) -> str:
    key = f" (equal to {'.'.join(outcome.exit_key)})" if outcome.exit_key else ""
    return spell_exit(outcome.exit) + key
