"""Finds, at C's speed, the few parts of a long output that scrubbing could change.

The text between two quotation marks is a *part*. Most parts repeat, and are looked at once.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from envelopegen.record import json_tokens
from envelopegen.runtime.framing import blocks_of_lines

_MOST_REMEMBERED = 100_000
_WORD = re.compile(r"[\w-]+")
_BRINGS_A_SECRET = re.compile("(?i)authorization|bearer|cookie")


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

    def stretches(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the lines start and end that hold no suspect, and can be passed over.

        That is all of the text, or else lines that each hold a whole object.
        """
        chunks = list(blocks_of_lines(text))
        if not any(self._are_in(text[start:end]) for start, end in chunks):
            yield 0, len(text)
            return
        for start, end in chunks:
            self._are_in(chunk := text[start:end])
            for line in chunk.split("\n"):
                if _is_whole_object(line) and self._suspect.isdisjoint(line.split('"')):
                    yield start, min(start + len(line) + 1, end)
                start += len(line) + 1

    def _are_in(self, chunk: str) -> bool:
        if len(self._harmless) + len(self._suspect) > _MOST_REMEMBERED:
            self._harmless.clear()
            self._suspect.clear()
        parts = set(chunk.replace("\n", '"').split('"'))
        new = parts - self._harmless - self._suspect
        if self._has_hint("\n".join(new)):
            self._suspect.update(filter(self._is_suspect, new))
        self._harmless |= new - self._suspect
        return not self._suspect.isdisjoint(parts)

    def _has_hint(self, text: str) -> bool:
        return self._may_change(text) or (
            "\\" in text and self._may_change(json_tokens.unescaped(text))
        )

    def _is_suspect(self, part: str) -> bool:
        if not self._has_hint(part):
            return False
        is_plain_word = _WORD.fullmatch(part) and not _BRINGS_A_SECRET.search(part)
        return self._changes_alone(part) if is_plain_word else True


def _is_whole_object(line: str) -> bool:
    return (
        line.startswith("{")
        and line.rstrip().endswith("}")
        and line.count("{") == line.count("}")
        and line.count("[") == line.count("]")
    )
