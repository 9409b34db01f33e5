"""Sorts a command's outcomes by channel, and gives each channel its framing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from envelopegen.contract.lower.about import invariants
from envelopegen.contract.lower.constraints import having
from envelopegen.contract.model.contract import Channel, Outcome
from envelopegen.contract.model.shapes import About, Scalar
from envelopegen.findings import Finding, Place
from envelopegen.runtime import ChannelName, OutputFile, spell

KEYS = ("channel", "file", "framing", "prose", "open", "invariants", "also")
"""The keys of a command that say how it prints."""


def arranged(
    command_name: str,
    place: Place,
    outcomes: Iterable[Outcome],
    entry: Mapping[str, Any],
    written_at: Mapping[str, Place],
    findings: list[Finding],
    version_key: str | None = None,
) -> tuple[Channel, ...]:
    """A command's channels. `written_at` places each key of its `entry`."""
    own_name: ChannelName = entry.get("channel", "stdout")
    also: Mapping[ChannelName, Any] = entry.get("also", {})
    by_name: dict[ChannelName, list[Outcome]] = {n: [] for n in (own_name, *also)}
    for outcome in outcomes:
        by_name.setdefault(outcome.channel or own_name, []).append(outcome)
    file = _file(entry["file"]) if "file" in entry else None
    own, *others = (
        Channel(
            name=name,
            command_name=command_name,
            place=place,
            outcomes=tuple(some),
            file=file,
            version_key=version_key,
        )
        for name, some in by_name.items()
    )
    fallbacks, asides = [], []
    for channel in others:
        if channel.name in also:
            at = written_at["also"].at(channel.name)
            keys = {key: at.at(key) for key in also[channel.name]}
            aside = replace(channel, place=at, role="aside")
            asides.append(_framed(aside, also[channel.name], keys, findings))
        else:
            prose = any(outcome.prose for outcome in channel.outcomes)
            fallbacks.append(replace(channel, role="fallback", prose=prose))
    own = _framed(replace(own, fallbacks=(*fallbacks,)), entry, written_at, findings)
    if own_name in also:
        message = f"{own_name} is already the command's own channel."
        findings.append(
            Finding("bad-channel", message, written_at["also"].at(own_name))
        )
    findings += _mistakes(own, asides, written_at)
    return own, *fallbacks, *asides


def _file(entry: Mapping[str, Any]) -> OutputFile:
    options = entry.get("option", ())
    options = [options] if isinstance(options, str) else options
    return OutputFile(*options, name=entry.get("name", ""))


def _framed(
    channel: Channel,
    entry: Mapping[str, Any],
    written_at: Mapping[str, Place],
    findings: list[Finding],
) -> Channel:
    channel = replace(
        channel,
        framing=entry.get("framing", "document"),
        prose=entry.get("prose", False),
    )
    if "open" in entry:
        by, name = entry["open"]["by"], "unknown"
        name += f"_{channel.name}" if channel.is_aside else ""
        channel = replace(
            channel, open_by=by, unknown=_unknown(name, by, channel.place.at("open"))
        )
    if "invariants" in entry:
        promises = invariants(entry["invariants"], written_at["invariants"])
        channel = replace(channel, invariants=promises)
    if not channel.is_stream:
        misplaced = [written_at[key] for key in ("open", "invariants") if key in entry]
        misplaced += [
            o.place.at("final") for o in channel.outcomes if o.final and not o.shared
        ]
        for at in misplaced:
            message = f'"{at.steps[-1]}" is for a stream, such as "framing: ndjson".'
            findings.append(Finding("bad-framing", message, at))
    return channel


def _unknown(name: str, by: str, place: Place) -> Outcome:
    record = having([by], place)
    record.names = (name,)
    record.about = About(
        description="A record of a kind that the contract does not list.", partial=True
    )
    record.fields[by].shape = Scalar(place=place, type="string")
    return Outcome(name=name, place=place, about=About(), shape=record)


def _mistakes(
    own: Channel, asides: list[Channel], written_at: Mapping[str, Place]
) -> Iterator[Finding]:
    def mistake(message: str, place: Place) -> Finding:
        return Finding("bad-channel", message, place)

    name, channels = spell(own.command_name), [*own.with_fallbacks, *asides]
    uses_file = any(channel.name == "file" for channel in channels)
    if uses_file and not own.file:
        message = (
            f'{name} prints to a file. Say which, as in "file: {{option: --output}}".'
        )
        yield mistake(message, own.place)
    if own.file and not uses_file:
        message = 'Nothing is printed to this file. Add "channel: file".'
        yield mistake(message, written_at["file"])
    for channel in asides:
        if not channel.outcomes:
            message = f'No outcome of {name} has "channel: {channel.name}".'
            yield mistake(message, channel.place)
    if asides and not own.outcomes:
        yield mistake(f"{name} has no outcome on {own.name}.", own.place)
    for channel in channels:
        for outcome in channel.outcomes:
            if channel.role == "fallback" and not outcome.shape:
                message = (
                    f"An outcome on another channel than that of {name} needs a "
                    f'"schema", unless "also" lists {channel.name}.'
                )
                yield mistake(message, outcome.place.at("channel"))
            if outcome.prose and not (
                channel.prose or outcome.shared and outcome.channel
            ):
                message = f'Put "prose" beside the "framing" of {channel.name}.'
                yield mistake(message, outcome.place.at("prose"))
