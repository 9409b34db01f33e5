"""Patterns that name Unicode categories, which Python's `re` cannot do."""

from __future__ import annotations

import re
from functools import cache
from itertools import groupby
from unicodedata import category

_CATEGORY = re.compile(r"\\([pP])\{(\w+)\}|\\.", re.DOTALL)


class UnicodePattern:
    """A pattern whose character classes may hold `\\p{Lu}` and `\\P{Lu}`."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def search(self, text: str) -> re.Match[str] | None:
        return compiled(self.pattern, text).search(text)


def compiled(pattern: str, text: str) -> re.Pattern[str]:
    """Listing all of Unicode takes a tenth of a second, and ASCII text needs none of it."""
    return _compile(pattern, 0x80 if text.isascii() else 0x110000)


@cache
def category_runs(end: int) -> list[tuple[str, int, int]]:
    """Each run of code points below `end` that have one category: its name, first and last."""
    runs, start = [], 0
    for name, run in groupby(map(category, map(chr, range(end)))):
        stop = start + len(list(run))
        runs.append((name, start, stop - 1))
        start = stop
    return runs


@cache
def _compile(pattern: str, end: int) -> re.Pattern[str]:
    """Compile a pattern for text whose code points are all below `end`."""

    def spell_out(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[0]
        names = ("Lu", "Ll", "Lt") if escape[2] == "LC" else escape[2]
        ranges = "".join(
            f"\\U{first:08x}-\\U{last:08x}"
            for name, first, last in category_runs(end)
            if name.startswith(names) == (escape[1] == "p")
        )
        return ranges or "\\U0010ffff"  # a class cannot be empty, and this is not ASCII

    return re.compile(_CATEGORY.sub(spell_out, pattern), re.ASCII)
