"""What the module template is given."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import About, Record, Shape
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.plan.types import Unit, attribute_fields
from envelopegen.targets.python import docstrings
from envelopegen.targets.typescript.declarations import Declarations
from envelopegen.targets.typescript.entry_points import CommandView, command_view
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.syntax import enclosed, key_in_type, tsdoc
from envelopegen.targets.typescript.types import Type, Types


class Declaration(NamedTuple):
    """A member of an interface, or an alias."""

    doc: str
    code: str


class Interface(NamedTuple):
    name: str
    doc: str
    members: list[Declaration]


class ModuleView(NamedTuple):
    doc: str
    imports: list[str]
    type_imports: list[str]
    reexports: list[str]
    interfaces: list[Interface]
    aliases: list[Declaration]
    shapes: list[str]
    command: CommandView | None


def module_view(plan: Plan, module: Module) -> ModuleView:
    scope, command = Scope(plan, module), module.command
    types = Types(plan, module)
    records = [u for u in module.units if isinstance(u, Record) and u in plan.classes]
    interfaces = [_interface(record, plan, types) for record in records]
    aliases = [_alias(u, plan, types) for u in module.units if u not in plan.classes]
    entry = None
    if command:
        aliases += _extra_aliases(command, plan, types)
        entry = command_view(command, scope, types)
    else:
        for record in records:
            scope.shape(record)
    shapes = Declarations(scope).statements()
    return ModuleView(
        tsdoc(docstrings.of_module(plan, command)),
        scope.imports(),
        _statements("import", types.imported),
        _reexports(command, plan) if command else [],
        interfaces,
        aliases,
        shapes,
        entry,
    )


def _doc(text: str, about: About, indent: int = 0) -> str:
    return tsdoc(text, indent, deprecated=about.deprecated is not None)


def _interface(record: Record, plan: Plan, types: Types) -> Interface:
    presence = docstrings.presence_of_keys(record, plan)
    members = []
    for field in attribute_fields(record):
        head = key_in_type(field.key) + (":" if field.required else "?:")
        doc = _doc(docstrings.of_field(field, plan, presence), field.about, 2)
        members.append(Declaration(doc, types.of(field.shape).after(head, 2)))
    if others := types.index_signature(record):
        members.append(Declaration("", others.after("[key: string]:", 2)))
    doc = _doc(docstrings.of_unit(record, plan), record.about)
    return Interface(plan.names[record], doc, members)


def _declared(name: str, meaning: Type, doc: str) -> Declaration:
    return Declaration(doc, meaning.after(f"export type {name} ="))


def _alias(unit: Unit, plan: Plan, types: Types) -> Declaration:
    if isinstance(unit, Shape):
        meaning = types.spelt_out(unit)
    else:
        meaning = _of_outcome(unit, plan, types)
    doc = _doc(docstrings.of_unit(unit, plan), unit.about)
    return _declared(plan.names[unit], meaning, doc)


def _of_outcome(outcome: Outcome, plan: Plan, types: Types) -> Type:
    kind, shape, _ = plan.outcomes[outcome]
    if shape:
        return types.of(shape)
    return Type(("string" if kind == "text" else "null",))


def _extra_aliases(command: Command, plan: Plan, types: Types) -> list[Declaration]:
    """The outcomes and definitions whose type has another name, or none."""
    renamed = [
        _declared(name, Type((types.name(unit),)), tsdoc(outcome.about.description))
        for name, outcome, unit in plan.renamed_outcomes(command)
    ]
    return renamed + [
        _declared(name, types.of(shape), tsdoc(docstrings.of_alias(shape, plan)))
        for name, shape in plan.unnamed_definitions(command).items()
    ]


def _reexports(command: Command, plan: Plan) -> list[str]:
    """A command's module has the name of every type that the command uses."""
    by_home: dict[str, set[str]] = {}
    for unit in plan.reached[command]:
        if plan.homes[unit] != command.slug:
            by_home.setdefault(plan.homes[unit], set()).add(plan.names[unit])
    return _statements("export", by_home)


def _statements(keyword: str, by_home: dict[str, set[str]]) -> list[str]:
    return [
        enclosed(f"{keyword} type {{", sorted(names), f'}} from "./{home}.js";')
        for home, names in sorted(by_home.items())
    ]
