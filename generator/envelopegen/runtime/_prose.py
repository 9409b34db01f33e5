"""Tells lines of JSON from lines of prose."""

from __future__ import annotations

import re

from ._json import scan

SURELY_JSON = r'(?:\ufeff|\x1b\[[0-9;?]*[A-Za-z]|[ \t])*(?:(?:\[[\[\s]*)?\{|\[)\s*"'
"""Opens an object's first key or an array's first string. A byte-order mark or a colour
code in front of it makes it damaged JSON, and not prose."""


class ProseLine(str):
    """A line of prose that stands beside JSON, without its line end."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"ProseLine({super().__repr__()})"

    def to_text(self) -> str:
        return self + "\n"


def opens_json(line: str) -> bool:
    """Whether a line among prose is objects and arrays, or the start of them."""
    if re.match(SURELY_JSON, line):
        return True
    line = line.strip(" \t\r\n")
    end = 0
    while line[end : end + 1] in ("{", "["):
        try:
            end = scan(line, end)[1]
        except StopIteration as stop:
            return bool(stop.value == len(line))
        except (ValueError, RecursionError) as error:
            return getattr(error, "pos", len(line)) == len(line)
        while line[end : end + 1] in (" ", "\t"):
            end += 1
    return 0 < end == len(line)


def holds_json(content: str | bytes) -> bool:
    """Whether any line opens JSON."""
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return any(map(opens_json, text.split("\n")))
