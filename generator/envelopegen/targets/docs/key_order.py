"""Orders the keys of a record that several schemas make up, as its example does.

Such a record lists its base's keys first, wherever the program prints them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.model.shapes import Array, Record, Shape
from envelopegen.runtime.shapes import leaves


def key_orders(outcomes: Iterable[Outcome]) -> dict[Shape, list[str]]:
    orders: dict[Shape, list[str]] = {}
    seen: set[Shape] = set()
    waiting: list[tuple[Shape, Any]] = [
        (o.shape, value) for o in outcomes if o.shape for value, _ in o.examples
    ]
    for shape, value in waiting:
        kind = Record if isinstance(value, dict) else Array
        fitting = [leaf for leaf in leaves(shape) if isinstance(leaf, kind)]
        if len(fitting) != 1 or not value or not isinstance(value, dict | list):
            continue
        [one] = fitting
        if isinstance(one, Array) and isinstance(value, list):
            waiting.append((one.items, value[-1]))
        elif isinstance(one, Record) and isinstance(value, dict) and one not in seen:
            seen.add(one)
            shown = [key for key in value if key in one.fields]
            waiting += [(one.fields[key].shape, value[key]) for key in shown]
            if len({field.place.steps[:-1] for field in one.fields.values()}) > 1:
                orders[one] = _ordered(one, shown)
    return orders


def _ordered(record: Record, shown: list[str]) -> list[str]:
    """A key that the example lacks stays behind the key that it follows."""
    runs: dict[str | None, list[str]] = {key: [] for key in (None, *shown)}
    run = runs[None]
    for key in record.fields:
        run = runs.get(key, run)
        run.append(key)
    return [key for run in runs.values() for key in run]
