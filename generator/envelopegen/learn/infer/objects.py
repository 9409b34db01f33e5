"""What a list of JSON objects has in common."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from envelopegen.runtime import RoundedFraction

Object = dict[str, Any]
_FAMILIES = {
    bool: "boolean",
    int: "number",
    float: "number",
    RoundedFraction: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def columns(objects: Iterable[Object]) -> dict[str, list[Any]]:
    """The values of each key, with keys in the order that they were first printed."""
    found: dict[str, list[Any]] = defaultdict(list)
    for one in objects:
        for key, value in one.items():
            found[key].append(value)
    return dict(found)


def always(objects: Sequence[Object]) -> set[str]:
    """The keys that every object has."""
    return set(objects[0]).intersection(*objects) if objects else set()


def ever(objects: Iterable[Object]) -> set[str]:
    """The keys that any object has."""
    return set[str]().union(*objects)


def families(values: Iterable[Any]) -> set[str]:
    """The JSON types of the values, less null, with all numbers as one."""
    return {_FAMILIES[kind] for kind in set(map(type, values)) if kind in _FAMILIES}


def clash(some: Iterable[Any], others: Iterable[Any]) -> bool:
    """Whether two lists of values have no type in common."""
    ours, theirs = families(some), families(others)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def objects_in(values: Iterable[Any]) -> list[Object]:
    return [value for value in values if type(value) is dict]


def items_in(values: Iterable[Any]) -> list[Any]:
    return [item for value in values if type(value) is list for item in value]
