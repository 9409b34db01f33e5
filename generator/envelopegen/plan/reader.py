"""Runs a command's table of outcomes as generated readers do, but with the judge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from envelopegen import runtime
from envelopegen.judge.faults import Judge
from envelopegen.model.contract import Command, Outcome
from envelopegen.model.facts import is_constant
from envelopegen.model.shapes import Record, Shape
from envelopegen.plan.outcomes import table_of
from envelopegen.runtime import ContractError


class Read(NamedTuple):
    """A document or a record, with the outcome that it is."""

    outcome: Outcome
    value: Any


MakeCheck = Callable[[Shape], Callable[[Any], object]]
"""Makes, for a shape, a function that raises `ContractError` for a value that misfits."""


def judged(shape: Shape) -> Callable[[Any], object]:
    known = shape.fields if isinstance(shape, Record) else ()

    def check(value: Any) -> None:
        if fault := Judge().first_fault(shape, value):
            error = ContractError(
                f"expected {fault.expected}, found {fault.found}", fault.path
            )
            error.known = known
            error.in_constant = is_constant(fault.shape)
            raise error

    return check


def reader_of(
    command: Command, check: MakeCheck = judged
) -> runtime.Document[Read] | runtime.Stream[Read]:
    def entry(outcome: Outcome) -> runtime.Outcome[Read]:
        check_shape = check(outcome.shape) if outcome.shape else str

        def read(value: Any) -> Read:
            check_shape(value)
            return Read(outcome, value)

        return runtime.Outcome(
            outcome.name,
            read,
            exit=outcome.exit,
            exit_key=outcome.exit_key,
            stdout=outcome.stdout,
            when=check(outcome.when) if outcome.when else None,
            final=outcome.final,
        )

    table = table_of(command)
    entries = map(entry, command.outcomes)
    if not command.is_stream:
        return runtime.Document(command.name, *entries)
    unknown = entry(command.unknown) if command.unknown else None
    return runtime.Stream(
        command.name,
        *entries,
        ends=command.ends,
        by=table.by,
        tags=dict(table.tags),
        unknown=unknown,
        untagged=table.untagged,
    )
