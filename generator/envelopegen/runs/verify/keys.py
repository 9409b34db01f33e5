"""The top-level keys of an outcome, as its generated test spells them out."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.model.shapes import Record
from envelopegen.runtime.shapes import leaves


class Keys(NamedTuple):
    always: list[str]
    """What the program must print, whichever variant of the outcome it prints."""
    optional: list[str]


def top_level_keys(outcome: Outcome) -> Keys:
    variants = leaves(outcome.shape) if outcome.shape else ()
    records = [variant for variant in variants if isinstance(variant, Record)]
    demands: dict[str, int] = {}
    for record in records:
        for key, field in record.fields.items():
            demands[key] = demands.get(key, 0) + (field.required or field.always)
    return Keys(
        [key for key, count in demands.items() if count == len(records)],
        [key for key, count in demands.items() if count < len(records)],
    )
