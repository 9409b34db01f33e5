"""Walks an output token by token, so that broken JSON and prose are no obstacle."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from envelopegen.text.masking import MASK

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_NUMBER = r"-?\d[\d.eE+-]*+"
_WORD = r"true|false|null|NaN|-?Infinity"
_TOKEN = re.compile(
    rf"(?P<text>{_STRING})(?P<colon>\s*:)?|(?P<number>{_NUMBER})|[\[\]{{}}]|{_WORD}"
)
_JSON_TEXT = re.compile(rf"(?:{_STRING}|[\s\ufeff\[\]{{}},:]++|{_NUMBER}|{_WORD})*+")
_OPENING_LINE = re.compile(r"^\ufeff?[^\S\n]*+[\[{]", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-?]*[@-z]")
_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|.)")


def _in_brackets(depth: int) -> str:
    """A pattern for an object or array that is nested no deeper than this."""
    inner = f"|{_in_brackets(depth - 1)}" if depth > 1 else ""
    return rf'[\[{{](?:[^"\[\]{{}}]++|{_STRING}{inner})*+[\]}}]'


_OBJECT = re.compile(rf"(?=\{{\s*+{_STRING}\s*+:){_in_brackets(8)}")
"""An object that opens with a key, and can be passed over whole."""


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
    text: str, next_of_interest: Callable[[int], int] | None = None
) -> Iterator[tuple[int, int, str, str, Level]]:
    """Each piece's start, end, kind, decoded text and level.

    The kind is "key", "string", "number" or "prose". An object may be passed over if it
    ends before the position that `next_of_interest` gives for its start.
    """
    level = Level()
    for is_json, position, end in _stretches(text):
        if not is_json:
            yield position, end, "prose", text[position:end], level
            continue
        while token := _TOKEN.search(text, position, end):
            kind, (start, position) = token.lastgroup, token.span()
            if kind == "colon":
                level.key = key = decoded(token[1])
                level.keys.append(key)
                yield start, token.end(1), "key", key, level
            elif kind == "text":
                yield start, position, "string", decoded(token[1]), level
            elif kind:
                yield start, position, kind, token[0], level
            elif (word := token[0]) in "]}":
                level = level.parent or level
            elif word in "[{":
                limit = min(next_of_interest(start), end) if next_of_interest else start
                if passed_over := _OBJECT.match(text, start, limit):
                    position = passed_over.end()
                else:
                    level = Level(level, word == "[")


class Member(NamedTuple):
    """A value in an object or array."""

    key: str | None
    start: int
    end: int
    string: str | None = None
    """The value, if it is a string."""


def containers(
    text: str, next_of_interest: Callable[[int], int]
) -> Iterator[tuple[str, list[Member]]]:
    """Each object and array, as the key that it stands under and its members.

    Those inside a line of prose count too, and one that is cut off ends with the text.
    An object may be passed over, as in `pieces`.
    """
    opened: list[tuple[Member, list[Member]]] = []
    members: list[Member] = []
    key, position = None, 0

    def close(end: int) -> tuple[str, list[Member]]:
        nonlocal members
        inner, (container, members) = members, opened.pop()
        members.append(container._replace(end=end))
        return container.key or "", inner

    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token["colon"]:
            key = decoded(token["text"])
            continue
        if token[0] in ("]", "}"):
            if opened:
                yield close(position)
        elif token[0] not in ("[", "{"):
            string = token["text"] and decoded(token["text"])
            members.append(Member(key, start, position, string))
        elif passed_over := _OBJECT.match(text, start, next_of_interest(start)):
            position = passed_over.end()
            if key is not None or opened:
                members.append(Member(key, start, position))
        else:
            opened.append((Member(key, start, start), members))
            members = []
        key = None
    while opened:
        yield close(len(text))
    yield "", [member for member in members if member.key is not None]


def scalars(text: str, start: int, end: int) -> Iterator[tuple[int, int, str, str]]:
    """The start, end, kind and decoded text of each key, string and number in a range."""
    for token in _TOKEN.finditer(text, start, end):
        if token["text"]:
            kind = "key" if token["colon"] else "string"
            yield *token.span("text"), kind, decoded(token["text"])
        elif token["number"]:
            yield *token.span(), "number", token[0]


def without_colours(text: str) -> str:
    """With spaces for the codes, so that every token stays where it is."""
    return _COLOUR.sub(lambda code: " " * len(code[0]), text)


def _stretches(text: str) -> list[tuple[bool, int, int]]:
    """Where runs of lines start and end, and whether each is JSON or prose."""
    found: list[tuple[bool, int, int]] = []
    has_json, start = False, 0
    while start < len(text):
        end = _end_of_json_lines(text, start)
        if end > start:
            has_json = has_json or bool(_OPENING_LINE.search(text, start, end))
            found.append((True, start, end))
        if end == len(text):
            break
        start = text.find("\n", end) + 1 or len(text)
        if found and not found[-1][0]:  # The line before is prose too.
            end = found.pop()[1]
        found.append((False, end, start))
    if has_json or all(is_json for is_json, _, _ in found):
        return found
    return [(False, 0, len(text))]  # A number or a blank line among prose is prose.


def _end_of_json_lines(text: str, start: int) -> int:
    match = _JSON_TEXT.match(text, start)
    reached = match.end() if match else start
    if reached == len(text):
        return reached
    return text.rfind("\n", start, reached) + 1 or start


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
