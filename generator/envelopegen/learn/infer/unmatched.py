"""Walks values beside a contract's shapes, to find what the shapes do not yet allow."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from envelopegen.contract.fitting.faults import Judge
from envelopegen.contract.model.facts import (
    holds_anything,
    is_free,
    shapes_of_key,
    type_of,
    types_of,
)
from envelopegen.contract.model.shapes import Array, Constants, Record, Scalar, Shape


class Unmatched:
    def __init__(self) -> None:
        self.keys: dict[Record, dict[str, list[Any]]] = defaultdict(dict)
        """The values of each key that a record does not list."""
        self.absent: dict[Record, dict[str, None]] = defaultdict(dict)
        """The required keys that were missing."""
        self.strays: dict[tuple[Shape, Record | None, str], list[Any]] = {}
        """Values of another type, or outside a set, with the record and key they are at."""
        self.untyped: dict[Shape, list[Any]] = defaultdict(list)
        """The values of each shape that says nothing of them, or of their items."""
        self.unlisted: dict[Shape, dict[Any, None]] = defaultdict(dict)
        """The values that an open set does not list."""
        self._judge = Judge()

    def look(
        self, shape: Shape, value: Any, holder: Record | None = None, key: str = ""
    ) -> None:
        meant = self._judge.meant_leaf(shape, value)
        if is_free(shape) or holds_anything(meant):
            self.untyped[shape].append(value)
        if holds_anything(meant) and type_of(value) in types_of(shape):
            return  # its members have no place of their own
        if isinstance(meant, Record) and isinstance(value, dict):
            self._record(meant, value)
        elif isinstance(meant, Array) and isinstance(value, list):
            for index, item in enumerate(value):
                self.look(meant.item_at(index), item)
        elif self._is_stray(shape, meant, value):
            self.strays.setdefault((shape, holder, key), []).append(value)
        elif isinstance(meant, Scalar) and meant.known and value not in meant.known:
            about = holder.fields[key].about if holder else meant.about
            if not (meant.format or about.partial):
                self.unlisted[meant][value] = None

    def _is_stray(self, shape: Shape, meant: Shape | None, value: Any) -> bool:
        if type_of(value) not in types_of(shape):
            return True
        may_miss_a_set = isinstance(meant, Constants | None)
        return may_miss_a_set and not self._judge.accepts(shape, value)

    def _record(self, record: Record, value: dict[str, Any]) -> None:
        for key, field in record.fields.items():
            if (field.required or field.always) and key not in value:
                self.absent[record][key] = None
        listing = record.fields and not record.about.partial
        is_closed = not types_of(record.rest)
        lists_every_key = is_closed or (listing and is_free(record.rest))
        for key, item in value.items():
            shapes = shapes_of_key(record, key)
            if key in record.fields:
                self.look(shapes[0], item, record, key)
            elif lists_every_key and shapes == [record.rest]:
                self.keys[record].setdefault(key, []).append(item)
            else:
                self.look(shapes[0], item)
