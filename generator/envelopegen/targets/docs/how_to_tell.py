"""How to tell an outcome from the others that a command has."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.judge.faults import accepts
from envelopegen.model.contract import Outcome, Prints
from envelopegen.model.facts import fixed_keys, fixed_values, types_of
from envelopegen.model.shapes import Constants, Record, Shape, leaves
from envelopegen.runtime import Channel, identity, overlap
from envelopegen.targets.docs.conditions import (
    condition,
    forbidden_keys,
    key_is,
    key_present,
    step,
)
from envelopegen.targets.docs.text import Phrase, Words, both, either, phrase

_MOST_TESTS = 3


class _Test(NamedTuple):
    """Something that is true of every value of an outcome."""

    words: Words
    holders: set[Outcome]
    """The outcomes of which it can be true, going by the keys that they document."""


class HowToTell:
    def __init__(
        self, outcomes: Sequence[Outcome], is_stream: bool, channel: Channel
    ) -> None:
        self._is_stream, self._channel = is_stream, channel
        self._order = {o: index for index, o in enumerate(outcomes) if o.shape}
        self._every = set(self._order)
        self._keys: dict[str, set[Outcome]] = {}
        self._values: dict[tuple[str, Hashable], set[Outcome]] = {}
        self._loose: dict[str, list[tuple[Outcome, Shape]]] = {}
        self._types: dict[str, set[Outcome]] = {}
        for outcome in self._order:
            for variant in leaves(outcome.shape) if outcome.shape else ():
                self._note(outcome, variant)

    def _note(self, outcome: Outcome, shape: Shape) -> None:
        for kind in types_of(shape):
            self._types.setdefault(kind, set()).add(outcome)
        if not isinstance(shape, Record):
            return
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
        channel = Phrase("the_file") if self._channel == "file" else self._channel
        return phrase(f"{prints}_channel", channel=channel)

    def of(self, outcome: Outcome) -> Words:
        if outcome.shape is None:
            return self.holding(outcome.prints)
        if outcome.when and (words := _in_full(outcome.when, outcome.shape)):
            return words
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
        return self._settled(outcome, both(chosen), left)

    def _settled(self, own: Outcome, sign: Words, left: set[Outcome]) -> Words:
        """Add how to choose among the outcomes that pass the same tests."""
        rivals = [
            other
            for other in left
            if other is not own and (self._is_stream or overlap(own.exit, other.exit))
        ]
        if not rivals:
            return sign or Phrase("by_exit")
        is_last = all(self._order[other] < self._order[own] for other in rivals)
        name = "otherwise" if is_last else "by_schema"
        return phrase(f"sign_{name}", sign=sign) if sign else Phrase(name)

    def _tests(self, shape: Shape) -> Iterator[_Test]:
        """Its tags, then its required keys, then its type."""
        for key in fixed_keys([shape]):
            values = fixed_values(shape, key)
            if values and len(values) <= _MOST_TESTS:
                fixed = (self._values[key, identity(value)] for value in values)
                loose = {
                    outcome
                    for outcome, other in self._loose.get(key, ())
                    if any(accepts(other, value) for value in values)
                }
                yield _Test(key_is(step(key), values), loose.union(*fixed))
        variants = leaves(shape)
        records = [variant for variant in variants if isinstance(variant, Record)]
        for key in records[0].fields if len(records) == len(variants) else ():
            if all(key in r.fields and r.fields[key].required for r in records):
                yield _Test(key_present(step(key)), self._keys.get(key, set()))
        if 0 < len(kinds := sorted(types_of(shape))) <= _MOST_TESTS:
            holders = set().union(*(self._types[kind] for kind in kinds))
            yield _Test(phrase("it_is", value=either(kinds)), holders)


def _in_full(test: Shape, subject: Shape) -> Words:
    """A test in words, unless part of it would need a link."""
    linked: list[Shape] = []

    def link(shape: Shape) -> Words:
        linked.append(shape)
        return ""

    words = condition(test, subject, link)
    return "" if linked else words
