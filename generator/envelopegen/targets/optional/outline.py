"""A contract's types as the plain schema that datamodel-code-generator is given.

It holds no constraint, extension, description, key or name of the contract's. So the
library has no rule to drop and nothing to import, and names are settled in one place.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import Record
from envelopegen.targets.code.imports import Imports
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.plan.types import Unit, attribute_fields
from envelopegen.targets.python.hints import ANY, Hint, Hints, Term, joined

Json = dict[str, Any]
FIELDS = "Fields"
"""The one definition that matters, with a property for each type."""
_JSON_TYPES = {
    "Any": "",
    "None": "null",
    "bool": "boolean",
    "int": "integer",
    "float": "number",
    "str": "string",
    "NonObject": "array string number boolean null",
    "NonArray": "object string number boolean null",
}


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
        self._hints = Hints(plan, plan.modules[0], Imports())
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
        hints = self._hints
        if isinstance(owner, Command):
            return [self._add(hints.of_outcomes(owner, p)) for p in owner.read_channels]
        if isinstance(owner, Outcome):
            shape = self.plan.outcomes[owner].shape
            return [self._add(hints.of(shape) if shape else ANY)]
        if isinstance(owner, Record) and owner in self.plan.classes:
            fields = attribute_fields(owner)
            return [self._add(hints.of(f.shape), f.required) for f in fields]
        return [self._add(joined(hints.spelt_out(owner)))]

    def _add(self, hint: Hint, required: bool = True) -> Use:
        self._linked = {}
        text, known = json.dumps(self._schema(hint)), self._types
        return Use(known.setdefault((text, required), len(known)), tuple(self._linked))

    def _schema(self, hint: Hint) -> Json:
        return _either(map(self._of_term, hint))

    def _of_term(self, term: Term) -> Json:
        if term.unit:
            index = self._linked.setdefault(term.unit, len(self._linked))
            return {"$ref": f"#/$defs/{placeholder(index)}"}
        if term.name == "Literal":
            return {"enum": [argument[0].value for argument in term.arguments]}
        inner = list(map(self._schema, term.arguments))
        if term.name == "dict":
            return {"type": "object", "additionalProperties": inner[1] or True}
        if term.name == "tuple" and self.converts:
            size = dict.fromkeys(("minItems", "maxItems"), len(inner))
            return {"type": "array", "prefixItems": inner, "items": False, **size}
        if term.name in ("list", "tuple"):
            return {"type": "array", "items": _either(inner)}
        types = _JSON_TYPES[term.name].split()
        if self.converts and "number" in types:  # or a large integer would be rounded
            types.insert(types.index("number"), "integer")
        return _either({"type": name} for name in types)
