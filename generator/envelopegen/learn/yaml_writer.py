"""Writes YAML as a person would: short leaves on one line, and the rest in blocks."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

_WIDTH = 88
_PLAIN = re.compile(r"(--?|[$_]*)[^\W\d][\w./$-]*( [\w./$-]+)*")
_RESERVED = re.compile(r"true|false|null|yes|no|on|off|y|n", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_BLOCKS = frozenset(("properties", "$defs", "commands", "outcomes"))
"""Keys whose entries get a line each, so that there is room for descriptions."""
_SPACED = frozenset(("$defs", "commands"))


def to_yaml(value: dict[str, Any], indent: int = 0) -> str:
    return "".join(f"{line}\n" for line in _mapping(value, " " * indent))


def as_item(value: Any, indent: int) -> str:
    """From its dash on, for a list whose dashes are indented so."""
    return "\n".join(_sequence([value], " " * indent)).lstrip(" ")


def one_line(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{one_line(key)}: {one_line(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(one_line, value)) + "]"
    if (
        isinstance(value, str)
        and _PLAIN.fullmatch(value)
        and not _RESERVED.fullmatch(value)
    ):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    is_surrogate = "\ud800" <= match[0] <= "\udfff"  # which YAML cannot hold
    return "\\ufffd" if is_surrogate else f"\\u{ord(match[0]):04x}"


def _mapping(value: dict[str, Any], margin: str, spaced: bool = False) -> Iterator[str]:
    for index, (key, item) in enumerate(value.items()):
        if spaced and index:
            yield ""
        head = f"{margin}{one_line(key)}:"
        line = None if key in _BLOCKS and item else _leaf(item, head)
        if key == "description" and _is_prose(item):
            yield f"{head} |-"
            yield from (text and f"{margin}  {text}" for text in item.split("\n"))
        elif line:
            yield line
        elif isinstance(item, dict):
            yield head
            yield from _mapping(item, margin + "  ", key in _SPACED and not margin)
        elif isinstance(item, list):
            yield head
            yield from _sequence(item, margin + "  ")
        else:
            yield f"{head} {one_line(item)}"


def _is_prose(value: Any) -> bool:
    """Whether it is several lines that a literal block holds exactly."""
    if not isinstance(value, str) or "\n" not in value or value != value.strip():
        return False
    return all(line.isprintable() for line in value.split("\n"))


def _sequence(items: list[Any], margin: str) -> Iterator[str]:
    for item in items:
        if line := _leaf(item, f"{margin}-"):
            yield line
        else:
            block = _mapping if isinstance(item, dict) else _sequence
            first, *rest = block(item, margin + "  ")
            yield f"{margin}- {first.lstrip(' ')}"
            yield from rest


def _leaf(value: Any, head: str) -> str | None:
    """The value on the line of its key, if it is small enough to read well there."""
    if not value or not isinstance(value, dict | list):
        return f"{head} {one_line(value)}"
    if not _is_shallow(value, 3):
        return None
    line = f"{head} {one_line(value)}"
    return line if len(line) <= _WIDTH else None


def _is_shallow(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        if not value.keys().isdisjoint((*_BLOCKS, "schema", "description")):
            return False
        value = list(value.values())
    if not isinstance(value, list):
        return True
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in value)
