"""Prints the table of outcomes behind a command's `parse` and `stream`."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.model.contract import Command, Outcome
from envelopegen.plan.names import outcome_names
from envelopegen.plan.outcomes import table_of
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python import docstrings
from envelopegen.targets.python.names import PYTHON
from envelopegen.targets.python.scope import Scope


class Entry(NamedTuple):
    """A command's `parse` and `stream`."""

    is_stream: bool
    result: str
    table: str
    doc: str


def entry_of(command: Command, scope: Scope) -> Entry:
    names, table = outcome_names(command, PYTHON), table_of(command)
    rows = {}
    for outcome, name in names.items():
        kind, shape, _ = scope.plan.outcomes[outcome]
        if shape and kind == "shape" and shape not in scope.plan.classes:
            reader = scope.reader(shape)
        else:
            reader = f"{name}.from_dict" if shape else f"{name}.from_text"
        rows[outcome] = _row(outcome, reader, command.is_stream, scope)
    arguments = [
        literal(command.name),
        *(rows[outcome] for outcome in command.outcomes),
    ]
    if command.is_stream and command.ends:
        arguments.append("ends=True")
    if table.by is not None:
        arguments += [f"by={literal(table.by)}", f"tags={literal(table.tags)}"]
    if command.unknown:
        arguments.append(f"unknown={rows[command.unknown]}")
    if table.untagged:
        arguments.append(f"untagged={literal(table.untagged)}")
    framing = scope.qualified("Stream" if command.is_stream else "Document")
    return Entry(
        command.is_stream,
        scope.hints.written(scope.hints.of_outcomes(command)),
        f"{framing}({', '.join(arguments)})",
        docstring(docstrings.of_parse(command), 4),
    )


def _row(outcome: Outcome, reader: str, is_stream: bool, scope: Scope) -> str:
    arguments = [literal(outcome.name), reader]
    if outcome.exit != "any":
        arguments.append(f"exit={literal(outcome.exit)}")
    if outcome.exit_key:
        arguments.append(f"exit_key={literal(outcome.exit_key)}")
    if outcome.stdout != "json":
        arguments.append(f"stdout={literal(outcome.stdout)}")
    if outcome.when:
        arguments.append(f"when={scope.reader(outcome.when)}")
    if is_stream and outcome.final:
        arguments.append("final=True")
    return f"{scope.qualified('Outcome')}({', '.join(arguments)})"
