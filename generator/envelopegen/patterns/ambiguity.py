"""Finds patterns on which a backtracking engine takes exponential time.

That takes a repeat that can go round in two ways over the same text, and something after
it that can fail. Each further round of that text then doubles the ways to try.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from envelopegen.graphs import reachable
from envelopegen.patterns.characters import alphabet, compiled, takes
from envelopegen.patterns.syntax import (
    UNBOUNDED,
    Assertion,
    Character,
    Group,
    Part,
    Reference,
    Repeat,
    parse,
    within,
)

_MANY_ROUNDS = 20
_MOST_STEPS = 20_000


@cache
def backtracks_without_end(pattern: str) -> bool:
    """For a pattern spelt for `re`. False if it is too large to analyse."""
    if not re.search(r"\)[*+{]", pattern):
        return False
    try:
        return any(_Loop(r).is_ambiguous() for r in _exposed(parse(pattern), False))
    except (_TooLarge, RecursionError):
        return False


class _TooLarge(Exception):
    pass


def _exposed(part: Part, may_fail_after: bool) -> Iterator[Repeat]:
    """The repeats of many rounds that an engine can be sent back into."""
    if isinstance(part, Group):
        for branch in part.branches:
            may_fail = may_fail_after
            for index in reversed(range(len(branch))):
                item = branch[index]
                if not may_fail_after and _takes_the_rest(item, branch[index + 1 :]):
                    may_fail = False
                yield from _exposed(item, may_fail)
                may_fail = may_fail or not _is_optional(item)
    elif isinstance(part, Assertion) and part.inside:
        yield from _exposed(part.inside, False)
    elif isinstance(part, Repeat):
        may_fail = may_fail_after or part.least > 1
        if may_fail and part.most >= _MANY_ROUNDS and isinstance(part.body, Group):
            yield part
        yield from _exposed(part.body, may_fail)


def _is_optional(part: Part) -> bool:
    if isinstance(part, Group):
        return any(all(map(_is_optional, branch)) for branch in part.branches)
    return isinstance(part, Repeat) and (not part.least or _is_optional(part.body))


def _takes_the_rest(part: Part, following: tuple[Part, ...]) -> bool:
    """As in `(.|\\s)*$`, which no text can fail."""
    if not (isinstance(part, Repeat) and isinstance(part.body, Group)):
        return False
    at_end = all(isinstance(p, Assertion) and p.source == r"\Z" for p in following)
    branches = (branch for branch in part.body.branches if len(branch) == 1)
    singles = [branch[0] for branch in branches if isinstance(branch[0], Character)]
    if not (at_end and singles and part.most == UNBOUNDED):
        return False
    return all(any(takes(s.source, c) for s in singles) for c in _alphabet(part))


def _alphabet(part: Part) -> list[str]:
    sources = {p.source for p in within(part) if isinstance(p, Character)}
    return alphabet({r"\w", *sources})


_Assertions = frozenset[str]
_Ends = Counter[tuple[int, _Assertions]]
"""Positions, each with the assertions on the way to or from it, and how many such ways."""


class _Piece(NamedTuple):
    first: _Ends
    last: _Ends
    empty: Counter[_Assertions]
    """The ways through it that take no character."""


def _nothing(*assertions: str) -> _Piece:
    return _Piece(Counter(), Counter(), Counter([frozenset(assertions)]))


class _Loop:
    """A repeat as a graph: a position for each character, and the ways between them."""

    def __init__(self, repeat: Repeat) -> None:
        self._sources: list[str] = []
        self._next: list[_Ends] = []
        self._steps = 0
        self._alphabet = _alphabet(repeat)
        self._piece(Repeat(repeat.body, 0, UNBOUNDED))

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise _TooLarge

    def _piece(self, part: Part) -> _Piece:
        self._count(1)
        if isinstance(part, Assertion):
            return _nothing(part.source)
        if isinstance(part, Repeat):
            return self._repeated(part)
        if isinstance(part, Group):
            whole = _Piece(Counter(), Counter(), Counter())
            for branch in part.branches:
                piece = _nothing()
                for item in branch:
                    piece = self._joined(piece, self._piece(item))
                whole.first.update(piece.first)
                whole.last.update(piece.last)
                whole.empty.update(piece.empty)
            return whole
        # The text of a back reference is not known, so no way is followed through it.
        self._sources.append("(?!)" if isinstance(part, Reference) else part.source)
        self._next.append(Counter())
        ends: _Ends = Counter([(len(self._next) - 1, frozenset())])
        return _Piece(ends, ends, Counter())

    def _repeated(self, repeat: Repeat) -> _Piece:
        piece, least = _nothing(), repeat.least
        if repeat.most == UNBOUNDED:
            piece, least = self._piece(repeat.body), max(least - 1, 0)
            self._link(piece.last, piece.first)
            if not repeat.least:
                piece = piece._replace(empty=_nothing().empty)
        else:  # a few optional rounds show what any more would
            for _ in range(min(repeat.most - least, 3)):
                once = self._piece(repeat.body)._replace(empty=Counter())
                piece = self._joined(once, piece)._replace(empty=_nothing().empty)
        for _ in range(least):
            piece = self._joined(self._piece(repeat.body), piece)
        return piece

    def _link(self, last: _Ends, first: _Ends) -> None:
        for (position, passed), ways in last.items():
            self._next[position] += self._through(first, Counter({passed: ways}))

    def _through(self, ends: _Ends, empty: Counter[_Assertions]) -> _Ends:
        self._count(len(ends) * len(empty))
        found: _Ends = Counter()
        for (position, passed), more in product(ends, empty):
            found[position, passed | more] += ends[position, passed] * empty[more]
        return found

    def _joined(self, head: _Piece, tail: _Piece) -> _Piece:
        self._link(head.last, tail.first)
        self._count(len(head.empty) * len(tail.empty))
        empty: Counter[_Assertions] = Counter()
        for one, other in product(head.empty, tail.empty):
            empty[one | other] += head.empty[one] * tail.empty[other]
        return _Piece(
            head.first + self._through(tail.first, head.empty),
            tail.last + self._through(head.last, tail.empty),
            empty,
        )

    def is_ambiguous(self) -> bool:
        """Whether two walks over one text can part, meet again, and get back to part again."""
        taken = [
            [character for character in self._alphabet if takes(source, character)]
            for source in self._sources
        ]

        @cache
        def moves(position: int, before: str) -> dict[str, Counter[int]]:
            found: dict[str, Counter[int]] = {}
            for (target, passed), ways in self._next[position].items():
                for character in taken[target]:
                    if all(_holds(source, before, character) for source in passed):
                        found.setdefault(character, Counter())[target] += ways
            return found

        @cache
        def onward(pair: _Pair) -> list[_Pair]:
            ours, theirs = moves(pair.one, pair.taken), moves(pair.other, pair.taken)
            found = [
                _Pair(one, other, character, _parted(pair, one, other, ways))
                for character in ours
                for (one, ways), other in product(
                    ours[character].items(), theirs.get(character, ())
                )
            ]
            self._count(1 + len(found) // 10)
            return found

        starts = [_Pair(p, p, c, False) for p, some in enumerate(taken) for c in some]
        return any(
            pair in reachable(onward(pair), onward)
            for pair in reachable(starts, onward)
            if pair.parted and pair.one == pair.other
        )


class _Pair(NamedTuple):
    """Where two walks are after the same text."""

    one: int
    other: int
    taken: str
    parted: bool
    """Whether they took the last character in different ways."""


def _parted(before: _Pair, one: int, other: int, ways: int) -> bool:
    return before.one != before.other or one != other or ways > 1


def _holds(assertion: str, before: str, after: str) -> bool:
    """Judged by the characters on either side alone."""
    if "(?(" in assertion:  # a back reference, taken not to match
        return assertion.startswith("(?!")
    return compiled(assertion, before + after).match(before + after, 1) is not None
