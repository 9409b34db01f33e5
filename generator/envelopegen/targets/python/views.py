"""What the module template is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.graph import components
from envelopegen.model.python_names import attribute_names, outcome_names
from envelopegen.model.shapes import About, Array, Constants, Record, Shape, Union
from envelopegen.runtime._errors import spell
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python import imports
from envelopegen.targets.python.conditions import is_simple
from envelopegen.targets.python.entry import Entry, entry_of
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.hints import Hints, joined
from envelopegen.targets.python.plan import Plan
from envelopegen.targets.python.readers import Attribute, Readers, has_attribute
from envelopegen.targets.python.scope import Function, Lines, Scope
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
    from_dict: Lines
    parts: list[Lines]
    """The methods that `from_dict` is split into, if it would be too long."""
    to_dict: Lines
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


class Module(NamedTuple):
    doc: str
    imports: list[Lines]
    """In sections."""
    exported: str
    models: list[Model]
    aliases: list[Declaration]
    wrappers: list[Wrapper]
    renamed: list[Declaration]
    """The outcomes whose class has another name."""
    functions: list[Function]
    constants: Lines
    command: Entry | None


def _prose(about: About, fallback: str = "") -> str:
    if (
        not (about.meanings or about.warnings or about.default or about.since)
        and about.deprecated is None
    ):
        return about.description or fallback
    defaults = [
        f"Absent means {spell(v)}." for v in about.default if v not in (None, [], {})
    ]
    parts = [" ".join([about.description or fallback, *defaults]).strip()]
    if about.meanings:
        parts.append(
            "\n".join(
                f"- `{value}`: {meaning.strip()}" for value, meaning in about.meanings
            )
        )
    parts += [f"Warning: {warning}" for warning in about.warnings]
    parts += [f"Since {about.since}."] if about.since else []
    parts += (
        [] if about.deprecated is None else [f"Deprecated. {about.deprecated}".strip()]
    )
    return "\n\n".join(filter(None, parts))


def module(
    plan: Plan, home: str, units: Sequence[Unit], command: Command | None
) -> Module:
    scope = Scope(plan)
    readers = Readers(scope)
    purposes = {kind.unit: o.about.description for o, kind in plan.outcomes.items()}
    models = [
        _model(u, purposes.get(u, ""), readers)
        for u in units
        if isinstance(u, Record) and u in plan.classes
    ]
    aliases = _aliases(
        [u for u in units if isinstance(u, Shape) and u in plan.aliases], plan
    )
    wrappers = [_wrapper(unit, scope) for unit in units if isinstance(unit, Outcome)]
    entry = entry_of(command, scope) if command else None
    renamed = _renamed(command, scope) if command else []
    functions = scope.functions(readers.function)
    visible = plan.reached[command] if command else plan.seen[home]
    foreign = {
        plan.names[unit]: plan.homes[unit]
        for unit in visible
        if plan.homes[unit] != home
    }
    exported = []
    if command and entry:
        exported = [plan.names[unit] for unit in visible] + [
            alias.name for alias in renamed
        ]
        exported += ["AnyOutcome", "parse", *["stream"] * entry.is_stream]
        title = plan.contract.about.title
        doc = (
            f"The output of {title}."
            if plan.contract.bare
            else f"The output of {title}'s `{command.name}`."
        )
        doc += f"\n\n{_prose(command.about)}"
    else:
        doc = "Shapes that several commands share. Each command's module has those that it uses."
    view = Module(
        docstring(doc),
        [],
        literal(imports.in_order(exported)) if exported else "",
        models,
        aliases,
        wrappers,
        renamed,
        functions,
        scope.constants,
        entry,
    )
    code = _code(view) | scope.mentions
    return view._replace(imports=imports.sections(code, foreign, exported))


def _code(view: Module) -> set[str]:
    """Each distinct piece of code outside methods, with the names that the template uses."""
    code = set(view.constants)
    for model in view.models:
        code.update((model.extra, "dataclass field Any"))
        for _, hint, default, _ in model.fields:
            code.update((hint, default))
    for function in view.functions:
        code.update(function.body, (function.returns, "Any"))
    code.update(f"{alias.hint} TypeAlias" for alias in view.aliases + view.renamed)
    for wrapper in view.wrappers:
        uses = {"list": "Any", "dict": "Any", "value": "Any dataclass"}.get(
            wrapper.form, "dataclass"
        )
        code.update((wrapper.hint, wrapper.reader, wrapper.written, uses))
    if any(m.remembered for m in view.models) or any(
        f.remembered for f in view.functions
    ):
        code.add("remembered")
    if view.command:
        code.update((view.command.result, view.command.table, "TypeAlias"))
        code.add("Iterable Iterator" * view.command.is_stream)
    return code


def _model(record: Record, purpose: str, readers: Readers) -> Model:
    plan, hints = readers.plan, readers.scope.hints
    names = attribute_names(record)
    fields, attributes = [], {}
    for key, field in record.fields.items():
        if not has_attribute(field):
            continue
        hint, absent = hints.of_field(field)
        attributes[key] = Attribute(names[key], absent)
        fixed = field.shape.values if isinstance(field.shape, Constants) else ()
        default = absent or (
            literal(fixed[0]) if len(fixed) == 1 and is_simple(fixed[0]) else ""
        )
        about = (
            field.about._replace(default=())
            if field.required and field.about.default
            else field.about
        )
        if (
            about.meanings is field.shape.about.meanings
            and field.shape in plan.aliases
            and field.shape.defined
        ):
            about = about._replace(meanings=())  # the alias has them
        fields.append(
            Declaration(names[key], hint, default, docstring(_prose(about), 4))
        )
    return Model(
        plan.names[record],
        docstring(_prose(record.about._replace(default=()), purpose), 4),
        fields,
        hints.of_members(record),
        f"{{{', '.join(map(literal, record.fields))}}}",
        *readers.from_dict(record, attributes),
        to_dict(record, attributes, readers.scope),
        record in plan.remembered,
    )


def _aliases(shapes: list[Shape], plan: Plan) -> list[Declaration]:
    """A union needs its variants defined first. What a list or dict holds can be quoted."""
    later = set(shapes)
    hints = Hints(plan, later)

    def needs(shape: Shape) -> Sequence[Shape]:
        is_here = shape in later or shape not in plan.aliases
        return shape.variants if isinstance(shape, Union) and is_here else ()

    declarations = []
    for shape in [
        s for group in components(shapes[::-1], needs) for s in group if s in later
    ]:
        about = shape.about._replace(default=()) if shape.defined else About()
        value, unquoted = (joined(h.spelt_out(shape)) for h in (hints, Hints(plan)))
        declarations.append(
            Declaration(plan.names[shape], unquoted, value, docstring(_prose(about)))
        )
        later.remove(shape)
    return declarations


def _wrapper(outcome: Outcome, scope: Scope) -> Wrapper:
    form, shape, _ = scope.plan.outcomes[outcome]
    name = scope.plan.names[outcome]
    doc = docstring(_prose(outcome.about, shape.about.description if shape else ""), 4)
    if shape is None:
        return Wrapper(name, doc, form)
    if form != "value" and isinstance(shape, Array | Record):
        hint = scope.hints.of_members(shape)
        source = "self" if shape in scope.plan.holds_models else f"{form}(self)"
    else:
        hint, source = scope.hints.of(shape), "self.value"
    value = written(shape, source, scope.plan)
    return Wrapper(name, doc, form, hint, scope.reader(shape), value)


def _renamed(command: Command, scope: Scope) -> list[Declaration]:
    found = []
    for outcome, name in outcome_names(command).items():
        unit = scope.plan.outcomes[outcome].unit
        if unit and (real := scope.plan.names[unit]) != name:
            doc = docstring(outcome.about.description)
            found.append(Declaration(name, real, real, doc))
    return found
