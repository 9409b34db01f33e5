"""Tries the cases of a goal for one kind of value.

It makes a value from the facts in hand, and splits only on a claim that this value does
not meet. So conditions and variants that have no bearing on the goal cost nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from envelopegen.contract.fitting.judge import Judge
from envelopegen.contract.model.shapes import Constants, Constraint, JsonType, Shape
from envelopegen.contract.search import built, claims
from envelopegen.contract.search.arrays import ArraySearch
from envelopegen.contract.search.claims import Cases, Claim, Contents, Subject
from envelopegen.contract.search.goals import NONE, UNKNOWN, Answer, Goal, Search, found
from envelopegen.contract.search.numbers import find_number
from envelopegen.contract.search.objects import ObjectSearch
from envelopegen.contract.search.sameness import Sameness
from envelopegen.contract.search.strings import Strings

DEEPEST = 120
_MOST_VALUES = 120_000
_FIRST_TRIES = 12


class _Branch(NamedTuple):
    known: dict[Subject, bool]
    facts: list[Claim]
    undecided: list[Claim]


class Branching:
    def __init__(self, sameness: Sameness) -> None:
        self.judge = Judge()
        self.steps = 0
        """How much work is left before the search gives up."""
        self._model = sameness.model
        self._strings = Strings()
        self._measures: dict[int, tuple[int, int, Any]] = {}
        self._cases: dict[tuple[Claim, JsonType], Cases | None] = {}

    def first_of(self, values: Sequence[Any], goal: Goal) -> Answer:
        """The first of the values that meets a goal."""
        accepts = self.judge.accepts
        for value in values:
            if any(accepts(shape, value) for shape in goal.misfits):
                continue
            if all(accepts(shape, value) for shape in goal.fits):
                return found(value)
        return NONE

    def search(self, goal: Goal, kind: JsonType) -> Search:
        if kind in ("null", "boolean"):
            return self.first_of([None] if kind == "null" else [False, True], goal)
        if len(goal.misfits) != 1:
            return (yield from self._explore(goal, kind, None))
        answer = yield from self._explore(goal, kind, _FIRST_TRIES)
        if answer is not UNKNOWN:
            return answer
        # A proof is shorter when it starts from the ways to miss the one shape.
        return (yield from self._explore(goal, kind, None, goal.misfits[0]))

    def _explore(
        self, goal: Goal, kind: JsonType, tries: int | None, lead: Shape | None = None
    ) -> Search:
        start = [*map(Claim, goal.fits), *(Claim(s, False) for s in goal.misfits)]
        trail: list[tuple[_Branch, Iterator[list[Claim]]]] = [
            (_Branch({}, [], []), iter([start]))
        ]
        doubt = NONE
        while trail:
            parent, rest = trail[-1]
            case = next(rest, None)
            if case is None:
                trail.pop()
                continue
            self.steps -= 1 + (len(parent.known) + len(case)) // 50
            if self.steps < 0 or tries == 0:
                return UNKNOWN
            branch = self._extended(parent, case, kind)
            if branch is None:
                continue
            fixed = _fixed_values(branch.facts)
            if fixed is None:
                answer = yield from self._candidate(branch.facts, kind)
            else:
                answer = self.first_of(fixed, goal)
            if answer is NONE:
                continue
            if answer.found and fixed is None and not self._can_show(answer.value):
                answer = UNKNOWN
            if answer.found and self.first_of([answer.value], goal).found:
                return answer
            tries = tries and tries - 1
            claim = self._next_claim(branch, answer, kind, lead)
            if claim is None:
                doubt = UNKNOWN
            else:
                branch.undecided.remove(claim)
                trail.append((branch, iter(self._open_cases(claim, branch, kind))))
        return doubt

    def measure(self, value: Any) -> tuple[int, int]:
        """How many values a found one holds, and how deep. Parts are often shared."""
        if not isinstance(value, dict | list):
            return 1, 0
        if id(value) not in self._measures:
            items = value.values() if isinstance(value, dict) else value
            inner = list(map(self.measure, items))
            size = 1 + sum(size for size, _ in inner)
            depth = 1 + max((depth for _, depth in inner), default=0)
            # Keeping the value keeps its id from being reused.
            self._measures[id(value)] = size, depth, value
        return self._measures[id(value)][:2]

    def _can_show(self, value: Any) -> bool:
        size, depth = self.measure(value)
        return size <= _MOST_VALUES and depth <= DEEPEST

    def _cases_of(self, claim: Claim, kind: JsonType) -> Cases | None:
        if (claim, kind) not in self._cases:
            cases = claims.cases(claim, kind)
            self._cases[claim, kind] = cases and [
                [Claim(self._model.get(s, s), holds) for s, holds in case]
                for case in cases
            ]
        return self._cases[claim, kind]

    def _extended(
        self, parent: _Branch, case: list[Claim], kind: JsonType
    ) -> _Branch | None:
        """Add claims and all that follows from them, unless that is a contradiction."""
        branch = _Branch(dict(parent.known), parent.facts[:], parent.undecided[:])
        added = case[:]
        for claim in added:
            if claim.subject in branch.known:
                if branch.known[claim.subject] != claim.holds:
                    return None
                continue
            branch.known[claim.subject] = claim.holds
            cases = self._cases_of(claim, kind)
            if cases is None:
                branch.facts.append(claim)
            elif len(cases) == 1:
                self.steps -= len(cases[0]) // 50
                added += cases[0]
            elif cases:
                branch.undecided.append(claim)
            else:
                return None
        return branch

    def _open_cases(self, claim: Claim, branch: _Branch, kind: JsonType) -> Cases:
        cases = self._cases_of(claim, kind) or []
        self.steps -= len(cases) // 50
        known = branch.known
        return [case for case in cases if all(known.get(s, h) == h for s, h in case)]

    def _next_claim(
        self, branch: _Branch, candidate: Answer, kind: JsonType, lead: Shape | None
    ) -> Claim | None:
        self.steps -= len(branch.undecided) // 5
        if lead:
            for claim in branch.undecided:
                subject = claim.subject
                shape = subject.shape if isinstance(subject, Contents) else subject
                if shape is lead:
                    return claim
        unmet = None
        for claim in reversed(branch.undecided):
            if len(self._open_cases(claim, branch, kind)) < 2:
                return claim
            if unmet:
                continue
            if not (candidate.found and self._meets(claim, candidate.value)):
                unmet = claim
        return unmet

    def _meets(self, claim: Claim, value: Any) -> bool:
        subject = claim.subject
        if isinstance(subject, Contents):
            subject = built.unconstrained(subject.shape)
        elif isinstance(subject, Constraint):
            subject = built.obeying(subject)
        assert isinstance(subject, Shape)
        return self.judge.accepts(subject, value) == claim.holds

    def _candidate(self, facts: list[Claim], kind: JsonType) -> Search:
        if kind == "object":
            return (yield from ObjectSearch(facts, self.judge).run())
        if kind == "array":
            return (yield from ArraySearch(facts).run())
        if kind == "string":
            return self._strings.find(facts)
        return find_number(facts, whole=kind == "integer")


def _fixed_values(facts: list[Claim]) -> Sequence[Any] | None:
    for subject, holds in facts:
        match subject:
            case Contents(shape=Constants(values=values)) if holds:
                return values
    return None
