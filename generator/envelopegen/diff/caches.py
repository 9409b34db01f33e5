"""The parts that remember their answers, so that a whole comparison can share them."""

from __future__ import annotations

from collections.abc import Iterable

from envelopegen.contract.model.shapes import Shape
from envelopegen.contract.search.sameness import Sameness
from envelopegen.contract.search.solver import Solver
from envelopegen.diff.variants import VariantMatcher


class Caches:
    def __init__(self, shapes: Iterable[Shape]) -> None:
        self.sameness = Sameness(shapes)
        self.solver = Solver(self.sameness)
        self.matcher = VariantMatcher(self.sameness)
