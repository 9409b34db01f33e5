"""Edits an existing command's channels, framing, exit statuses and final records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from envelopegen.contract.fitting.relations import includes
from envelopegen.contract.model.contract import Channel, Command, Framing
from envelopegen.findings import Place, display_path
from envelopegen.learn.infer.channels import (
    Layout,
    as_aside,
    file_entry,
    file_of,
    layouts_of,
)
from envelopegen.learn.infer.input_files import RunFile, exits_of
from envelopegen.learn.unsaved_contract import Edits
from envelopegen.learn.yaml_editor import Editor
from envelopegen.runtime import OutputFile, Truncated, spell

ChannelAndLayout = tuple[Channel, Layout]


def widen_channels(
    command: Command,
    runs: Sequence[RunFile],
    framing: Framing | None,
    edits: Edits,
) -> list[ChannelAndLayout]:
    """Each channel of the command once it is edited, with its own first."""
    command = _ChannelEdits(command, edits).with_file_names(file_of(runs))
    editor = _ChannelEdits(command, edits)
    own, *others = layouts_of(runs, framing, command)
    channels = [editor.framed(command.own, own, ())]
    seen = {layout.channel: layout for layout in others}
    for channel in command.asides:
        layout = as_aside(channel.name, command.file, runs)
        if not channel.is_stream and channel.name != "file":
            # Only several values in one run make it a stream.
            layout = layout._replace(framing="document")
        channels.append(editor.framed(channel, layout, ("also", channel.name)))
    for channel in command.own.fallbacks:
        channels.append(editor.fallback(channel, seen.get(channel.name)))
    channels += [
        editor.new(layout) for layout in others if not command.channel(layout.channel)
    ]
    fallbacks = tuple(
        channel for channel, layout in channels if layout.role == "fallback"
    )
    return [
        (replace(channels[0][0], fallbacks=fallbacks), channels[0][1]),
        *channels[1:],
    ]


class _ChannelEdits:
    def __init__(self, command: Command, edits: Edits) -> None:
        self._command, self._edits = command, edits

    def _set(self, place: Place, value: Any, news: str) -> bool:
        message = f"{spell(self._command.name)} {news}."
        return self._edits.set(place, value, "changed-framing", message)

    def with_file_names(self, seen: OutputFile | None) -> Command:
        """Add the options, or the fixed name, by which runs have named the command's file."""
        command, known = self._command, self._command.file
        if known is None or seen is None:
            return command
        options = dict.fromkeys((*known.options, *seen.options))
        file = OutputFile(*options, name=known.name or seen.name)
        entry, news = file_entry(file), "names its file in another way too"
        place = command.place.at("file")
        if entry == file_entry(known) or not self._set(place, entry, news):
            return command
        own, *others = (replace(channel, file=file) for channel in command.channels)
        fallbacks = tuple(other for other in others if other.role == "fallback")
        return replace(command, channels=(replace(own, fallbacks=fallbacks), *others))

    def framed(
        self, channel: Channel, seen: Layout, steps: tuple[str, ...]
    ) -> ChannelAndLayout:
        place = self._command.place.at(*steps)
        framing, news = channel.framing, ""
        if seen.is_stream and not channel.is_stream:
            framing, news = seen.framing, "prints a stream, so parse now returns a list"
        elif channel.framing == "ndjson" and seen.spans_lines:
            framing, news = "concatenated", "prints values that span or share lines"
        if news and self._set(place.at("framing"), framing, news):
            if not channel.is_stream:
                channel = _without_twins(self._command, channel, self._edits)
            channel = replace(channel, framing=framing)
        news = "prints prose beside its JSON, which parse now returns too"
        if (
            seen.prose
            and not channel.prose
            and self._set(place.at("prose"), True, news)
        ):
            channel = replace(channel, prose=True)
        return channel, Layout.of(channel)

    def fallback(self, channel: Channel, seen: Layout | None) -> ChannelAndLayout:
        if seen and seen.role == "aside":
            return self._aside(
                channel, seen._replace(prose=seen.prose or channel.prose)
            )
        if seen and seen.prose and not channel.prose:
            news = f"prints prose beside its JSON on {channel.name}"
            channel = replace(
                channel,
                prose=self._set(channel.outcomes[0].place.at("prose"), True, news),
            )
        return channel, Layout.of(channel)

    def new(self, seen: Layout) -> ChannelAndLayout:
        command = self._command
        if seen.channel == "file" and seen.file:
            self._set(
                command.place.at("file"), file_entry(seen.file), "writes JSON to a file"
            )
        channel = Channel(
            name=seen.channel,
            command_name=command.name,
            place=command.place,
            outcomes=(),
            file=seen.file,
            prose=seen.prose,
            role=seen.role,
        )
        return self._aside(channel, seen) if seen.role == "aside" else (channel, seen)

    def _aside(self, channel: Channel, seen: Layout) -> ChannelAndLayout:
        news = f"also prints JSON on {seen.channel}, so parse now returns all channels"
        self._set(self._command.place.at("also", seen.channel), seen.entry(), news)
        return (
            replace(channel, framing=seen.framing, prose=seen.prose, role="aside"),
            seen,
        )


def list_new_exits(command: Command, runs: Sequence[RunFile], edits: Edits) -> None:
    if command.known_exits is None:
        return
    known = edits.unsaved.contract.documented_exits(command)
    for status in sorted(exits_of(runs) - known):
        message = f"{spell(command.name)} may exit {status}."
        edits.edit(
            command.place.at("known_exits"), Editor.append, status, "new-exit", message
        )


def take_back_finals(command: Command, runs: Sequence[RunFile], edits: Edits) -> None:
    """No record is final once a whole stream has gone on after it, or has ended without it."""
    for channel in command.read_channels:
        finals = [o for o in channel.outcomes if o.final and o.shape and not o.shared]
        reason = _why_not_final(command, channel, runs) if finals else ""
        if not reason:
            continue
        kept = _without_twins(command, channel, edits).outcomes
        for outcome in (final for final in finals if final in kept):
            message = f"{spell(outcome.name)} is no longer final, since {reason}."
            place = outcome.place.at("final")
            edits.edit(place, Editor.replace, False, "changed-framing", message)


def _without_twins(command: Command, channel: Channel, edits: Edits) -> Channel:
    """Merge outcomes that only the exit status tells apart, as it cannot within a stream."""
    kept = list(channel.outcomes)
    for first, twin in pairwise(channel.outcomes):
        if not (first.shape and twin.shape and includes(first.shape, twin.shape)):
            continue
        outcomes = command.place.at("outcomes")
        message = f"{spell(twin.name)} is now part of {spell(first.name)}."
        if edits.edit(outcomes, Editor.delete, twin.name, "changed-framing", message):
            kept.remove(twin)
            if any(command.known_exits or ()):
                edits.edit(first.place.at("exit"), Editor.replace, "any")
    return replace(channel, outcomes=tuple(kept))


def _why_not_final(command: Command, channel: Channel, runs: Sequence[RunFile]) -> str:
    for run in runs:
        error = run.refusal(channel, command.own)
        if error and error.kind == "after-final":
            return f"{display_path(run.path)} goes on after a record that was"
        has_no_end = isinstance(error, Truncated) and error.records and not error.kind
        if has_no_end and not run.was_stopped:
            return f"{display_path(run.path)} ends with no record that was"
    return ""
