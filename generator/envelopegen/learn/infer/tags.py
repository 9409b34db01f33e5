"""Finds the tag of some objects, and splits them by it, or else by the keys they have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from envelopegen.learn.infer.maps_or_records import is_map
from envelopegen.learn.infer.objects import (
    Kind,
    Object,
    objects_in,
    types_clash,
    values_by_key,
)
from envelopegen.text.words import snake

SUCCESS_KEYS = ("success", "ok")
"""Boolean keys that say how a run went."""
_TAGS = ("type", "kind", "event", "op", "mode", "action", "reason", "tag", "typename")
_LIKELY_TAG = re.compile(r".*_(type|kind)|status|state|result|outcome|command|method")
_RECORD_TAG = re.compile(r"(message|msg|record|event|struct)_(type|kind)")
_IDENTITY = re.compile(
    r"(.*_)?(id|name|user|owner|author|host|path|file|key|token|secret|password)"
)
_TAG_VALUE = re.compile(r"[^\W\d_][\w.:/-]{0,39}")
_ENVELOPE = frozenset((*SUCCESS_KEYS, "schema", "schema_version", "schemaVersion"))
_MOST_BY_KEYS = 8
_MOST_BY_TAG = 200
_COMPARED = 24
"""How many kinds are compared, pair by pair, to see whether a tag decides the shape."""


def is_tag_name(key: str) -> bool:
    return snake(key) in _TAGS or bool(_RECORD_TAG.fullmatch(snake(key)))


def may_be_tag_name(key: str) -> bool:
    return is_tag_name(key) or bool(_LIKELY_TAG.fullmatch(snake(key)))


def split_into_kinds(objects: list[Object], *, whole: bool = False) -> list[Kind]:
    """`whole` objects are documents or records, where less evidence is needed."""
    if len(objects) < 2:
        return [Kind(objects)]
    return split_by_tag(objects, whole=whole) or split_by_keys(objects)


def split_by_tag(objects: list[Object], *, whole: bool) -> list[Kind]:
    """One kind for each value of the tag, then the untagged objects. Empty if no tag."""
    for key, values in _possible_tags(objects, whole):
        groups: dict[str, list[Object]] = {value: [] for value in values}
        rest: list[Object] = []
        for one in objects:
            (groups[one[key]] if key in one else rest).append(one)
        kinds = [Kind(group, {key: value}) for value, group in groups.items()]
        if _decides_shape(key, kinds, whole):
            return kinds + (split_by_keys(rest) if rest else [])
    return []


def kind_of_only_tag(records: list[Object]) -> list[Kind]:
    """The one kind of a stream that names its kinds, and has shown no other."""
    first = records[0] if records else {}
    for key, tag in first.items():
        is_tag = is_tag_name(key) and type(tag) is str and _TAG_VALUE.fullmatch(tag)
        if is_tag and all(one.get(key) == tag for one in records):
            return [Kind(records, {key: tag})]
    return []


def _possible_tags(
    objects: list[Object], whole: bool
) -> Iterator[tuple[str, list[str]]]:
    def rank(column: tuple[str, list[Any]]) -> tuple[bool, bool, int, int]:
        """A tag that every object has goes before one that only some have."""
        key, values = column
        name = snake(key)
        is_likely = is_tag_name(key) or name.endswith(("_type", "_kind"))
        return (
            not is_likely,
            len(values) < len(objects),
            not is_tag_name(key),
            (*_TAGS, name).index(name),
        )

    found = []
    for key, values in values_by_key(objects).items():
        partial_will_do = whole and is_tag_name(key)
        widespread = partial_will_do or len(values) == len(objects)
        if widespread and all(type(value) is str for value in values):
            found.append((key, values))
    for key, values in sorted(found, key=rank):
        distinct = list(dict.fromkeys(values))
        is_few = 1 < len(distinct) <= _MOST_BY_TAG
        if is_few and all(map(_TAG_VALUE.fullmatch, distinct)):
            yield key, distinct


def _decides_shape(key: str, kinds: list[Kind], whole: bool) -> bool:
    """Whether the shape follows the key. The less it sounds like a tag, the more it must."""
    name = snake(key)
    pairs = list(combinations(kinds[:_COMPARED], 2))
    if is_tag_name(key):
        if whole:
            return any(_has_own(a, b, 1) or _has_own(b, a, 1) for a, b in pairs)
        return any(_has_own(a, b, 1) and _has_own(b, a, 1) for a, b in pairs)
    repeated = all(len(kind.objects) > 1 for kind in kinds)
    if _LIKELY_TAG.fullmatch(name):
        if not (whole or repeated):
            return False
    elif _IDENTITY.fullmatch(name) or not (whole and repeated):
        return False
    return all(_has_own(a, b, 0) and _has_own(b, a, 0) for a, b in pairs)


def _has_own(kind: Kind, other: Kind, depth: int) -> bool:
    """Whether a kind always has something that the other never has."""
    if not kind.required <= other.keys:
        return True
    for key in kind.required:
        ours, theirs = kind.values_by_key[key], other.values_by_key[key]
        if types_clash(ours, theirs):
            return True
        inner, other_inner = objects_in(ours), objects_in(theirs)
        if (
            depth
            and inner
            and other_inner
            and _has_own(Kind(inner), Kind(other_inner), depth - 1)
            and not is_map(inner + other_inner, key)
        ):
            return True
    return False


def split_by_keys(objects: list[Object]) -> list[Kind]:
    """Kinds that each demand a key which the others lack. Optional keys split nothing."""
    cores: list[frozenset[str]] = []
    homes: dict[frozenset[str], int] = {}
    for keys, _ in Counter(map(frozenset, objects)).most_common():
        scores = [_likeness(keys, core) for core in cores]
        if scores and max(scores) >= 0:
            homes[keys] = scores.index(max(scores))
            cores[homes[keys]] &= keys
        elif len(cores) == _MOST_BY_KEYS:
            return [Kind(objects)]
        else:
            homes[keys] = len(cores)
            cores.append(keys)
    groups: dict[int, list[Object]] = {}
    for one in objects:
        groups.setdefault(homes[frozenset(one)], []).append(one)
    kinds = [Kind(group) for group in groups.values()]
    while pair := next(filter(_overlap, combinations(kinds, 2)), None):
        kinds = [kind for kind in kinds if kind not in pair] + [pair[0].joined(pair[1])]
    return kinds


def _overlap(pair: tuple[Kind, Kind]) -> bool:
    one, other = pair
    return one.has(other.required, {}) or other.has(one.required, {})


def _likeness(keys: frozenset[str] | set[str], other: frozenset[str] | set[str]) -> int:
    """Zero or more if two sets of keys share as much as the smaller has to itself."""
    own = min(len(keys - other), len(other - keys))
    if own and "error" in keys ^ other:  # it stands in place of a result
        return -1
    return len((keys & other) - _ENVELOPE) - own


def resembles(one: Object, required: set[str]) -> bool:
    """Whether an object is likely meant as a record that demands these keys."""
    return _likeness(set(one), required) >= 0


def distinguishing_words(kinds: Sequence[Kind]) -> list[str]:
    """A word for each kind: its tag, or a key that it alone demands. It may be empty."""
    uses = Counter(key for kind in kinds for key in kind.keys)
    demands = Counter(key for kind in kinds for key in kind.required)

    def word_for(kind: Kind) -> str:
        tags = (tag for tag in kind.tags.values() if isinstance(tag, str))
        own = [k for k in kind.objects[0] if k in kind.required and demands[k] == 1]
        own = [key for key in own if key not in _ENVELOPE]
        return next(tags, None) or min(own, key=uses.__getitem__, default="")

    return list(map(word_for, kinds))
