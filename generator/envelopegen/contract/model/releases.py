"""What changed for consumers in each release of a contract."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Owner(NamedTuple):
    """Whose output a change is in."""

    command: str
    outcome: str = ""
    channel: str = "stdout"


class ReleasedChange(NamedTuple):
    rule: str
    """A rule of `diff`."""
    breaking: bool
    owners: tuple[Owner, ...]
    subject: str
    """A key's path, a name or an exit status. Empty for the whole value."""
    was: str = ""
    now: str = ""
    also_in: tuple[str, ...] = ()
    """Other commands that print the same shape."""


class Release(NamedTuple):
    version: str
    changes: tuple[ReleasedChange, ...]


def by_command(owners: Iterable[Owner]) -> dict[str, list[Owner]]:
    """For each command, the owners that name an outcome."""
    found: dict[str, list[Owner]] = {}
    for owner in owners:
        found.setdefault(owner.command, []).extend([owner] if owner.outcome else [])
    return found
