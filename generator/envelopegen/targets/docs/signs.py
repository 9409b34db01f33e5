"""How to tell an outcome from the others that a command has."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.judge.faults import accepts
from envelopegen.model.contract import Outcome
from envelopegen.model.facts import fixed_values, tag_keys, types_of
from envelopegen.model.shapes import Constants, Record, Shape, leaves
from envelopegen.runtime._exits import overlap
from envelopegen.runtime._values import identity
from envelopegen.targets.docs.conditions import (
    condition,
    forbidden_keys,
    key_is,
    key_present,
    step,
)
from envelopegen.targets.docs.speech import Phrase, Words, both, either, phrase

_MOST_SIGNS = 3


class _Mark(NamedTuple):
    """Something that is true of every value of an outcome."""

    words: Words
    holders: set[Outcome]
    """The outcomes of which it can be true, going by the keys that they document."""


class Signs:
    def __init__(self, outcomes: Sequence[Outcome], is_stream: bool) -> None:
        self._is_stream = is_stream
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

    def of(self, outcome: Outcome) -> Words:
        if outcome.shape is None:
            return Phrase(f"{outcome.stdout}_stdout")
        if outcome.when and (words := _in_full(outcome.when, outcome.shape)):
            return words
        if len(self._every) == 1:
            return Phrase("json_stdout")
        marks = []
        for mark in self._marks(outcome.shape):
            if mark.holders == {outcome}:
                return mark.words
            marks.append(mark)
        chosen: list[Words] = []
        left = self._every
        while marks and len(left) > 1 and len(chosen) < _MOST_SIGNS:
            each = [mark.holders & left if chosen else mark.holders for mark in marks]
            best = min(range(len(marks)), key=lambda index: len(each[index]))
            if len(each[best]) == len(left):
                break
            left = each[best] | {outcome}
            chosen.append(marks.pop(best).words)
        return self._settled(outcome, both(chosen), left)

    def _settled(self, own: Outcome, sign: Words, left: set[Outcome]) -> Words:
        """Add what decides among the outcomes that have the sign too."""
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

    def _marks(self, shape: Shape) -> Iterator[_Mark]:
        """Its tags, then its required keys, then its type."""
        for key in tag_keys([shape]):
            values = fixed_values(shape, key)
            if values and len(values) <= _MOST_SIGNS:
                fixed = (self._values[key, identity(value)] for value in values)
                loose = {
                    outcome
                    for outcome, other in self._loose.get(key, ())
                    if any(accepts(other, value) for value in values)
                }
                yield _Mark(key_is(step(key), values), loose.union(*fixed))
        variants = leaves(shape)
        records = [variant for variant in variants if isinstance(variant, Record)]
        for key in records[0].fields if len(records) == len(variants) else ():
            if all(key in r.fields and r.fields[key].required for r in records):
                yield _Mark(key_present(step(key)), self._keys.get(key, set()))
        if 0 < len(kinds := sorted(types_of(shape))) <= _MOST_SIGNS:
            holders = set().union(*(self._types[kind] for kind in kinds))
            yield _Mark(phrase("it_is", value=either(kinds)), holders)


def _in_full(test: Shape, subject: Shape) -> Words:
    """A test in words, unless part of it would need a link."""
    linked: list[Shape] = []

    def link(shape: Shape) -> Words:
        linked.append(shape)
        return ""

    words = condition(test, subject, link)
    return "" if linked else words
