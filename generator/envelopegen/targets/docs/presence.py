"""Picks the phrase for when a key is present: within one record, and among several."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.markdown import code
from envelopegen.model.contract import Contract
from envelopegen.model.facts import fixed_keys, fixed_values
from envelopegen.model.shapes import Choice, Conditional, Constraint, Record, Shape
from envelopegen.plan.tags import decisive_tag, ranked_tags
from envelopegen.runtime import identity
from envelopegen.targets.docs.conditions import (
    Link,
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
    bracketed,
    either,
    joined,
    phrase,
)
from envelopegen.targets.docs.translator import Translator
from envelopegen.translations.translation import Translation

ALWAYS, OPTIONAL, NEVER = Phrase("always"), Phrase("optional"), Phrase("never")
DEPENDS = Phrase("depends")
"""For a key whose conditions are given in sentences."""
_MOST_TAGS = 8
_FEW = 2
"""Up to this many outcomes are listed by name."""
_BY_BRANCHES = {
    (ALWAYS, NEVER): "only_when",
    (NEVER, ALWAYS): "unless",
    (ALWAYS, OPTIONAL): "always_when",
    (OPTIONAL, ALWAYS): "always_unless",
    (OPTIONAL, NEVER): "optional_when",
    (NEVER, OPTIONAL): "optional_unless",
}
"""The phrase for a key's presence where a test holds, and where it does not."""


class Case(NamedTuple):
    """A shape that a value may have, and the outcomes in which it has it."""

    shape: Shape
    outcomes: tuple[str, ...] = ()


def outcome_list(names: Iterable[str]) -> Words:
    return both(map(code, names))


def presences(record: Record, dependent: dict[str, Words]) -> dict[str, Words]:
    found: dict[str, Words] = {
        key: ALWAYS if f.required else Phrase("always_now") if f.always else OPTIONAL
        for key, f in record.fields.items()
    }
    found |= dependent
    return found | {key: NEVER for key in forbidden_keys(record) if key in found}


def presence_in_english(record: Record, contract: Contract) -> dict[str, str]:
    """For docstrings: the keys that are neither simply required nor simply optional."""
    say = Translator(Translation(contract, "en", {}))
    found = presences(record, dependent_keys(record, lambda _: "its schema"))
    return {
        k: say(words) for k, words in found.items() if words not in (ALWAYS, OPTIONAL)
    }


def dependent_keys(record: Record, link: Link) -> dict[str, Words]:
    """The presence of each optional key that a condition demands or forbids."""
    tests: dict[str, dict[str, list[Words]]] = {}
    for constraint in record.constraints:
        for key, name, words in _dependences(constraint, record, link):
            field = record.fields.get(key)
            if field and not field.required and not field.always:
                tests.setdefault(key, {}).setdefault(name, []).append(words)
    return {key: _combined(by_phrase) for key, by_phrase in tests.items()}


def _combined(tests: dict[str, list[Words]]) -> Words:
    """One phrase for all the conditions on a key, or `DEPENDS` if no phrase fits."""

    def series(name: str) -> Words:
        some = list(dict.fromkeys(tests[name]))
        join = both if name in ("optional_when", "always_unless") else either
        return join(map(bracketed, some)) if some[1:] else some[0]

    if tests.keys() == {"always_when", "optional_unless"}:
        always, never = series("always_when"), series("optional_unless")
        return phrase("always_never", always=always, never=never)
    name, *others = tests
    is_ambiguous = name in ("only_when", "unless") and len(set(tests[name])) > 1
    if others or is_ambiguous or not name:
        return DEPENDS
    return phrase(name, condition=series(name))


def demands(branch: Shape | None) -> dict[str, Phrase]:
    record = as_record(branch)
    if not record:
        return {}
    required = {key: ALWAYS for key, f in record.fields.items() if f.required}
    return required | dict.fromkeys(forbidden_keys(record), NEVER)


def _dependences(
    constraint: Constraint, record: Record, link: Link
) -> Iterator[tuple[str, str, Words]]:
    """Each key that a constraint demands or forbids, with the phrase and test for it."""
    if isinstance(constraint, Conditional):
        then, otherwise = demands(constraint.then), demands(constraint.otherwise)
        words = condition(constraint.test, record, link) if then or otherwise else ""
        for key in then | otherwise:
            pair = then.get(key, OPTIONAL), otherwise.get(key, OPTIONAL)
            yield key, _BY_BRANCHES.get(pair, "") if words else "", words
    elif isinstance(constraint, Choice) and len(constraint.shapes) <= _MOST_TAGS:
        yield from _by_branch(constraint.shapes, record)


def _by_branch(
    branches: Sequence[Shape], record: Record
) -> Iterator[tuple[str, str, Words]]:
    """Where the value of one key picks the branch, the other keys depend on that key."""
    records = [branch for branch in branches if isinstance(branch, Record)]
    tags = ranked_tags(records, optional=True) if len(records) == len(branches) else []
    tag = next(
        (t for t in tags if t.is_decisive and _is_there(t.key, record, records)), None
    )
    if tag is None:
        return
    asked = [demands(branch) for branch in records]
    for key in {key: None for some in asked for key in some if key != tag.key}:
        each = [some.get(key, OPTIONAL) for some in asked]
        own = ALWAYS if ALWAYS in each else OPTIONAL
        pairs = [(own, NEVER)]
        if own is ALWAYS and OPTIONAL in each:
            pairs = [(ALWAYS, OPTIONAL), (NEVER, OPTIONAL)]
        for pair in pairs:
            picked = {r for r, p in zip(records, each, strict=True) if p is pair[0]}
            chosen = [
                v for mark, v in tag.values.items() if tag.holders[mark][0] in picked
            ]
            if chosen:
                yield key, _BY_BRANCHES[pair], key_is(step(tag.key), chosen)


