"""Finds every piece of a contract's prose that a page may show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Command, Contract, Outcome, Recipe
from envelopegen.contract.model.facts import neighbours
from envelopegen.contract.model.shapes import About, Invariant, Record, Shape
from envelopegen.findings import Place

_NOISE = ("$defs", "definitions", "properties")


class Use(NamedTuple):
    """Where a text is used, and as what."""

    place: Place
    role: str

    def __str__(self) -> str:
        """A label with no line number, so that moving a text changes no .po file."""
        path = ".".join(str(step) for step in self.place.steps if step not in _NOISE)
        where = f"{self.place.file.path.name} {path}".strip()
        return " ".join(f"{where}: {self.role}".split())


_Found = Iterator[tuple[str, Use]]


def prose_of(contract: Contract) -> dict[str, list[Use]]:
    """Each text once, in reading order, with its uses."""
    uses: dict[str, list[Use]] = {}
    for text, use in _contract(contract):
        if text.strip():
            uses.setdefault(text.strip(), []).append(use)
    return uses


def _contract(contract: Contract) -> _Found:
    place = contract.place
    yield from _about(contract.about, place)
    yield contract.compatibility, Use(place.at("compatibility"), "promise")
    yield from _exit_codes(contract.exit_codes, place)
    yield from _recipes(contract.recipes, place)
    for name, about in contract.groups:
        yield about.title, Use(place.at("groups", name), "title")
        yield from _about(about, place.at("groups", name))
    seen: set[Outcome | Shape] = set()
    yield from _outcomes(contract.shared, (), seen)
    for command in contract.commands:
        yield from _command(command)
        yield from _outcomes(command.outcomes, command.definitions, seen)


def _command(command: Command) -> _Found:
    yield from _about(command.about, command.place)
    yield from _exit_codes(command.exit_codes, command.place)
    for channel in command.channels:
        yield from _invariants(channel.invariants)
    yield from _recipes(command.recipes, command.place)
    for example in command.examples:
        yield example.description, Use(example.place, "caption of a whole run")


def _outcomes(
    outcomes: Iterable[Outcome], more: Iterable[Shape], seen: set[Outcome | Shape]
) -> _Found:
    def unseen(shape: Shape) -> list[Shape]:
        fields = shape.fields.values() if isinstance(shape, Record) else ()
        conditional = [other for field in fields for other in field.conditional]
        return [other for other in neighbours(shape) + conditional if other not in seen]

    roots: list[Shape] = []
    for outcome in outcomes:
        if outcome not in seen:
            seen.add(outcome)
            yield from _about(outcome.about, outcome.place)
            yield from _invariants(outcome.invariants)
            roots += [outcome.shape] if outcome.shape else []
    for shape in reachable([*roots, *more], unseen):
        seen.add(shape)
        yield from _about(shape.about, shape.place)
        yield from _invariants(shape.invariants)
        if isinstance(shape, Record):
            for field in shape.fields.values():
                yield from _about(field.about, field.place)


def _about(about: About, place: Place) -> _Found:
    yield about.description, Use(place, "description")
    for note in about.notes:
        yield note, Use(place, "note")
    for warning in about.warnings:
        yield warning, Use(place, "warning")
    if about.deprecated:
        yield about.deprecated, Use(place, "what to use, now that it is deprecated")
    for value, meaning in about.meanings:
        yield meaning, Use(place, f'meaning of "{value}"')


def _exit_codes(meanings: Mapping[int, str], place: Place) -> _Found:
    for status, meaning in meanings.items():
        yield meaning, Use(place.at("exit_codes", str(status)), "meaning")


def _invariants(invariants: Iterable[Invariant]) -> _Found:
    for invariant in invariants:
        yield invariant.description, Use(invariant.place, "promise")


def _recipes(recipes: Iterable[Recipe], place: Place) -> _Found:
    for index, recipe in enumerate(recipes):
        yield recipe.description, Use(place.at("recipes", index), "task")
