"""A pattern as an automaton, whose state says what the rest of a string must be like."""

from __future__ import annotations

from functools import cache

from envelopegen.contract.patterns.characters import takes
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.runtime.linear_patterns import Position, Threads, first_threads, step
from envelopegen.runtime.pattern_syntax import (
    Assertion,
    Character,
    Reference,
    parse,
    within,
)


class Automaton:
    def __init__(self, pattern: Pattern) -> None:
        whole = parse(pattern.python)
        parts = within(whole)
        self.start = first_threads(whole)
        self.sources = {part.source for part in parts if isinstance(part, Character)}
        """Two characters that none of these tells apart are alike to the pattern."""
        assertions = {part.source for part in parts if isinstance(part, Assertion)}
        if r"\b" in assertions:
            self.sources.add(r"\w")
        self._lookbehinds = {
            source for source in assertions if source.startswith("(?<")
        }
        self.exact = not (self._lookbehinds or any(type(p) is Reference for p in parts))
        """A lookbehind is taken to hold, and a back reference tells all characters apart."""
        self.move = cache(self._move)

    def _move(self, state: Threads, after_word: bool | None, character: str) -> Threads:
        """Take one character. `after_word` is None at the start, and "" is the end."""
        holds = {
            "^": after_word is None,
            r"\Z": not character,
            r"\b": bool(after_word) != takes(r"\w", character),
        }
        holding = self._lookbehinds.union(filter(holds.get, holds))
        return step(state, Position(character, frozenset(holding)))
