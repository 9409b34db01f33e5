"""Lists the fixed or known values of a key, with their meanings."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from envelopegen.contract.model.facts import (
    listed_values,
    meaning_key,
    type_of,
    types_of,
)
from envelopegen.contract.model.shapes import Anything, Scalar, Shape, Union
from envelopegen.runtime import identity
from envelopegen.targets.docs.text import Joined, Phrase, Words, joined, prose
from envelopegen.text.markdown import literal

_SHOWN_AS_TYPE = 3


def type_words(values: Iterable[Any]) -> list[Words]:
    """For the "Type" column: up to three values as they are, and more by their types."""
    unique = list({identity(value): value for value in values}.values())
    if len(unique) == 2 and all(isinstance(value, bool) for value in unique):
        return ["boolean"]
    shown = len(unique) <= _SHOWN_AS_TYPE
    return [literal(v) if shown and v is not None else type_of(v) for v in unique]


@dataclass(slots=True)
class Values:
    """Gathers values from the shapes of one key."""

    members: dict[Hashable, Any] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)
    is_open: bool = False
    is_whole: bool = True
    """Whether the key has no other type besides."""
    unlisted: set[str] = field(default_factory=set)
    """The types of which any value may appear."""

    def add(self, shape: Shape) -> None:
        values = listed_values(shape)
        self.members |= {identity(value): value for value in values}
        self.meanings |= shape.about.meanings
        if isinstance(shape, Scalar) and shape.type != "null":
            self.is_open |= bool(values)
            self.is_whole = False
            self.unlisted |= types_of(shape)
        elif isinstance(shape, Anything) or isinstance(shape, Union) and shape.implicit:
            self.is_whole = False

    def pairs(self) -> list[tuple[str, Words]]:
        return [
            (literal(value), prose(self.meanings.get(meaning_key(value), "")))
            for value in self.members.values()
        ]

    def openness(self) -> Words:
        is_list = len(self.members) > _SHOWN_AS_TYPE
        is_mixed = any(type_of(v) in self.unlisted for v in self.members.values())
        if self.is_open or (is_list and is_mixed):
            return Phrase("open_set")
        return Phrase("closed_set") if is_list and self.is_whole else ""

    def lines(self) -> list[Words]:
        """For a table's cell. Values that its type already shows are not repeated."""
        pairs = self.pairs()
        if not (self.is_open or len(pairs) > _SHOWN_AS_TYPE):
            pairs = [pair for pair in pairs if pair[1]]
        lines: list[Words] = [Joined(pair, ": ") for pair in pairs if pair[1]]
        bare = [v for v, meaning in pairs if not meaning and v != literal(None)]
        return [*lines, joined(bare, ", "), self.openness()]
