"""Tells a map, whose keys are data, from a record, whose keys are the tool's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from envelopegen.learn.infer.objects import Object, json_types, objects_in
from envelopegen.text.masking import formats, names
from envelopegen.text.words import singular, snake

_NAME = re.compile(r"[_$@#]{0,2}[^\W\d][\w .:()%?-]*")
_WORD = re.compile(r"[_$@#]{0,2}[^\W\d][\w-]*")
_DIGEST = re.compile(r"(?=.*\d)[0-9a-fA-F-]{12,}")
_PATH = re.compile(
    r"(\.{0,2}|~|[A-Za-z]:)[/\\].*"
    r"|.+\.(py[iw]?|ipynb|[cm]?[jt]sx?|rs|go|c|cc|cpp|h|hpp|cs|java|kt|rb|php|swift|sh"
    r"|sql|tf|s?css|html?|md|rst|txt|csv|jsonl?|ya?ml|toml|xml|ini|cfg|lock)"
)
"""A slash alone is not enough, as in the "r/s" of a table of rates."""
_MAP_NAMES = re.compile(
    r"(.*_)?(dependencies|env|environment|labels|annotations|scripts|headers|features"
    r"|variables|vars|parameters|outputs|tags|aliases|map|mapping)|.+_counts|(.*_)?(by|per)_.+"
)
_MANY_RECORDS = 5
_MANY_PASSING_RECORDS = 3
"""Keys that come and go between objects are stronger evidence."""
_MANY_SCALARS = 40


def is_map(objects: Sequence[Object], name: str) -> bool:
    """`name` is the key that the objects stand under, if there is one."""
    uses = Counter(chain.from_iterable(objects))
    if not uses or _has_secret(uses, name):
        return True
    data = sum(map(_is_data, uses))
    values = [value for one in objects for value in one.values()]
    if data == len(uses) or 2 * len([*filter(_PATH.fullmatch, uses)]) > len(uses):
        return True
    if not _uniform(values):
        return False
    if 3 * data >= len(uses) or _MAP_NAMES.fullmatch(snake(name)):
        return True
    fixed = [key for key, count in uses.items() if count == len(objects)]
    if _keys_repeat_inside(objects):
        return True
    of_records = json_types(values) == {"object"}
    if of_records and singular(snake(name)) != snake(name):
        return True
    if len(objects) > 1 and len(fixed) == len(uses):
        return len(uses) >= _MANY_SCALARS and of_records
    if 2 * sum(not _WORD.fullmatch(key) for key in uses) > len(uses):
        return True
    if len(objects) == 1:
        return len(uses) >= (_MANY_RECORDS if of_records else _MANY_SCALARS)
    passing = len(uses) - len(fixed)
    if passing >= (_MANY_PASSING_RECORDS if of_records else _MANY_SCALARS):
        return True
    scattered = len(uses) > 2 and 2 * len(values) <= len(uses) * len(objects)
    return not fixed and (scattered or (bool(name) and not all(objects)))


def _has_secret(keys: Collection[str], name: str) -> bool:
    """A record's keys are written into the draft, and a secret must not be."""
    if names.key_secrecy(name) != "plain" and any(map(names.is_secret_itself, keys)):
        return True
    return any(formats.tokens(" ".join(keys)))


def _is_data(key: str) -> bool:
    return not _NAME.fullmatch(key) or any(p.fullmatch(key) for p in (_DIGEST, _PATH))


def _uniform(values: list[Any]) -> bool:
    """Whether the values could be of one shape."""
    if len(json_types(values)) != 1:
        return False
    records = [record for record in objects_in(values) if record]
    uses = Counter(chain.from_iterable(records))
    usual = {key for key, count in uses.items() if 2 * count > len(records)}
    if not records or (usual and 4 * len(usual) >= min(map(len, records))):
        return True
    inner = [value for record in records for value in record.values()]
    return len(json_types(inner)) == 1 and not all(map(_WORD.fullmatch, uses))


def _keys_repeat_inside(objects: Sequence[Object]) -> bool:
    """Whether each entry names itself, as in {"a": {"id": "a"}}."""
    return all(
        type(value) is dict and key in (value.get("name"), value.get("id"))
        for one in objects
        for key, value in one.items()
    )
