"""Turns a rule into nested functions, since the interpreter is slow on millions of values.

A node of any other kind than these is left to the interpreter.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from envelopegen.contract.invariants.interpreter import Interpreter

Node = dict[str, Any]
Compiled = Callable[[Any], Any]
_INTERPRETER = Interpreter()
_FALSE: tuple[Any, ...] = "", [], {}
_OF_INTEGERS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
}


def _is_false(value: Any) -> bool:
    return value is None or value is False or (value is not True and value in _FALSE)


def compiled(node: Node) -> Compiled:
    kind, children = node["type"], node["children"]
    if kind in ("current", "identity"):
        return lambda value: value
    if kind == "literal":
        return lambda _: node["value"]
    if kind == "field":
        key = node["value"]
        return lambda value: value.get(key) if isinstance(value, dict) else None
    if kind in ("subexpression", "index_expression", "pipe"):
        return reduce(_chained, map(compiled, children))
    if kind == "comparator":
        return _comparison(node)
    if kind in ("and_expression", "or_expression"):
        return _logic(*map(compiled, children), goes_on_after=kind == "and_expression")
    if kind in ("projection", "filter_projection"):
        return _projection(*children)
    if kind == "function_expression":
        arguments, name = list(map(compiled, children)), node["value"]
        return lambda value: _INTERPRETER.call(
            name, [argument(value) for argument in arguments]
        )
    visit: Callable[..., Any] = _INTERPRETER.visit
    return partial(visit, node)


def _chained(first: Compiled, second: Compiled) -> Compiled:
    return lambda value: second(first(value))


def _logic(left: Compiled, right: Compiled, *, goes_on_after: bool) -> Compiled:
    def evaluate(value: Any) -> Any:
        first = left(value)
        is_true = first is True or not (first is False or _is_false(first))
        return right(value) if is_true is goes_on_after else first

    return evaluate


def _comparison(node: Node) -> Compiled:
    name, (one, other) = node["value"], node["children"]
    if name in ("eq", "ne") and one["type"] == "field" and other["type"] == "literal":
        key, wanted = one["value"], other["value"]
        # For null and strings, Python's equality is JSON's.
        if wanted is None or isinstance(wanted, str):
            if name == "eq":
                return lambda v: (v.get(key) if isinstance(v, dict) else None) == wanted
            return lambda v: (v.get(key) if isinstance(v, dict) else None) != wanted
    left, right, of_integers = compiled(one), compiled(other), _OF_INTEGERS[name]

    def compare(value: Any) -> Any:
        a, b = left(value), right(value)
        if type(a) is int and type(b) is int:
            return of_integers(a, b)
        return _INTERPRETER.compare(name, a, b)

    return compare


def _projection(source: Node, each: Node, test: Node | None = None) -> Compiled:
    items_of, result_of = compiled(source), compiled(each)
    passes = _filter(test) if test else None
    key = each["value"] if each["type"] == "field" else None
    is_plain = each["type"] == "identity"

    def project(value: Any) -> Any:
        items = items_of(value)
        if not isinstance(items, list):
            return None
        if passes:
            items = filter(passes, items)
        if key is not None:
            items = [item.get(key) for item in items if isinstance(item, dict)]
        elif not is_plain:
            items = map(result_of, items)
        return [item for item in items if item is not None]

    return project


def _filter(test: Node) -> Compiled:
    """A function whose result is true in Python if the test's is in JMESPath."""
    result_of = compiled(test)
    if test["type"] == "comparator":
        return result_of
    return lambda item: not _is_false(result_of(item))
