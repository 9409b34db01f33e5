"""Sorts a command's outcomes by channel, and gives each channel its framing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from envelopegen.contract.lower.about import invariants
from envelopegen.contract.lower.constraints import having
from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import About, Scalar
from envelopegen.findings import Finding, Place
from envelopegen.runtime import Channel, OutputFile, spell

KEYS = ("channel", "file", "framing", "prose", "open", "invariants", "also")
"""The keys of a command that say how it prints."""


def arranged(
    command: Command,
    entry: Mapping[str, Any],
    written_at: Mapping[str, Place],
    findings: list[Finding],
) -> Command:
    """`command` has all of its outcomes so far. `written_at` places each key of `entry`."""
    own: Channel = entry.get("channel", "stdout")
    also: Mapping[Channel, Any] = entry.get("also", {})
    by_channel: dict[Channel, list[Outcome]] = {name: [] for name in (own, *also)}
    for outcome in command.outcomes:
        by_channel.setdefault(outcome.channel or own, []).append(outcome)
    file = _file(entry["file"]) if "file" in entry else None

    def on(channel: Channel) -> Command:
        return replace(
            command, channel=channel, outcomes=(*by_channel[channel],), file=file
        )

    fallbacks, asides = [], []
    for channel in [name for name in by_channel if name != own]:
        part = replace(on(channel), examples=(), recipes=())
        if channel in also:
            place = written_at["also"].at(channel)
            keys = {key: place.at(key) for key in also[channel]}
            part = replace(part, place=place, role="aside")
            asides.append(_framed(part, also[channel], keys, findings))
        else:
            prose = any(outcome.prose for outcome in part.outcomes)
            fallbacks.append(replace(part, role="fallback", prose=prose))
    command = _framed(on(own), entry, written_at, findings)
    command = replace(command, fallbacks=(*fallbacks,), asides=(*asides,))
    if own in also:
        message = f"{own} is already the command's own channel."
        findings.append(Finding("bad-channel", message, written_at["also"].at(own)))
    findings += _mistakes(command, written_at)
    return command


def _file(entry: Mapping[str, Any]) -> OutputFile:
    options = entry.get("option", ())
    options = [options] if isinstance(options, str) else options
    return OutputFile(*options, name=entry.get("name", ""))


def _framed(
    part: Command,
    entry: Mapping[str, Any],
    written_at: Mapping[str, Place],
    findings: list[Finding],
) -> Command:
    part = replace(
        part, framing=entry.get("framing", "document"), prose=entry.get("prose", False)
    )
    if "open" in entry:
        by, name = entry["open"]["by"], "unknown"
        name += f"_{part.channel}" if part.is_aside else ""
        part = replace(
            part, open_by=by, unknown=_unknown(name, by, part.place.at("open"))
        )
    if "invariants" in entry:
        promises = invariants(entry["invariants"], written_at["invariants"])
        part = replace(part, invariants=promises)
    if not part.is_stream:
        misplaced = [written_at[key] for key in ("open", "invariants") if key in entry]
        misplaced += [
            o.place.at("final") for o in part.outcomes if o.final and not o.shared
        ]
        for at in misplaced:
            message = f'"{at.steps[-1]}" is for a stream, such as "framing: ndjson".'
            findings.append(Finding("bad-framing", message, at))
    return part


def _unknown(name: str, by: str, place: Place) -> Outcome:
    record = having([by], place)
    record.names = (name,)
    record.about = About(
        description="A record of a kind that the contract does not list.", partial=True
    )
    record.fields[by].shape = Scalar(place=place, type="string")
    return Outcome(name=name, place=place, about=About(), shape=record)


def _mistakes(command: Command, written_at: Mapping[str, Place]) -> Iterator[Finding]:
    def mistake(message: str, place: Place) -> Finding:
        return Finding("bad-channel", message, place)

    name = spell(command.name)
    if command.part("file") and not command.file:
        message = (
            f'{name} prints to a file. Say which, as in "file: {{option: --output}}".'
        )
        yield mistake(message, command.place)
    if command.file and not command.part("file"):
        message = 'Nothing is printed to this file. Add "channel: file".'
        yield mistake(message, written_at["file"])
    for part in command.asides:
        if not part.outcomes:
            message = f'No outcome of {name} has "channel: {part.channel}".'
            yield mistake(message, part.place)
    if command.asides and not command.outcomes:
        yield mistake(f"{name} has no outcome on {command.channel}.", command.place)
    for part in command.parts:
        for outcome in part.outcomes:
            if part in command.fallbacks and not outcome.shape:
                message = (
                    f"An outcome on another channel than that of {name} needs a "
                    f'"schema", unless "also" lists {part.channel}.'
                )
                yield mistake(message, outcome.place.at("channel"))
            if outcome.prose and not (part.prose or outcome.shared and outcome.channel):
                message = f'Put "prose" beside the "framing" of {part.channel}.'
                yield mistake(message, outcome.place.at("prose"))
