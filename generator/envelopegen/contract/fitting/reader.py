"""Runs a command's table of outcomes as generated readers do, but with the judge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from envelopegen import runtime
from envelopegen.contract.fitting.faults import Judge
from envelopegen.contract.fitting.outcome_table import keys_of, table_of
from envelopegen.contract.model.contract import Command, Framing, Outcome
from envelopegen.contract.model.facts import is_constant
from envelopegen.contract.model.shapes import Record, Shape
from envelopegen.runtime import ContractError, framing
from envelopegen.runtime.concatenated import Concatenated
from envelopegen.runtime.framing import Lines
from envelopegen.runtime.prose_documents import ProseDocument
from envelopegen.runtime.streams import Stream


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


CommandReader = runtime.Document[Read] | Stream[Read]


def reader_of(command: Command, check: MakeCheck = judged) -> CommandReader:
    """The reader of a command's own channel and its fallbacks."""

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
            prints=outcome.prints,
            when=check(outcome.when) if outcome.when else None,
            final=outcome.final,
        )

    entries = map(entry, command.outcomes)
    about_channel: dict[str, Any] = {
        "channel": command.channel,
        "file": command.file if command.channel == "file" else None,
        "prose": command.prose,
        "keys": keys_of(command),
        "fallbacks": [reader_of(part, check) for part in command.fallbacks],
    }
    if not command.is_stream:
        return ProseDocument(command.name, *entries, **about_channel)
    table = table_of(command)
    return Stream(
        command.name,
        *entries,
        framing=framing_of(command.framing),
        aside=command.is_aside,
        ends=command.ends,
        by=table.by,
        tags=dict(table.tags),
        unknown=entry(command.unknown) if command.unknown else None,
        untagged=table.untagged,
        **about_channel,
    )


def framing_of(name: Framing) -> type[framing.Framing]:
    """The runtime's class that finds a stream's values."""
    return Lines if name == "ndjson" else Concatenated


def values_read(reader: CommandReader, run: runtime.Run) -> list[Read]:
    """The document or the records of a run, without any prose."""
    if isinstance(reader, runtime.Document):
        return [reader.parse(run)]
    return [read for read in reader.parse(run) if isinstance(read, Read)]


def read_run(command: Command, run: runtime.Run) -> list[Read]:
    """What a run holds on all channels. Raises `ContractError` as the models would."""
    readers = map(reader_of, (command, *command.asides))
    return [read for reader in readers for read in values_read(reader, run)]