def _is_there(key: str, record: Record, branches: list[Record]) -> bool:
    """Whether the record requires a key, or else every branch does."""
    if key in record.fields and record.fields[key].required:
        return True
    return all(branch.fields[key].required for branch in branches)


class Variants:
    """Records that share a table, and the words that single some of them out."""

    def __init__(self, records: Sequence[Case], total: int) -> None:
        self._records, self._total = records, total
        self._tags: dict[str, Counter[Hashable]] = {}
        self._counts = Counter(name for case in records for name in case.outcomes)
        """How many of the records each outcome has."""
        self._leaders: dict[tuple[int, ...], str] = {}
        """The first key that is always in a set of records, and in no other."""
        shapes = [case.shape for case in records if isinstance(case.shape, Record)]
        for key in fixed_keys(shapes)[:_MOST_TAGS] if total > 1 else ():
            holders = [
                fixed_values(shape, key) for shape in shapes if key in shape.fields
            ]
            if None not in holders:
                every = (identity(v) for values in holders for v in values or ())
                self._tags[key] = Counter(every)

    def presence(self, key: str, own: dict[int, Words], alone: bool) -> Words:
        """Join a key's presence in some of the records. `alone` if it has no other row."""
        groups: dict[Words, list[int]] = {}
        for index, words in own.items():
            groups.setdefault(words, []).append(index)
        if len(groups) == 1 and len(own) == self._total:
            return next(iter(groups))
        only = alone and len(groups) == 1
        said = joined(
            (self._among(key, *group, only) for group in groups.items()), "; "
        )
        if only and ALWAYS in groups:
            self._leaders.setdefault(tuple(own), key)
        return said

    def _among(self, key: str, words: Words, indexes: list[int], only: bool) -> Words:
        cases = [self._records[index] for index in indexes]
        names = [name for case in cases for name in case.outcomes]
        if words not in (ALWAYS, OPTIONAL):
            if only and self._is_named(cases):
                where = outcome_list(names)
                return phrase("presence_in", presence=words, outcomes=where)
            return joined([self._among(key, ALWAYS, indexes, False), words], ": ")
        prefix = "optional_" if words == OPTIONAL else "only_" if only else ""
        test = self._test(key, cases)
        if not test and not self._is_named(cases):
            return self._by_outcome(key, words, indexes)
        if not test and len(names) > _FEW:
            if only and words == ALWAYS and (others := self._others(indexes)):
                return phrase("except_in", outcomes=outcome_list(others))
            leader = self._leaders.get(tuple(indexes))
            test = None if leader is None else key_present(step(leader))
        if test:
            return phrase(f"{prefix}when", condition=test)
        return phrase(f"{prefix}in", outcomes=outcome_list(names))

    def _is_named(self, cases: list[Case]) -> bool:
        """Whether these are all the records of their outcomes."""
        names = Counter(name for case in cases for name in case.outcomes)
        return bool(names) and all(self._counts[n] == names[n] for n in names)

    def _by_outcome(self, key: str, words: Words, indexes: list[int]) -> Words:
        """The presence of a key in records that no one tag or list of outcomes picks out."""
        groups: dict[tuple[str, ...], list[int]] = {}
        for index in indexes:
            groups.setdefault(self._records[index].outcomes, []).append(index)
        if len(groups) > 1:
            each = (self._among(key, words, some, False) for some in groups.values())
            return joined(each, "; ")
        [names] = groups
        shapes = [case.shape for case in self._records if case.outcomes == names]
        if (tag := decisive_tag(shapes)) is None:
            return phrase("optional_in", outcomes=outcome_list(names))
        values = [
            v for i in indexes for v in fixed_values(self._records[i].shape, tag) or ()
        ]
        name = "when" if words == ALWAYS else "optional_when"
        said = phrase(name, condition=key_is(step(tag), values))
        where = outcome_list(names)
        return joined([phrase("in", outcomes=where), said], ": ") if names else said

    def _others(self, indexes: list[int]) -> list[str]:
        """The outcomes of the other records, if it is clearly shorter to name those."""
        if len(self._records) < self._total or self._total - len(indexes) > 1:
            return []
        other = self._records[min(set(range(self._total)) - set(indexes))]
        is_apart = all(self._records[i].outcomes != other.outcomes for i in indexes)
        return [*other.outcomes] if is_apart else []

    def _test(self, key: str, cases: list[Case]) -> Words | None:
        """A tag's values that pick out exactly these records, if shorter than their names."""
        is_named = self._is_named(cases)
        for tag in sorted(self._tags, key=key.__eq__):
            each = [fixed_values(case.shape, tag) or () for case in cases]
            values = {identity(value): value for some in each for value in some}
            is_exact = sum(map(len, each)) == sum(self._tags[tag][v] for v in values)
            is_shorter = tag != key and len(values) < min(
                len(self._tags[tag]), _FEW + 2
            )
            if all(each) and is_exact and (is_shorter or not is_named):
                return key_is(step(tag), values.values())
        return None
