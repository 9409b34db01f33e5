"""What the template of `fakes` is given: a value for each outcome."""

from __future__ import annotations

import json
from typing import NamedTuple

from envelopegen.contract.fitting.outcomes import typed_outcomes
from envelopegen.contract.model.contract import Command, Contract, Outcome
from envelopegen.contract.model.shapes import Record
from envelopegen.contract.search.examples import example_of
from envelopegen.runtime.shapes import leaves
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.names import attribute_names
from envelopegen.targets.python.outcomes import file_expression
from envelopegen.text.words import digest, settle, snake


class FakesView(NamedTuple):
    constants: list[tuple[str, str]]
    """The name and the expression of each outcome's example."""
    examples: str
    """The dict of those by command and outcome."""
    programs: str
    files: str
    """The files that commands write."""


def fakes_view(contract: Contract) -> FakesView:
    owners = {
        o: c for c in contract.commands[::-1] for o in typed_outcomes(c) if o.shape
    }
    ordered = [
        o for c in contract.commands for o in typed_outcomes(c) if owners.get(o) is c
    ]
    names = settle({o: _names(o, owners[o]) for o in ordered})
    by_command = []
    for command in contract.commands:
        entries = (
            f"{literal(o.name)}: {names[o]}" for o in typed_outcomes(command) if o.shape
        )
        by_command.append(f"{literal(command.slug)}: {{{', '.join(entries)}}}")
    files = dict.fromkeys(
        file_expression(c.file, "OutputFile") for c in contract.commands if c.file
    )
    programs = dict.fromkeys(c.program for c in contract.commands if c.program)
    return FakesView(
        [(names[outcome], _example(outcome)) for outcome in ordered],
        f"{{{', '.join(by_command)}}}",
        literal([list(program) for program in programs]),
        f"[{', '.join(files)}]",
    )


def _names(outcome: Outcome, command: Command) -> tuple[str, str]:
    words = f"{'shared' if outcome.shared else command.slug} {outcome.name}"
    name = "_" + snake(words).encode("ascii", "ignore").decode().upper()[:50]
    return f"{name}_EXAMPLE", f"{name}_{digest(words).upper()}"


def _example(outcome: Outcome) -> str:
    assert outcome.shape
    text = "".join(json.dumps(value) for value in example_of(outcome))
    records = [leaf for leaf in leaves(outcome.shape) if isinstance(leaf, Record)]
    pairs = [pair for record in records for pair in attribute_names(record).items()]
    arguments = [literal(text)]
    if keys := list(dict.fromkeys(key for key, _ in pairs)):
        arguments.append(f"keys={literal(keys)}")
    if renamed := {name: key for key, name in pairs if name not in keys}:
        arguments.append(f"attributes={literal(renamed)}")
    return f"Example({', '.join(arguments)})"
