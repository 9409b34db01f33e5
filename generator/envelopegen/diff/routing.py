"""Names the edit behind each run that a reader refuses or takes for another outcome."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.fitting.outcomes import table_of
from envelopegen.contract.model.contract import Channel, Outcome
from envelopegen.diff import outcome_goals
from envelopegen.diff.gaps import Gap, between
from envelopegen.diff.misreadings import Misreading, Misreadings
from envelopegen.diff.tools import Tools
from envelopegen.diff.walk import Side
from envelopegen.diff.witnesses import witness_of
from envelopegen.findings import Place


class Routing:
    def __init__(
        self,
        reader: Channel,
        writer: Channel,
        both: Mapping[Outcome, Outcome],
        tools: Tools,
        gap: Callable[..., Gap],
    ) -> None:
        """`gap` makes the gap of a rule about one side's outcome."""
        self._reader, self._writer = reader, writer
        self._written = both
        self._read = {written: read for read, written in both.items()}
        self._tools, self._model = tools, tools.sameness.model
        self._gap = gap

    def gaps(self) -> Iterator[Gap]:
        reader, writer = self._reader, self._writer
        if self._outline(reader) == self._outline(writer):
            return
        found = list(Misreadings(reader, writer, self._written, self._tools))
        # Of a new outcome, say that it is refused rather than that some of it is misread.
        refused = {m.outcome for m in found if m.is_sure and m.taken_for is None}
        unreadable = set(filter(self._is_new, refused))
        for misreading in found:
            if misreading.taken_for is None or misreading.outcome not in unreadable:
                yield self._explained(misreading)

    def _outline(self, channel: Channel) -> list[Hashable]:
        """All that decides which outcome a run has."""
        model = self._model
        untagged = table_of(channel).untagged
        outline: list[Hashable] = [
            channel.open_by,
            channel.ends,
            channel.prose,
            untagged,
        ]
        if channel.open_by:
            outline.append(frozenset(table_of(channel).tags))
        for o in channel.outcomes:
            read = self._read.get(o, o)
            outline.append((read, o.prints, o.exit, o.exit_key, o.final))
            # With no rival, only the comparison of its schemas has anything to say.
            is_alone = len(channel.outcomes) == 1 and not (o.when or channel.open_by)
            outline.append(
                None if is_alone else (model.get(o.shape), model.get(o.when))
            )
        return outline

    def _is_new(self, written: Outcome) -> bool:
        return written not in self._read and written is not self._writer.unknown

    def _explained(self, misreading: Misreading) -> Gap:
        outcome, taken_for, code, shown_by, is_sure = misreading
        reader, writer = self._reader, self._writer
        facts: dict[str, Any] = {"proof": "refused" if is_sure else "undecided"}
        if shown_by:
            facts["witness"] = witness_of(shown_by[0], code, taken_for, reader, writer)
        hint = f"They take it for `{taken_for.name}`." if taken_for else ""
        if is_sure and not shown_by:
            hint = f"{hint} That happens at exit status {code}.".lstrip()
        cause = self._in_the_way(misreading)
        if cause and cause not in self._written and cause is not reader.unknown:
            facts["edit"] = "outcome", cause.place
            return self._gap("outcome-removed", Side(reader, cause), **facts)
        if self._is_new(outcome):
            return self._gap(
                "outcome-rerouted" if taken_for else "outcome-unreadable",
                Side(writer, outcome),
                edit=("outcome", outcome.place),
                read_at=reader.place,
                read="was added",
                written="its output",
                hint=hint,
                **facts,
            )
        before, after, edit = self._edited(outcome, cause)
        return self._gap(
            "outcome-rerouted",
            Side(writer, after),
            edit=edit,
            read_at=self._place(before, after),
            written_at=self._place(after, before),
            read="is chosen in another way",
            written=f"some output of `{outcome.name}`",
            hint=hint,
            **facts,
        )

    def _in_the_way(self, misreading: Misreading) -> Outcome | None:
        """The reader's outcome that wrongly takes a run, or whose `when` blocks it."""
        outcome, taken_for, code, shown_by, _ = misreading
        reader, read = self._reader, self._read.get(outcome)
        if taken_for or self._is_new(outcome):
            return taken_for
        if outcome.prints == "text":  # text that opens as JSON does is read as JSON
            json = (o for o in reader.outcomes if o.shape)
            return next(
                (o for o in json if outcome_goals.may_exit(reader, o, code)), None
            )
        if shown_by and not (read and read.when):
            for other in reader.outcomes:
                if other.when and accepts(other.when, shown_by[0]):
                    return other
        return None

    def _edited(
        self, outcome: Outcome, cause: Outcome | None
    ) -> tuple[Outcome, Outcome, object]:
        """Both versions of the outcome whose edit is to blame, and that edit."""
        own = self._read.get(outcome, outcome), outcome
        if cause not in self._written:
            return *own, between("route", own[0].place, own[1].place)
        assert cause
        before, after = cause, self._written[cause]
        if outcome in self._read:
            reader, writer = self._reader.outcomes, self._writer.outcomes
            was_first = reader.index(before) < reader.index(own[0])
            if was_first != (writer.index(after) < writer.index(outcome)):
                places = frozenset(o.place for o in (before, after, *own))
                return before, after, ("order", places)
            if self._same_when(before, after) and not self._same_when(*own):
                before, after = own
        return before, after, between("route", before.place, after.place)

    def _same_when(self, one: Outcome, other: Outcome) -> bool:
        return self._model.get(one.when) is self._model.get(other.when)

    def _place(self, outcome: Outcome, namesake: Outcome) -> Place:
        if outcome.when and not self._same_when(outcome, namesake):
            return outcome.place.at("when")
        if outcome.exit != namesake.exit:
            return outcome.place.at("exit")
        return outcome.place
