"""A judge for millions of values, which asks yes or no before it words any fault."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from envelopegen.contract.fitting.compiling import (
    LargeTest,
    compiled_large_test,
    compiled_test,
    needs_a_judge,
)
from envelopegen.contract.fitting.faults import Judge
from envelopegen.contract.graphs import components
from envelopegen.contract.model.shapes import Shape
from envelopegen.contract.model.walks import neighbours

Test = Callable[[Any], bool]
_MOST_SHAPES = 400
"""What a shape may unfold to. A larger or recursive one needs the judge's memory."""


class QuickTests:
    """A plain function for each small shape, made when it is first needed."""

    def __init__(self) -> None:
        self._sizes: dict[Shape, float] = {}
        self._tests: dict[Shape, Test | None] = {}
        self._large: dict[Shape, LargeTest] = {}

    def large_test(self, shape: Shape) -> LargeTest:
        """For a shape that has no plain test. It asks a judge about parts that have none."""
        if shape not in self._large:
            self._large[shape] = compiled_large_test(shape, self._is_small)
        return self._large[shape]

    def _is_small(self, shape: Shape) -> bool:
        if shape not in self._sizes:
            self._measure(shape)
        return self._sizes[shape] <= _MOST_SHAPES

    def test(self, shape: Shape) -> Test | None:
        if shape not in self._tests:
            is_small = self._is_small(shape)
            self._tests[shape] = compiled_test(shape) if is_small else None
        return self._tests[shape]

    def _measure(self, root: Shape) -> None:
        sizes, endless = self._sizes, float("inf")
        for group in components([root], lambda s: () if s in sizes else neighbours(s)):
            for shape in (s for s in group if s not in sizes):
                parts = (sizes.get(part, endless) for part in neighbours(shape))
                sizes[shape] = 1.0 + sum(parts)


class QuickJudge(Judge):
    """A judge of one document that asks the quick tests first."""

    def __init__(self, quick_tests: QuickTests) -> None:
        super().__init__()
        self._quick_tests = quick_tests
        self._verdicts: dict[tuple[Shape, int], bool] = {}

    def accepts(self, shape: Shape, value: Any) -> bool:
        if test := self._quick_tests.test(shape):
            return test(value)
        if needs_a_judge(shape):
            return super().accepts(shape, value)
        if (key := (shape, id(value))) not in self._verdicts:
            self._verdicts[key] = self._quick_tests.large_test(shape)(
                value, self.accepts
            )
        return self._verdicts[key]
