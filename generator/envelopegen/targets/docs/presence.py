"""Picks the phrase for when a key is present: within one record, and among several."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from envelopegen.contract.fitting.tags import decisive_tag
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.shapes import (
    Choice,
    Conditional,
    Constraint,
    Record,
    Shape,
)
from envelopegen.runtime.dispatch import fixed_values, ranked_tags
from envelopegen.targets.docs.conditions import (
    Link,
    as_record,
    condition,
    forbidden_keys,
    key_is,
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
from envelopegen.targets.translations.translation import Translation
from envelopegen.text.markdown import code

ALWAYS, OPTIONAL, NEVER = Phrase("always"), Phrase("optional"), Phrase("never")
DEPENDS = Phrase("depends")
"""For a key whose conditions are given in sentences."""
_MOST_TAGS = 8
_BY_BRANCHES = {
    (ALWAYS, NEVER): "only_when",
    (NEVER, ALWAYS): "unless",
    (ALWAYS, OPTIONAL): "always_when",
    (OPTIONAL, ALWAYS): "always_unless",
    (OPTIONAL, NEVER): "optional_when",
    (NEVER, OPTIONAL): "optional_unless",
}
"""The phrase for a key's presence where a test holds, and where it does not."""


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


def among_variants(
    records: Sequence[Shape], own: Mapping[Shape, Words], *, alone: bool
) -> Words:
    """Join a key's presence in some of the tagged records that share a table.

    `alone` says that the key has no other row.
    """
    groups: dict[Words, list[Shape]] = {}
    for record, words in own.items():
        groups.setdefault(words, []).append(record)
    if len(groups) == 1 and len(own) == len(records):
        return next(iter(groups))
    said = []
    for words, some in groups.items():
        name = "only_when" if alone and len(groups) == 1 and words == ALWAYS else "when"
        when = phrase(
            "optional_when" if words == OPTIONAL else name,
            condition=picking(some, records),
        )
        said.append(
            when if words in (ALWAYS, OPTIONAL) else joined([when, words], ": ")
        )
    return joined(said, "; ")


def picking(some: Iterable[Shape], records: Sequence[Shape]) -> Words:
    """The values of the tag that pick out some of the records."""
    tag = decisive_tag(records)
    assert tag is not None
    return key_is(
        step(tag), (value for shape in some for value in fixed_values(shape, tag) or ())
    )
