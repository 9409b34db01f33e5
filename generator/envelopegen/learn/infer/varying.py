"""Finds the values that differ from run to run, to mark them `x-varies`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from envelopegen.contract.fitting.judge import Judge
from envelopegen.contract.fitting.outcomes import Read
from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.model.facts import is_constant, is_scalar
from envelopegen.contract.model.shapes import Array, Field, Record, Shape
from envelopegen.contract.read.captures import Capture
from envelopegen.learn.infer.objects import json_types
from envelopegen.learn.unsaved_contract import Edits
from envelopegen.learn.yaml_editor import Editor
from envelopegen.runs.record.comparing import steady_reads
from envelopegen.runs.verify.checker import Checker
from envelopegen.runtime import spell
from envelopegen.text.words import snake

_MOMENT_OR_UUID = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d.*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)
_TIMING = re.compile(
    r"(.*_)?(duration|elapsed|latency|uptime|timestamp|pid)(_.*)?"
    r"|(.*_)?([acm]?time|ts|at|took|secs|seconds|ms|millis|nanos)"
)
_SAMPLE = 20
_Reads = list[tuple[Read, Hashable]]


def looks_volatile(key: str, scalars: list[Any]) -> bool:
    """Whether even one run shows it: a time, a duration, a process id or a UUID."""
    sample = [value for value in scalars[:_SAMPLE] if value is not None]
    if not (key and sample):
        return False
    if all(type(value) is str for value in sample):
        return all(map(_MOMENT_OR_UUID.fullmatch, sample))
    return json_types(sample) == {"number"} and bool(_TIMING.fullmatch(snake(key)))


def mark_what_differs(edits: Edits, pairs: Iterable[tuple[Capture, Capture]]) -> None:
    """Each pair is two runs of one command line."""
    checker, judge = Checker(edits.unsaved.contract), Judge()
    fields: dict[Field, None] = {}
    for pair in pairs:
        if pair[0].exit != pair[1].exit:
            continue
        reads = [steady_reads(checker, capture) for capture in pair]
        first, second = _unpaired(*reads), _unpaired(*reversed(reads))
        for outcome, values in first.items():
            if outcome.shape and len(values) == len(second.get(outcome, ())):
                for one, other in zip(values, second[outcome], strict=True):
                    fields |= dict.fromkeys(
                        _differing(outcome.shape, one, other, judge)
                    )
    for place, key in {field.place: field.key for field in fields}.items():
        message = f"{spell(key)} differs from run to run."
        edits.edit(place.at("x-varies"), Editor.add, True, "varies", message)


def _unpaired(reads: _Reads, others: _Reads) -> dict[Outcome, list[Any]]:
    """The values of each outcome that the other run lacks. Records may only have moved."""
    found: dict[Outcome, list[Any]] = {}
    twins = Counter((read.outcome, steady) for read, steady in others)
    for read, steady in reads:
        twins[read.outcome, steady] -= 1
        if twins[read.outcome, steady] < 0:
            found.setdefault(read.outcome, []).append(read.value)
    return found


def _differing(
    shape: Shape, one: Any, other: Any, judge: Judge, holder: Field | None = None
) -> Iterator[Field]:
    """The keys whose plain values differ. A difference in form is not noise."""
    meant = judge.meant_leaf(shape, one)
    if one == other or meant is None or is_constant(meant) or meant.about.varies:
        return
    if isinstance(meant, Record) and type(one) is type(other) is dict:
        for key in (key for key in one if key in other):
            field = meant.fields.get(key)
            if not (field and field.about.varies):
                inner = meant.shapes_of_key(key)[0]
                yield from _differing(
                    inner, one[key], other[key], judge, field or holder
                )
    elif isinstance(meant, Array) and type(one) is type(other) is list:
        for index, items in enumerate(zip(one, other, strict=False)):
            if len(one) == len(other) or is_scalar(items[0]):
                yield from _differing(meant.item_at(index), *items, judge, holder)
    elif holder and is_scalar(one) and is_scalar(other):
        yield holder
