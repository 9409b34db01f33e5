"""Gets the type of each field from datamodel-code-generator.

The library is given an outline: a plain schema with no constraint, extension, description,
key or name of the contract's. So it has no rule to drop and nothing to import, and names
are settled in one place. The types are read out of the module that it writes.
"""

from __future__ import annotations

import ast
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import Record
from envelopegen.findings import bad_input
from envelopegen.targets.code.imports import Imports
from envelopegen.targets.code.text import literal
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


Declared = Mapping[Unit | Command, list[Hint]]
"""The type of each field of a class, or the one type that another name stands for."""


def terms_in(hint: Hint) -> Iterator[Term]:
    for term in hint:
        yield term
        for argument in term.arguments:
            yield from terms_in(argument)


def declare(plan: Plan, style: str) -> Declared:
    outline = Outline(plan, converts=style == "pydantic")
    annotations: list[ast.expr] = []
    aliases: dict[str, ast.expr] = {}
    for node in ast.parse(_generated(outline, style)).body:
        match node:
            case ast.ClassDef(name=name, body=body) if name == FIELDS:
                annotations = [
                    line.annotation for line in body if isinstance(line, ast.AnnAssign)
                ]
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                aliases[name] = value
            case ast.Assign([ast.Name(id=name)], ast.Call(args=[_, value])):
                aliases[name] = value
    hints = list(map(_Annotations(aliases).hint, annotations))

    def hint_of(use: Use) -> Hint:
        named = {
            placeholder(index): Term(plan.names[unit], unit=unit)
            for index, unit in enumerate(use.units)
        }
        return _filled(hints[use.position], named) if named else hints[use.position]

    return {owner: list(map(hint_of, uses)) for owner, uses in outline.uses.items()}


def _filled(hint: Hint, named: Mapping[str, Term]) -> Hint:
    return tuple(
        named.get(name) or Term(name, tuple(_filled(a, named) for a in arguments))
        for name, arguments, _, _ in hint
    )


def _generated(outline: Outline, style: str) -> str:
    try:
        import datamodel_code_generator as library
    except ImportError:
        message = (
            f"The {style} target needs datamodel-code-generator. Install envelopegen "
            'again with its "pydantic" extra, as envelopegen[pydantic].'
        )
        raise bad_input("missing-extra", message) from None
    kinds = library.DataModelType
    kind = kinds.PydanticV2BaseModel if style == "pydantic" else kinds.TypingTypedDict
    with warnings.catch_warnings(action="ignore"):
        source = library.generate(
            outline.schema(),
            input_file_type=library.InputFileType.JsonSchema,
            output_model_type=kind,
            allow_remote_refs=False,
            strict_refs=True,
            disable_timestamp=True,
            read_format_as_annotation=True,
            formatters=[],
            skip_root_model=True,
            enum_field_as_literal=library.LiteralType.All,
            use_type_alias=True,
            use_tuple_for_fixed_items=True,
            use_closed_typed_dict=False,
        )
    assert isinstance(source, str)
    return source


class _Annotations:
    def __init__(self, aliases: Mapping[str, ast.expr]) -> None:
        self.aliases = aliases

    def hint(self, node: ast.expr) -> Hint:
        return joined(
            sorted(self._terms(node), key=lambda term: term.name != "Literal")
        )

    def _terms(self, node: ast.expr) -> list[Term]:
        match node:
            case ast.BinOp():
                sides = []
                while isinstance(node, ast.BinOp):  # a union can be of any length
                    sides.append(node.right)
                    node = node.left
                return [t for side in (node, *sides[::-1]) for t in self._terms(side)]
            case ast.Constant(value=str(quoted)):
                return self._terms(ast.parse(quoted, mode="eval").body)
            case ast.Name(id=name) if name in self.aliases:  # the library's own naming
                return self._terms(self.aliases[name])
            case ast.Name(id="list"):
                return [Term("list", (ANY,))]
            case ast.Subscript(value=ast.Name(id=name), slice=inside):
                many = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                return self._generic(name, many)
        return [Term(ast.unparse(node))]

    def _generic(self, name: str, arguments: list[ast.expr]) -> list[Term]:
        if name == "Literal":
            values = (literal(ast.literal_eval(value)) for value in arguments)
            return [Term(name, tuple((Term(value),) for value in values))]
        if name == "Annotated":
            return self._terms(arguments[0])
        if name in ("Union", "Optional"):
            terms = [term for argument in arguments for term in self._terms(argument)]
            return [*terms, Term("None")] if name == "Optional" else terms
        return [Term(name, tuple(map(self.hint, arguments)))]
