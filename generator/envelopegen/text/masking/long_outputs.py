"""Finds, at C's speed, the few parts of a long output that are worth a closer look.

The text between two quotation marks or line ends is a *part*. Most parts repeat, and are
looked at once.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator

from envelopegen.text.masking import json_tokens

_CHUNK = 2**16
_MOST_REMEMBERED = 100_000
_GROUPS = 8
_END_OF_PART = re.compile(r'["\n]')
_WORD = re.compile(r"[\w-]+")
_BRINGS_A_SECRET = re.compile("(?i)authorization|bearer|cookie")


class Cursor:
    """Goes through ranges of a text, in the order of their starts."""

    def __init__(self, ranges: Iterable[tuple[int, int]], length: int) -> None:
        self._ranges = iter(ranges)
        self._none_left = length, length + 1
        self._start = self._end = -1

    def next_from(self, position: int) -> int:
        """The start of the first range that ends after a position, or the text's end."""
        while self._end <= position:
            self._start, self._end = next(self._ranges, self._none_left)
        return self._start


class Suspects:
    def __init__(
        self, may_change: Callable[[str], bool], changes_alone: Callable[[str], bool]
    ) -> None:
        """`may_change` is true of any text that holds something to replace.

        `changes_alone` says for certain of one word.
        """
        self._may_change, self._changes_alone = may_change, changes_alone
        self._harmless: set[str] = set()
        self._suspect: set[str] = set()

    def in_text(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each suspect part starts and ends."""
        start = 0
        while start < len(text):
            cut = _END_OF_PART.search(text, start + _CHUNK)
            end = cut.end() if cut else len(text)
            parts = text[start:end].replace("\n", '"').split('"')
            if suspects := self._among(set(parts)):
                for part in parts:
                    if part in suspects:
                        yield start, start + len(part)
                    start += len(part) + 1
            start = end

    def _among(self, parts: set[str]) -> set[str]:
        if len(self._harmless) + len(self._suspect) > _MOST_REMEMBERED:
            self._harmless.clear()
            self._suspect.clear()
        new = parts - self._harmless - self._suspect
        if self._has_hint("\n".join(new)):
            # Sorted, the parts that are alike stand together, and are cleared together.
            self._suspect.update(self._search(sorted(new)))
        self._harmless |= new - self._suspect
        return parts & self._suspect

    def _search(self, parts: list[str]) -> Iterator[str]:
        """The suspects among parts that hold a hint somewhere."""
        if len(parts) <= 1:
            yield from filter(self._is_suspect, parts)
            return
        size = math.ceil(len(parts) / _GROUPS)
        for start in range(0, len(parts), size):
            group = parts[start : start + size]
            if self._has_hint("\n".join(group)):
                yield from self._search(group)

    def _has_hint(self, text: str) -> bool:
        return self._may_change(text) or (
            "\\" in text and self._may_change(json_tokens.unescaped(text))
        )

    def _is_suspect(self, hinted: str) -> bool:
        is_plain_word = _WORD.fullmatch(hinted) and not _BRINGS_A_SECRET.search(hinted)
        return self._changes_alone(hinted) if is_plain_word else True


def parts_with_at(text: str) -> Iterator[str]:
    """The parts that may hold an e-mail address."""
    for sign in "@", "%40":
        end = 0
        while (found := text.find(sign, end)) >= 0:
            start = max(text.rfind(mark, end, found) for mark in '"\n') + 1
            cut = _END_OF_PART.search(text, found)
            end = cut.start() if cut else len(text)
            yield text[start:end]
