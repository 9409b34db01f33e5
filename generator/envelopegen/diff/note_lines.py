"""Gathers changes into the lines of release notes, so that no line repeats."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from envelopegen.contract.model.contract import Owner
from envelopegen.diff.changes import Change


class NoteLine(NamedTuple):
    change: Change
    """The first of those that say the same."""
    owners: tuple[Owner, ...]
    also_in: tuple[str, ...]
    """Other commands that print the same shape, perhaps under another path."""


def note_lines(changes: Iterable[Change]) -> list[NoteLine]:
    groups: dict[object, list[Change]] = {}
    for change in changes:
        verdict = (
            change.is_breaking,
            change.new_readers,
            change.allowed_by,
            change.reason,
        )
        groups.setdefault((change.message, verdict), []).append(change)
    lines = []
    for group in groups.values():
        owners = dict.fromkeys(owner for change in group for owner in _owners(change))
        named = {owner.command for owner in owners}
        others = dict.fromkeys(
            c for change in group for c in change.commands if c not in named
        )
        lines.append(NoteLine(group[0], tuple(owners), tuple(others)))
    return lines


def _owners(change: Change) -> list[Owner]:
    owner = change.owner
    if owner and owner.command != "*":
        return [owner]
    return [(owner or Owner(""))._replace(command=name) for name in change.commands]
