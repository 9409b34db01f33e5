"""The table of a command's outcomes: when each happens, and how to tell them apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from envelopegen.contract.model.contract import Channel, Command, Contract, Outcome
from envelopegen.runtime import allows
from envelopegen.targets.docs.conditions import path_code, step
from envelopegen.targets.docs.how_to_tell import HowToTell
from envelopegen.targets.docs.text import (
    Phrase,
    Words,
    anchored,
    both,
    either,
    joined,
    phrase,
    prose,
)
from envelopegen.text.markdown import code


class OutcomeLine(NamedTuple):
    name: Words
    exit: Words
    sign: Words
    meaning: Words


class Listed(NamedTuple):
    """How a table names an outcome, and the anchor of its row if it has one."""

    name: Words
    anchor: str = ""


def description(outcome: Outcome) -> str:
    shape = outcome.shape
    return outcome.about.description or (shape.about.description if shape else "")


def outcome_lines(
    channels: Sequence[Channel], names: Mapping[Outcome, Listed]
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
    contract: Contract, names: Mapping[Outcome, Listed]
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
    names: Mapping[Outcome, Listed],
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
        names = (code(o.name) for o in endings if allows(o.exit, status))
        found.setdefault(status, either(names))
    return [(str(status), found[status]) for status in sorted(found)]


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
