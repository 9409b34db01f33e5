"""What a comparison finds: a thing that one side counts on and the other does not give.

Contracts are compared twice, with each in turn as the `reader` and the other as the
`writer`. The two gaps that one edit leaves have the same `edit`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from envelopegen.diff.details import Detail
from envelopegen.findings import Place

Proof = Literal["documented", "refused", "undecided"]
""""documented" is a loss that no reader would raise an error for."""


class Witness(NamedTuple):
    value: Any
    exit: int | None
    """An exit status that goes with it, where that matters."""
    is_refused: bool
    """False if the reader accepts it, but as another outcome."""


class Loss(NamedTuple):
    """A gap, before its path and commands are known."""

    rule: str
    edit: object
    read_at: Place
    written_at: Place
    read: Detail | str = ""
    written: Detail | str = ""
    key: str | None = None
    hint: str = ""


@dataclass(kw_only=True)
class Gap:
    rule: str
    """The break that this is, if the reader is the old contract."""
    edit: object
    path: str
    subject: str
    """A key's path, a name or an exit status. Empty for the whole output."""
    read_at: Place
    written_at: Place
    read: Detail | str = ""
    """What the reader has, in words."""
    written: Detail | str = ""
    commands: list[str] = field(default_factory=list)
    """By the writer's names, or the reader's for one that the writer lacks."""
    proof: Proof = "documented"
    witness: Witness | None = None
    hint: str = ""


def between(topic: str, one: object, other: object) -> object:
    """An `edit` that is the same whichever side reads."""
    return topic, frozenset((one, other))
