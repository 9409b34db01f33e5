"""Finds the outcome of a contract that a value is, or was meant as."""

from __future__ import annotations

from typing import Any

from envelopegen.adopt.infer.kinds import VERDICTS, is_tag_name, resembles
from envelopegen.judge.faults import Judge
from envelopegen.model.contract import Command, Outcome
from envelopegen.model.facts import is_constant, type_of, types_of
from envelopegen.model.shapes import Record
from envelopegen.plan.outcomes import table_of
from envelopegen.runtime import allows


def matching_outcome(command: Command, value: Any, exit: int | None) -> Outcome | None:
    """Nothing if the value is of a new kind."""
    judge = Judge()
    damaged: list[Outcome] = []
    at_other_status: list[Outcome] = []
    for outcome in command.outcomes:
        if outcome.shape is None or type_of(value) not in types_of(outcome.shape):
            continue
        when_holds = outcome.when is None or judge.accepts(outcome.when, value)
        fits = when_holds and judge.accepts(outcome.shape, value)
        is_allowed = command.goes_on_after(outcome) or allows(outcome.exit, exit)
        if fits and is_allowed:
            return outcome
        record = judge.meant_leaf(outcome.shape, value)
        if isinstance(record, Record):
            # At another exit status, keys of its own make it another outcome.
            has_own_keys = record.fields and not value.keys() <= record.fields.keys()
            is_other = not when_holds or (has_own_keys and not is_allowed)
            if is_other or not _could_be(record, table_of(command).by, value, judge):
                continue
        if is_allowed or fits:
            (damaged if is_allowed else at_other_status).append(outcome)
    candidates = damaged or at_other_status
    return judge.meant_outcome(candidates, value) or next(iter(candidates), None)


def _could_be(
    record: Record, tag: str | None, value: dict[str, Any], judge: Judge
) -> bool:
    fields = [field for field in record.fields.values() if field.required]
    constants = (field for field in fields if is_constant(field.shape))
    tags = [f for f in constants if f.key in (tag, *VERDICTS) or is_tag_name(f.key)]
    if not all(f.key in value and judge.accepts(f.shape, value[f.key]) for f in tags):
        return False
    named = any(isinstance(value[field.key], str) for field in tags)
    return named or resembles(value, {field.key for field in fields})
