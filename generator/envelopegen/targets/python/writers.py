"""The statements that turn a model back into JSON values."""

from __future__ import annotations

from collections.abc import Mapping

from envelopegen.model.shapes import Array, Record, Shape, leaves
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.forms import is_tuple
from envelopegen.targets.python.plan import Plan
from envelopegen.targets.python.readers import Attribute
from envelopegen.targets.python.scope import Lines, Scope


def written(shape: Shape, source: str, plan: Plan) -> str:
    """An expression for the JSON value of `source`."""
    if shape not in plan.holds_models:
        return source
    if plan.classes.issuperset(leaves(shape)):
        return f"{source}.to_dict()"
    if isinstance(shape, Array):
        if is_tuple(shape) and plan.holds_models.isdisjoint(shape.prefix):
            return f"list({source})"
        if not shape.prefix and (
            is_tuple(shape.items) or not isinstance(shape.items, Array)
        ):
            item = written(shape.items, "item", plan)
            return f"[{item} for item in {source}]"
    return f"plain({source})"


def to_dict(record: Record, attributes: Mapping[str, Attribute], scope: Scope) -> Lines:
    """The body of `to_dict`, which keeps the keys in the order of the schema."""
    plan = scope.plan
    entries: list[str] = []
    lines: Lines = []
    for key, (name, absent) in attributes.items():
        value, shape = f"self.{name}", record.fields[key].shape
        if shape in plan.holds_models:
            value = written(shape, value, plan)
            scope.mentions.add(value)
        if absent:
            stored = f"data[{literal(key)}] = {value}"
            lines.append(f"if self.{name} is not {absent}:\n    {stored}")
        elif lines:
            lines.append(f"data[{literal(key)}] = {value}")
        else:
            entries.append(f"{literal(key)}: {value}")
    others = record.rest, *(shape for _, shape in record.patterns)
    extra = (
        "self.extra" if plan.holds_models.isdisjoint(others) else "plain(self.extra)"
    )
    whole = f"with_extra(data, {extra})"
    scope.mentions.add(whole)
    return [
        f"data: dict[str, Any] = {{{', '.join(entries)}}}",
        *lines,
        f"return {whole} if self.extra else data",
    ]
