"""What a shape or constraint expects, in the words of an error message."""

from __future__ import annotations

from collections.abc import Callable

from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import (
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
from envelopegen.findings import plural
from envelopegen.runtime import either, spell, spell_choice

TYPES = {
    "null": "null",
    "boolean": "a boolean",
    "integer": "an integer",
    "number": "a number",
    "string": "a string",
    "object": "an object",
    "array": "an array",
}
_BOUNDS = {">=": "at_least", ">": "more_than", "<=": "at_most", "<": "less_than"}
_LIMITS = {
    "at_least": "at least {limit}",
    "more_than": "more than {limit}",
    "at_most": "at most {limit}",
    "less_than": "less than {limit}",
    "multiple_of": "a multiple of {step}",
    "matches": "a string that matches {pattern}",
    "unique": "no repeated items",
}


def expected(shape: Shape) -> str:
    """Name a shape's type: "a string or null"."""
    match shape:
        case Scalar():
            return TYPES[shape.type]
        case Constants():
            return spell_choice(shape.values)
        case Record() | Array():
            return TYPES[min(types_of(shape))]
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
    if limit := limit_of(constraint, lambda text: repr(text).replace("\\\\", "\\")):
        return _LIMITS[limit[0]].format_map(limit[1])
    match constraint:
        case Size():
            unit = {Record: "key", Array: "item"}.get(type(shape), "character")
            return _count(constraint.least, constraint.most, unit)
        case Contains():
            return _count(constraint.least, constraint.most, "matching item")
        case Not(shape=Record() as record) if condition(record):
            return f"anything but an object where {condition(record)}"
        case Not(shape=Scalar(constraints=()) | Constants() as other):
            return f"anything but {expected(other)}"
    return 'a value that "not" does not rule out'


def _count(least: int, most: int | None, unit: str) -> str:
    if most is None:
        return f"at least {least} {plural(unit, least)}"
    start = "exactly " if least == most else f"{least} to " if least else "at most "
    return f"{start}{most} {plural(unit, most)}"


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


def limit_of(
    constraint: Constraint, quote: Callable[[str], str]
) -> tuple[str, dict[str, str]] | None:
    """The name of a phrase for a plain constraint, and what fills its blanks.

    Errors and pages each have their own text for these names. A count has none, and nor
    has a constraint that holds a shape. `quote` is for patterns.
    """
    match constraint:
        case Bound(operator=operator, limit=limit):
            return _BOUNDS[operator], {"limit": str(limit)}
        case MultipleOf(step=step):
            return "multiple_of", {"step": str(step)}
        case Matches(pattern=pattern):
            return "matches", {"pattern": quote(pattern.source)}
        case Unique():
            return "unique", {}
    return None
