"""Answers goals, each once, and ends on recursive shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from envelopegen.contract.fitting.relations import TagIndex
from envelopegen.contract.model.facts import ALL_TYPES, types_of
from envelopegen.contract.model.shapes import (
    Constants,
    JsonType,
    Never,
    Scalar,
    Shape,
    Union,
)
from envelopegen.contract.search import built
from envelopegen.contract.search.branching import Branching
from envelopegen.contract.search.goals import (
    NONE,
    UNKNOWN,
    Answer,
    Goal,
    Search,
    either,
)
from envelopegen.contract.search.sameness import Sameness
from envelopegen.runtime import identity
from envelopegen.runtime.shapes import is_free

_KINDS: tuple[JsonType, ...] = (
    "string",
    "integer",
    "number",
    "boolean",
    "object",
    "array",
    "null",
)
_FORMATS = {
    "date-time": "2030-01-02T03:04:05Z",
    "date": "2030-01-02",
    "time": "03:04:05Z",
    "duration": "PT1S",
    "email": "a@example.com",
    "idn-email": "a@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/",
    "iri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "json-pointer": "/a",
}
_STEPS, _STEPS_PER_PART, _FEWEST_STEPS = 60_000, 30, 3_000
_Key = tuple[frozenset[Shape], frozenset[Shape]]


class _Frame(NamedTuple):
    key: _Key
    search: Search
    assumptions: int
    provisional: int


class Solver:
    """A goal that is met again on the way to its own answer is taken to have no value.

    That is right, since the smallest value for a goal cannot hold another. Answers that
    rest on the assumption are provisional, and are dropped if the goal has a value after all.
    """

    def __init__(self, sameness: Sameness | None = None) -> None:
        sameness = sameness or Sameness()
        self._model = sameness.model
        self._branching = Branching(sameness)
        self._allowance = _STEPS + _STEPS_PER_PART * sameness.size
        self._answers: dict[_Key, Answer] = {}
        self._variants: dict[Shape, tuple[set[Shape], TagIndex]] = {}

    def find(self, goal: Goal, steps: int | None = None) -> Answer:
        """Give up after so many steps: by default, a number in step with the shapes."""
        self._branching.steps = steps or self._allowance
        try:
            return self._run(goal)
        except RecursionError:  # a value too deep to judge
            return UNKNOWN
        finally:
            # Without this, many hard goals would add up to a hang.
            if self._branching.steps < 0 and not steps:
                self._allowance = max(self._allowance // 2, _FEWEST_STEPS)

    def size_of(self, value: Any) -> int:
        return self._branching.measure(value)[0]

    def _run(self, first: Goal) -> Answer:
        frames: list[_Frame] = []
        # Each open goal, and whether anything rests on it.
        assumed: dict[_Key, bool] = {}
        provisional: dict[_Key, Answer] = {}
        assumptions = 0
        asked: Goal | None = first
        answer: Answer | None = None
        while True:
            if asked is not None:
                goal = self._simplest(asked)
                key = frozenset(goal.fits), frozenset(goal.misfits)
                answer = self._answers.get(key) if key[0].isdisjoint(key[1]) else NONE
                if answer is None and (key in assumed or key in provisional):
                    answer = provisional.get(key, NONE)
                    assumptions += 1
                    if key in assumed:
                        assumed[key] = True
                elif answer is None:
                    self._branching.steps -= 1
                    if self._branching.steps < 0:
                        return UNKNOWN
                    assumed[key] = False
                    search = self._search(goal)
                    frames.append(_Frame(key, search, assumptions, len(provisional)))
            if answer is not None and not frames:
                self._answers |= provisional
                return answer
            try:
                asked = frames[-1].search.send(cast(Answer, answer))  # None starts it
            except StopIteration as stop:
                asked, frame = None, frames.pop()
                answer = cast(Answer, stop.value)
                if answer is UNKNOWN and self._branching.steps < 0:
                    return UNKNOWN
                if assumed.pop(frame.key) and answer is not NONE:
                    while len(provisional) > frame.provisional:
                        provisional.popitem()
                settled = answer.found or frame.assumptions == assumptions
                (self._answers if settled else provisional)[frame.key] = answer

    def _simplest(self, goal: Goal) -> Goal:
        model, goal = self._model, built.opened(goal)
        fits = (model.get(s, s) for s in goal.fits if not is_free(s))
        misfits = (model.get(s, s) for s in goal.misfits if type(s) is not Never)
        return Goal(tuple(dict.fromkeys(fits)), tuple(dict.fromkeys(misfits)))

    def _search(self, goal: Goal) -> Search:
        fits, misfits = goal
        if any(map(is_free, misfits)):
            return NONE
        for shape in fits:
            if isinstance(shape, Constants):
                others = tuple(s for s in fits if s is not shape or s.constraints)
                values = apart_from(shape.values, misfits)
                return self._branching.first_of(values, Goal(others, misfits))
        answer = NONE
        for shape in fits:
            if isinstance(shape, Union) and _is_plain(shape):
                others = tuple(other for other in fits if other is not shape)
                variants: Sequence[Shape] = shape.variants
                if others:
                    meeting = map(self._index(shape)[1].meeting, others)
                    variants = min(meeting, key=len)
                for variant in variants:
                    answer = either(answer, (yield Goal((variant, *others), misfits)))
                    if answer.found:
                        break
                return answer
        for shape in misfits:
            if isinstance(shape, Union) and _is_plain(shape):
                models, index = self._index(shape)
                if not models.isdisjoint(fits):
                    return NONE
                rivals = min(map(index.meeting, fits), key=len, default=index.shapes)
                others = tuple(other for other in misfits if other is not shape)
                return (yield Goal(fits, (*others, *rivals)))
        answer = self._branching.first_of(_likely(fits), goal)
        possible = ALL_TYPES.intersection(*map(types_of, fits))
        for kind in _KINDS:
            if kind in possible and not answer.found:
                answer = either(answer, (yield from self._branching.search(goal, kind)))
        return answer

    def _index(self, union: Union) -> tuple[set[Shape], TagIndex]:
        if union not in self._variants:
            models = {self._model.get(variant, variant) for variant in union.variants}
            self._variants[union] = models, TagIndex(union.variants)
        return self._variants[union]


def apart_from(values: Sequence[Any], misfits: tuple[Shape, ...]) -> Sequence[Any]:
    """Strike out one large set from another at once, and not value by value."""
    sets = (s for s in misfits if isinstance(s, Constants) and not s.constraints)
    barred = {identity(value) for shape in sets for value in shape.values}
    return [v for v in values if identity(v) not in barred] if barred else values


def _likely(shapes: tuple[Shape, ...]) -> list[Any]:
    """Values that a reader of the contract would expect, to try before any other."""
    scalars = [shape for shape in shapes if isinstance(shape, Scalar)]
    known = [value for scalar in scalars for value in scalar.known[:3]]
    return known + [_FORMATS[s.format] for s in scalars if s.format in _FORMATS]


def _is_plain(union: Union) -> bool:
    """Whether a union asks no more than that some variant fits."""
    return not union.exclusive and not union.constraints
