"""Runs a command's table of outcomes as generated readers do, but with the judge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from envelopegen import runtime
from envelopegen.contract.fitting.faults import Judge
from envelopegen.contract.fitting.outcome_table import keys_of, table_of
from envelopegen.contract.model.contract import Channel, Command, Framing, Outcome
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


def reader_of(channel: Channel, check: MakeCheck = judged) -> CommandReader:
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

    entries = map(entry, channel.outcomes)
    about_channel: dict[str, Any] = {
        "channel": channel.name,
        "file": channel.file if channel.name == "file" else None,
        "prose": channel.prose,
        "keys": keys_of(channel),
        "fallbacks": [reader_of(other, check) for other in channel.fallbacks],
    }
    if not channel.is_stream:
        return ProseDocument(channel.command_name, *entries, **about_channel)
    table = table_of(channel)
    return Stream(
        channel.command_name,
        *entries,
        framing=framing_of(channel.framing),
        aside=channel.is_aside,
        ends=channel.ends,
        by=table.by,
        tags=dict(table.tags),
        unknown=entry(channel.unknown) if channel.unknown else None,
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
    readers = map(reader_of, command.read_channels)
    return [read for reader in readers for read in values_read(reader, run)]
