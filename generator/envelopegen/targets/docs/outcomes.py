"""The table of a command's outcomes: when each happens, and how to tell them apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.fitting.relations import includes
from envelopegen.contract.model.contract import (
    Channel,
    Command,
    Contract,
    Outcome,
    Prints,
)
from envelopegen.contract.model.facts import describes_the_rest, fixed_keys, types_of
from envelopegen.contract.model.shapes import Constants, Record, Shape
from envelopegen.runtime import ChannelName, allows, identity, overlap
from envelopegen.runtime.dispatch import fixed_values
from envelopegen.runtime.shapes import leaves
from envelopegen.targets.wording.conditions import (
    as_record,
    condition,
    forbidden_keys,
    key_is,
    key_present,
    path_code,
    step,
)
from envelopegen.targets.wording.words import (
    Phrase,
    Words,
    anchored,
    both,
    channel_name,
    either,
    joined,
    phrase,
    prose,
)
from envelopegen.text.markdown import code

_MOST_TESTS = 3


class _Sign(NamedTuple):
    """Something that is true of every value of an outcome."""

    words: Words
    holders: set[Outcome]
    """The outcomes of which it can be true, going by the keys that they document."""


class HowToTell:
    """Says how to tell an outcome from the others that a command has."""

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        is_stream: bool,
        channel: ChannelName,
        *,
        on_overview: bool = False,
    ) -> None:
        self._outcomes, self._on_overview = outcomes, on_overview
        self._partial: set[Outcome] = set()
        """The outcomes that may have any key."""
        self._is_stream, self._channel = is_stream, channel
        self._order = {o: index for index, o in enumerate(outcomes) if o.shape}
        self._every = set(self._order)
        self._keys: dict[str, set[Outcome]] = {}
        self._values: dict[tuple[str, Hashable], set[Outcome]] = {}
        self._loose: dict[str, list[tuple[Outcome, Shape]]] = {}
        self._types: dict[str, set[Outcome]] = {}
        for outcome in self._order:
            assert outcome.shape
            for variant in leaves(outcome.shape):
                self._note(outcome, variant)

    def _note(self, outcome: Outcome, shape: Shape) -> None:
        for kind in types_of(shape):
            self._types.setdefault(kind, set()).add(outcome)
        if not isinstance(shape, Record):
            self._partial |= {outcome} if "object" in types_of(shape) else set()
            return
        if (
            shape.about.partial
            or not shape.fields
            or shape.patterns
            or describes_the_rest(shape)
        ):
            self._partial.add(outcome)
        for key in shape.fields.keys() - forbidden_keys(shape):
            self._keys.setdefault(key, set()).add(outcome)
            inner = shape.fields[key].shape
            if isinstance(inner, Constants):
                for value in inner.values:
                    self._values.setdefault((key, identity(value)), set()).add(outcome)
            else:
                self._loose.setdefault(key, []).append((outcome, inner))

    def holding(self, prints: Prints) -> Words:
        """Says that the channel holds JSON, text or nothing."""
        if self._channel == "stdout":
            return Phrase(f"{prints}_stdout")
        if self._channel == "file" and prints == "empty":
            return Phrase("empty_file")
        return phrase(f"{prints}_channel", channel=channel_name(self._channel))

    def of(self, outcome: Outcome) -> Words:
        if outcome.shape is None:
            earlier = self._outcomes[: self._outcomes.index(outcome)]
            is_rivalled = any(
                o.prints == outcome.prints and overlap(o.exit, outcome.exit)
                for o in earlier
            )
            sign = self.holding(outcome.prints)
            if self._is_stream and outcome.final and outcome.prints == "empty":
                sign = Phrase("no_final_record")
            return self._as_last_resort(sign) if is_rivalled else sign
        if outcome.when and (words := _without_links(outcome.when, outcome.shape)):
            # Once it holds, only outcomes with a `when` are tried after those before it.
            left = self._every.intersection(
                *(test.holders for test in self._tests(outcome.when))
            )
            left = {
                o for o in left if not (o.shape and _rules_out(outcome.when, o.shape))
            }
            rivals = {
                o for o in left if o.when or self._order[o] < self._order[outcome]
            }
            is_in_order = not self._on_overview and all(
                self._order[o] <= self._order[outcome] for o in rivals
            )
            return words if is_in_order else self._with_tiebreak(outcome, words, rivals)
        if len(self._every) == 1:
            return self.holding("json")
        tests = []
        for test in self._tests(outcome.shape):
            if test.holders == {outcome}:
                return test.words
            tests.append(test)
        chosen: list[Words] = []
        left = self._every
        while tests and len(left) > 1 and len(chosen) < _MOST_TESTS:
            each = [test.holders & left if chosen else test.holders for test in tests]
            best = min(range(len(tests)), key=lambda index: len(each[index]))
            if len(each[best]) == len(left):
                break
            left = each[best] | {outcome}
            chosen.append(tests.pop(best).words)
        if not chosen and tests and self._on_overview:
            chosen.append(tests[0].words)
        return self._with_tiebreak(outcome, both(chosen), left)

    def _as_last_resort(self, sign: Words) -> Words:
        return phrase(
            "sign_unless_own" if self._on_overview else "sign_otherwise", sign=sign
        )

    def _with_tiebreak(self, own: Outcome, sign: Words, left: set[Outcome]) -> Words:
        """Add how to choose among the outcomes that pass the same tests."""
        rivals = [
            other
            for other in left
            if other is not own and (self._is_stream or overlap(own.exit, other.exit))
        ]
        if not rivals:
            return sign or Phrase("by_exit")
        is_last = all(self._order[other] < self._order[own] for other in rivals)
        if not sign:
            return Phrase("otherwise" if is_last else "by_schema")
        return (
            self._as_last_resort(sign)
            if is_last
            else phrase("sign_by_schema", sign=sign)
        )

    def _tests(self, shape: Shape) -> Iterator[_Sign]:
        """Its tags, then its required keys, then its type."""
        for key in fixed_keys([shape]):
            values = fixed_values(shape, key)
            if values and len(values) <= _MOST_TESTS:
                fixed = (
                    self._values.get((key, identity(value)), set()) for value in values
                )
                loose = {
                    outcome
                    for outcome, other in self._loose.get(key, ())
                    if any(accepts(other, value) for value in values)
                }
                unlisted = self._partial - self._keys.get(key, set())
                yield _Sign(key_is(step(key), values), loose.union(unlisted, *fixed))
        variants = leaves(shape)
        records = [variant for variant in variants if isinstance(variant, Record)]
        keys = records[0].fields if len(records) == len(variants) else ()
        for key in keys:
            if all(key in r.fields and r.fields[key].required for r in records):
                yield _Sign(
                    key_present(step(key)), self._keys.get(key, set()) | self._partial
                )
        if 0 < len(kinds := sorted(types_of(shape))) <= _MOST_TESTS:
            holders = set().union(*(self._types[kind] for kind in kinds))
            yield _Sign(phrase("it_is", value=either(kinds)), holders)


def _rules_out(test: Shape, shape: Shape) -> bool:
    """Whether a test wants other values at some key than those that a shape fixes."""
    record = as_record(test)
    return record is not None and any(
        (values := fixed_values(shape, key))
        and not any(accepts(field.shape, v) for v in values)
        for key, field in record.fields.items()
    )


def _without_links(test: Shape, subject: Shape) -> Words:
    """A test in words, unless part of it would need a link."""
    linked: list[Shape] = []

    def link(shape: Shape) -> Words:
        linked.append(shape)
        return ""

    words = condition(test, subject, link)
    return "" if linked else words


class OutcomeLine(NamedTuple):
    name: Words
    exit: Words
    sign: Words
    meaning: Words


class OutcomeLabel(NamedTuple):
    """How a table names an outcome, and the anchor of its row if it has one."""

    name: Words
    anchor: str = ""


def description(outcome: Outcome) -> str:
    shape = outcome.shape
    return outcome.about.description or (shape.about.description if shape else "")


def outcome_lines(
    channels: Sequence[Channel], names: Mapping[Outcome, OutcomeLabel]
) -> list[OutcomeLine]:
    """For a channel and its fallbacks."""
    lines: list[OutcomeLine] = []
    for channel in channels:
        is_fallback = channel is not channels[0]
        how_to_tell = HowToTell(channel.outcomes, channel.is_stream, channel.name)
        lines += _lines(
            channel.outcomes, names, how_to_tell, channel.is_stream, is_fallback
        )
    return lines


def shared_lines(
    contract: Contract, names: Mapping[Outcome, OutcomeLabel]
) -> list[OutcomeLine]:
    """For the overview. Each sign must hold beside the own outcomes of any command."""
    lines: list[OutcomeLine] = []
    for name in dict.fromkeys(outcome.channel for outcome in contract.shared):
        some = [outcome for outcome in contract.shared if outcome.channel == name]
        channels = (
            p
            for c in contract.commands
            for p in c.channels
            if not set(some).isdisjoint(p.outcomes)
        )
        own = dict.fromkeys(
            o for channel in channels for o in channel.outcomes if not o.shared
        )
        how_to_tell = HowToTell(
            [*own, *some], False, name or "stdout", on_overview=True
        )
        lines += _lines(some, names, how_to_tell, False, name is not None)
    return lines


def _lines(
    outcomes: Sequence[Outcome],
    names: Mapping[Outcome, OutcomeLabel],
    how_to_tell: HowToTell,
    is_stream: bool,
    names_channel: bool,
) -> Iterator[OutcomeLine]:
    for outcome in outcomes:
        final = Phrase("final") if is_stream and outcome.final and outcome.shape else ""
        meaning = joined([prose(description(outcome)), final])
        sign = how_to_tell.of(outcome)
        if names_channel and outcome.shape:
            sign = both([how_to_tell.holding("json"), sign])
        name, anchor = names[outcome]
        yield OutcomeLine(
            name, _exit(outcome), sign, anchored(anchor, meaning) if anchor else meaning
        )


def _exit(outcome: Outcome) -> Words:
    exits = outcome.exit
    words = (
        either(map(str, exits)) if isinstance(exits, tuple) else Phrase(f"{exits}_exit")
    )
    if outcome.exit_key:
        key = path_code("".join(map(step, outcome.exit_key)))
        return phrase("exit_equals", status=words, key=key)
    return words


def exit_lines(meanings: Mapping[int, str]) -> list[tuple[str, Words]]:
    return [(str(status), prose(meanings[status])) for status in sorted(meanings)]


def with_known_exits(
    lines: list[tuple[str, Words]], command: Command
) -> list[tuple[str, Words]]:
    """A status that has no meaning written for it gets the outcomes that allow it."""
    found = {int(status): meaning for status, meaning in lines}
    endings = [
        o
        for channel in command.own.with_fallbacks
        for o in channel.outcomes
        if not (channel.ends and channel.goes_on_after(o))
    ]
    for status in command.known_exits or ():
        allowed = [o for o in endings if allows(o.exit, status)]
        names = (
            code(o.name)
            for index, o in enumerate(allowed)
            if not any(_takes_all_of(earlier, o) for earlier in allowed[:index])
        )
        found.setdefault(status, either(names))
    return [(str(status), found[status]) for status in sorted(found)]


def _takes_all_of(earlier: Outcome, later: Outcome) -> bool:
    if earlier.when or earlier.exit_key or earlier.channel != later.channel:
        return False
    return bool(earlier.shape and later.shape and includes(earlier.shape, later.shape))


def exit_meanings(command: Command, general: Mapping[int, str]) -> dict[int, str]:
    """The command's own meanings, and the general ones of the statuses that it can have."""
    exits = {
        outcome.exit
        for channel in command.own.with_fallbacks
        for outcome in channel.outcomes
    }
    possible = {s: m for s, m in general.items() if any(allows(e, s) for e in exits)}
    return possible | dict(command.exit_codes)


def framing(channel: Channel) -> Words:
    where = _channel(channel)
    sentences: list[Words] = (
        [phrase("aside", channel=where)] if channel.is_aside else []
    )
    if channel.name != "stdout" or channel.framing == "concatenated" or channel.prose:
        sentences.append(phrase(f"in_{channel.framing}", channel=where))
    else:
        sentences.append(Phrase("stream" if channel.is_stream else "document"))
    if channel.is_stream and channel.ends:
        sentences.append(Phrase("stream_ends"))
    if channel.open_by:
        sentences.append(phrase("stream_is_open", key=path_code(step(channel.open_by))))
    if channel.prose:
        sentences.append(Phrase("prose"))
    for other in channel.fallbacks:
        said = phrase("fallback", channel=_channel(other))
        sentences.append(joined([said, Phrase("prose") if other.prose else ""]))
    return joined(sentences)


def _channel(channel: Channel) -> Words:
    if channel.name != "file" or channel.file is None:
        return channel.name
    option, name = either(map(code, channel.file.options)), channel.file.name
    if option and name:
        return phrase("file_by_either", option=option, name=code(name))
    return (
        phrase("file_by_option", option=option)
        if option
        else phrase("file_by_name", name=code(name))
    )
