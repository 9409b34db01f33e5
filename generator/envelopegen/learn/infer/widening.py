"""Widens a command's channels and framing to hold what new runs show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from envelopegen.contract.model.contract import Command, Framing
from envelopegen.findings import Place
from envelopegen.learn.infer.layouts import (
    Layout,
    as_aside,
    file_entry,
    file_of,
    layouts_of,
)
from envelopegen.learn.infer.proposal import Proposal
from envelopegen.learn.infer.runs import RunFile
from envelopegen.runtime import OutputFile, spell

Part = tuple[Command, Layout]


def widened(
    command: Command,
    runs: Sequence[RunFile],
    framing: Framing | None,
    proposal: Proposal,
) -> list[Part]:
    """Each part of the command once it is edited, with its own first."""
    command = _Widening(command, proposal).with_file_names(file_of(runs))
    editor = _Widening(command, proposal)
    own, *others = layouts_of(runs, framing, command)
    parts = [editor.framed(command, own, ())]
    seen = {layout.channel: layout for layout in others}
    for part in command.asides:
        layout = as_aside(part.channel, command.file, runs)
        if not part.is_stream and part.channel != "file":
            # Only several values in one run make it a stream.
            layout = layout._replace(framing="document")
        parts.append(editor.framed(part, layout, ("also", part.channel)))
    for part in command.fallbacks:
        parts.append(editor.fallback(part, seen.get(part.channel)))
    parts += [
        editor.new(layout) for layout in others if not command.part(layout.channel)
    ]
    fallbacks = tuple(part for part, layout in parts if layout.role == "fallback")
    return [(replace(parts[0][0], fallbacks=fallbacks), parts[0][1]), *parts[1:]]


class _Widening:
    def __init__(self, command: Command, proposal: Proposal) -> None:
        self._command, self._proposal = command, proposal

    def _set(self, place: Place, value: Any, news: str) -> bool:
        said = f"{spell(self._command.name)} {news}."
        return self._proposal.set(place, value, "changed-framing", said)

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
        fallbacks, asides = (
            [replace(part, file=file) for part in parts]
            for parts in (command.fallbacks, command.asides)
        )
        return replace(command, file=file, fallbacks=(*fallbacks,), asides=(*asides,))

    def framed(self, part: Command, seen: Layout, steps: tuple[str, ...]) -> Part:
        place = self._command.place.at(*steps)
        framing, news = part.framing, ""
        if seen.is_stream and not part.is_stream:
            framing, news = seen.framing, "prints a stream, so parse now returns a list"
        elif part.framing == "ndjson" and seen.spans_lines:
            framing, news = "concatenated", "prints values that span or share lines"
        if news and self._set(place.at("framing"), framing, news):
            part = replace(part, framing=framing)
        news = "prints prose beside its JSON, which parse now returns too"
        if seen.prose and not part.prose and self._set(place.at("prose"), True, news):
            part = replace(part, prose=True)
        return part, Layout.of(part)

    def fallback(self, part: Command, seen: Layout | None) -> Part:
        if seen and seen.role == "aside":
            return self._aside(part, seen._replace(prose=seen.prose or part.prose))
        if seen and seen.prose and not part.prose:
            news = f"prints prose beside its JSON on {part.channel}"
            part = replace(
                part, prose=self._set(part.outcomes[0].place.at("prose"), True, news)
            )
        return part, Layout.of(part)

    def new(self, seen: Layout) -> Part:
        command = self._command
        if seen.channel == "file" and seen.file:
            self._set(
                command.place.at("file"), file_entry(seen.file), "writes JSON to a file"
            )
        part = Command(
            name=command.name,
            slug=command.slug,
            place=command.place,
            about=command.about,
            outcomes=(),
            exit_codes={},
            channel=seen.channel,
            file=seen.file,
            prose=seen.prose,
            role=seen.role,
        )
        return self._aside(part, seen) if seen.role == "aside" else (part, seen)

    def _aside(self, part: Command, seen: Layout) -> Part:
        news = f"also prints JSON on {seen.channel}, so parse now returns all channels"
        self._set(self._command.place.at("also", seen.channel), seen.entry(), news)
        return (
            replace(part, framing=seen.framing, prose=seen.prose, role="aside"),
            seen,
        )
