"""Finds an object: first the keys that it must have, then as many more as it needs."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from typing import Any

from envelopegen.contract.fitting.judge import Judge
from envelopegen.contract.model.shapes import Constants, KeyNames, Record
from envelopegen.contract.search import built
from envelopegen.contract.search.claims import (
    Absent,
    Claim,
    Contents,
    Misfit,
    SomeKey,
    span,
)
from envelopegen.contract.search.goals import (
    NONE,
    UNKNOWN,
    Answer,
    Goal,
    Search,
    either,
    found,
)

Keys = Mapping[str, Goal]
"""Keys that must be there, with what their values must meet besides the records."""
_MOST_KEYS = 1100


class ObjectSearch:
    def __init__(self, facts: Sequence[Claim], judge: Judge) -> None:
        subjects = [subject for subject, holds in facts if holds]
        self.judge = judge
        self.least, self.most = span(facts)
        contents = (s.shape for s in subjects if isinstance(s, Contents))
        self.records = [shape for shape in contents if isinstance(shape, Record)]
        self.absent = dict.fromkeys(s.key for s in subjects if isinstance(s, Absent))
        self.wanted = [s for s in subjects if isinstance(s, SomeKey)]
        self.names = Goal(
            (built.STRING, *(s.shape for s in subjects if isinstance(s, KeyNames)))
        )
        self.faulty: dict[str, Goal] = {}
        for subject in reversed(subjects):  # the latest is the likeliest to fail
            if isinstance(subject, Misfit):
                key = str(subject.step)
                before = self.faulty.get(key, Goal())
                self.faulty[key] = before.also(Goal((), (subject.shape,)))

    def run(self) -> Search:
        if self.least > self.most:
            return NONE
        for key in self.absent:
            fields = (record.fields.get(key) for record in self.records)
            if key in self.faulty or any(field and field.required for field in fields):
                return NONE
        for key, goal in self.faulty.items():
            if (yield from self._value(key, goal)) is NONE:
                return NONE
        every = (field for record in self.records for field in record.fields.values())
        keys = {field.key: Goal() for field in every if field.required} | self.faulty
        if len(self.wanted) < 2:
            return (yield from self._place(keys, self.wanted))
        for wanted in reversed(self.wanted):
            if (yield from self._place(keys, [wanted])) is NONE:
                return NONE
        # The name made up for one wanted key may rule out another, so failing is no proof.
        return either((yield from self._place(keys, self.wanted)), UNKNOWN)

    def _is_named(self, key: str, name: Goal) -> bool:
        return all(self.judge.accepts(shape, key) for shape in name.fits) and not any(
            self.judge.accepts(shape, key) for shape in name.misfits
        )

    def _value(self, key: str, goal: Goal) -> Search:
        if key in self.absent or not self._is_named(key, Goal(self.names.fits[1:])):
            return NONE
        shapes = (s for record in self.records for s in record.shapes_of_key(key))
        return (yield Goal(tuple(shapes)).also(goal))

    def _listed(self, keys: Keys) -> list[str]:
        fields = (key for record in self.records for key in record.fields)
        return list(dict.fromkeys((*keys, *fields, *self.absent)))

    def _place(self, keys: Keys, wanted: Sequence[SomeKey]) -> Search:
        """Give each wanted key a name in turn."""
        if not wanted:
            return (yield from self._complete(keys))
        first = wanted[0]
        listed = self._listed(keys)
        sets = (s.values for s in first.name.misfits if isinstance(s, Constants))
        barred = {v for values in sets for v in values if isinstance(v, str)}
        names = [k for k in listed if k not in barred and self._is_named(k, first.name)]
        unlisted, answer = yield from self._unlisted(listed, first)
        for key in (*names, *unlisted):
            goal = keys.get(key, Goal()).also(first.value)
            if (yield from self._value(key, goal)) is not NONE:
                placed = yield from self._place({**keys, key: goal}, wanted[1:])
                if (answer := either(answer, placed)).found:
                    break
        return answer

    def _unlisted(
        self, listed: Sequence[str], wanted: SomeKey
    ) -> Generator[Goal, Answer, tuple[list[str], Answer]]:
        """A new name for each mix of patterns, and NONE if that leaves out no mix."""
        patterns = [entry for record in self.records for entry in record.patterns]
        rests = tuple(record.rest for record in self.records if not record.patterns)
        start = self.names.also(wanted.name).also(Goal((), (built.among(listed),)))
        mixes = [(0, start, Goal(rests).also(wanted.value))]
        names, doubt = [], NONE
        while mixes:
            decided, name, value = mixes.pop()
            if (yield value) is NONE or (answer := (yield name)) is NONE:
                continue
            if decided < len(patterns):
                pattern, shape = patterns[decided]
                match = (built.matching(pattern),)
                mixes += [
                    (decided + 1, name.also(Goal((), match)), value),
                    (decided + 1, name.also(Goal(match)), value.also(Goal((shape,)))),
                ]
            elif answer.found:
                names.append(answer.value)
            else:
                doubt = UNKNOWN
        return names, doubt

    def _complete(self, keys: Keys) -> Search:
        if len(keys) > self.most:
            return NONE
        made: dict[str, Any] = {}
        unsure = False
        for key, goal in keys.items():
            answer = yield from self._value(key, goal)
            if answer is NONE:
                return NONE
            unsure |= not answer.found
            made[key] = answer.value
        if len(made) < self.least and not (more := (yield from self._fill(made))).found:
            return more
        return UNKNOWN if unsure else found(made)

    def _fill(self, made: dict[str, Any]) -> Search:
        tried = self._listed(made)
        names, doubt = [key for key in tried if key not in made], NONE
        while len(made) < _MOST_KEYS:
            before = len(made)
            unlisted, unsure = yield from self._unlisted(tried, SomeKey(Goal(), Goal()))
            doubt = either(doubt, unsure)
            for key in (*names, *unlisted):
                answer = yield from self._value(key, Goal())
                if answer.found:
                    made[key] = answer.value
                    if len(made) >= self.least:
                        return found(made)
                else:
                    doubt = either(doubt, answer)
            if len(made) == before:
                return doubt
            tried, names = tried + unlisted, []
        return UNKNOWN
