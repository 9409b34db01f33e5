"""What the module template is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.graph import components
from envelopegen.model.python_names import attribute_names, outcome_names
from envelopegen.model.reading import record_tags
from envelopegen.model.shapes import About, Array, Constants, Record, Shape, Union
from envelopegen.runtime._errors import spell
from envelopegen.runtime._outcomes import spell_exit
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python import imports
from envelopegen.targets.python.conditions import is_simple
from envelopegen.targets.python.hints import Hints, joined
from envelopegen.targets.python.plan import Plan, Unit, outcomes_of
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


class Entry(NamedTuple):
    """A command's `parse` and `stream`."""

    is_stream: bool
    result: str
    table: str
    doc: str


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
    parts = [about.description or fallback]
    if about.meanings:
        parts.append(
            "\n".join(
                f"- `{value}`: {meaning.strip()}" for value, meaning in about.meanings
            )
        )
    parts += [f"Warning: {warning}" for warning in about.warnings]
    parts += [
        f"When it is absent, the default is {spell(value)}."
        for value in about.default
        if value is not None
    ]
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
    entry = _entry(command, scope) if command else None
    renamed = _renamed(command, scope) if command else []
    functions = scope.functions(readers.function)
    visible = plan.reached[command] if command else plan.homes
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
    return view._replace(imports=imports.sections(_code(view), foreign, exported))


def _code(view: Module) -> set[str]:
    """Each distinct piece of code in the module, with the names that its template uses."""
    code = set(view.constants)
    for model in view.models:
        code.update(
            model.from_dict, model.to_dict, (model.extra, "dataclass field Any")
        )
        code.update(f"{field.hint} {field.value}" for field in model.fields)
    for function in view.functions:
        code.update(function.body, (function.returns, "Any"))
    code.update(
        f"{alias.value.replace(chr(34), ' ') if 'Literal' not in alias.value else alias.value} TypeAlias"
        for alias in view.aliases + view.renamed
    )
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
        fields.append(
            Declaration(names[key], hint, default, docstring(_prose(about), 4))
        )
    return Model(
        plan.names[record],
        docstring(_prose(record.about._replace(default=()), purpose), 4),
        fields,
        hints.of_members(record),
        f"{{{', '.join(map(literal, record.fields))}}}",
        readers.from_dict(record, attributes),
        to_dict(record, attributes, plan),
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
        value = joined(hints.spelt_out(shape))
        declarations.append(
            Declaration(plan.names[shape], "", value, docstring(_prose(about)))
        )
        later.remove(shape)
    return declarations


def _wrapper(outcome: Outcome, scope: Scope) -> Wrapper:
    form, shape, _ = scope.plan.outcomes[outcome]
    name, doc = scope.plan.names[outcome], docstring(
        _prose(outcome.about, shape.about.description if shape else ""), 4
    )
    if shape is None:
        return Wrapper(name, doc, form)
    if form != "value" and isinstance(shape, Array | Record):
        source = f"{form}(self)" if shape not in scope.plan.holds_models else "self"
        return Wrapper(
            name,
            doc,
            form,
            scope.hints.of_members(shape),
            scope.reader(shape),
            written(shape, source, scope.plan),
        )
    return Wrapper(
        name,
        doc,
        form,
        scope.hints.of(shape),
        scope.reader(shape),
        written(shape, "self.value", scope.plan),
    )


def _renamed(command: Command, scope: Scope) -> list[Declaration]:
    found = []
    for outcome, name in outcome_names(command).items():
        unit = scope.plan.outcomes[outcome].unit
        if unit and scope.plan.names[unit] != name:
            found.append(
                Declaration(
                    name,
                    "",
                    scope.plan.names[unit],
                    docstring(outcome.about.description),
                )
            )
    return found


def _entry(command: Command, scope: Scope) -> Entry:
    plan = scope.plan
    is_stream = command.framing == "ndjson"
    names = outcome_names(command)
    terms, rows, legend = [], {}, []
    for outcome in outcomes_of(command):
        form, shape, unit = plan.outcomes[outcome]
        if form == "shape" and shape:
            terms += (
                [names[outcome]]
                if unit is shape
                else scope.hints.terms(shape) or ["Any"]
            )
            reader = (
                f"{names[outcome]}.from_dict"
                if shape in plan.classes
                else scope.reader(shape)
            )
        else:
            terms.append(names[outcome])
            reader = f"{names[outcome]}.from_{'dict' if shape else 'text'}"
        options = {
            "exit": outcome.exit != "any" and literal(outcome.exit),
            "exit_key": outcome.exit_key and literal(outcome.exit_key),
            "stdout": not shape and literal(outcome.stdout),
            "when": outcome.when and scope.reader(outcome.when),
            "final": is_stream and outcome.final and "True",
        }
        given = "".join(
            f", {option}={value}" for option, value in options.items() if value
        )
        rows[outcome] = f"_runtime.Outcome({literal(outcome.name)}, {reader}{given})"
        legend += [f"- `{names[outcome]}`: exit {spell_exit(outcome.exit)}"] * (
            outcome.exit != "any"
        )
    arguments = [
        literal(command.name),
        *(rows[outcome] for outcome in command.outcomes),
    ]
    if is_stream:
        by, tags = record_tags(command)
        arguments += ["ends=True"] * command.ends
        arguments += (
            [f"by={literal(by)}", f"tags={literal(tags)}"] if by is not None else []
        )
        arguments += [f"unknown={rows[command.unknown]}"] if command.unknown else []
    table = f"_runtime.{'Stream' if is_stream else 'Document'}({', '.join(arguments)})"
    doc = "Read a run's stdout, or raise `ContractError`.\n\n" + "\n".join(legend)
    return Entry(is_stream, joined(terms), table, docstring(doc, 4))
