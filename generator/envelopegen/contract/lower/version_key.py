"""Gives each channel the versions that its outcomes state in the contract's `version_key`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from envelopegen.contract.invariants import checking
from envelopegen.contract.model.contract import (
    Channel,
    Command,
    stated_versions,
    top_level_fields,
)
from envelopegen.contract.model.shapes import Constants, Field
from envelopegen.findings import Finding, Place
from envelopegen.runtime import VersionKey, spell
from envelopegen.runtime.shapes import leaves


def with_versions(command: Command, key: str) -> Command:
    def versioned(channel: Channel) -> Channel:
        fields = top_level_fields(channel.outcomes, key)
        if not fields or not all(map(_is_fixed, fields)):
            return channel
        values = stated_versions(channel.outcomes, key)
        return replace(channel, version_key=VersionKey(key, *values))

    fallbacks = tuple(map(versioned, command.own.fallbacks))
    own = replace(versioned(command.own), fallbacks=fallbacks)
    return replace(command, channels=(own, *fallbacks, *map(versioned, command.asides)))


def review(commands: Sequence[Command], key: str, place: Place) -> Iterator[Finding]:
    outcomes = [outcome for command in commands for outcome in command.outcomes]
    fields = top_level_fields(outcomes, key)
    if not fields:
        shapes = [outcome.shape for outcome in outcomes if outcome.shape]
        message = f'"version_key" {checking.no_such_key(shapes, key)}'
        yield Finding("bad-version-key", message, place)
    # `infer` drafts a new outcome without constants, and that contract must still load.
    severity: Literal["error", "warning"]
    severity = "warning" if any(map(_is_fixed, fields)) else "error"
    message = (
        f'{spell(key)} is the "version_key", so it must say which version this is. '
        'Give it a number or a string as its "const", or several as its "enum".'
    )
    for at in dict.fromkeys(field.place for field in fields if not _is_fixed(field)):
        yield Finding("bad-version-key", message, at, severity)


def _is_fixed(field: Field) -> bool:
    options = leaves(field.shape)
    return bool(options) and all(
        isinstance(option, Constants)
        and all(type(value) in (int, float, str) for value in option.values)
        for option in options
    )
