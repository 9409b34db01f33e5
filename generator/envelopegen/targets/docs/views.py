"""What the templates are given: the pages of a contract, in no language yet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from envelopegen.targets.docs.examples import Listing
from envelopegen.targets.docs.outcomes import OutcomeLine
from envelopegen.targets.docs.placement import Line
from envelopegen.targets.docs.text import Destination, Words


class Section(NamedTuple):
    """An outcome or a shape, under a heading of its own."""

    place: Destination
    paragraphs: Sequence[Words]
    examples: Sequence[Listing]
    keys: Sequence[Line] = ()
    keys_elsewhere: Words = ""
    values: Sequence[tuple[str, Words]] = ()
    promises: Sequence[Words] = ()


class CommandPage(NamedTuple):
    name: str
    title: str
    description: Words
    usage: str
    paragraphs: Sequence[Words]
    outcomes_heading: Words
    framing: Words
    outcomes: Sequence[OutcomeLine]
    asides: Sequence[tuple[Words, Sequence[OutcomeLine]]]
    """The framing and outcomes of each channel that is used at the same time."""
    outcome_notes: Sequence[Words]
    exits: Sequence[tuple[str, Words]]
    keys_opening: Sequence[Words]
    sections: Sequence[Section]
    """One for each of its own outcomes that prints JSON."""
    is_bare: bool
    runs: Sequence[Listing]
    promises: Sequence[Words]
    """About a stream as a whole."""
    notes: Sequence[Words]
    snippets: Sequence[Listing]
    shapes: Sequence[Section]


class Entry(NamedTuple):
    """A command in the index."""

    name: str
    place: Destination
    also: Words
    description: Words


class GroupIndex(NamedTuple):
    title: Words
    """Empty in a contract with no groups."""
    anchor: str
    paragraphs: Sequence[Words]
    commands: Sequence[Entry]


class Overview(NamedTuple):
    title: Words
    description: Words
    paragraphs: Sequence[Words]
    groups: Sequence[GroupIndex]
    exits: Sequence[tuple[str, Words]]
    outcomes: Sequence[OutcomeLine]
    outcome_notes: Sequence[Words]
    shared: Sequence[Section]
    notes: Sequence[Words]
    compatibility: Words
    recipes: Sequence[Listing]
    models: Words


class ReleaseSection(NamedTuple):
    version: str
    anchor: str
    groups: Sequence[tuple[str, Words, Sequence[Words]]]
    """The anchor, heading and lines of each kind of change."""


class ChangesPage(NamedTuple):
    name: str
    releases: Sequence[ReleaseSection]


class Pages(NamedTuple):
    tool: str
    overview: Overview
    commands: Sequence[CommandPage]
    shapes: Sequence[Section]
    """Those that several pages use."""
    borrowed: Sequence[Words]
    """Links to more such shapes, each of which is described on a command's page."""
    changes: ChangesPage | None = None

    @property
    def has_shapes(self) -> bool:
        return bool(self.shapes or self.borrowed)
