"""Marks the commands, outcomes and keys that a release adds with its version."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import neighbours
from envelopegen.contract.model.shapes import Field, Record
from envelopegen.diff.changes import Change
from envelopegen.findings import Place, Steps
from envelopegen.learn.edits import Editor
from envelopegen.learn.unsaved import Edits

_NEW_KEY = ("key-added", "key-added-to-closed-object")


def mark_what_is_new(
    edits: Edits, old: Contract, changes: Iterable[Change], version: str
) -> None:
    """A mark that is there already stays."""
    new = edits.unsaved.contract
    places = [place.at("since") for place in _new_entries(old, new)]
    # A key that is new at one place may be that of a definition which is not.
    was_there = {_spelling(field.place) for field in _fields(old)}
    keys = {
        field.place for field in _fields(new) if _spelling(field.place) not in was_there
    }
    places += [
        c.place.at("x-since")
        for c in changes
        if c.rule.id in _NEW_KEY and c.place and c.place in keys
    ]
    for place in dict.fromkeys(places):
        edits.edit(place, Editor.add, version)


def _new_entries(old: Contract, new: Contract) -> Iterator[Place]:
    shared = {outcome.name for outcome in old.shared}
    yield from (outcome.place for outcome in new.shared if outcome.name not in shared)
    for command in new.commands:
        before = next(filter(None, map(old.command, command.names)), None)
        if before is None:
            yield command.place
            continue
        names = {outcome.name for outcome in before.outcomes}
        for outcome in command.outcomes:
            is_own = outcome.place == command.place.at("outcomes", outcome.name)
            if is_own and outcome.name not in names:
                yield outcome.place


def _fields(contract: Contract) -> Iterator[Field]:
    for shape in reachable(contract.outcome_shapes, neighbours):
        yield from shape.fields.values() if isinstance(shape, Record) else ()


def _spelling(place: Place) -> tuple[str, Steps]:
    return place.file.path.name, place.steps
