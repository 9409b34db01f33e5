"""The type annotation of each shape."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any

from envelopegen.model.relations import is_nullable
from envelopegen.model.shapes import (
    Array,
    Constants,
    Field,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.targets.code.layout import STRING
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.forms import is_tuple
from envelopegen.targets.python.plan import Plan

_SCALARS = {
    "null": "None",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "string": "str",
}
_NOT_LITERAL = {
    type(None): "None",
    float: "float",
    list: "list[Any]",
    dict: "dict[str, Any]",
}
_VALUE = re.compile(rf"{STRING}|[-\w]+")
_WIDEST = 200
"""Each `|` is a level of recursion for Python's compiler, so more terms go in groups."""
_OTHERS = {Record: "NonObject", Array: "NonArray"}


def joined(terms: Iterable[str]) -> str:
    unique = dict.fromkeys(terms)
    if "Any" in unique or not unique:
        return "Any"
    literals = [term for term in unique if term.startswith("Literal[")]
    if len(literals) > 1:
        values = (
            v for term in literals for v in _VALUE.findall(term[len("Literal[") : -1])
        )
        merged = f"Literal[{', '.join(dict.fromkeys(values))}]"
        unique = dict.fromkeys(merged if term in literals else term for term in unique)
    ordered = sorted(unique, key="None".__eq__)
    if len(ordered) > _WIDEST:
        starts = range(0, len(ordered), _WIDEST)
        groups = (ordered[start : start + _WIDEST] for start in starts)
        ordered = [f"({' | '.join(g)})" if g[1:] else g[0] for g in groups]
    return " | ".join(ordered)


def _of_values(values: Collection[Any]) -> list[str]:
    spelt = [literal(value) for value in values if type(value) not in _NOT_LITERAL]
    others = [
        _NOT_LITERAL[type(value)] for value in values if type(value) in _NOT_LITERAL
    ]
    return [f"Literal[{', '.join(spelt)}]", *others] if spelt else others


class Hints:
    """`later` holds the aliases that are not yet defined, which must be quoted."""

    def __init__(self, plan: Plan, later: Collection[Shape] = ()) -> None:
        self.plan = plan
        self.later = later

    def of(self, *shapes: Shape) -> str:
        terms = [term for shape in shapes for term in self.terms(shape)]
        if len(terms) == 1:
            return terms[0]
        if any(term[0] == '"' for term in terms):  # `|` cannot take a string
            return literal(Hints(self.plan).of(*shapes))
        return joined(terms)

    def of_field(self, field: Field) -> tuple[str, str | None]:
        """The annotation, and what stands for an absent key if it may be absent."""
        if field.required:
            return self.of(field.shape), None
        if (
            type(field.shape) is Scalar
            and not field.shape.known
            and field.shape.type != "null"
        ):
            return f"{_SCALARS[field.shape.type]} | None", "None"
        if is_nullable(field.shape):
            return joined([*self.terms(field.shape), "Absent"]), "ABSENT"
        return joined([*self.terms(field.shape), "None"]), "None"

    def of_members(self, shape: Record | Array) -> str:
        """The type of an array's items, or of the values that are not a record's fields."""
        if isinstance(shape, Array):
            return self.of(*shape.prefix, shape.items)
        return self.of(*(value for _, value in shape.patterns), shape.rest)

    def terms(self, shape: Shape) -> list[str]:
        name = self.plan.names.get(shape)
        if name is None:
            return self.spelt_out(shape)
        return [f'"{name}"' if shape in self.later else name]

    def spelt_out(self, shape: Shape) -> list[str]:
        if isinstance(shape, Scalar):
            return (
                [*_of_values(shape.known), _SCALARS[shape.type]]
                if shape.known
                else [_SCALARS[shape.type]]
            )
        if isinstance(shape, Constants):
            return _of_values(shape.values)
        if isinstance(shape, Record):
            return [f"dict[str, {self.of_members(shape)}]"]
        if isinstance(shape, Array):
            if is_tuple(shape):
                return [f"tuple[{', '.join(self.of(slot) for slot in shape.prefix)}]"]
            return [f"list[{self.of_members(shape)}]"]
        if isinstance(shape, Union):
            return self._of_union(shape)
        return [] if isinstance(shape, Never) else ["Any"]

    def _of_union(self, union: Union) -> list[str]:
        if union.implicit:
            modelled = [v for v in union.variants if v in self.plan.holds_models]
            if not modelled:
                return ["Any"]
            if len(modelled) == 1:
                return [*self.terms(modelled[0]), _OTHERS[type(modelled[0])]]
        return [term for variant in union.variants for term in self.terms(variant)]
