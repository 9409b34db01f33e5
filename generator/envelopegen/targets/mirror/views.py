"""What the pydantic and typeddict module templates are given."""

from __future__ import annotations

from collections.abc import Sequence
from keyword import iskeyword
from typing import NamedTuple
from unicodedata import is_normalized

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.graph import components, on_cycles
from envelopegen.model.python_names import attribute_names
from envelopegen.model.shapes import Record
from envelopegen.model.words import settle
from envelopegen.targets.code.layout import VERBATIM
from envelopegen.targets.code.text import literal
from envelopegen.targets.mirror.declared import Declared, Hint, Style, spelt, terms_in
from envelopegen.targets.mirror.outline import fields_of
from envelopegen.targets.python import imports
from envelopegen.targets.python import views as dataclass_views
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.plan import Plan

# Listed, since the output must not depend on the version of pydantic that is installed.
_TAKEN_BY_PYDANTIC = frozenset("""
    construct copy from_orm json model_computed_fields model_config model_construct
    model_copy model_dump model_dump_json model_extra model_fields model_fields_set
    model_json_schema model_parametrized_name model_post_init model_rebuild model_validate
    model_validate_json model_validate_strings parse_file parse_obj parse_raw pydantic
    schema schema_json update_forward_refs validate
    """.split())  # noqa: SIM905

_STANDARD = {
    "collections.abc": ("Iterable", "Iterator"),
    "typing": ("Any", "Literal", "NotRequired", "TypeAlias", "TypedDict"),
}


class Member(NamedTuple):
    name: str
    key: str
    """As a Python string."""
    hint: str
    required: bool
    renamed: bool
    doc: str


class Definition(NamedTuple):
    form: str
    """"record", "alias", or for an outcome "root", "empty" or "text"."""
    name: str
    doc: str
    hint: str = ""
    fields: Sequence[Member] = ()
    recursive: bool = False
    """Whether an alias leads back to itself."""
    odd_keys: bool = False
    """Whether a key cannot be written in the body of a class."""


class Module(NamedTuple):
    doc: str
    imports: list[list[str]]
    """In sections."""
    exported: str
    definitions: list[Definition]
    """Each follows those that it needs."""
    result: str
    is_stream: bool
    parse_doc: str
    """Nothing in a module of shared shapes."""
    typing: str
    """The prefix of `TypedDict` and `NotRequired`, where a class has taken their name."""


def module_name(home: str) -> str:
    return home + "_" * (home == "_readers")


def module(
    plan: Plan,
    declared: Declared,
    style: Style,
    home: str,
    units: Sequence[Unit],
    command: Command | None,
) -> Module:
    original = dataclass_views.module(plan, home, units, command)
    hints = {u: [] if _prints_no_json(u) else declared[u] for u in units}
    result = declared[command] if command else []
    terms = {
        term
        for some in (*hints.values(), result)
        for hint in some
        for term in terms_in(hint)
    }
    visible = {term.unit for term in terms if term.unit}
    visible.update(plan.reached[command] if command else units)
    names = {plan.names[u] for u in visible} | {a.name for a in original.renamed}
    typing = "typing." * bool(names & {"TypedDict", "NotRequired"})
    writer = _Writer(plan, declared, style, original, units, typing)
    definitions = [writer.definition(unit) for unit in writer.in_order(hints)]
    definitions += [
        Definition("alias", a.name, a.doc, a.value) for a in original.renamed
    ]
    is_stream = bool(command and command.framing == "ndjson")
    used = {term.name for term in terms if not term.unit}
    used |= {"TypeAlias"} if command else set()
    used |= {"Iterable", "Iterator"} if is_stream else set()
    foreign = {
        plan.names[u]: module_name(plan.homes[u]) for u in visible if u not in hints
    }
    own = imports.in_order(plan.names[unit] for unit in units)
    return Module(
        original.doc,
        _imports(style, home, definitions, used, foreign, bool(command), typing),
        original.exported or literal(own),
        definitions,
        spelt(result[0]) if result else "",
        is_stream,
        original.command.doc if original.command else "",
        typing,
    )


def _prints_no_json(unit: Unit) -> bool:
    return isinstance(unit, Outcome) and unit.shape is None


