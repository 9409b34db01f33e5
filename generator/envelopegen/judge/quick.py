"""A judge for millions of values, which asks yes or no before it words any fault."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from envelopegen.graphs import components
from envelopegen.judge.faults import Judge, has_type
from envelopegen.model.facts import shapes_of_key
from envelopegen.model.shapes import (
    Array,
    Choice,
    Conditional,
    Constraint,
    Contains,
    KeyNames,
    Not,
    Record,
    Scalar,
    Shape,
    Unevaluated,
    Union,
)
from envelopegen.model.walks import neighbours

Test = Callable[[Any], bool]
_MOST_SHAPES = 400
"""What a shape may unfold to. A larger or recursive one needs the judge's memory."""
_NEED_A_JUDGE = (Contains, KeyNames, Unevaluated)
_CLASSES = {"string": str, "integer": int, "boolean": bool}


class QuickTests:
    """A plain function for each small shape, made when it is first needed."""

    def __init__(self) -> None:
        self._sizes: dict[Shape, float] = {}
        self._tests: dict[Shape, Test | None] = {}

    def test(self, shape: Shape) -> Test | None:
        if shape not in self._tests:
            self._measure(shape)
            is_small = self._sizes[shape] <= _MOST_SHAPES
            self._tests[shape] = self._whole(shape) if is_small else None
        return self._tests[shape]

    def _measure(self, root: Shape) -> None:
        sizes, endless = self._sizes, float("inf")
        for group in components([root], lambda s: () if s in sizes else neighbours(s)):
            for shape in (s for s in group if s not in sizes):
                parts = (sizes.get(part, endless) for part in neighbours(shape))
                sizes[shape] = 1.0 + sum(parts)

    def _part(self, shape: Shape) -> Test:
        test = self.test(shape)
        assert test, "a part is smaller than its whole"
        return test

    def _whole(self, shape: Shape) -> Test | None:
        if any(isinstance(c, _NEED_A_JUDGE) for c in shape.constraints):
            return lambda value: Judge().accepts(shape, value)
        test = self._type(shape)
        if not shape.constraints:
            return test
        tests = [test, *map(self._constraint, shape.constraints)]

        def every(value: Any) -> bool:
            for test in tests:
                if not test(value):
                    return False
            return True

        return every

    def _type(self, shape: Shape) -> Test:
        if isinstance(shape, Record):
            return self._record(shape)
        if isinstance(shape, Union):
            return self._choice(shape.variants, shape.exclusive)
        if isinstance(shape, Array):
            prefix, items = list(map(self._part, shape.prefix)), self._part(shape.items)
            return lambda value: (
                type(value) is list
                and all(test(item) for test, item in zip(prefix, value, strict=False))
                and all(map(items, value[len(prefix) :]))
            )
        usual = _CLASSES.get(shape.type) if isinstance(shape, Scalar) else None
        return lambda value: type(value) is usual or has_type(shape, value)

    def _record(self, record: Record) -> Test:
        required = {key for key, field in record.fields.items() if field.required}
        tests = {key: self._part(field.shape) for key, field in record.fields.items()}
        rest = self._part(record.rest)

        def test(value: Any) -> bool:
            if type(value) is not dict or not required <= value.keys():
                return False
            for key, item in value.items():
                if record.patterns and key not in tests:
                    if not all(self._part(s)(item) for s in shapes_of_key(record, key)):
                        return False
                elif not tests.get(key, rest)(item):
                    return False
            return True

        return test

    def _choice(self, variants: tuple[Shape, ...], exclusive: bool) -> Test:
        tests = list(map(self._part, variants))
        if exclusive:
            return lambda value: sum(test(value) for test in tests) == 1
        return lambda value: any(test(value) for test in tests)

    def _constraint(self, constraint: Constraint) -> Test:
        match constraint:
            case Choice(shapes=shapes, exclusive=exclusive):
                return self._choice(shapes, exclusive)
            case Not(shape=shape):
                other = self._part(shape)
                return lambda value: not other(value)
            case Conditional():
                holds = self._part(constraint.test)
                then, otherwise = (
                    self._part(branch) if branch else lambda value: True
                    for branch in (constraint.then, constraint.otherwise)
                )
                return lambda value: then(value) if holds(value) else otherwise(value)
        judge = Judge()  # These constraints hold no shape, so it remembers nothing.
        return lambda value: judge.holds(constraint, value)


class QuickJudge(Judge):
    """A judge of one document that asks the quick tests first."""

    def __init__(self, quick_tests: QuickTests) -> None:
        super().__init__()
        self._quick_tests = quick_tests

    def accepts(self, shape: Shape, value: Any) -> bool:
        test = self._quick_tests.test(shape)
        return test(value) if test else super().accepts(shape, value)
