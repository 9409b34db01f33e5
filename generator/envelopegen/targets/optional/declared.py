"""Runs datamodel-code-generator, and reads the types out of the module that it writes."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator, Mapping

from envelopegen.contract.model.contract import Command
from envelopegen.findings import bad_input
from envelopegen.targets.code.text import literal
from envelopegen.targets.optional.outline import FIELDS, Outline, Use, placeholder
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.plan.types import Unit
from envelopegen.targets.python.hints import ANY, Hint, Term, joined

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
