"""Matches a pattern without backtracking, wherever `re` might take long.

Every way through the pattern is followed at once, one character at a time. Each step is
remembered, so that most characters cost one look-up in a dictionary.

No library does this for all of ECMA-262: RE2 has no lookarounds, `regex` and `regress`
backtrack, and jsonschema-rs takes its limit on backtracking for a mismatch.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain
from math import inf, prod
from operator import getitem
from typing import Any, NamedTuple, TypeAlias

from .pattern_syntax import (
    CATEGORY,
    UNBOUNDED,
    Assertion,
    Character,
    Group,
    Part,
    Reference,
    Repeat,
    parse,
    takes,
    within,
)
from .unicode_patterns import compiled

ANY_PREFIX = Repeat(Character(r"[\s\S]"), 0, UNBOUNDED)
NEVER = 2**40
"""A length that no text has."""
_FEW_WAYS = 300
_REMEMBERED_THREADS = 100_000


@dataclass(frozen=True)
class _EndOfGroup:
    number: int


class _Thread(NamedTuple):
    """One way through the pattern."""

    rest: tuple[Part | _EndOfGroup, ...]
    captured: tuple[tuple[int, str], ...] = ()
    lookaheads: frozenset[tuple[Threads, bool]] = frozenset()
    """The undecided lookaheads that it has passed, and whether each must match."""


Threads: TypeAlias = frozenset[_Thread]
MATCHED: Threads = frozenset({_Thread(())})


class Position(NamedTuple):
    character: str
    """The next one, or "" at the end."""
    holding: frozenset[str]
    """The anchors, word boundaries and lookbehinds that hold here."""


class LinearPattern:
    """Uses `re` for a text that is too short to slow it down."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._states: dict[Threads, _State] = {}
        self._remembered = 0

    def search(self, text: str) -> bool:
        if len(text) < self.slow_from:
            backtracking = self._plain or compiled(self.pattern, text)
            return backtracking.search(text) is not None
        last: _State = reduce(getitem, self._symbols(text), self._start)
        return last.threads == MATCHED

    def _symbols(self, text: str) -> Iterable[object]:
        """Each character and the end, with a mark for each assertion that looks behind."""
        characters = chain(text, [""])
        if not self._behind:
            return characters
        marks = (_marks(source, text) for source in self._behind)
        return zip(characters, *marks, strict=True)

    def _starts(self, text: str) -> Iterator[int]:
        """Each index where a match starts."""
        symbols = list(self._symbols(text))
        first = frozenset({_Thread((self._whole,))})
        at_start, later = _State(self, first, is_start=True), _State(self, first)
        for start in range(len(symbols)):
            state, index = later if start else at_start, start
            while index < len(symbols) and state.threads and state.threads != MATCHED:
                state, index = state[symbols[index]], index + 1
            if state.threads == MATCHED:
                yield start

    @cached_property
    def _whole(self) -> Group:
        return parse(self.pattern)

    @cached_property
    def _plain(self) -> re.Pattern[str] | None:
        if CATEGORY.search(self.pattern):
            return None
        return re.compile(self.pattern, re.ASCII)

    @cached_property
    def slow_from(self) -> int:
        """The least length at which `re` may try too many ways for each character."""
        whole = self._whole
        anchored = all(
            branch and isinstance(branch[0], Assertion) and branch[0].source == "^"
            for branch in whole.branches
        )
        # Threads that hold different texts cannot merge, so `re` is the quicker for longer.
        allowed = 10**6 if _refers(whole) else _FEW_WAYS

        def is_long(length: int) -> bool:
            return _ways(whole, length) > allowed * (length + 1 if anchored else 1)

        lengths = [0, *(2**power for power in range(41))]
        first = bisect_left(lengths, True, key=is_long)
        return NEVER if first == len(lengths) else lengths[first] // 2

    @cached_property
    def _behind(self) -> list[str]:
        """The assertions that depend on earlier characters."""
        sources = (p.source for p in within(self._whole) if isinstance(p, Assertion))
        return sorted({s for s in sources if s.startswith((r"\b", "(?<"))})

    @cached_property
    def _start(self) -> _State:
        return _State(self, first_threads(self._whole), is_start=True)

    def _follow(self, state: _State, symbol: Any) -> _State:
        character, *marks = symbol if self._behind else [symbol]
        holding = {s for s, mark in zip(self._behind, marks, strict=True) if mark}
        if state.is_start:
            holding.add("^")
        if not character:
            holding.add(r"\Z")
        threads = step(state.threads, Position(character, frozenset(holding)))
        self._remembered += len(threads) + 1
        if self._remembered > _REMEMBERED_THREADS:
            for known in (self._start, *self._states.values()):
                known.clear()
            self._states, self._remembered = {}, 0
        return self._states.setdefault(threads, _State(self, threads))


class _State(dict[Any, "_State"]):
    """The threads that are alive, and the state that each symbol has led to."""

    def __init__(
        self, pattern: LinearPattern, threads: Threads, is_start: bool = False
    ) -> None:
        self.pattern = pattern
        self.is_start = is_start
        self.threads = threads

    def __missing__(self, symbol: Any) -> _State:
        self[symbol] = state = self.pattern._follow(self, symbol)
        return state


