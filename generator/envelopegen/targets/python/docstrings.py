"""The text of each docstring, before it is quoted and indented."""

from __future__ import annotations

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.shapes import About, Field
from envelopegen.plan.names import outcome_names
from envelopegen.plan.package import Plan
from envelopegen.plan.types import Unit
from envelopegen.runtime import spell, spell_exit
from envelopegen.targets.python.names import PYTHON


def of_module(plan: Plan, command: Command | None) -> str:
    if command is None:
        return "Shapes that several commands share. A command's module exports the ones it uses."
    title = plan.contract.about.title
    subject = title if plan.contract.bare else f"{title}'s `{command.name}`"
    return f"The output of {subject}.\n\n{_prose(command.about)}"


def of_parse(command: Command) -> str:
    legend = []
    for outcome, name in outcome_names(command, PYTHON).items():
        facts = [f"exit {spell_exit(outcome.exit)}"] if outcome.exit != "any" else []
        if (channel := command.part_of(outcome).channel) != "stdout":
            facts.append(f"in {command.file}" if channel == "file" else f"on {channel}")
        legend += [f"- `{name}`: {', '.join(facts)}"] if facts else []
    opening = "Read a finished process or its output, or raise `ContractError`."
    return f"{opening}\n\n" + "\n".join(legend)


def of_unit(unit: Unit, plan: Plan) -> str:
    """Where a class or its outcome has no description, it borrows the other's."""
    if isinstance(unit, Outcome):
        shape = plan.outcomes[unit].shape
        return _prose(unit.about, shape.about.description if shape else "")
    about = unit.about._replace(default=()) if unit.about.default else unit.about
    if unit in plan.classes:
        outcome = plan.outcome_of.get(unit)
        return _prose(about, outcome.about.description if outcome else "")
    return _prose(about) if unit.defined else ""


def of_field(field: Field, plan: Plan) -> str:
    about, shape = field.about, field.shape
    if field.required and about.default:
        about = about._replace(default=())
    if (
        about.meanings is shape.about.meanings
        and shape.defined
        and shape in plan.aliases
    ):
        about = about._replace(meanings=())  # the alias has them
    return _prose(about)


def _prose(about: About, fallback: str = "") -> str:
    description = about.description or fallback
    says_more = about.meanings or about.warnings or about.default or about.since
    if not says_more and about.deprecated is None:
        return description
    defaults = [
        f"Absent means {spell(v)}." for v in about.default if v not in (None, [], {})
    ]
    meanings = (f"- `{value}`: {meaning.strip()}" for value, meaning in about.meanings)
    parts = [" ".join([description, *defaults]).strip(), "\n".join(meanings)]
    parts += [f"Warning: {warning}" for warning in about.warnings]
    if about.since:
        parts.append(f"Since {about.since}.")
    if about.deprecated is not None:
        parts.append(f"Deprecated. {about.deprecated}".strip())
    return "\n\n".join(filter(None, parts))
