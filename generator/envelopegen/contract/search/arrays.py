"""Finds an array: the shortest row of slots in which every count comes out right."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from envelopegen.contract.model.shapes import Array, Contains, Unique
from envelopegen.contract.search import built
from envelopegen.contract.search.claims import Claim, Contents, Misfit, SomeItem, span
from envelopegen.contract.search.goals import (
    NONE,
    UNKNOWN,
    Answer,
    Goal,
    Search,
    either,
    found,
)

_STATES = 110_000
_MOST_UNIQUE = 1100


class _Count(NamedTuple):
    """How many of the items from `start` on must meet a goal."""

    goal: Goal
    start: int
    least: int
    most: int | None


class _Option(NamedTuple):
    """One way to fill a slot, and which counts it adds to."""

    goal: Goal
    adds: tuple[bool, ...]
    answer: Answer


class _Prefix(NamedTuple):
    """The first slots of an array, filled."""

    length: int
    counts: tuple[int, ...]
    sure: bool
    last: tuple[_Prefix, _Option] | None


class ArraySearch:
    def __init__(self, facts: Sequence[Claim]) -> None:
        self.least, self.most = span(facts)
        self.arrays: list[Array] = []
        self.counts: list[_Count] = []
        self.pinned: dict[int, Goal] = {}
        self.unique = {holds for subject, holds in facts if isinstance(subject, Unique)}
        for subject, _ in facts:
            match subject:
                case Contents(shape=Array() as array):
                    self.arrays.append(array)
                case Contains(shape=shape, least=least, most=most):
                    self.counts.append(_Count(Goal((shape,)), 0, least, most))
                case SomeItem(start=start, shape=shape):
                    self.counts.append(_Count(Goal((), (shape,)), start, 1, None))
                case Misfit(step=int(index), shape=shape):
                    self._pin(index, Goal((), (shape,)))

    def _pin(self, index: int, goal: Goal) -> None:
        self.pinned[index] = self.pinned.get(index, Goal()).also(goal)

    def _tail(self) -> int:
        """The index from which all slots are alike."""
        ends = [len(array.prefix) for array in self.arrays]
        ends += [count.start for count in self.counts]
        return max(ends + [index + 1 for index in self.pinned], default=0)

    def _slot(self, index: int) -> Goal:
        shapes = (array.item_at(index) for array in self.arrays)
        return Goal(tuple(shapes)).also(self.pinned.get(index, Goal()))

    def run(self) -> Search:
        if len(self.unique) == 2 or self.least > self.most:
            return NONE
        answer = yield from self._shortest()
        if answer is NONE or False not in self.unique:
            return answer
        answer, pinned = NONE, self.pinned
        for pair in combinations(range(int(min(self._tail() + 2, self.most))), 2):
            self.pinned = dict(pinned)
            twice = yield self._slot(pair[0]).also(self._slot(pair[1]))
            if twice.found:
                for index in pair:
                    self._pin(index, Goal((built.among([twice.value]),)))
                twice = either((yield from self._shortest()), UNKNOWN)
            if (answer := either(answer, twice)).found:
                break
        return answer

    def _options(self, index: int) -> Generator[Goal, Answer, list[_Option]]:
        slot = self._slot(index)
        options = [_Option(slot, (), (yield slot))]
        for count in self.counts:
            before, options = options, []
            for goal, adds, answer in before:
                if answer is NONE:
                    continue
                apart = goal
                if index >= count.start:
                    counted = goal.also(count.goal)
                    options.append(_Option(counted, (*adds, True), (yield counted)))
                    if count.most is not None:
                        apart = goal.also(Goal(count.goal.misfits, count.goal.fits))
                options.append(_Option(apart, (*adds, False), (yield apart)))
        return [option for option in options if option.answer is not NONE]

    def _shortest(self) -> Search:
        tail = self._tail()
        least = max([self.least, *(index + 1 for index in self.pinned)])
        if least >= _STATES:
            return UNKNOWN
        options: dict[int, list[_Option]] = {}
        queue = deque([_Prefix(0, (0,) * len(self.counts), True, None)])
        seen: set[object] = set()
        doubt = NONE
        while queue and len(seen) < _STATES:
            prefix = queue.popleft()
            counts = list(zip(prefix.counts, self.counts, strict=True))
            if prefix.length >= least and all(n >= count.least for n, count in counts):
                if prefix.sure:
                    return (yield from self._items(prefix))
                doubt = UNKNOWN
            if prefix.length >= self.most:
                continue
            slot = min(prefix.length, tail)
            if slot not in options:
                options[slot] = yield from self._options(slot)
            for option in options[slot]:
                added = [
                    (n + adds, count)
                    for (n, count), adds in zip(counts, option.adds, strict=True)
                ]
                if any(c.most is not None and n > c.most for n, c in added):
                    continue
                capped = tuple(
                    min(n, c.least) if c.most is None else n for n, c in added
                )
                sure = prefix.sure and option.answer.found
                key = min(prefix.length + 1, max(tail, least)), capped, sure
                if key not in seen:
                    seen.add(key)
                    queue.append(
                        _Prefix(prefix.length + 1, capped, sure, (prefix, option))
                    )
        return UNKNOWN if queue else doubt

    def _items(self, prefix: _Prefix) -> Search:
        chosen: list[_Option] = []
        while prefix.last:
            prefix, option = prefix.last
            chosen.append(option)
        chosen.reverse()
        if True not in self.unique:
            return found([option.answer.value for option in chosen])
        items: list[Any] = []
        for option in chosen[:_MOST_UNIQUE]:
            answer = yield option.goal.also(Goal((), (built.among(items),)))
            if not answer.found:
                # Running out is a proof only where no other choice would have helped.
                return answer if not self.counts and not self._tail() else UNKNOWN
            items.append(answer.value)
        return found(items) if len(items) == len(chosen) else UNKNOWN
