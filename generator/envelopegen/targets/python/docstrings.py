"""The text of each docstring, before it is quoted and indented."""

from __future__ import annotations

import re
from collections.abc import Mapping

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.shapes import About, Array, Field, Record, Shape, Union
from envelopegen.runtime import spell, spell_exit
from envelopegen.runtime.shapes import leaves
from envelopegen.targets.plan.names import outcome_names
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.plan.types import Unit
from envelopegen.targets.python.names import PYTHON


def of_module(plan: Plan, command: Command | None) -> str:
    if command is None:
        return "Shapes that several commands share. A command's module exports the ones it uses."
    title = plan.contract.about.title
    subject = title if plan.contract.bare else f"{title}'s `{command.name}`"
    parts = [f"The output of {subject}.", _prose(command.about), _usage(command)]
    return "\n\n".join(filter(None, parts))


def of_run(command: Command) -> str:
    """What a caller should know before it starts the command. It may be nothing."""
    warnings = [f"Warning: {warning}" for warning in command.about.warnings]
    return "\n\n".join(filter(None, [_usage(command), *warnings]))


def _usage(command: Command) -> str:
    lines = [line for usage in command.usage for line in usage.strip().splitlines()]
    return "\n\n".join(f"Usage: `{line}`" for line in lines)


def of_parse(command: Command) -> str:
    legend = []
    for outcome, name in outcome_names(command, PYTHON).items():
        facts = [f"exit {spell_exit(outcome.exit)}"] if outcome.exit != "any" else []
        if (channel := command.channel_of(outcome)).name != "stdout":
            facts.append(channel.location)
        line = f"- `{name}` ({', '.join(facts)})" if facts else f"- `{name}`"
        about = (
            outcome.about
            if outcome.about.description or not outcome.shape
            else outcome.shape.about
        )
        summary = re.split(r"(?<=[.!?])\s|\n\n", about.description)[0]
        legend.append(f"{line}: {' '.join(summary.split())}" if summary else line)
    opening = "Read a finished process or its output, or raise `ContractError`."
    return f"{opening}\n\n" + "\n".join(legend)


def of_alias(shape: Shape, plan: Plan) -> str:
    """For a second name of a shape. Its first has the description."""
    return "" if shape in plan.names else _prose(shape.about)


def presence_of_keys(record: Record, plan: Plan) -> Mapping[str, str]:
    """For the optional keys whose absence has a reason, a sentence that gives it."""
    if not (record.constraints or any(f.always for f in record.fields.values())):
        return {}
    from envelopegen.targets.wording.constraints import presence_in_english

    found = presence_in_english(record, plan.contract)
    return {key: f"Present: {words}." for key, words in found.items()}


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


def of_field(field: Field, plan: Plan, presence: Mapping[str, str]) -> str:
    about, shape = field.about, field.shape
    if field.required and about.default:
        about = about._replace(default=())
    if shape.defined and shape in plan.aliases:
        if about.meanings is shape.about.meanings:
            about = about._replace(meanings=())  # the alias has them
    elif not about.meanings and (meanings := _meanings_of(shape)):
        about = about._replace(meanings=meanings)
    if field.key in presence:
        description = f"{about.description}\n\n{presence[field.key]}".strip()
        about = about._replace(description=description)
    return _prose(about)


def _meanings_of(shape: Shape) -> tuple[tuple[str, str], ...]:
    """Those of values that each have a schema of their own, as in a `oneOf` of `const`s."""
    if isinstance(shape, Array) and not shape.items.defined:
        shape = shape.items
    if not isinstance(shape, Union):
        return shape.about.meanings
    inline = (leaf for leaf in leaves(shape) if not leaf.defined)
    return tuple(dict(pair for leaf in inline for pair in leaf.about.meanings).items())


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
