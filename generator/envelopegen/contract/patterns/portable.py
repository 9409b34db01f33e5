"""Spells the pieces of a pattern so that ECMA-262, Rust and Python all read them alike.

What is written here holds a rare character as itself, since no escape for it is common
to all engines. `$` stays: its only exact spelling needs a lookahead, which linear engines
refuse. So does `\\p{...}`, whose members change with each version of Unicode.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

_WORD = "[A-Za-z0-9_]"
DOT = "[^\\n\\r\u2028\u2029]"
BOUNDARY = f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))"
NO_BOUNDARY = f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))"

_SETS = {
    r"\d": "0-9",
    r"\w": "A-Za-z0-9_",
    r"\s": "\\t-\\r \\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    r"\p{ASCII}": r"\x00-\x7f",
    r"\D": "\\x00-/:-\U0010ffff",
    r"\W": "\\x00-/:-@\\[-\\^`{-\U0010ffff",
    r"\S": (
        "\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\u167f\u1681-\u1fff\u200b-\u2027"
        "\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
    ),
    r"\P{ASCII}": "\\x80-\U0010ffff",
}
_OPPOSITES = {r"\D": r"\d", r"\W": r"\w", r"\S": r"\s", r"\P{ASCII}": r"\p{ASCII}"}
_COMMON_ESCAPE = re.compile(
    r"\\(?:[$^\\.*+?()[\]{}|/tnvfr]|x\w\w|u(?![dD][89a-fA-F])\w{4})"
)
_OPERATORS = ("&", "~", "|")
"""Two in a row are a set operation in Rust, and are reserved for one in Python."""


def members(escape: str) -> str:
    """An escape such as `\\d`, inside a class."""
    return _SETS.get(re.sub(r"\w+=(?=ASCII)", "", escape), escape)


def lone_set(escape: str) -> str:
    """An escape such as `\\d`, outside a class."""
    if escape in _OPPOSITES:
        return f"[^{_SETS[_OPPOSITES[escape]]}]"
    return escape if members(escape) == escape else f"[{members(escape)}]"


def literal(character: str, typed: str) -> str:
    """A character outside a class. `typed` is how the pattern has it."""
    return _character(character, typed, "\\.^$*+?{}[]|()")


def member(character: str, typed: str) -> str:
    """A character in a class. `character_class` escapes a dash where it has to."""
    if typed in ("-", "^"):
        return typed
    return _character(character, typed, "\\[]^-")


def _character(character: str, typed: str, special: str) -> str:
    code = ord(character)
    if _COMMON_ESCAPE.fullmatch(typed):
        return typed
    if character in special:
        return "\\" + character
    if 0xD800 <= code < 0xE000:
        return f"\\u{code:04x}"
    # A bare digit could join a back reference that stands before it.
    is_plain = character.isprintable() and not character.isdigit()
    if typed != character and code < 0x100 and not is_plain:
        return f"\\x{code:02x}"
    return character


def character_class(opener: str, items: Sequence[tuple[str, ...]]) -> str:
    """Each item is a member, or the two ends of a range."""
    if {(_SETS[r"\s"],), (_SETS[r"\S"],)} <= set(items):
        return rf"{opener}\s\S]"  # every character, however an engine divides them
    written, previous = opener, ""
    for index, item in enumerate(items):
        ends = []
        is_plain_dash = len(item) == 1 and (
            index in (0, len(items) - 1) or len(items[index - 1]) == 2
        )
        for end in item:
            if end == "-" and (not is_plain_dash or previous == "-"):
                end = r"\-"
            elif end in _OPERATORS and end == previous:
                end = f"\\x{ord(end):02x}"
            ends.append(end)
            previous = end
        written += "-".join(ends)
    return written + "]"
