"""Prints the plan's tests as expressions, each either as it is or negated."""

from __future__ import annotations

from typing import Any

from envelopegen.contract.model.shapes import Shape
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.checks import HasKey, KeyIs, Test
from envelopegen.targets.python.scope import Scope


def is_like_a_bool(value: Any) -> bool:
    """Python's `==` finds True equal to 1, and JSON does not."""
    return value in (0, 1) and not isinstance(value, bool)


def equals(expression: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return f"{expression} is {value}"
    test = f"{expression} == {literal(value)}"
    return f"{test} and {expression} is not {bool(value)}" if value in (0, 1) else test


def differs(expression: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return f"{expression} is not {value}"
    test = f"{expression} != {literal(value)}"
    return f"{test} or {expression} is {bool(value)}" if value in (0, 1) else test


def passes(test: Test, var: str, scope: Scope) -> str:
    if isinstance(test, Shape):
        return scope.call("fits", scope.reader(test), var)
    return " and ".join(_key_test(part, var, holds=True) for part in test)


def fails(test: Test, var: str, scope: Scope) -> str:
    if isinstance(test, Shape):
        return f"not {passes(test, var, scope)}"
    first = test[0]
    if len(test) > 1 or (isinstance(first, KeyIs) and is_like_a_bool(first.values[0])):
        return f"not ({passes(test, var, scope)})"
    return _key_test(first, var, holds=False)


def _key_test(test: HasKey | KeyIs, var: str, *, holds: bool) -> str:
    key = literal(test.key)
    if isinstance(test, HasKey):
        return f"{key} {'in' if test.present == holds else 'not in'} {var}"
    default = f", {literal(test.values[0])}" if test.passes_if_absent else ""
    found = f"{var}.get({key}{default})"
    if len(test.values) == 1:
        return (equals if holds else differs)(found, test.values[0])
    return f"{found} {'in' if holds else 'not in'} {literal(test.values)}"
