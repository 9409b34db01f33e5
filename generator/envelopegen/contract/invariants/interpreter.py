"""JMESPath's interpreter, with JSON's equality and with sums that allow for rounding."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import fsum
from sys import float_info
from typing import Any, NoReturn

from jmespath.exceptions import JMESPathTypeError
from jmespath.functions import Functions
from jmespath.visitor import Options, TreeInterpreter

from envelopegen.runtime import identity


class _Total(float):
    """A sum of floats. A program that adds them in another order gets other last digits."""

    terms: int
    magnitude: float
    """The sum of the terms without their signs."""

    @classmethod
    def of(cls, numbers: list[float]) -> _Total:
        total = cls(fsum(numbers))
        total.terms = sum(getattr(number, "terms", 1) for number in numbers)
        total.magnitude = fsum(getattr(n, "magnitude", abs(n)) for n in numbers)
        return total

    def divided(self, count: int) -> _Total:
        mean = _Total(self / count)
        mean.terms, mean.magnitude = self.terms + 1, self.magnitude / count
        return mean


def _rounding_error(number: float) -> float:
    """The most by which adding the same terms in any order can miss this number."""
    if isinstance(number, _Total):
        return number.terms * number.magnitude * float_info.epsilon
    return 0


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _equal(left: Any, right: Any) -> bool:
    if type(left) is str:
        return bool(left == right)
    if _Total in (type(left), type(right)) and _is_number(left) and _is_number(right):
        return bool(abs(left - right) <= _rounding_error(left) + _rounding_error(right))
    return left == right and identity(left) == identity(right)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def ordered(left: Any, right: Any) -> bool:
        if _Total in (type(left), type(right)) and _equal(left, right):
            return compare(0, 0)
        return compare(left, right)

    return ordered


def _with_plain_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_plain_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_plain_floats, value))
    return float(value) if isinstance(value, float) else value


class _Functions(Functions):
    def call_function(self, function_name: str, resolved_args: Any) -> Any:
        first = resolved_args[0]
        is_plain = len(resolved_args) == 1 and type(first) is list
        if is_plain and function_name == "length":
            return len(first)
        if (
            is_plain
            and function_name == "sort"
            and set(map(type, first)) in ({int}, {str})
        ):
            return sorted(first)
        if function_name == "contains" and type(first) is list:
            return any(_equal(item, resolved_args[1]) for item in first)
        if function_name in ("sum", "avg") and _needs_rounding(first):
            total = _Total.of(first)
            return total if function_name == "sum" else total.divided(len(first))
        try:
            return super().call_function(function_name, resolved_args)
        except JMESPathTypeError:  # It takes no subclass of float for a number.
            plain = _with_plain_floats(resolved_args)
            return super().call_function(function_name, plain)


def _needs_rounding(value: Any) -> bool:
    """Whether a value is a list of numbers with a float among them."""
    return (
        type(value) is list
        and any(isinstance(item, float) for item in value)
        and all(map(_is_number, value))
    )


class Interpreter(TreeInterpreter):
    COMPARATOR_FUNC = {  # noqa: RUF012
        "eq": _equal,
        "ne": lambda left, right: not _equal(left, right),
        "lt": _ordering(operator.lt),
        "lte": _ordering(operator.le),
        "gt": _ordering(operator.gt),
        "gte": _ordering(operator.ge),
    }

    def __init__(self) -> None:
        super().__init__(Options(custom_functions=_Functions()))

    def call(self, function: str, arguments: list[Any]) -> Any:
        return _Functions().call_function(function, arguments)

    def compare(self, comparator: str, left: Any, right: Any) -> Any:
        sides = [{"type": "literal", "value": side} for side in (left, right)]
        visit: Callable[..., Any] = self.visit_comparator
        return visit({"value": comparator, "children": sides}, None)

    def visit_failure(self, node: dict[str, Any], value: Any) -> NoReturn:
        """A column that failed. As in the rule as written, `||` may pass it by."""
        raise node["value"]
