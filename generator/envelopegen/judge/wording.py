"""What a shape or constraint expects, in the words of an error message."""

from __future__ import annotations

from envelopegen.model.shapes import (
    Array,
    Bound,
    Conditional,
    Constants,
    Constraint,
    Contains,
    Matches,
    MultipleOf,
    Never,
    Not,
    Record,
    Scalar,
    Shape,
    Size,
    Union,
    Unique,
    leaves,
)
from envelopegen.runtime._errors import either, spell, spell_choice

TYPES = {
    "null": "null",
    "boolean": "a boolean",
    "integer": "an integer",
    "number": "a number",
    "string": "a string",
    "object": "an object",
    "array": "an array",
}
_BOUNDS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than"}


def expected(shape: Shape) -> str:
    """Name a shape's type: "a string or null"."""
    match shape:
        case Scalar():
            return TYPES[shape.type]
        case Constants():
            return spell_choice(shape.values)
        case Record():
            return "an object"
        case Array():
            return "an array"
        case Union():
            options = list(dict.fromkeys(map(expected, leaves(shape))))
            return either(
                options if len(options) < 9 else [*options[:7], "another variant"]
            )
        case Never():
            return "nothing here"
    return "any value"


def demanded(constraint: Constraint, shape: Shape) -> str:
    """Say what a constraint of this shape asks for: "at least 1"."""
    match constraint:
        case Bound():
            return f"{_BOUNDS[constraint.operator]} {constraint.limit}"
        case MultipleOf():
            return f"a multiple of {constraint.step}"
        case Size():
            unit = {Record: "key", Array: "item"}.get(type(shape), "character")
            return _count(constraint.least, constraint.most, unit)
        case Matches():
            return f"a string that matches {constraint.pattern.source!r}".replace(
                "\\\\", "\\"
            )
        case Unique():
            return "no repeated items"
        case Contains():
            return _count(constraint.least, constraint.most, "matching item")
        case Not(shape=Record() as record) if condition(record):
            return f"anything but an object where {condition(record)}"
        case Not(shape=Scalar(constraints=()) | Constants() as other):
            return f"anything but {expected(other)}"
    return 'a value that "not" does not rule out'


def _count(least: int, most: int | None, unit: str) -> str:
    if most is None:
        return f"at least {least} {unit}{'s' * (least != 1)}"
    start = "exactly " if least == most else f"{least} to " if least else "at most "
    return f"{start}{most} {unit}{'s' * (most != 1)}"


def condition(test: Shape) -> str:
    """Put a simple test in words, such as "ok is false". Others give nothing."""
    if not isinstance(test, Record) or test.constraints or not 0 < len(test.fields) < 4:
        return ""
    clauses = []
    for key, field in test.fields.items():
        name = key if key.isidentifier() else spell(key)
        if isinstance(field.shape, Constants | Scalar) and not field.shape.constraints:
            clauses.append(f"{name} is {expected(field.shape)}")
        elif field.required and expected(field.shape) == "any value":
            clauses.append(f"{name} is present")
        else:
            return ""
    return " and ".join(clauses)


def because(constraint: Conditional, holds: bool) -> str:
    """The end of a message about a branch of a condition: " when ok is false"."""
    words = condition(constraint.test)
    return f" {'when' if holds else 'unless'} {words}" if words else ""
