"""Finds a number, in exact arithmetic."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice

from envelopegen.contract.model.shapes import Bound, MultipleOf
from envelopegen.contract.search.claims import Claim, excluded
from envelopegen.contract.search.goals import NONE, UNKNOWN, Answer, found

_TRIES = 400


def find_number(facts: Sequence[Claim], *, whole: bool) -> Answer:
    """The number nearest zero: an integer if `whole`, and otherwise none that is."""
    lows: list[Fraction] = []
    highs: list[Fraction] = []
    steps: dict[bool, list[Fraction]] = {whole: [Fraction(1)], not whole: []}
    barred = {_exact(v) for v in excluded(facts) if type(v) in (int, float)}
    for subject, holds in facts:
        if isinstance(subject, MultipleOf):
            steps[holds].append(Fraction(repr(subject.step)))
        elif isinstance(subject, Bound):
            operator = subject.operator if holds else subject.opposite
            (lows if ">" in operator else highs).append(_exact(subject.limit))
            if "=" not in operator:
                barred.add(_exact(subject.limit))
    low, high = max(lows, default=None), min(highs, default=None)
    tries = _TRIES + len(barred)

    def best(numbers: Sequence[Fraction] | Iterator[Fraction]) -> Answer:
        answer = NONE
        for tried, number in enumerate(numbers):
            if tried == tries:
                return UNKNOWN if answer is NONE else answer
            if number in barred or any(number % step == 0 for step in steps[False]):
                continue
            if whole or (abs(number) < 2**53 and _exact(float(number)) == number):
                value = int(number) if whole else float(number)
                if _divides_alike(number, [*steps[True], *steps[False]]):
                    return found(value)
                answer = answer if answer.found else found(value)
            elif answer is NONE:
                answer = UNKNOWN
        return answer

    if steps[True]:
        step = Fraction(
            math.lcm(*(step.numerator for step in steps[True])),
            math.gcd(*(step.denominator for step in steps[True])),
        )
        if any(step % other == 0 for other in steps[False]):
            return NONE
        return best(_multiples(step, low, high))
    if low is not None and high is not None and low >= high:
        return best([low] if low == high else [])
    for digits in (*range(1, 20), *range(20, 320, 10)):
        for step in Fraction(5, 10**digits), Fraction(1, 10**digits):
            if (answer := best(islice(_multiples(step, low, high), tries))).found:
                return answer
    return UNKNOWN


def _exact(number: object) -> Fraction:
    """A fraction is taken as it is written, so 0.1 is a tenth."""
    if isinstance(number, float) and number.is_integer():
        return Fraction(number)
    return Fraction(repr(number))


def _divides_alike(number: Fraction, steps: Sequence[Fraction]) -> bool:
    """Whether validators that divide in binary agree: to them 0.3 is no multiple of 0.1."""
    return abs(number) > 2**53 or all(
        step.denominator == 1
        or (float(number) / float(step)).is_integer() == (number % step == 0)
        for step in steps
    )


def _multiples(
    step: Fraction, low: Fraction | None, high: Fraction | None
) -> Iterator[Fraction]:
    """The multiples of a step within the bounds, nearest to zero first."""
    first = -math.inf if low is None else math.ceil(low / step)
    last = math.inf if high is None else math.floor(high / step)
    start = int(min(max(0, first), last))
    for distance in count():
        either_side = dict.fromkeys((start + distance, start - distance))
        inside = [factor for factor in either_side if first <= factor <= last]
        if not inside:
            return
        yield from (factor * step for factor in inside)
