"""Parses an invariant's rule once, and evaluates it. JMESPath is loaded on first use."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from envelopegen.contract.model.shapes import Invariant

Node = dict[str, Any]
"""Of JMESPath's syntax tree."""
FAILURES = (ValueError, TypeError, OverflowError)
"""JMESPath's own errors, and Python's when it orders a string and a number or overflows."""


class Broken(NamedTuple):
    invariant: Invariant
    result: Any
    """What the rule gave in place of true, or the error that it raised."""


@cache
def parsed(rule: str) -> Node:
    """Raises a `ValueError` for a rule that is not JMESPath."""
    import jmespath

    tree: Any = jmespath.compile(rule).parsed
    return dict(tree)


@cache
def evaluator() -> Callable[[Node, Any], Any]:
    from envelopegen.contract.invariants.evaluation import Interpreter

    visit: Callable[..., Any] = Interpreter().visit
    return visit


def result_of(tree: Node, value: Any) -> Any:
    try:
        return evaluator()(tree, value)
    except FAILURES as error:
        return error


@cache
def _compiled(rule: str) -> Callable[[Any], Any]:
    from envelopegen.contract.invariants.evaluation import compiled

    return compiled(parsed(rule))


def broken(invariants: Iterable[Invariant], value: Any) -> list[Broken]:
    found = []
    for invariant in invariants:
        try:
            result = _compiled(invariant.rule)(value) if invariant.rule else True
        except FAILURES as error:
            result = error
        if result is not True:
            found.append(Broken(invariant, result))
    return found


def count_false_parts(invariants: Iterable[Invariant], value: Any) -> int:
    """How far a value is from keeping the invariants: each side of an `&&` counts."""

    def count(tree: Node) -> int:
        if tree["type"] == "and_expression":
            return sum(map(count, tree["children"]))
        return 0 if result_of(tree, value) is True else 1

    return sum(
        max(1, count(parsed(i.rule))) for i, _ in broken(invariants, value) if i.rule
    )
