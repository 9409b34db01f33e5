"""A contract's types as the plain schema that datamodel-code-generator is given.

It holds no constraint, extension, description, key or name of the contract's. So the
library has no rule to drop and nothing to import, and names are settled in one place.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.shapes import (
    Array,
    Constants,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.plan.package import Plan
from envelopegen.plan.types import Unit, attribute_fields, is_tuple

Json = dict[str, Any]
FIELDS = "Fields"
"""The one definition that matters, with a property for each type."""
_NOT_LITERAL = {type(None): "null", float: "number", list: "array", dict: "object"}


def _either(options: Iterable[Json]) -> Json:
    flat = [inner for option in options for inner in option.get("anyOf", [option])]
    if not flat or {} in flat:
        return {}
    return flat[0] if len(flat) == 1 else {"anyOf": flat}


def placeholder(index: int) -> str:
    return f"Type{index}X"


class Use(NamedTuple):
    """One field, or the type that a name stands for."""

    position: int
    """Which property of `FIELDS` has its type."""
    units: tuple[Unit, ...]
    """What the placeholders in that type stand for."""


class Outline:
    """With `converts`, types are those of converted values, and not of JSON as read.

    The library takes a millisecond for a field, so it is given each type only once.
    Names are placeholders, which makes `list[File]` and `list[Task]` the same type.
    """

    def __init__(self, plan: Plan, converts: bool) -> None:
        self.plan = plan
        self.converts = converts
        self._types: dict[tuple[str, bool], int] = {}
        self._linked: dict[Unit, int] = {}
        owners: list[Unit | Command] = [*plan.names, *plan.contract.commands]
        self.uses = {owner: self._uses(owner) for owner in owners}

    def schema(self) -> Json:
        uses = [use for some in self.uses.values() for use in some]
        count = max((len(use.units) for use in uses), default=0)
        types = self._types.items()
        fields = {
            "type": "object",
            "properties": {f"key{i}": json.loads(text) for (text, _), i in types},
            "required": [f"key{i}" for (_, required), i in types if required],
        }
        stand_in = {"type": "object", "properties": {"key": {"type": "string"}}}
        stand_ins = dict.fromkeys(map(placeholder, range(count)), stand_in)
        return {"$defs": stand_ins | {FIELDS: fields}}

    def _uses(self, owner: Unit | Command) -> list[Use]:
        if isinstance(owner, Record) and owner in self.plan.classes:
            return [
                self._add(self._use(f.shape), f.required)
                for f in attribute_fields(owner)
            ]
        return [self._add(self._aliased(owner), required=True)]

    def _add(self, schema: Json, required: bool) -> Use:
        units, self._linked = tuple(self._linked), {}
        known = self._types
        return Use(known.setdefault((json.dumps(schema), required), len(known)), units)

    def _aliased(self, owner: Unit | Command) -> Json:
        if isinstance(owner, Command):
            return _either(map(self._outcome, owner.every_outcome))
        if isinstance(owner, Outcome):
            shape = self.plan.outcomes[owner].shape
            return self._use(shape) if shape else {}
        return self._spelt_out(owner)

    def _outcome(self, outcome: Outcome) -> Json:
        kind, shape, _ = self.plan.outcomes[outcome]
        return self._use(shape) if kind == "shape" and shape else self._link(outcome)

    def _link(self, unit: Unit) -> Json:
        index = self._linked.setdefault(unit, len(self._linked))
        return {"$ref": f"#/$defs/{placeholder(index)}"}

    def _use(self, shape: Shape) -> Json:
        return self._link(shape) if shape in self.plan.names else self._spelt_out(shape)

    def _any_of(self, *shapes: Shape) -> Json:
        return _either(self._use(s) for s in shapes if not isinstance(s, Never))

    def _of_type(self, name: str) -> Json:
        if name == "number" and self.converts:  # or a large integer would be rounded
            return {"anyOf": [{"type": "integer"}, {"type": name}]}
        return {"type": name}

    def _of_values(self, values: tuple[Any, ...]) -> list[Json]:
        plain = [value for value in values if type(value) not in _NOT_LITERAL]
        others = dict.fromkeys(_NOT_LITERAL.get(type(value)) for value in values)
        listed: list[Json] = [{"enum": plain}] if plain else []
        return listed + [self._of_type(name) for name in others if name]

    def _spelt_out(self, shape: Shape) -> Json:
        match shape:
            case Scalar():
                known = self._of_values(shape.known)
                return _either([*known, self._of_type(shape.type)])
            case Constants():
                return _either(self._of_values(shape.values))
            case Record():
                values = self._any_of(*(v for _, v in shape.patterns), shape.rest)
                return {"type": "object", "additionalProperties": values or True}
            case Array() if self.converts and is_tuple(shape):
                size = dict.fromkeys(("minItems", "maxItems"), len(shape.prefix))
                slots = list(map(self._use, shape.prefix))
                return {"type": "array", "prefixItems": slots, "items": False, **size}
            case Array():
                rest = () if is_tuple(shape) else (shape.items,)
                return {"type": "array", "items": self._any_of(*shape.prefix, *rest)}
            case Union():
                if shape.implicit and shape not in self.plan.holds_models:
                    return {}
                return self._any_of(*shape.variants)
        return {}
