"""Runs a command's table of outcomes as generated readers do, on the contract's own shapes."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from envelopegen import runtime
from envelopegen.contract.fitting.outcome_table import keys_of, table_of
from envelopegen.contract.model.contract import Channel, Command, Framing, Outcome
from envelopegen.runtime import framing
from envelopegen.runtime.concatenated import Concatenated
from envelopegen.runtime.framing import Lines
from envelopegen.runtime.interpreter import read
from envelopegen.runtime.prose_documents import ProseDocument
from envelopegen.runtime.streams import Stream


class Read(NamedTuple):
    """A document or a record, with the outcome that it is."""

    outcome: Outcome
    value: Any


CommandReader = runtime.Document[Read] | Stream[Read]


def reader_of(channel: Channel) -> CommandReader:
    """The reader of a command's own channel and its fallbacks."""

    def entry(outcome: Outcome) -> runtime.Outcome[Read]:
        def checked(value: Any) -> Read:
            if outcome.shape:
                read(outcome.shape, value)
            return Read(outcome, value)

        return runtime.Outcome(
            outcome.name,
            checked,
            exit=outcome.exit,
            exit_key=outcome.exit_key,
            prints=outcome.prints,
            when=partial(read, outcome.when) if outcome.when else None,
            final=outcome.final,
        )

    entries = map(entry, channel.outcomes)
    about_channel: dict[str, Any] = {
        "channel": channel.name,
        "file": channel.file if channel.name == "file" else None,
        "prose": channel.prose,
        "keys": keys_of(channel),
        "fallbacks": [reader_of(other) for other in channel.fallbacks],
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
    return [one for one in reader.parse(run) if isinstance(one, Read)]


def read_run(command: Command, run: runtime.Run) -> list[Read]:
    """What a run holds on all channels. Raises `ContractError` as the models would."""
    readers = map(reader_of, command.read_channels)
    return [one for reader in readers for one in values_read(reader, run)]
