"""Expressions that say whether a value fits a shape."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from envelopegen.model.relations import is_free
from envelopegen.model.shapes import Constants, Field, Never, Record, Shape
from envelopegen.targets.code.layout import STRING
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.scope import Scope

_CLAUSES = 4
_OPPOSITE = {" == ": " != ", " is ": " is not ", " in ": " not in ", " not in ": " in "}
_OPERATOR = re.compile(f"{STRING}|({'|'.join(_OPPOSITE)})")


def is_simple(value: Any) -> bool:
    return not isinstance(value, list | dict)


def equals(expression: str, value: Any) -> str:
    """Python's `==` finds True equal to 1, and JSON does not."""
    if value is None or isinstance(value, bool):
        return f"{expression} is {value}"
    test = f"{expression} == {literal(value)}"
    return f"{test} and {expression} is not {bool(value)}" if value in (0, 1) else test


def differs(expression: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return f"{expression} is not {value}"
    test = f"{expression} != {literal(value)}"
    return f"{test} or {expression} is {bool(value)}" if value in (0, 1) else test


def is_comparable(values: Sequence[Any]) -> bool:
    """Whether Python's `in` gives JSON's answer for these, with nothing to convert."""
    return all(value is None or isinstance(value, str) for value in values)


def is_open(record: Record) -> bool:
    """Whether a record says nothing but what its fields do."""
    return not record.constraints and not record.patterns and is_free(record.rest)


def demanded_keys(shape: Shape) -> tuple[str, ...]:
    """The keys of a record that asks for nothing but their presence."""
    if not isinstance(shape, Record) or not is_open(shape):
        return ()
    only_presence = all(f.required and is_free(f.shape) for f in shape.fields.values())
    return tuple(shape.fields) if only_presence else ()


def fits(shape: Shape, var: str, host: Shape, scope: Scope) -> str:
    """The value is known to have the type of `host`."""
    if isinstance(host, Record) and isinstance(shape, Record) and is_open(shape):
        clauses = [_clause(field, var) for field in shape.fields.values()]
        if 0 < len(clauses) <= _CLAUSES and all(clauses):
            return " and ".join(clauses)
    return f"fits({scope.reader(shape)}, {var})"


def negated(test: str) -> str:
    if test.startswith("fits("):
        return f"not {test}"
    operators = [m for m in _OPERATOR.finditer(test) if m[1]]
    if len(operators) > 1:
        return f"not ({test})"
    return (
        test[: operators[0].start()]
        + _OPPOSITE[operators[0][1]]
        + test[operators[0].end() :]
    )


def _clause(field: Field, var: str) -> str:
    key, shape = literal(field.key), field.shape
    if is_free(shape) and field.required:
        return f"{key} in {var}"
    if isinstance(shape, Never) and not field.required:
        return f"{key} not in {var}"
    if not isinstance(shape, Constants) or not shape.values or None in shape.values:
        return ""
    values = shape.values
    found = (
        f"{var}.get({key})"
        if field.required
        else f"{var}.get({key}, {literal(values[0])})"
    )
    if len(values) == 1 and is_simple(values[0]):
        return equals(found, values[0])
    return (
        f"{found} in {literal(values)}"
        if is_comparable(values) and len(values) < 9
        else ""
    )
