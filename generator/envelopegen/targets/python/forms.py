"""What kind of Python type each shape and outcome is."""

from __future__ import annotations

from collections import Counter
from copy import copy
from typing import Literal, NamedTuple

from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.model.shapes import (
    Array,
    Constants,
    Record,
    Scalar,
    Shape,
    Size,
    Union,
    leaves,
)

Unit = Shape | Outcome
"""What can have a name: a shape, or an outcome that needs a class of its own."""
_SHORT_SET = 30
"""Values that take more characters than this are given an alias."""


class OutcomeType(NamedTuple):
    form: Literal["shape", "list", "dict", "value", "empty", "text"]
    """"shape" is read as its shape is. The other forms are classes made for the outcome."""
    shape: Shape | None
    unit: Unit | None
    """What the outcome's name stands for, unless that is a plain type."""


def is_record(shape: Shape) -> bool:
    """Whether a shape is a dataclass, wherever it is a type and not just a test."""
    return isinstance(shape, Record) and bool(shape.fields)


def is_tuple(shape: Shape) -> bool:
    if not isinstance(shape, Array) or not shape.prefix:
        return False
    length = len(shape.prefix)
    return any(
        isinstance(c, Size) and c.least == c.most == length for c in shape.constraints
    )


def is_wrapper(union: Union) -> bool:
    """Whether a union is one type, plus null or the types that its schema is silent on."""
    others = [
        v for v in union.variants if not (isinstance(v, Scalar) and v.type == "null")
    ]
    return union.implicit or len(others) == 1


def outcomes_of(command: Command) -> list[Outcome]:
    return [*command.outcomes, *filter(None, [command.unknown])]


def deserves_alias(shape: Shape) -> bool:
    if type(shape) is Scalar:
        values = shape.known
    elif type(shape) is Constants:
        values = shape.values
    elif type(shape) is Union:
        return (shape.defined or len(shape.variants) > 3) and not is_wrapper(shape)
    else:
        return shape.defined and isinstance(shape, Record | Array)
    return len(values) > 1 and (shape.defined or len(str(values)) > _SHORT_SET)


def outcome_types(contract: Contract) -> dict[Outcome, OutcomeType]:
    def records(outcome: Outcome) -> list[Shape]:
        return (
            [leaf for leaf in leaves(outcome.shape) if is_record(leaf)]
            if outcome.shape
            else []
        )

    # Two outcomes of a command are never one class. A shared one keeps it if it can.
    twins: set[Outcome] = set()
    for command in contract.commands:
        everyone = Counter(record for o in command.outcomes for record in records(o))
        shared = Counter(
            record for o in command.outcomes if o.shared for record in records(o)
        )
        twins |= {
            o
            for o in command.outcomes
            if any((shared if o.shared else everyone)[r] > 1 for r in records(o))
        }

    def type_of(outcome: Outcome) -> OutcomeType:
        shape = outcome.shape
        if shape is None:
            return OutcomeType(
                "empty" if outcome.stdout == "empty" else "text", None, outcome
            )
        if outcome in twins:
            shape = _twin(shape, outcome)
        found = [leaf for leaf in leaves(shape) if is_record(leaf)]
        if is_record(shape) or (
            isinstance(shape, Union) and is_wrapper(shape) and len(found) == 1
        ):
            return OutcomeType("shape", shape, found[0])
        if len(found) == len(leaves(shape)) and outcome not in twins:
            return OutcomeType("shape", shape, shape)
        if contract.bare:
            return OutcomeType("shape", shape, shape if deserves_alias(shape) else None)
        if isinstance(shape, Array) and not is_tuple(shape):
            return OutcomeType("list", shape, outcome)
        return OutcomeType(
            "dict" if isinstance(shape, Record) else "value", shape, outcome
        )

    return {
        o: type_of(o) for command in contract.commands for o in outcomes_of(command)
    }


def _twin(shape: Shape, outcome: Outcome) -> Shape:
    """A copy of a record, or of the one record in a union, named after the outcome."""
    twin = copy(shape)
    if isinstance(twin, Union) and is_wrapper(twin):
        twin.variants = tuple(_twin(variant, outcome) for variant in twin.variants)
        twin.flattened = ()
    elif is_record(twin):
        twin.names = (outcome.name, f"{outcome.place.steps[1]} {outcome.name}")
        twin.about = twin.about._replace(
            python_name="",
            description=outcome.about.description or twin.about.description,
        )
    else:
        return shape
    return twin
