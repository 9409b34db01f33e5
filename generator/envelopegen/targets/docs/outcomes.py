"""The table of a command's outcomes: when each happens, and how to tell them apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.relations import tag_keys, tags
from envelopegen.model.shapes import Record, Shape, leaves
from envelopegen.runtime._outcomes import allows
from envelopegen.targets.docs.conditions import (
    condition,
    key_is,
    key_present,
    path_code,
    step,
)
from envelopegen.targets.docs.speech import (
    Phrase,
    Words,
    both,
    either,
    joined,
    phrase,
    prose,
)

_MOST_SIGNS = 3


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
    marks = {o: list(_marks(o.shape)) for o in outcomes if o.shape}
    uses = Counter(mark for some in marks.values() for mark in some)
    lines = []
    for outcome in outcomes:
        final = Phrase("final") if is_stream and outcome.final and outcome.shape else ""
        meaning = joined([prose(description(outcome)), final])
        sign = _sign(outcome, marks.get(outcome, []), uses, len(marks))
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


def _marks(shape: Shape) -> Iterator[Words]:
    """What is true of every value of a shape: its tags, then its required keys."""
    for key in tag_keys([shape]):
        values = tags(shape, key)
        if values and len(values) <= _MOST_SIGNS:
            yield key_is(step(key), values)
    variants = leaves(shape)
    records = [variant for variant in variants if isinstance(variant, Record)]
    for key in records[0].fields if len(records) == len(variants) else ():
        if all(key in r.fields and r.fields[key].required for r in records):
            yield key_present(step(key))


def _sign(
    outcome: Outcome, marks: list[Words], uses: Counter[Words], rivals: int
) -> Words:
    if outcome.shape is None:
        return Phrase(f"{outcome.stdout}_stdout")
    if outcome.when and (words := condition(outcome.when, outcome.shape)):
        return words
    own = [mark for mark in marks if uses[mark] == 1][:1]
    rare = sorted((m for m in marks if uses[m] < rivals), key=uses.__getitem__)
    tagged = [m for m in rare if isinstance(m, Phrase) and m.name == "key_is"]
    if own:
        return own[0] if own[0] in tagged else both([*tagged[:1], *own])
    repeats = {phrase("key_present", key=mark.blanks[0][1]) for mark in tagged}
    chosen = [mark for mark in rare if mark not in repeats][:_MOST_SIGNS]
    return both(chosen) or Phrase("otherwise" if rivals > 1 else "json_stdout")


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