def _ways(part: Part, length: int) -> float:
    """At most how many ways `re` tries through a part, from one position in a text."""
    if isinstance(part, Group):
        each = (prod(_ways(p, length) for p in branch) for branch in part.branches)
        return float(sum(each))  # the power of an integer would grow without bound
    if isinstance(part, Assertion) and part.inside:
        return _ways(part.inside, length)
    if isinstance(part, Repeat):
        most = min(part.most, part.least + length + 1)
        try:
            return (most - part.least + 1) * _ways(part.body, length) ** most
        except OverflowError:
            return inf
    return 1.0


def _refers(part: Part | _EndOfGroup) -> bool:
    """Whether it holds a back reference."""
    if isinstance(part, Character | _EndOfGroup):
        return False
    return any(isinstance(inner, Reference) for inner in within(part))


def _marks(assertion: str, text: str) -> bytearray:
    """Where a word boundary or a lookbehind holds. `re` finds that, unless it is slow."""
    marks = bytearray(len(text) + 1)
    inside = _inside(assertion)
    if inside is None or _ways(inside._whole, len(text)) <= _FEW_WAYS:
        for match in compiled(assertion, text).finditer(text):
            marks[match.start()] = 1
        return marks
    width = _width(inside._whole)
    for start in inside._starts(text):
        marks[start + width] = 1
    is_negative = assertion.startswith("(?<!")
    return bytearray(not mark for mark in marks) if is_negative else marks


@cache
def _inside(assertion: str) -> LinearPattern | None:
    return None if assertion == r"\b" else LinearPattern(assertion[len("(?<=") : -1])


def _width(part: Part) -> int:
    """Of a part of a lookbehind, whose matches are all equally long."""
    if isinstance(part, Group):
        return sum(map(_width, part.branches[0]))
    if isinstance(part, Repeat):
        return part.least * _width(part.body)
    return 1 if isinstance(part, Character) else 0


def first_threads(whole: Group) -> Threads:
    """A pattern may match anywhere in a text."""
    return frozenset({_Thread((ANY_PREFIX, whole))})


def step(threads: Threads, position: Position) -> Threads:
    """The threads that are alive after one more character."""

    @cache
    def step_lookahead(inner: Threads) -> Threads:
        return step(inner, position)

    def carried(
        thread: _Thread, more: Iterable[tuple[Threads, bool]]
    ) -> Iterator[_Thread]:
        """The thread with more lookaheads to wait for, unless one of them has failed."""
        moved = {(step_lookahead(inner), must) for inner, must in more}
        if moved.isdisjoint({(MATCHED, False), (frozenset(), True)}):
            moved -= {(MATCHED, True), (frozenset(), False)}
            yield thread._replace(lookaheads=thread.lookaheads | moved)

    pending = [
        alive
        for thread in sorted(threads, key=lambda thread: _spare_repeats(thread)[1])
        for alive in carried(_Thread(thread.rest, thread.captured), thread.lookaheads)
    ]
    seen: dict[_Thread, int] = {}
    after: set[_Thread] = set()
    while pending:
        thread = pending.pop()
        # Of two threads that differ only in how often they may yet repeat, one is enough.
        alike, spare = _spare_repeats(thread)
        if seen.get(alike, -1) >= spare:
            continue
        seen[alike] = spare
        if not thread.rest:
            if not thread.lookaheads:
                return MATCHED
            after.add(thread)
            continue
        part, onward = thread.rest[0], thread._replace(rest=thread.rest[1:])
        if isinstance(part, Character):
            if takes(part.source, position.character):
                after.add(_capturing(onward, position.character))
        elif not isinstance(part, Assertion):
            pending += (
                onward._replace(rest=parts + onward.rest)
                for parts in _expansions(part, thread)
            )
        elif part.inside and not part.source.startswith("(?<"):
            inner = frozenset({_Thread((part.inside,), thread.captured)})
            pending += carried(onward, [(inner, part.source.startswith("(?="))])
        elif part.source in position.holding:
            pending.append(onward)
    return frozenset(after)


def _spare_repeats(thread: _Thread) -> tuple[_Thread, int]:
    """Split a thread that stands at an optional repeat from the count that is left."""
    part = thread.rest[0] if thread.rest else None
    if isinstance(part, Repeat) and not part.least:
        rest = (part._replace(most=0), *thread.rest[1:])
        return thread._replace(rest=rest), part.most
    return thread, 0


def _expansions(
    part: Group | Repeat | Reference | _EndOfGroup, thread: _Thread
) -> list[tuple[Part | _EndOfGroup, ...]]:
    """Each sequence of parts that can stand in the place of a part."""
    if isinstance(part, Group):
        end = (_EndOfGroup(part.number),) if part.number else ()
        return [branch + end for branch in part.branches]
    if isinstance(part, Reference):
        return [_spelled(dict(thread.captured).get(part.number, ""))]
    if isinstance(part, _EndOfGroup) or not part.most:
        return [()]
    most = part.most if part.most == UNBOUNDED else part.most - 1
    again = (part.body, Repeat(part.body, max(part.least - 1, 0), most))
    return [again] if part.least else [again, ()]


@lru_cache(maxsize=1024)
def _spelled(text: str) -> tuple[Character, ...]:
    return tuple(Character(re.escape(character)) for character in text)


def _capturing(thread: _Thread, character: str) -> _Thread:
    """Add a character to the text of each group that the thread is in."""
    if thread.captured and not any(map(_refers, thread.rest)):
        return thread._replace(captured=())  # so that it can merge with others
    texts = dict(thread.captured)
    for part in thread.rest:
        if isinstance(part, _EndOfGroup):
            texts[part.number] = texts.get(part.number, "") + character
    return thread._replace(captured=tuple(texts.items()))
