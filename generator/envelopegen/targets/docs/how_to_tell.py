"""How to tell an outcome from the others that a command has."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.model.contract import Outcome, Prints
from envelopegen.contract.model.facts import describes_the_rest, fixed_keys, types_of
from envelopegen.contract.model.shapes import Constants, Record, Shape
from envelopegen.runtime import ChannelName, identity, overlap
from envelopegen.runtime.dispatch import fixed_values
from envelopegen.runtime.shapes import leaves
from envelopegen.targets.docs.conditions import (
    as_record,
    condition,
    forbidden_keys,
    key_is,
    key_present,
    step,
)
from envelopegen.targets.docs.text import (
    Phrase,
    Words,
    both,
    channel_name,
    either,
    phrase,
)

_MOST_TESTS = 3


class _Test(NamedTuple):
    """Something that is true of every value of an outcome."""

    words: Words
    holders: set[Outcome]
    """The outcomes of which it can be true, going by the keys that they document."""


class HowToTell:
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
            return self._as_last(sign) if is_rivalled else sign
        if outcome.when and (words := _in_full(outcome.when, outcome.shape)):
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
            return words if is_in_order else self._settled(outcome, words, rivals)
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
        return self._settled(outcome, both(chosen), left)

    def _as_last(self, sign: Words) -> Words:
        return phrase(
            "sign_unless_own" if self._on_overview else "sign_otherwise", sign=sign
        )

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
        if not sign:
            return Phrase("otherwise" if is_last else "by_schema")
        return self._as_last(sign) if is_last else phrase("sign_by_schema", sign=sign)

    def _tests(self, shape: Shape) -> Iterator[_Test]:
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
                yield _Test(key_is(step(key), values), loose.union(unlisted, *fixed))
        variants = leaves(shape)
        records = [variant for variant in variants if isinstance(variant, Record)]
        keys = records[0].fields if len(records) == len(variants) else ()
        for key in keys:
            if all(key in r.fields and r.fields[key].required for r in records):
                yield _Test(
                    key_present(step(key)), self._keys.get(key, set()) | self._partial
                )
        if 0 < len(kinds := sorted(types_of(shape))) <= _MOST_TESTS:
            holders = set().union(*(self._types[kind] for kind in kinds))
            yield _Test(phrase("it_is", value=either(kinds)), holders)


def _rules_out(test: Shape, shape: Shape) -> bool:
    """Whether a test wants other values at some key than those that a shape fixes."""
    record = as_record(test)
    return record is not None and any(
        (values := fixed_values(shape, key))
        and not any(accepts(field.shape, v) for v in values)
        for key, field in record.fields.items()
    )


def _in_full(test: Shape, subject: Shape) -> Words:
    """A test in words, unless part of it would need a link."""
    linked: list[Shape] = []

    def link(shape: Shape) -> Words:
        linked.append(shape)
        return ""

    words = condition(test, subject, link)
    return "" if linked else words
