"""Reads a command's output from the model, by the very code that generated readers use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from envelopegen.model.conform import Judge
from envelopegen.model.contract import Command, Outcome
from envelopegen.model.relations import includes, tag_keys, tags
from envelopegen.model.shapes import Constants, Record, Scalar, Shape, Union, leaves
from envelopegen.runtime import _outcomes, _streams
from envelopegen.runtime._errors import ContractError


class Read(NamedTuple):
    """A document or a record, with the outcome that it is."""

    outcome: Outcome
    value: Any


Check = Callable[[Shape], Callable[[Any], object]]
"""Makes, for a shape, a function that raises `ContractError` for a value that misfits."""


def judged(shape: Shape) -> Callable[[Any], object]:
    known = shape.fields if isinstance(shape, Record) else ()

    def check(value: Any) -> None:
        if fault := Judge().first_fault(shape, value):
            error = ContractError(
                f"expected {fault.expected}, found {fault.found}", fault.path
            )
            error.known = known
            error.in_constant = (
                isinstance(fault.shape, Constants) and len(fault.shape.values) == 1
            )
            raise error

    return check


def reader_of(
    command: Command, check: Check = judged
) -> _outcomes.Document[Read] | _streams.Stream[Read]:
    def entry(outcome: Outcome) -> _outcomes.Outcome[Read]:
        check_shape = check(outcome.shape) if outcome.shape else str

        def read(value: Any) -> Read:
            check_shape(value)
            return Read(outcome, value)

        return _outcomes.Outcome(
            outcome.name,
            read,
            exit=outcome.exit,
            exit_key=outcome.exit_key,
            stdout=outcome.stdout,
            when=check(outcome.when) if outcome.when else None,
            final=outcome.final,
        )

    entries = map(entry, command.outcomes)
    if command.framing == "document":
        return _outcomes.Document(command.name, *entries)
    by, first = record_tags(command)
    unknown = entry(command.unknown) if command.unknown else None
    return _streams.Stream(
        command.name,
        *entries,
        ends=command.ends,
        by=by,
        tags=first,
        unknown=unknown,
        untagged=untagged(command),
    )


def untagged(command: Command) -> tuple[str, ...]:
    return tuple(o.name for o in command.outcomes if is_untagged(command, o))


def is_untagged(command: Command, outcome: Outcome) -> bool:
    """Whether it is a final outcome of an open stream that says nothing of the tag.

    It takes no record that has one. Otherwise the shared failure would pass a damaged
    record, or end the stream at a new kind of record that happens to have its keys.
    """
    if not (command.open_by and outcome.final and outcome.shape) or outcome.when:
        return False
    return not any(
        isinstance(leaf, Record) and command.open_by in leaf.fields
        for leaf in leaves(outcome.shape)
    )


def record_tags(command: Command) -> tuple[str | None, dict[str, str | None]]:
    """The key that tells a stream's records apart, and its listed values.

    Each value maps to the outcome that a record with it is, if it fits, or to nothing
    where an earlier outcome or a `when` has a say.
    """
    kinds = [(outcome, outcome.shape) for outcome in command.outcomes if outcome.shape]

    def listed(key: str) -> list[str]:
        values = (value for _, shape in kinds for value in _listed(shape, key))
        return list(dict.fromkeys(value for value in values if isinstance(value, str)))

    by = command.open_by
    if by is None:
        by = max(
            tag_keys(shape for _, shape in kinds[:1]),
            key=lambda k: len(listed(k)),
            default=None,
        )
        if by is None or len(listed(by)) < 2:
            return None, {}
    first: dict[str, str | None] = {}
    for outcome, shape in kinds:
        plain = outcome.when is None or includes(outcome.when, shape)
        possible = tags(outcome.when or shape, by)
        for value in listed(by) if possible is None else possible:
            if isinstance(value, str):
                first.setdefault(value, outcome.name if plain else None)
    return by, {value: first.get(value) for value in listed(by)}


def _listed(shape: Shape, key: str | None) -> list[Any]:
    if isinstance(shape, Union):
        return [value for variant in leaves(shape) for value in _listed(variant, key)]
    if key is not None:
        field = shape.fields.get(key) if isinstance(shape, Record) else None
        return _listed(field.shape, None) if field else []
    if isinstance(shape, Scalar):
        return list(shape.known)
    return list(shape.values) if isinstance(shape, Constants) else []
