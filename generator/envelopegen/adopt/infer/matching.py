"""Finds the outcome of a contract that a value is, or was meant as."""

from __future__ import annotations

from typing import Any

from envelopegen.adopt.infer.kinds import VERDICTS, is_tag_name, resembles
from envelopegen.judge.faults import Judge
from envelopegen.model.contract import Command, Outcome
from envelopegen.model.facts import type_of, types_of
from envelopegen.model.shapes import Constants, Record, Shape, Union
from envelopegen.runtime._exits import allows


def meant_outcome(
    command: Command, tag: str | None, value: Any, exit: int | None
) -> Outcome | None:
    """Nothing if the value is of a new kind. `tag` tells the command's outcomes apart."""
    judge = Judge()
    best: tuple[tuple[bool, ...], int] | None = None
    found = None
    for outcome in command.outcomes:
        shape: Shape | None = outcome.shape
        if shape is None or type_of(value) not in types_of(shape):
            continue
        held = outcome.when is None or judge.accepts(outcome.when, value)
        fits = held and judge.accepts(shape, value)
        by_schema = command.framing == "ndjson" and not outcome.final
        in_time = by_schema or allows(outcome.exit, exit)
        if fits and in_time:
            return outcome
        while isinstance(shape, Union):
            shape = judge.meant(shape.variants, value)
        known = 0
        if isinstance(shape, Record):
            known = len(shape.fields.keys() & value.keys())
            # At another exit status, keys of its own make it another outcome.
            foreign = not in_time and shape.fields and known < len(value)
            if not held or foreign or not _could_be(shape, tag, value, judge):
                continue
        rank = (in_time, fits), known
        if (in_time or fits) and (best is None or rank > best):
            best, found = rank, outcome
    return found


def _could_be(
    record: Record, tag: str | None, value: dict[str, Any], judge: Judge
) -> bool:
    fields = [field for field in record.fields.values() if field.required]
    tags = [
        field
        for field in fields
        if isinstance(field.shape, Constants) and len(field.shape.values) == 1
        if field.key in (tag, *VERDICTS) or is_tag_name(field.key)
    ]
    if not all(f.key in value and judge.accepts(f.shape, value[f.key]) for f in tags):
        return False
    named = any(isinstance(value[field.key], str) for field in tags)
    return named or resembles(value, {field.key for field in fields})
