"""Runs datamodel-code-generator, and reads the types out of the module that it writes."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Container, Iterator, Mapping
from typing import Literal, NamedTuple

from envelopegen.findings import Finding, InputError
from envelopegen.model.contract import Command
from envelopegen.targets.code.text import literal
from envelopegen.targets.mirror.outline import Outline
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.plan import Plan

Style = Literal["pydantic", "typeddict"]


class Term(NamedTuple):
    """One alternative of a type: `str`, `Literal[1]`, `list[...]` or a contract's own."""

    name: str
    arguments: tuple[Hint, ...] = ()
    unit: Unit | None = None


Hint = tuple[Term, ...]
_ANY: Hint = (Term("Any"),)


Declared = Mapping[Unit | Command, list[Hint]]
"""The type of each field of a class, or the one type that another name stands for."""


def terms_in(hint: Hint) -> Iterator[Term]:
    for term in hint:
        yield term
        for argument in term.arguments:
            yield from terms_in(argument)


def spelt(hint: Hint, later: Container[Unit | None] = ()) -> str:
    """Write a type, with quotes round the parts that name what is defined `later`."""
    if any(term.unit in later for term in hint):
        return literal(spelt(hint))
    return " | ".join(
        (
            f"{name}[{', '.join(spelt(a, later) for a in arguments)}]"
            if arguments
            else name
        )
        for name, arguments, _ in hint
    )


def declare(plan: Plan, style: Style) -> Declared:
    outline = Outline(plan, converts=style == "pydantic")
    classes: dict[str, list[ast.expr]] = {}
    aliases: dict[str, ast.expr] = {}
    for node in ast.parse(_generated(outline, style)).body:
        match node:
            case ast.ClassDef(name=name, body=body):
                classes[name] = [
                    line.annotation for line in body if isinstance(line, ast.AnnAssign)
                ]
            case ast.AnnAssign(
                target=ast.Name(id=name), value=ast.expr() as value
            ) | ast.Assign(
                targets=[ast.Name(id=name)], value=ast.Call(args=[_, value])
            ):
                aliases[name] = value
    named = {
        label: Term(plan.names[owner], unit=owner)
        for owner, label in outline.labels.items()
        if not isinstance(owner, Command)
    }
    read = _Annotations(named, aliases).hint
    return {
        owner: list(map(read, classes.get(label, ())))
        for owner, label in outline.labels.items()
    }


def _generated(outline: Outline, style: Style) -> str:
    try:
        import datamodel_code_generator as library
    except ImportError:
        message = (
            f"The {style} target needs datamodel-code-generator. Install envelopegen "
            'again with its "pydantic" extra, as envelopegen[pydantic].'
        )
        raise InputError(Finding("missing-extra", message)) from None
    kinds = library.DataModelType
    with warnings.catch_warnings(action="ignore"):
        source = library.generate(
            outline.schema(),
            input_file_type=library.InputFileType.JsonSchema,
            output_model_type=(
                kinds.PydanticV2BaseModel
                if style == "pydantic"
                else kinds.TypingTypedDict
            ),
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
    def __init__(self, named: Mapping[str, Term], aliases: Mapping[str, ast.expr]):
        self.named = named
        self.aliases = aliases

    def hint(self, node: ast.expr) -> Hint:
        terms = dict.fromkeys(self._terms(node))
        if Term("Any") in terms:
            return _ANY
        values = {v: None for t in terms if t.name == "Literal" for v in t.arguments}
        merged = [Term("Literal", tuple(values))] if values else []
        merged += [term for term in terms if term.name != "Literal"]
        return tuple(sorted(merged, key=lambda term: term.name == "None"))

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
            case ast.Name(id=name) if name in self.named:
                return [self.named[name]]
            case ast.Name(id=name) if name in self.aliases:  # the library's own naming
                return self._terms(self.aliases[name])
            case ast.Name(id="list"):
                return [Term("list", (_ANY,))]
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
            return terms + [Term("None")] * (name == "Optional")
        return [Term(name, tuple(map(self.hint, arguments)))]
