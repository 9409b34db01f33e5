"""Prints the code that turns a model back into JSON values."""

from __future__ import annotations

from collections.abc import Mapping

from envelopegen.contract.model.shapes import Array, Record, Shape, leaves
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.types import is_tuple
from envelopegen.targets.python.readers import Attribute
from envelopegen.targets.python.scope import Scope


def written(shape: Shape, source: str, scope: Scope) -> str:
    """An expression for the JSON value of `source`."""
    plan = scope.plan
    if shape not in plan.holds_models:
        return source
    if plan.classes.issuperset(leaves(shape)):
        return f"{source}.to_dict()"
    if isinstance(shape, Array):
        if is_tuple(shape) and plan.holds_models.isdisjoint(shape.prefix):
            return f"list({source})"
        is_flat = is_tuple(shape.items) or not isinstance(shape.items, Array)
        if is_flat and not shape.prefix:
            return f"[{written(shape.items, 'item', scope)} for item in {source}]"
    return scope.call("plain", source)


def to_dict(
    record: Record, attributes: Mapping[str, Attribute], scope: Scope
) -> list[str]:
    """The body of `to_dict`, which keeps the keys in the order of the schema."""
    entries: list[str] = []
    lines: list[str] = []
    for key, (name, absent) in attributes.items():
        value = written(record.fields[key].shape, f"self.{name}", scope)
        if absent:
            lines.append(f"if self.{name} is not {absent}:")
            lines.append(f"    data[{literal(key)}] = {value}")
        elif lines:
            lines.append(f"data[{literal(key)}] = {value}")
        else:
            entries.append(f"{literal(key)}: {value}")
    extra = "self.extra"
    others = record.rest, *(shape for _, shape in record.patterns)
    if not scope.plan.holds_models.isdisjoint(others):
        extra = scope.call("plain", extra)
    return [
        f"data: dict[str, Any] = {{{', '.join(entries)}}}",
        *lines,
        f"return {scope.call('with_extra', 'data', extra)} if self.extra else data",
    ]
