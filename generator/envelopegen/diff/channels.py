"""Compares where and how two versions of a command print: channels, files and framing."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.contract.model.contract import Channel, Command, Outcome
from envelopegen.diff import details, outcome_goals
from envelopegen.diff.details import Detail
from envelopegen.diff.gaps import Gap, between
from envelopegen.diff.readers import Readers
from envelopegen.runtime import OutputFile, spell

_FRAMINGS = {
    "document": "one document",
    "ndjson": "a stream with one value on each line",
    "concatenated": "a stream of concatenated values",
}
_ROLES = {
    "own": "the command's own channel",
    "fallback": "read in place of a result",
    "aside": "read beside the result",
}


def paired_channels(
    reader: Command, writer: Command
) -> list[tuple[Channel, Channel | None]]:
    """Each of the reader's channels, with the writer's that stands for it."""
    if writer.channel(reader.own.name) and reader.channel(writer.own.name):
        return [(channel, writer.channel(channel.name)) for channel in reader.channels]
    others = {channel.name: channel for channel in writer.channels[1:]}
    rest = [(channel, others.get(channel.name)) for channel in reader.channels[1:]]
    return [(reader.own, writer.own), *rest]


def is_reframed(reader: Channel, writer: Channel) -> bool:
    """Whether the two differ so much that no run of the writer need be tried."""
    return any(gaps(reader, writer, writer.command_name))


def gaps(reader: Channel, writer: Channel, path: str) -> Iterator[Gap]:
    """For two channels that stand for each other."""

    def gap(rule: str, key: str, was: Detail | str, now: Detail | str) -> Gap:
        return Gap(
            rule=rule,
            edit=between(key, (reader.place, reader.name), (writer.place, writer.name)),
            path=path,
            subject=path,
            read_at=reader.place,
            written_at=writer.place,
            read=was,
            written=now,
            proof="refused",
        )

    if reader.name != writer.name:
        yield gap("channel-changed", "channel", reader.location, writer.location)
    elif reader.name == "file" and reader.file and writer.file:
        is_renamed = reader.file.name not in ("", writer.file.name)
        if is_renamed or not set(reader.file.options) <= set(writer.file.options):
            yield gap("file-renamed", "file", _names(reader.file), _names(writer.file))
    framings = _FRAMINGS[reader.framing], _FRAMINGS[writer.framing]
    if reader.is_stream != writer.is_stream:
        yield gap("framing-changed", "framing", *framings)
    elif reader.role != writer.role:
        yield gap(
            "framing-changed", "framing", _ROLES[reader.role], _ROLES[writer.role]
        )
    elif (reader.framing, writer.framing) == ("ndjson", "concatenated"):
        yield gap("framing-loosened", "framing", *framings)
    elif writer.open_by not in (None, reader.open_by):
        yield gap("stream-opened", "open", _openness(reader), _openness(writer))
    if writer.prose and not reader.prose:
        yield gap("framing-loosened", "prose", "only JSON", "JSON among prose")


def _names(file: OutputFile) -> Detail:
    return details.of_names(*filter(None, (*file.options, file.name)))


def _openness(channel: Channel) -> str:
    return f"open by {spell(channel.open_by)}" if channel.open_by else "closed"


def refusing_status(
    reader: Channel, writer: Command, outcome: Outcome, readers: Readers
) -> int | None:
    """A status at which a reader refuses a run whose outcome is on a channel that it ignores.

    It sees a command that has printed nothing, or a stream that stops early.
    """
    fallback = writer.channel_of(outcome)
    for code in outcome_goals.exit_statuses(reader, writer.own, fallback):
        if not outcome_goals.may_exit(fallback, outcome, code):
            continue
        kinds = [o for o in reader.outcomes if reader.goes_on_after(o)]
        may_stop = not (kinds and reader.ends) and all(
            outcome_goals.may_exit(reader, kind, code) for kind in kinds
        )
        if not may_stop or readers.outcomes(reader, "", code) is None:
            return code
    return None
