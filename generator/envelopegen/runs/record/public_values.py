"""The keys and values that a contract spells out. They are public, so they stay."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import listed_values
from envelopegen.contract.model.shapes import Record
from envelopegen.contract.model.walks import neighbours


class PublicValues(NamedTuple):
    keys: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()

    @classmethod
    def by(cls, contract: Contract) -> PublicValues:
        keys: set[str] = set()
        listed: list[object] = []
        for shape in reachable(contract.outcome_shapes, neighbours):
            if isinstance(shape, Record):
                keys.update(shape.fields)
            listed += listed_values(shape)
        values = frozenset(value for value in listed if isinstance(value, str))
        values |= {str(value) for value in listed if type(value) is int}
        return cls(values | keys, values)  # `propertyNames` lists keys as values.
