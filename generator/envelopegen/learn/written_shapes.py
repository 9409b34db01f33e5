"""Where a contract's files write a shape, and where they use it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import is_constant, neighbours
from envelopegen.contract.model.shapes import Array, Record, Shape, Union
from envelopegen.contract.read.documents import written_at
from envelopegen.findings import Place, Steps
from envelopegen.runtime.shapes import leaves

Address = tuple[Path, Steps]
"""A place that can be compared between two loads of a contract."""


class Use(NamedTuple):
    place: Place
    """Where the shape is written out or referred to."""
    shape: Shape
    key: str = ""
    """The key that its values stand directly under."""
    is_variant: bool = False


def address_of(place: Place) -> Address:
    return place.file.path.resolve(), place.steps


def is_within(address: Address, outer: Address) -> bool:
    return address[0] == outer[0] and address[1][: len(outer[1])] == outer[1]


def is_definition(place: Place) -> bool:
    return place.steps[:-1] == ("$defs",)


def keywords_at(place: Place) -> dict[str, Any]:
    written = written_at(place)
    return written if isinstance(written, dict) else {}


def all_uses(contract: Contract) -> list[Use]:
    """Each use comes after one that leads to it."""
    outcomes = {o.place: o.shape for o in contract.outcomes}
    uses = [Use(at.at("schema"), shape) for at, shape in outcomes.items() if shape]
    seen = set()
    for use in uses:
        if use.shape not in seen:
            seen.add(use.shape)
            uses += uses_in(use.shape, use.key)
    return uses


def uses_in(shape: Shape, key: str = "") -> list[Use]:
    """The shapes directly inside a shape, which stands under `key`."""
    place = shape.place
    if isinstance(shape, Union):
        word = "oneOf" if shape.exclusive else "anyOf"
        return [
            Use(v.place if v.place == place else place.at(word, index), v, key, True)
            for index, v in enumerate(shape.variants)
        ]
    if isinstance(shape, Array):
        slots = enumerate(shape.prefix)
        uses = [Use(place.at("prefixItems", index), slot) for index, slot in slots]
        return [*uses, Use(place.at("items"), shape.items)]
    if isinstance(shape, Record):
        uses = [Use(f.place, f.shape, f.key) for f in shape.fields.values()]
        return [*uses, Use(place.at("additionalProperties"), shape.rest)]
    return []


def members_of(shape: Shape, value: Any) -> Iterator[tuple[Place, Shape, Any]]:
    """Each item or entry of a value, after the place and the shape that describe it."""
    if isinstance(shape, Array) and type(value) is list:
        *slots, items = uses_in(shape)
        for index, item in enumerate(value):
            use = slots[index] if index < len(slots) else items
            yield use.place, use.shape, item
    elif isinstance(shape, Record) and type(value) is dict:
        for key, item in value.items():
            if field := shape.fields.get(key):
                yield field.place, field.shape, item
            elif not any(pattern.matches(key) for pattern, _ in shape.patterns):
                yield shape.place.at("additionalProperties"), shape.rest, item


def definitions_in_use(contract: Contract) -> dict[Address, Place]:
    shapes = reachable(contract.outcome_shapes, neighbours)
    return {address_of(s.place): s.place for s in shapes if is_definition(s.place)}


def tags_of(shape: Shape) -> dict[str, Any]:
    """The keys that a record fixes to one value."""
    fields = shape.fields.values() if isinstance(shape, Record) else ()
    return {f.key: f.shape.values[0] for f in fields if is_constant(f.shape)}


def is_catch_all(shape: Shape) -> bool:
    """Whether it is a draft's variant for unseen tags, which nobody has described since."""
    return (
        isinstance(shape, Record)
        and shape.about.partial
        and not shape.about.description
        and any("not" in keywords_at(f.place) for f in shape.fields.values())
    )


def records_of(shape: Shape) -> list[Record]:
    """The objects that a shape describes, which are several for a choice."""
    return [s for s in leaves(shape) if isinstance(s, Record) and not is_catch_all(s)]
