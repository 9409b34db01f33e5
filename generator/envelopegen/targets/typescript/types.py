"""The TypeScript type of each shape."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from envelopegen.contract.model.facts import has_free_keys, size_of
from envelopegen.contract.model.shapes import (
    Array,
    Constants,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.runtime.shapes import allows_any_other_key
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.plan.types import Unit, attribute_fields
from envelopegen.targets.typescript.syntax import WIDTH, is_large, key_in_type, literal


class Type(NamedTuple):
    """The alternatives of a union. None at all is `never`."""

    terms: tuple[str, ...]

    def __str__(self) -> str:
        return " | ".join(self.terms) or "never"

    def operand(self) -> str:
        """As it stands before `[]` or `?`."""
        return f"({self})" if len(self.terms) > 1 else str(self)

    def after(self, head: str, indent: int = 0) -> str:
        """A whole declaration, with each alternative on its own line if it is long."""
        margin = " " * indent
        line = f"{margin}{head} {self};"
        if len(line) <= WIDTH or len(self.terms) < 2:
            return line
        return "".join([margin, head, *(f"\n{margin}  | {t}" for t in self.terms), ";"])


UNKNOWN = Type(("unknown",))


def union_of(terms: Iterable[str]) -> Type:
    """Each term once, and null last."""
    unique = dict.fromkeys(terms)
    if "unknown" in unique:
        return UNKNOWN
    return Type(tuple(sorted(unique, key="null".__eq__)))


class Types:
    """The types of one module. Writing one records the imports that it needs."""

    def __init__(self, plan: Plan, module: Module) -> None:
        self._plan, self._module = plan, module
        self.imported: dict[str, set[str]] = {}
        """The names that it needs from each other module."""

    def name(self, unit: Unit) -> str:
        name, home = self._plan.names[unit], self._plan.homes[unit]
        if home != self._module.name:
            self.imported.setdefault(home, set()).add(name)
        return name

    def of(self, *shapes: Shape) -> Type:
        if any(map(self._is_unknown, shapes)):
            return UNKNOWN
        return union_of(term for shape in shapes for term in self._terms(shape))

    def _is_unknown(self, shape: Shape) -> bool:
        """Asked first, so that nothing is imported for a term that `unknown` absorbs."""
        if shape in self._plan.names:
            return False
        if isinstance(shape, Union):
            return self._is_untyped(shape) or any(map(self._is_unknown, shape.variants))
        return not isinstance(shape, Scalar | Constants | Record | Array | Never)

    def _is_untyped(self, union: Union) -> bool:
        """A schema with no `type` allows every type, which is worth listing only for a model."""
        return union.implicit and self._plan.holds_models.isdisjoint(union.variants)

    def _terms(self, shape: Shape) -> tuple[str, ...]:
        if shape in self._plan.names:
            return (self.name(shape),)
        return self.spelt_out(shape).terms

    def spelt_out(self, shape: Shape) -> Type:
        """A shape's type without its own name."""
        if isinstance(shape, Scalar):
            plain = "number" if shape.type == "integer" else shape.type
            if shape.known and plain in ("string", "number"):
                # A bare `string` would absorb the known values, and editors would not offer them.
                return union_of([*map(_of_value, shape.known), f"({plain} & {{}})"])
            return Type((plain,))
        if isinstance(shape, Constants):
            return union_of(map(_of_value, shape.values))
        if isinstance(shape, Record):
            return Type((f"{{ [key: string]: {self.of(*_others(shape))} }}",))
        if isinstance(shape, Array):
            return Type((self._of_array(shape),))
        if isinstance(shape, Union) and not self._is_untyped(shape):
            return self.of(*shape.variants)
        return Type(()) if isinstance(shape, Never) else UNKNOWN

    def _of_array(self, array: Array) -> str:
        if not array.prefix:
            return f"{self.of(array.items).operand()}[]"
        size = size_of(array)
        least, most = (size.least, size.most) if size else (0, None)
        slots = [
            str(self.of(slot)) if index < least else f"{self.of(slot).operand()}?"
            for index, slot in enumerate(array.prefix[:most])
        ]
        if (most is None or most > len(slots)) and not isinstance(array.items, Never):
            slots.append(f"...{self.of(array.items).operand()}[]")
        return f"[{', '.join(slots)}]"

    def index_signature(self, record: Record) -> Type | None:
        """The type of a record's other keys, where the contract describes them.

        TypeScript demands that it cover the fields too.
        """
        others = _others(record)
        if allows_any_other_key(record) and not has_free_keys(record):
            return None
        if all(isinstance(shape, Never) for shape in others):
            return None
        fields = attribute_fields(record)
        terms = self.of(*others, *(field.shape for field in fields)).terms
        is_partial = not all(field.required for field in record.fields.values())
        return union_of([*terms, "undefined"] if is_partial else terms)


def _others(record: Record) -> list[Shape]:
    return [*(shape for _, shape in record.patterns), record.rest]


def _of_value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_of_value, value))}]"
    if isinstance(value, dict):
        members = [f"{key_in_type(k)}: {_of_value(v)}" for k, v in value.items()]
        return f"{{ {'; '.join(members or ['[key: string]: never'])} }}"
    return "number" if is_large(value) else literal(value)
