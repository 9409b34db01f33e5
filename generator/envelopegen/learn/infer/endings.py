"""Learns from new runs how a command can end: its exit statuses, and its final records."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.contract.model.contract import Channel, Command
from envelopegen.findings import display_path
from envelopegen.learn.edits import Editor
from envelopegen.learn.infer.runs import RunFile
from envelopegen.learn.unsaved import Edits
from envelopegen.runtime import Truncated, spell


def list_new_exits(command: Command, runs: Sequence[RunFile], edits: Edits) -> None:
    if command.known_exits is None:
        return
    known = edits.unsaved.contract.documented_exits(command)
    for status in sorted(exits_of(runs) - known):
        said = f"{spell(command.name)} may exit {status}."
        edits.edit(
            command.place.at("known_exits"), Editor.append, status, "new-exit", said
        )


def exits_of(runs: Sequence[RunFile]) -> set[int]:
    return {run.exit for run in runs if run.exit is not None and not run.was_stopped}


def take_back_finals(command: Command, runs: Sequence[RunFile], edits: Edits) -> None:
    """No record is final once a whole stream has gone on after it, or has ended without it."""
    for channel in command.read_channels:
        finals = [o for o in channel.outcomes if o.final and o.shape and not o.shared]
        reason = _why_not_final(command, channel, runs) if finals else ""
        if not reason:
            continue
        for outcome in finals:
            said = f"{spell(outcome.name)} is no longer final, since {reason}."
            place = outcome.place.at("final")
            edits.edit(place, Editor.replace, False, "changed-framing", said)


def _why_not_final(command: Command, channel: Channel, runs: Sequence[RunFile]) -> str:
    for run in runs:
        error = run.refusal(channel, command.own)
        if error and error.kind == "after-final":
            return f"{display_path(run.path)} goes on after a record that was"
        has_no_end = isinstance(error, Truncated) and error.records and not error.kind
        if has_no_end and not run.was_stopped:
            return f"{display_path(run.path)} ends with no record that was"
    return ""
