"""Walks an output token by token, so that broken JSON and prose are no obstacle."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from envelopegen.masking import MASK

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_NUMBER = r"-?\d[\d.eE+-]*+"
_WORD = r"true|false|null|NaN|-?Infinity"
_TOKEN = re.compile(
    rf"(?P<text>{_STRING})(?P<colon>\s*:)?|(?P<number>{_NUMBER})|[\[\]{{}}]|{_WORD}"
)
_JSON_LINE = re.compile(rf"(?:{_STRING}|{_NUMBER}|{_WORD}|[\s\[\]{{}},:])*+")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|.)")


class Level:
    """An object or array that is open, or the top of the output."""

    __slots__ = ("is_array", "key", "keys", "parent")

    def __init__(self, parent: Level | None = None, is_array: bool = False) -> None:
        self.parent = parent
        self.is_array = is_array
        self.key: str = parent.key if parent else ""
        """The nearest key above the present value."""
        self.keys: list[str] = []
        """The keys of an object so far."""

    def path(self) -> list[str | None]:
        """The keys that lead to the present value, with None for any index."""
        steps, level = [], self
        while level.parent:
            steps.append(None if level.is_array else level.key)
            level = level.parent
        return steps[::-1]


def pieces(
    text: str, skipped: Iterable[tuple[int, int]] = ()
) -> Iterator[tuple[int, int, str, str, Level]]:
    """Each piece's start, end, kind, decoded text and level.

    The kind is "key", "string", "number" or "prose". `skipped` are the starts and ends of
    lines of whole JSON values, in order.
    """
    level = Level()
    for is_json, start, end in _stretches(text, skipped):
        if not is_json:
            yield start, end, "prose", text[start:end], level
            continue
        for token in _TOKEN.finditer(text, start, end):
            kind = token.lastgroup
            if kind == "colon":
                level.key = key = decoded(token[1])
                level.keys.append(key)
                yield token.start(), token.end(1), "key", key, level
            elif kind == "text":
                yield token.start(), token.end(), "string", decoded(token[1]), level
            elif kind:
                yield token.start(), token.end(), kind, token[0], level
            elif (word := token[0]) in "[{":
                level = Level(level, word == "[")
            elif word in "]}":
                level = level.parent or level


def _stretches(
    text: str, skipped: Iterable[tuple[int, int]]
) -> list[tuple[bool, int, int]]:
    """Where runs of lines start and end, and whether each is JSON or prose."""
    found: list[tuple[bool, int, int]] = []
    has_json, reached = False, 0
    for start, end in chain(skipped, [(len(text), len(text))]):
        has_json = has_json or start < end
        for line in _LINE.finditer(text, reached, start):
            is_json = bool(_JSON_LINE.fullmatch(text, *line.span()))
            has_json = has_json or (is_json and line[0].lstrip()[:1] in ("{", "["))
            if found and found[-1][::2] == (is_json, line.start()):
                found[-1] = is_json, found[-1][1], line.end()
            else:
                found.append((is_json, *line.span()))
        reached = end
    if has_json or all(is_json for is_json, _, _ in found):
        return found
    return [(False, 0, len(text))]  # A number or a blank line among prose is prose.


def mask_under(text: str, keys: Collection[str]) -> tuple[str, list[str]]:
    """Mask each string and number under these keys. Also give the key of each."""
    depth = 0
    masked_at: int | None = None  # the depth of the key whose value is being masked
    key, found = "", []

    def masked(token: re.Match[str]) -> str:
        nonlocal depth, masked_at, key
        word = token[0]
        if token["colon"]:
            if masked_at is None and (key := decoded(token["text"])) in keys:
                masked_at = depth
            return word
        depth += (word in ("[", "{")) - (word in ("]", "}"))
        if masked_at is None:
            return word
        if depth <= masked_at:
            masked_at = None
        new = f'"{MASK}"' if token["text"] else "0" if token["number"] else word
        if new != word:
            found.append(key)
        return new

    return _TOKEN.sub(masked, text) if keys else text, found


def decoded(token: str) -> str:
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        return token[1:-1]


def unescaped(text: str) -> str:
    """A whole output with JSON's escapes undone, to search in."""
    return _ESCAPE.sub(lambda escape: decoded(f'"{escape[0]}"'), text)
