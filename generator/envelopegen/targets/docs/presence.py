"""Says when a key is present: within one record, and among several."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from envelopegen.model.relations import tag_keys, tags
from envelopegen.model.shapes import (
    Choice,
    Conditional,
    Constants,
    Constraint,
    Record,
    Shape,
)
from envelopegen.runtime._values import identity
from envelopegen.targets.docs.conditions import (
    as_record,
    condition,
    forbidden_keys,
    key_is,
    key_present,
    step,
)
from envelopegen.targets.docs.markdown import code
from envelopegen.targets.docs.speech import (
    Phrase,
    Words,
    both,
    bracketed,
    either,
    joined,
    phrase,
)

ALWAYS, OPTIONAL, NEVER = Phrase("always"), Phrase("optional"), Phrase("never")
_MOST_TAGS = 8
_FEW = 2
"""So many outcomes are simply named."""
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


def presences(record: Record) -> dict[str, Words]:
    found: dict[str, Words] = {
        key: ALWAYS if f.required else Phrase("always_now") if f.always else OPTIONAL
        for key, f in record.fields.items()
    }
    tests: dict[str, dict[str, list[Words]]] = {}
    for constraint in record.constraints:
        for key, name, words in _dependences(constraint, record):
            tests.setdefault(key, {}).setdefault(name, []).append(words)
    for key, by_phrase in tests.items():
        if found.get(key) is OPTIONAL:
            found[key] = joined(
                (
                    phrase(name, condition=either(map(bracketed, w)) if w[1:] else w[0])
                    for name, w in by_phrase.items()
                ),
                "; ",
            )
    return found | {key: NEVER for key in forbidden_keys(record) if key in found}


def _demands(branch: Shape | None) -> dict[str, Phrase]:
    record = as_record(branch)
    if not record:
        return {}
    required = {key: ALWAYS for key, f in record.fields.items() if f.required}
    return required | dict.fromkeys(forbidden_keys(record), NEVER)


def _dependences(
    constraint: Constraint, record: Record
) -> Iterator[tuple[str, str, Words]]:
    """Each key that a constraint demands or forbids, with the phrase and test for it."""
    if isinstance(constraint, Conditional):
        words = condition(constraint.test, record)
        then, otherwise = _demands(constraint.then), _demands(constraint.otherwise)
        for key in then | otherwise if words else ():
            pair = then.get(key, OPTIONAL), otherwise.get(key, OPTIONAL)
            if pair in _BY_BRANCHES and words:
                yield key, _BY_BRANCHES[pair], words
    elif isinstance(constraint, Choice) and len(constraint.shapes) <= _MOST_TAGS:
        yield from _by_branch(constraint.shapes, record)


def _by_branch(
    branches: Sequence[Shape], record: Record
) -> Iterator[tuple[str, str, Words]]:
    """Where the value of one key picks the branch, the other keys depend on that key."""
    records = [branch for branch in branches if isinstance(branch, Record)]
    for tag in records[0].fields if len(records) == len(branches) else ():
        fixed = [r.fields[tag].shape for r in records if tag in r.fields]
        values = [shape.values for shape in fixed if isinstance(shape, Constants)]
        is_sure = tag in record.fields and record.fields[tag].required
        is_sure = is_sure or all(tags(branch, tag) for branch in records)
        if is_sure and len(values) == len(records) and _are_distinct(values):
            break
    else:
        return
    demands = [_demands(branch) for branch in records]
    for key in {key: None for some in demands for key in some if key != tag}:
        each = [some.get(key, OPTIONAL) for some in demands]
        own = ALWAYS if ALWAYS in each else OPTIONAL
        rest = OPTIONAL if own is ALWAYS and OPTIONAL in each else NEVER
        chosen = [v for p, vs in zip(each, values, strict=True) if p is own for v in vs]
        if chosen:
            yield key, _BY_BRANCHES[own, rest], key_is(step(tag), chosen)


def _are_distinct(sets: Sequence[Sequence[Any]]) -> bool:
    every = [identity(value) for values in sets for value in values]
    return len(set(every)) == len(every)


def is_tagged(shapes: Sequence[Shape]) -> bool:
    """Whether the value of one key tells the shapes apart."""
    each = ([tags(s, key) or () for s in shapes] for key in tag_keys(shapes[:1]))
    return any(all(values) and _are_distinct(values) for values in each)


class Variants:
    """Records that share a table, and the words that single some of them out."""

    def __init__(self, records: Sequence[Case], total: int) -> None:
        self._records, self._total = records, total
        self._tags: dict[str, Counter[Hashable]] = {}
        self._leaders: dict[tuple[int, ...], str] = {}
        """The first key that exactly these records have, and always."""
        shapes = [case.shape for case in records if isinstance(case.shape, Record)]
        for key in tag_keys(shapes)[:_MOST_TAGS] if len(shapes) == total > 1 else ():
            holders = [tags(shape, key) for shape in shapes if key in shape.fields]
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
            if only and names and len(names) == len(set(names)):
                where = outcome_list(names)
                return phrase("presence_in", presence=words, outcomes=where)
            return joined([self._among(key, ALWAYS, indexes, False), words], ": ")
        prefix = "optional_" if words == OPTIONAL else "only_" * only
        test = self._test(key, cases)
        if not test and len(names) > _FEW:
            if only and words == ALWAYS and (others := self._others(indexes)):
                return phrase("except_in", outcomes=outcome_list(others))
            leader = self._leaders.get(tuple(indexes))
            test = None if leader is None else key_present(step(leader))
        if test:
            return phrase(f"{prefix}when", condition=test)
        return phrase(f"{prefix}in", outcomes=outcome_list(names)) if names else words

    def _others(self, indexes: list[int]) -> list[str]:
        """The outcomes of the other records, if it is clearly shorter to name those."""
        if len(self._records) < self._total or self._total - len(indexes) > 1:
            return []
        other = self._records[min(set(range(self._total)) - set(indexes))]
        is_apart = all(self._records[i].outcomes != other.outcomes for i in indexes)
        return [*other.outcomes] if is_apart else []

    def _test(self, key: str, cases: list[Case]) -> Words | None:
        """The values of a tag that exactly these records have, if that says more than names."""
        names = [name for case in cases for name in case.outcomes]
        is_named = 0 < len(names) == len(set(names))
        for tag in sorted(self._tags, key=key.__eq__):
            each = [tags(case.shape, tag) or () for case in cases]
            values = {identity(value): value for some in each for value in some}
            is_exact = sum(map(len, each)) == sum(self._tags[tag][v] for v in values)
            is_telling = tag != key and len(values) < min(
                len(self._tags[tag]), _FEW + 2
            )
            if all(each) and is_exact and (is_telling or not is_named):
                return key_is(step(tag), values.values())
        return None
