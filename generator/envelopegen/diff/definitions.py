"""The definitions of a bare schema that get classes, though its root does not use them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Command
from envelopegen.contract.model.facts import parts
from envelopegen.contract.model.shapes import Shape
from envelopegen.diff.commands import Paired
from envelopegen.diff.walk import Root, Side
from envelopegen.targets.plan.types import deserves_alias, is_record


def unused_definitions(pairs: Paired) -> list[Root]:
    """A root for each definition that both sides have, and that either does not use."""
    return [root for reader, writer in pairs for root in _roots(reader, writer)]


def _roots(reader: Command, writer: Command) -> Iterator[Root]:
    if not (reader.definitions and writer.definitions):
        return
    outcomes = *reader.outcomes, *writer.outcomes
    used = set(reachable((o.shape for o in outcomes if o.shape), parts))
    kept = _by_key(writer)
    # A renamed definition may keep its class, by `x-python-name` or `title`.
    by_class = {_class_name(shape, key): key for key, shape in kept.items()}
    for old_key, read in _by_key(reader).items():
        key = old_key if old_key in kept else by_class.get(_class_name(read, old_key))
        if key is not None and not {read, kept[key]} <= used and _has_class(read):
            sides = _alone(reader, read), _alone(writer, kept[key])
            yield Root(f"$defs/{key}", *sides, [writer.name], is_output=False)


def _by_key(command: Command) -> dict[str, Shape]:
    """Each definition by its key in `$defs`, which the shape's own place may not show."""
    root = command.own.outcomes[0].schema
    assert root
    keys = (str(schema.place.steps[-1]) for schema in root.definitions)
    return dict(zip(keys, command.definitions, strict=True))


def _class_name(definition: Shape, key: str) -> str:
    return definition.about.python_name or (*definition.names, key)[0]


def _has_class(definition: Shape) -> bool:
    inside = reachable([definition], parts)
    return deserves_alias(definition) or any(map(is_record, inside))


def _alone(command: Command, definition: Shape) -> Side:
    """The command as if the definition were all that it prints."""
    outcome = replace(command.own.outcomes[0], shape=definition)
    return Side(replace(command.own, outcomes=(outcome,)), outcome)
