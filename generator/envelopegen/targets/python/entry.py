"""The table of outcomes behind a command's `parse` and `stream`."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.model.contract import Command
from envelopegen.model.python_names import outcome_names
from envelopegen.model.reading import record_tags, untagged
from envelopegen.runtime._exits import spell_exit
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python.forms import outcomes_of
from envelopegen.targets.python.hints import joined
from envelopegen.targets.python.scope import Scope


class Entry(NamedTuple):
    """A command's `parse` and `stream`."""

    is_stream: bool
    result: str
    table: str
    doc: str


def entry_of(command: Command, scope: Scope) -> Entry:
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
        if outcome.exit != "any":
            legend.append(f"- `{names[outcome]}`: exit {spell_exit(outcome.exit)}")
    arguments = [
        literal(command.name),
        *(rows[outcome] for outcome in command.outcomes),
    ]
    if is_stream:
        by, tags = record_tags(command)
        arguments += ["ends=True"] * command.ends
        if by is not None:
            arguments += [f"by={literal(by)}", f"tags={literal(tags)}"]
        arguments += [f"unknown={rows[command.unknown]}"] if command.unknown else []
        if silent := untagged(command):
            arguments.append(f"untagged={literal(silent)}")
    table = f"_runtime.{'Stream' if is_stream else 'Document'}({', '.join(arguments)})"
    doc = "Read a run's stdout, or raise `ContractError`.\n\n" + "\n".join(legend)
    return Entry(is_stream, joined(terms), table, docstring(doc, 4))
