"""Checks the names in an invariant against its shape. JMESPath itself would not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from envelopegen.contract.invariants.rules import Node, parsed
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Invariant,
    Record,
    Shape,
    Union,
)
from envelopegen.findings import Finding, suggestion
from envelopegen.runtime import spell
from envelopegen.runtime.shapes import is_free, leaves

Candidates = Sequence[Shape] | None
"""The shapes that an expression may give, or nothing if that is not known."""
_KEEPS_ITEMS = ("sort", "sort_by", "reverse")


class _BadRule(Exception):
    """Holds the end of a sentence that starts "The rule"."""


def check(
    invariants: Iterable[Invariant], shapes: Sequence[Shape]
) -> Iterator[Finding]:
    for invariant in invariants:
        if invariant.rule is None:
            continue
        try:
            _result_shapes(parsed(invariant.rule), shapes, invariant)
        except ValueError as error:
            cause = str(error).splitlines()[0].rstrip(":")
            yield Finding(
                "bad-invariant", f"The rule is not JMESPath: {cause}.", invariant.place
            )
        except _BadRule as error:
            yield Finding("bad-invariant", f"The rule {error}", invariant.place)


def list_of(shapes: Sequence[Shape], invariant: Invariant) -> Array:
    array = Array(place=invariant.place)
    array.items = Union(place=invariant.place, variants=tuple(shapes))
    return array


def _leaves(shapes: Sequence[Shape]) -> list[Shape]:
    return [leaf for shape in shapes for leaf in leaves(shape)]


def key_in(shapes: Sequence[Shape], key: str) -> list[Shape]:
    """The shapes that a key may have. None at all means that there is no such key."""
    found: list[Shape] = []
    for shape in _leaves(shapes):
        if isinstance(shape, Anything):
            found.append(shape)
        elif isinstance(shape, Record) and key in shape.fields:
            found += shape.fields[key].conditional or [shape.fields[key].shape]
        elif isinstance(shape, Record):
            found += [
                value for pattern, value in shape.patterns if pattern.matches(key)
            ]
            found += [shape.rest] if not shape.fields or shape.about.partial else []
    return found


def no_such_key(shapes: Sequence[Shape], key: str) -> str:
    records = (shape for shape in _leaves(shapes) if isinstance(shape, Record))
    keys = [known for record in records for known in record.fields]
    literal = key in ("true", "false", "null")
    hint = f" Write the value as `{key}`." if literal else suggestion(key, keys)
    return f"names {spell(key)}, which is not a key there.{hint}"


def _members(shapes: Candidates, kind: type[Array | Record]) -> Candidates:
    if shapes is None or any(isinstance(shape, Anything) for shape in _leaves(shapes)):
        return None
    found: list[Shape] = []
    for shape in _leaves(shapes):
        if isinstance(shape, Array) and kind is Array:
            found += shape.prefix
            if not (shape.prefix and is_free(shape.items)):
                found.append(shape.items)
        elif isinstance(shape, Record) and kind is Record:
            for field in shape.fields.values():
                found += field.conditional or [field.shape]
            found += [value for _, value in shape.patterns]
            if not (shape.fields and is_free(shape.rest)):
                found.append(shape.rest)
    return found


def _result_shapes(node: Node, current: Candidates, invariant: Invariant) -> Candidates:
    """Follow an expression through the shapes, as JMESPath would through a value."""

    def listed(shapes: Candidates) -> Candidates:
        return None if shapes is None else [list_of(shapes, invariant)]

    kind, children = node["type"], node["children"]
    if kind == "field":
        if current is None:
            return None
        if found := key_in(current, node["value"]):
            return found
        raise _BadRule(no_such_key(current, node["value"]))
    if kind in ("identity", "current", "slice"):
        return current
    if kind == "index":
        return _members(current, Array)
    if kind in ("subexpression", "index_expression", "pipe"):
        for child in children:
            current = _result_shapes(child, current, invariant)
        return current
    if kind == "flatten":
        items = _members(_result_shapes(children[0], current, invariant), Array)
        inner = _members(items, Array)
        return None if items is None or inner is None else listed([*items, *inner])
    if kind.endswith("projection"):
        holder = Record if kind == "value_projection" else Array
        items = _members(_result_shapes(children[0], current, invariant), holder)
        for test in children[2:]:
            _result_shapes(test, items, invariant)
        return listed(_result_shapes(children[1], items, invariant))
    if kind == "function_expression":
        _check_call(node["value"], len(children))
        values = [
            _result_shapes(c, current, invariant)
            for c in children
            if c["type"] != "expref"
        ]
        items = _members(values[0], Array) if values else None
        for child in children:
            if child["type"] == "expref":
                _result_shapes(child["children"][0], items, invariant)
        if node["value"] in ("max_by", "min_by"):
            return items
        return values[0] if values and node["value"] in _KEEPS_ITEMS else None
    for child in children:
        _result_shapes(child, current, invariant)
    return None


def _check_call(name: str, count: int) -> None:
    from jmespath.functions import Functions

    table: dict[str, Any] = vars(Functions)["FUNCTION_TABLE"]
    if name not in table:
        raise _BadRule(
            f"calls {name}, which JMESPath does not have.{suggestion(name, table)}"
        )
    signature = table[name]["signature"]
    is_too_many = count > len(signature) and not signature[-1].get("variadic")
    if count < len(signature) or is_too_many:
        raise _BadRule(
            f"gives {name} {count} arguments, and it takes {len(signature)}."
        )
