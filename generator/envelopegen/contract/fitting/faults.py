"""Whether a JSON value fits a shape, and every way in which it does not.

Generated readers stop at the first fault and know no lines. This gives the same verdict
from the model, for examples, `verify` and `diff`. Property tests hold both to one oracle.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from envelopegen.contract.fitting import wording
from envelopegen.contract.model.contract import Outcome
from envelopegen.contract.model.facts import is_constant, shapes_of_key, type_of
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Bound,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Contains,
    Cover,
    KeyNames,
    Matches,
    MultipleOf,
    Not,
    Record,
    Scalar,
    Shape,
    Size,
    Unevaluated,
    Union,
    Unique,
    leaves,
)
from envelopegen.findings import Place, Steps
from envelopegen.runtime import (
    as_written,
    describe,
    identity,
    is_multiple,
    is_unique,
    spell_path,
)

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


class Fault(NamedTuple):
    kind: Literal["type", "value", "missing", "forbidden", "constraint"]
    path: Steps
    expected: str
    value: Any
    """The value that was refused. None for a missing key."""
    shape: Shape
    """The shape that refused. For a missing or forbidden key, the record."""
    place: Place
    """The line of the contract that says so."""

    @property
    def found(self) -> str:
        return "nothing" if self.kind == "missing" else describe(self.value)

    def under(self, step: str | int) -> Fault:
        return self._replace(path=(step, *self.path))

    def __str__(self) -> str:
        where = f"{spell_path(self.path)}: " if self.path else ""
        return f"{where}expected {self.expected}, found {self.found}"


def accepts(shape: Shape, value: Any) -> bool:
    return Judge().accepts(shape, value)


def faults(shape: Shape, value: Any) -> list[Fault]:
    return list(Judge().faults(shape, value))


class Judge:
    """Judges one document. It remembers verdicts, so recursive unions take linear time."""

    def __init__(self) -> None:
        self._first: dict[tuple[Shape, int], tuple[Fault | None, Any]] = {}

    def accepts(self, shape: Shape, value: Any) -> bool:
        return self.first_fault(shape, value) is None

    def first_fault(self, shape: Shape, value: Any) -> Fault | None:
        key = (shape, id(value))
        if key not in self._first:  # keeping the value keeps its id from being reused
            self._first[key] = next(self.faults(shape, value), None), value
        return self._first[key][0]

    def faults(self, shape: Shape, value: Any) -> Iterator[Fault]:
        if isinstance(shape, Union):
            yield from self._choice(shape, shape.variants, shape.exclusive, value)
        elif not has_type(shape, value):
            yield _refusal(shape, value)
            return
        elif isinstance(shape, Record):
            yield from self._record(shape, value)
        elif isinstance(shape, Array):
            for index, item in enumerate(value):
                for fault in self._inside(shape.item_at(index), item):
                    yield fault.under(index)
        for constraint in shape.constraints:
            yield from self._constraint(constraint, shape, value)

    def _inside(self, shape: Shape, value: Any) -> Iterator[Fault] | tuple[()]:
        if type(shape) is Scalar or type(shape) is Anything:
            if not shape.constraints and has_type(shape, value):
                return ()
        elif self.accepts(shape, value):
            return ()
        return self.faults(shape, value)

    def _record(self, record: Record, value: dict[str, Any]) -> Iterator[Fault]:
        wrong_tags = _wrong_tags(record, value)  # the likeliest cause of other faults
        for key in wrong_tags:
            yield _refusal(record.fields[key].shape, value[key]).under(key)
        for key, field in record.fields.items():
            if field.required and key not in value:
                place = field.place
                yield Fault("missing", (key,), "this key", None, record, place)
        for key, item in value.items():
            if key in wrong_tags:
                continue
            for shape in shapes_of_key(record, key):
                for fault in self._inside(shape, item):
                    if fault.kind == "forbidden" and not fault.path:
                        fault = fault._replace(shape=record)
                    yield fault.under(key)

    def _choice(
        self, shape: Shape, variants: tuple[Shape, ...], exclusive: bool, value: Any
    ) -> Iterator[Fault]:
        fitting = 0
        for variant in variants:
            if has_type(variant, value) and self.accepts(variant, value):
                fitting += 1
            if fitting and not exclusive:
                return
        if fitting > 1:
            wanted = f"a value that fits one variant, not {fitting}"
            yield Fault("constraint", (), wanted, value, shape, shape.place)
        elif not fitting:
            meant = self.meant(variants, value)
            if meant is None:
                yield _refusal(Union(place=shape.place, variants=variants), value)
            else:
                yield from self.faults(meant, value)

    def meant(self, variants: tuple[Shape, ...], value: Any) -> Shape | None:
        """The variant that a value fits best, or comes closest to. None if no type fits."""

        def likeness(variant: Shape) -> tuple[bool, int, int]:
            inner = self.meant_leaf(variant, value)
            if not isinstance(inner, Record):
                return self.accepts(variant, value), 0, 0
            known = len(inner.fields.keys() & value.keys())
            return self.accepts(variant, value), -len(_wrong_tags(inner, value)), known

        typed = [variant for variant in variants if has_type(variant, value)]
        return typed[0] if len(typed) == 1 else max(typed, key=likeness, default=None)

    def meant_leaf(self, shape: Shape, value: Any) -> Shape | None:
        """The shape itself or, through any depth of unions, the variant that was meant."""
        meant: Shape | None = shape
        while isinstance(meant, Union):
            meant = self.meant(meant.variants, value)
        return meant

    def meant_outcome(self, outcomes: Sequence[Outcome], value: Any) -> Outcome | None:
        """The outcome whose shape was meant. Of several with one shape, the first."""
        shapes = tuple(outcome.shape for outcome in outcomes if outcome.shape)
        meant = self.meant(shapes, value)
        return next((o for o in outcomes if meant and o.shape is meant), None)

    def _constraint(
        self, constraint: Constraint, shape: Shape, value: Any
    ) -> Iterator[Fault]:
        match constraint:
            case Conditional(test=test, then=then, otherwise=otherwise):
                holds = self.accepts(test, value)
                if branch := then if holds else otherwise:
                    for fault in self._inside(branch, value):
                        reason = wording.because(constraint, holds)
                        yield fault._replace(expected=fault.expected + reason)
            case Choice(shapes=shapes, exclusive=exclusive):
                yield from self._choice(shape, shapes, exclusive, value)
            case KeyNames(shape=names):
                for key in value:
                    for fault in self.faults(names, key):
                        wanted = f"as a key {fault.expected}"
                        yield fault._replace(expected=wanted).under(key)
            case Unevaluated(cover=cover, shape=rest):
                steps = value if isinstance(value, dict) else range(len(value))
                covered = set(self._covered(cover, value))
                for step in (s for s in steps if s not in covered):
                    for fault in self._inside(rest, value[step]):
                        yield fault.under(step)
            case _ if not self.holds(constraint, value):
                wanted = wording.demanded(constraint, shape)
                yield Fault("constraint", (), wanted, value, shape, constraint.place)

    def holds(self, constraint: Constraint, value: Any) -> bool:
        """For a constraint that is broken as a whole, and not at a place inside."""
        match constraint:
            case Bound():
                compare = _COMPARE[constraint.operator]
                return bool(compare(as_written(value), as_written(constraint.limit)))
            case MultipleOf():
                return is_multiple(value, constraint.step)
            case Size(least=least, most=most):
                return _between(len(value), least, most)
            case Matches():
                return constraint.pattern.matches(value)
            case Unique():
                return is_unique(value)
            case Contains(shape=shape, least=least, most=most):
                count = sum(self.accepts(shape, item) for item in value)
                return _between(count, least, most)
            case Not(shape=shape):
                return not self.accepts(shape, value)
        raise AssertionError(constraint)

    def _covered(self, cover: Cover, value: Any) -> Iterator[str | int]:
        if isinstance(value, dict):
            yield from value if cover.everything else cover.keys
            yield from (k for k in value if any(p.matches(k) for p in cover.patterns))
        else:
            yield from range(len(value) if cover.everything else cover.prefix)
            for shape in cover.contains:
                yield from (i for i, v in enumerate(value) if self.accepts(shape, v))
        for test, holds, more in cover.branches:
            if self.accepts(test, value) == holds:
                yield from self._covered(more, value)


def _wrong_tags(record: Record, value: dict[str, Any]) -> list[str]:
    """The keys that the record fixes to one value, and that have another."""
    fields = (field for key, field in record.fields.items() if key in value)
    constants = (field for field in fields if is_constant(field.shape))
    return [f.key for f in constants if not has_type(f.shape, value[f.key])]


def _between(count: int, least: int, most: int | None) -> bool:
    return least <= count and (most is None or count <= most)


def has_type(shape: Shape, value: Any) -> bool:
    """Whether the value fits, leaving aside what it holds and the constraints."""
    if isinstance(shape, Scalar):
        found = type_of(value)
        return found == shape.type or (found == "integer" and shape.type == "number")
    if isinstance(shape, Record):
        return isinstance(value, dict)
    if isinstance(shape, Constants):
        if isinstance(value, str):
            return value in shape.values
        return identity(value) in map(identity, shape.values)
    if isinstance(shape, Array):
        return isinstance(value, list)
    if isinstance(shape, Union):
        return any(has_type(variant, value) for variant in leaves(shape))
    return isinstance(shape, Anything)


def _refusal(shape: Shape, value: Any) -> Fault:
    kind: Literal["type", "value", "forbidden"] = "forbidden"
    if isinstance(shape, Constants):
        kind = "value"
    elif isinstance(shape, Scalar | Record | Array | Union):
        kind = "type"
    return Fault(kind, (), wording.expected(shape), value, shape, shape.place)