class _Writer:
    """Takes the prose, and the order of the aliases, from the dataclasses' module."""

    def __init__(
        self,
        plan: Plan,
        declared: Declared,
        style: Style,
        original: dataclass_views.Module,
        units: Sequence[Unit],
        typing: str,
    ) -> None:
        self.plan = plan
        self.declared = declared
        self.is_pydantic = style == "pydantic"
        self.typing = typing
        self.later = set(units)
        self.recursive: set[Unit] = set()
        self.models = {model.name: model for model in original.models}
        self.docs = {model.name: model.doc for model in original.models}
        self.docs |= {alias.name: alias.doc for alias in original.aliases}
        self.docs |= {wrapper.name: wrapper.doc for wrapper in original.wrappers}

    def in_order(self, hints: dict[Unit, list[Hint]]) -> list[Unit]:
        rank = {name: index for index, name in enumerate(self.docs)}
        needs = {
            unit: [t.unit for h in some for t in terms_in(h) if t.unit in hints]
            for unit, some in hints.items()
        }
        self.recursive = on_cycles(hints, needs.__getitem__)
        return [
            unit
            for group in components(hints, needs.__getitem__)
            for unit in sorted(group, key=lambda u: rank[self.plan.names[u]])
        ]

    def definition(self, unit: Unit) -> Definition:
        name = self.plan.names[unit]
        found = Definition("alias", name, self.docs[name])
        if isinstance(unit, Record) and unit in self.plan.classes:
            odd = not all(_is_plain(field.key) for field in fields_of(unit))
            members = self._members(unit)
            found = found._replace(form="record", fields=members, odd_keys=odd)
        elif isinstance(unit, Outcome) and unit.shape is None:
            found = found._replace(form=unit.stdout)
        else:
            hint = self.declared[unit][0]
            recursive = unit in self.recursive
            whole = recursive and self.is_pydantic  # or mypy cannot resolve it
            found = found._replace(
                form="root" if isinstance(unit, Outcome) else "alias",
                hint=literal(spelt(hint)) if whole else spelt(hint, self.later),
                recursive=recursive,
            )
        self.later.remove(unit)
        if not self.is_pydantic and (found.odd_keys or isinstance(unit, Outcome)):
            # It is an assignment, and its docstring stands at the margin.
            return found._replace(doc=found.doc.replace(f"{VERBATIM}    ", VERBATIM))
        return found

    def _members(self, record: Record) -> list[Member]:
        originals = self.models[self.plan.names[record]].fields
        names = _pydantic_names(record)
        members = []
        rows = zip(fields_of(record), self.declared[record], originals, strict=True)
        for field, hint, original in rows:
            if self.is_pydantic:
                name, text = names[field.key], spelt(hint)
            else:
                marked = (hint[0]._replace(name=self.typing + hint[0].name),)
                name = field.key
                text = spelt(hint if field.required else marked, self.later)
            key, renamed, doc = literal(field.key), name != field.key, original.doc
            members.append(Member(name, key, text, field.required, renamed, doc))
        return members


def _is_plain(key: str) -> bool:
    usable = key.isidentifier() and not iskeyword(key) and not key.startswith("__")
    return usable and is_normalized("NFKC", key)


def _pydantic_names(record: Record) -> dict[str, str]:
    """The dataclass's attributes, but for those that a `BaseModel` cannot have."""
    names = attribute_names(record)
    wishes = {
        key: [f"key{name}" if name.startswith("_") else name]
        for key, name in sorted(names.items(), key=lambda pair: pair[1][0] == "_")
    }
    return settle(wishes, _TAKEN_BY_PYDANTIC)


def _imports(
    style: Style,
    home: str,
    definitions: Sequence[Definition],
    used: set[str],
    foreign: dict[str, str],
    has_parse: bool,
    typing: str,
) -> list[list[str]]:
    forms = {definition.form for definition in definitions}
    fields = [field for definition in definitions for field in definition.fields]
    aliases = {d.recursive for d in definitions if d.form == "alias"}
    standard, others = [], []
    if style == "pydantic":
        used = used | ({"TypeAlias"} if False in aliases else set())
        others += ["import pydantic"] * any(field.renamed for field in fields)
        others += ["import typing_extensions"] * (True in aliases)
        reads = runs = has_parse or bool(forms - {"alias"})
    else:
        used = used | ({"TypeAlias"} if forms - {"record"} else set())
        used |= {"TypedDict"} if "record" in forms else set()
        if typing and "record" in forms:
            standard, used = ["import typing"], used - {"TypedDict", "NotRequired"}
        reads, runs = has_parse or bool(forms & {"empty", "text"}), has_parse
    for source, known in _STANDARD.items():
        names = ", ".join(name for name in known if name in used)
        standard += [f"from {source} import {names}"] if names else []
    local = foreign | ({"_runtime": ""} if runs else {})
    if reads:
        local[home if home == "_readers" else f"{home} as _readers"] = "_readers"
    return [*filter(None, (standard, others)), *imports.sections((), local, local)]
