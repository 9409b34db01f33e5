"""The table of a command's outcomes: when each happens, and how to tell them apart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.runtime import allows
from envelopegen.targets.docs.conditions import path_code, step
from envelopegen.targets.docs.how_to_tell import HowToTell
from envelopegen.targets.docs.text import Phrase, Words, either, joined, phrase, prose


class OutcomeLine(NamedTuple):
    name: Words
    exit: Words
    sign: Words
    meaning: Words


def description(outcome: Outcome) -> str:
    shape = outcome.shape
    return outcome.about.description or (shape.about.description if shape else "")


def outcome_lines(
    outcomes: Sequence[Outcome], names: Mapping[Outcome, Words], is_stream: bool
) -> list[OutcomeLine]:
    how_to_tell = HowToTell(outcomes, is_stream)
    lines = []
    for outcome in outcomes:
        final = Phrase("final") if is_stream and outcome.final and outcome.shape else ""
        meaning = joined([prose(description(outcome)), final])
        sign = how_to_tell.of(outcome)
        lines.append(OutcomeLine(names[outcome], _exit(outcome), sign, meaning))
    return lines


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


def exit_meanings(command: Command, general: Mapping[int, str]) -> dict[int, str]:
    """The command's own meanings, and the general ones of the statuses that it can have."""
    exits = {outcome.exit for outcome in command.outcomes}
    possible = {s: m for s, m in general.items() if any(allows(e, s) for e in exits)}
    return possible | dict(command.exit_codes)


def framing(command: Command) -> Words:
    if command.framing == "document":
        return Phrase("document")
    sentences: list[Words] = [Phrase("stream")]
    if command.ends:
        sentences.append(Phrase("stream_ends"))
    if command.open_by:
        sentences.append(phrase("stream_is_open", key=path_code(step(command.open_by))))
    return joined(sentences)
