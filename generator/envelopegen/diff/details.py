"""What a value was or is now: as a message says it, and as a release stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import Array, Invariant, Record, Scalar, Shape
from envelopegen.runtime import either, spell
from envelopegen.runtime.shapes import leaves
from envelopegen.text.markdown import code


@dataclass(frozen=True)
class Detail:
    in_message: str
    stored: str
    """With no articles and no Markdown, since pages of any language show it as code."""

    def __str__(self) -> str:
        return self.in_message


def stored(detail: Detail | str) -> str:
    return detail if isinstance(detail, str) else detail.stored


def of_names(*names: str) -> Detail:
    return Detail(" or ".join(f"`{name}`" for name in names), " or ".join(names))


def of_type(shape: Shape, suffix: str = "") -> Detail:
    names = list(dict.fromkeys(map(_type_name, leaves(shape)))) or [_type_name(shape)]
    return Detail(shape.expected() + suffix, either(names) + suffix)


def _type_name(shape: Shape) -> str:
    if isinstance(shape, Scalar):
        return shape.type
    if isinstance(shape, Record | Array):
        return min(types_of(shape))
    return shape.expected()


def of_invariants(invariants: Sequence[Invariant]) -> Detail:
    in_message, as_stored = [], []
    for invariant in invariants:
        rule = " ".join((invariant.rule or "").split())
        in_message.append(code(rule) if rule else spell(invariant.description))
        as_stored.append(rule or spell(invariant.description))
    return Detail(" and ".join(in_message), " and ".join(as_stored))
