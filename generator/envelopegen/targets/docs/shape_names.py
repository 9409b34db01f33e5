"""The name and the anchor of each shape that has a section of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import is_constant
from envelopegen.contract.model.shapes import Array, Shape
from envelopegen.targets.docs.tables import Table
from envelopegen.targets.docs.text import OVERVIEW
from envelopegen.targets.plan.types import Unit
from envelopegen.targets.python.names import class_name
from envelopegen.targets.python.planning import python_plan
from envelopegen.text.markdown import as_json, code, plain
from envelopegen.text.words import digest, settle


class ShapeNames:
    """A shape is called what the Python models call it."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract

    @cached_property
    def _in_models(self) -> dict[Unit, str]:
        plan = python_plan(self._contract)
        aliases = (
            plan.unnamed_definitions(c).items()
            for c in self._contract.commands
            if c.definitions
        )
        return {shape: name for some in aliases for name, shape in some} | plan.names

    def of(self, shape: Shape) -> str:
        """One that is no type there, such as a condition's, is called by where it is written."""
        if name := self._in_models.get(shape):
            return plain(name)
        steps = [str(step) for step in shape.place.steps]
        if shape.defined and steps:
            return plain(steps[-1])
        if (
            isinstance(shape, Array)
            and shape.prefix
            and is_constant(tag := shape.prefix[0])
        ):
            return code(
                f"[{as_json(tag.values[0])}{', ...' if shape.prefix[1:] else ''}]"
            )
        keys = [
            key
            for above, key in pairwise(steps)
            if above in ("properties", "$defs", "definitions", "outcomes")
        ]
        return code(
            keys[-1] if keys else "/".join(steps[-3:]) or shape.place.file.path.stem
        )


def shape_anchors(
    tables: Sequence[Table], roots: Mapping[str, Sequence[Table]]
) -> dict[Table, str]:
    """They come from where a shape is written, so that no other edit or renaming moves one."""

    def candidates(shape: Shape) -> Iterator[str]:
        names = _possible_names(shape)
        return iter([*names, f"{names[0]}-{digest(where[shape])}"])

    firsts: list[Table] = []
    for page, some in roots.items():
        firsts += some if page == OVERVIEW else some[:1]
    every = dict.fromkeys([*firsts, *tables])
    where = {
        t.first_use: f"{t.first_use.place.file.path.name}{t.first_use.place.steps}"
        for t in every
    }
    ordered = sorted(every, key=lambda t: (not t.first_use.defined, where[t.first_use]))
    names = settle(
        {table: candidates(table.first_use) for table in ordered}, fold=str.lower
    )
    return {table: _anchor(names[table]) for table in tables}


def possible_anchors(table: Table) -> list[str]:
    """Those that a table may get if it has a section on the shapes' page."""
    return list(map(_anchor, _possible_names(table.first_use)))


def _possible_names(shape: Shape) -> list[str]:
    return list(map(class_name, shape.names or ["Value"]))


def _anchor(name: str) -> str:
    return f"shape-{name.lower()}"
