"""What the module template is given. docs/templates.md lists the same names."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import Array, Record, Shape
from envelopegen.targets.code.imports import in_order
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.plan.types import Unit, attribute_fields, default_of
from envelopegen.targets.python import docstrings
from envelopegen.targets.python.entry_points import entry_names
from envelopegen.targets.python.hints import joined
from envelopegen.targets.python.names import attribute_names
from envelopegen.targets.python.outcomes import Entry, entry_of
from envelopegen.targets.python.readers import Attribute, Readers
from envelopegen.targets.python.scope import RUNTIME, Function, Scope
from envelopegen.targets.python.writers import to_dict, written


class Declaration(NamedTuple):
    """An attribute of a class, or an alias."""

    name: str
    hint: str
    value: str
    """The default, or nothing."""
    doc: str


class Model(NamedTuple):
    name: str
    doc: str
    fields: list[Declaration]
    extra: str
    """The type of the values in `extra`."""
    keys: str
    from_dict: list[str]
    parts: list[list[str]]
    """The methods that `from_dict` is split into, if it would be too long."""
    to_dict: list[str]
    remembered: bool


class Wrapper(NamedTuple):
    """The class of an outcome that is not a record."""

    name: str
    doc: str
    form: str
    """"list", "dict", "value", "empty" or "text"."""
    hint: str = ""
    reader: str = ""
    written: str = ""


class ModuleView(NamedTuple):
    doc: str
    imports: list[list[str]]
    """In sections."""
    exported: str
    models: list[Model]
    aliases: list[Declaration]
    wrappers: list[Wrapper]
    renamed: list[Declaration]
    """The outcomes and definitions whose type has another name, or none."""
    functions: list[Function]
    constants: list[str]
    command: Entry | None
    runtime: set[str]
    """The modules of the runtime that it imports by name."""


def exported(plan: Plan, command: Command) -> list[str]:
    """The `__all__` of a command's module."""
    names = [plan.names[unit] for unit in plan.reached[command]]
    names += [name for name, _, _ in plan.renamed_outcomes(command)]
    return in_order(
        [
            *names,
            *plan.unnamed_definitions(command),
            *entry_names(command, plan.contract.bare),
        ]
    )


def module_view(plan: Plan, module: Module) -> ModuleView:
    scope, command = Scope(plan, module), module.command
    readers = Readers(scope)
    records = (unit for unit in module.units if isinstance(unit, Record))
    models = [_model(record, readers) for record in records if record in plan.classes]
    aliases = _aliases(plan.aliases_in_order(module), scope)
    wrappers = [_wrapper(u, scope) for u in module.units if isinstance(u, Outcome)]
    entry, renamed = None, []
    if command:
        entry = entry_of(command, scope)
        for unit in plan.reached[command]:
            scope.hints.name(unit)  # imports it, to export it
        for name, outcome, unit in plan.renamed_outcomes(command):
            real, doc = plan.names[unit], docstring(outcome.about.description)
            renamed.append(Declaration(name, real, real, doc))
        for name, shape in plan.unnamed_definitions(command).items():
            hint = scope.hints.written(scope.hints.of(shape))
            renamed.append(
                Declaration(
                    name, hint, hint, docstring(docstrings.of_alias(shape, plan))
                )
            )
    functions = list(scope.functions(readers.function))
    # The template itself names these.
    if aliases:
        scope.imports.standard("TypeAlias")
    if models:
        scope.imports.standard("Any", "dataclass", "field")
        scope.qualified("Model")
    return ModuleView(
        docstring(docstrings.of_module(plan, command)),
        scope.imports.sections(),
        literal(exported(plan, command)) if command else "",
        models,
        aliases,
        wrappers,
        renamed,
        functions,
        scope.constants,
        entry,
        scope.imports.from_package(RUNTIME),
    )


def _model(record: Record, readers: Readers) -> Model:
    scope, plan = readers.scope, readers.plan
    names = attribute_names(record)
    fields, attributes = [], {}
    presence = docstrings.presence_of_keys(record, plan)
    for field in attribute_fields(record):
        name = names[field.key]
        hint, absent = scope.hints.of_field(field)
        attributes[field.key] = Attribute(name, absent)
        default = absent or "".join(map(literal, default_of(field)))
        doc = docstring(docstrings.of_field(field, plan, presence), 4)
        fields.append(Declaration(name, hint, default, doc))
    return Model(
        plan.names[record],
        docstring(docstrings.of_unit(record, plan), 4),
        fields,
        scope.hints.written(scope.hints.of_members(record)),
        f"{{{', '.join(map(literal, record.fields))}}}",
        *readers.from_dict(record, attributes),
        to_dict(record, attributes, scope),
        scope.is_remembered(record),
    )


def _aliases(shapes: list[Shape], scope: Scope) -> list[Declaration]:
    later: set[Unit | None] = set(shapes)
    declarations = []
    for shape in shapes:
        hint = joined(scope.hints.spelt_out(shape))
        unquoted, value = scope.hints.written(hint), scope.hints.written(hint, later)
        doc = docstring(docstrings.of_unit(shape, scope.plan))
        declarations.append(Declaration(scope.plan.names[shape], unquoted, value, doc))
        later.remove(shape)
    return declarations


def _wrapper(outcome: Outcome, scope: Scope) -> Wrapper:
    plan, hints = scope.plan, scope.hints
    kind, shape, _ = plan.outcomes[outcome]
    name, doc = plan.names[outcome], docstring(docstrings.of_unit(outcome, plan), 4)
    if kind not in ("list", "dict"):
        scope.imports.standard("dataclass")
    if shape is None:
        return Wrapper(name, doc, kind)
    scope.imports.standard("Any")
    if kind != "value" and isinstance(shape, Array | Record):
        hint = hints.of_members(shape)
        source = "self" if shape in plan.holds_models else f"{kind}(self)"
    else:
        hint, source = hints.of(shape), "self.value"
    value = written(shape, source, scope)
    return Wrapper(name, doc, kind, hints.written(hint), scope.reader(shape), value)
