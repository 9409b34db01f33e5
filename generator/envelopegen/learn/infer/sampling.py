"""Takes from a long stream or array some values of each outline: the rest teach nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any, NamedTuple

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import fixed_keys, neighbours
from envelopegen.learn.infer.shapes import LONGEST_TUPLE
from envelopegen.learn.infer.tags import may_be_tag_name
from envelopegen.runs.verify.syntax import has_key_twice
from envelopegen.runtime import as_text, scan

LONG = 500_000
"""In bytes. A shorter text is learnt whole."""
_LONG_ARRAY = 1000
_OF_EACH_OUTLINE = 30
_MOST_OUTLINES = 2000


class _Outlines:
    """A value's outline is its keys, its types and its tags."""

    def __init__(self) -> None:
        self._tags = lru_cache(maxsize=_MOST_OUTLINES)(
            lambda keys: list(filter(may_be_tag_name, keys))
        )

    def of(self, value: Any) -> Hashable:
        if type(value) is list:
            items = map(self.of, value)
            return (list, *items) if len(value) <= LONGEST_TUPLE else frozenset(items)
        if type(value) is not dict:
            return type(value).__name__
        keys, types = tuple(value), tuple(map(type, value.values()))
        outline: list[Hashable] = [keys, types]
        for key in self._tags(keys):
            if type(value[key]) is str:
                outline.append(value[key])
        if dict in types or list in types:
            outline += [
                self.of(item) for item in value.values() if type(item) in (dict, list)
            ]
        return tuple(outline)


class Sample(NamedTuple):
    lines: Mapping[int, str]
    """By their numbers. The last line of the stream is among them."""
    is_complete: bool
    """Whether each other line has the outline of one of these, and no key twice."""


def sample_of(stream: IO[bytes]) -> Sample | None:
    """Nothing unless each line is JSON or plain prose."""
    outlines, seen = _Outlines(), Counter[Hashable]()
    sample: dict[int, str] = {}
    number, line, is_complete = 0, "", True
    try:
        for number, raw in enumerate(stream, 1):
            line, outline = raw.decode() if number > 1 else as_text(raw), None
            if line[0] in "{[":
                value, end = scan(line, 0)
                if line[end:].strip():
                    return None
                outline = outlines.of(value)
                is_complete = is_complete and not has_key_twice(line, value)
            elif not _is_prose(line):
                return None
            count = seen[outline]
            if count < _OF_EACH_OUTLINE and (count or len(seen) < _MOST_OUTLINES):
                seen[outline], sample[number] = count + 1, line
    except (ValueError, StopIteration, RecursionError):
        return None
    is_complete = is_complete and len(seen) < _MOST_OUTLINES
    return Sample(sample | {number: line}, is_complete) if set(seen) - {None} else None


def shorten_long_arrays(values: Iterable[Any]) -> None:
    """Leave in each long array, at any depth, only some items of each outline."""
    outlines = _Outlines()
    waiting = [value for value in values if type(value) in (dict, list)]
    for value in waiting:
        if type(value) is list and len(value) > _LONG_ARRAY:
            with suppress(RecursionError):
                value[:] = _some_of_each(value, outlines)
        inner = value.values() if type(value) is dict else value
        waiting += [item for item in inner if type(item) in (dict, list)]


def _some_of_each(items: list[Any], outlines: _Outlines) -> list[Any]:
    seen, kept = Counter[Hashable](), []
    for item in items:
        outline = outlines.of(item)
        seen[outline] = count = seen[outline] + 1
        if count <= _OF_EACH_OUTLINE:
            kept.append(item)
    return kept


def goes_by_outline(contract: Contract) -> bool:
    """Whether a new draft treats all values of one outline alike: it has no other tags."""
    shapes = reachable(contract.outcome_shapes, neighbours)
    return all(map(may_be_tag_name, fixed_keys(shapes)))


def _is_prose(line: str) -> bool:
    return not line.strip() or line[0].isalpha() or line[0] in "#-=*"


def lines_at(stream: IO[bytes], numbers: Container[int]) -> dict[int, str]:
    return {n: line.decode() for n, line in enumerate(stream, 1) if n in numbers}
