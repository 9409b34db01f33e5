"""Walks a value for what readers let through: undocumented keys and values, `x-always`,
formats and invariants. On the way it notes which keys and values it has seen."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from envelopegen.invariants.rules import broken
from envelopegen.judge.quick import QuickJudge, QuickTests
from envelopegen.model.facts import type_of, types_of
from envelopegen.model.shapes import Choice, Conditional, Shape, Union
from envelopegen.runtime import identity
from envelopegen.verify.breaches import MOST, Breach
from envelopegen.verify.documented import Documented, Slot


class _Node:
    """A slot, with the nodes below it once values have led there."""

    def __init__(self, slot: Slot, lenders: tuple[Shape, ...], settled: bool) -> None:
        self.slot = slot
        self.forks = not settled and any(map(_forks, slot.shapes))
        """Whether it takes the value to say which shapes apply."""
        self.documented = Documented(slot, lenders)
        self.inert = self.documented.inert and not self.forks
        self.below: dict[str | int, _Node] = {}
        self.by_type: dict[type, _Node] = {}
        """For a fork that the value's type alone settles."""


def _forks(shape: Shape) -> bool:
    return isinstance(shape, Union) or any(
        isinstance(constraint, Conditional | Choice) for constraint in shape.constraints
    )


class Inspector:
    """Serves any number of values. Its memory grows with the contract, not with them."""

    def __init__(self, quick_tests: QuickTests) -> None:
        self._quick_tests = quick_tests
        self._nodes: dict[tuple[Slot, tuple[Shape, ...], bool], _Node] = {}
        self._roots: dict[Shape, _Node] = {}
        self._of_type: dict[tuple[tuple[Shape, ...], str], list[Shape]] = {}
        self._judge = QuickJudge(quick_tests)
        self._trials: dict[tuple[_Node, int], list[Breach]] = {}
        self._on_trial = False
        self._fits = True
        self._hints = MOST
        self._judged = False

    def breaches(self, shape: Shape, value: Any, fits: bool = True) -> list[Breach]:
        """A value that does not fit is spared the invariants, and shows nothing."""
        self._start(fits)
        if shape not in self._roots:
            self._roots[shape] = self._node(Slot((shape,)))
        return self._walk(self._roots[shape], value)

    def steady(self, shape: Shape, value: Any) -> Any:
        """A value without the parts that are marked `x-varies`."""
        self._start(True)
        return self._steady(self._node(Slot((shape,))), value)

    def documented(self) -> Iterator[Documented]:
        return (node.documented for node in self._nodes.values())

    def _start(self, fits: bool) -> None:
        self._fits, self._on_trial, self._hints = fits, False, MOST
        if self._judged:
            self._judge = QuickJudge(self._quick_tests)
            self._trials, self._judged = {}, False

    def _node(
        self, slot: Slot, lenders: tuple[Shape, ...] = (), settled: bool = False
    ) -> _Node:
        key = slot, lenders, settled
        if key not in self._nodes:
            self._nodes[key] = _Node(*key)
        return self._nodes[key]

    def _under(self, node: _Node, step: str | int) -> _Node | None:
        documented = node.documented
        if isinstance(step, int):
            below = node.below[step] = self._node(documented.of_item(step))
            return below
        slot = documented.of_key(step)
        if slot and step in documented.keys:
            node.below[step] = self._node(slot)
        return slot and self._node(slot)

    def _walk(self, node: _Node, value: Any) -> list[Breach]:
        if self._on_trial and (node, id(value)) in self._trials:
            return self._trials[node, id(value)]
        settled = self._settled(node, value) if node.forks else node
        documented, kind = settled.documented, type(value)
        counts = self._fits and not self._on_trial
        if kind is dict:
            found = self._object(settled, value) if documented.records else []
            if counts and len(documented.shown) < len(documented.keys):
                documented.shown |= documented.keys & value.keys()
        elif kind is list:
            found = self._array(settled, value) if documented.arrays else []
        elif kind is str and value in documented.listed:
            found = []
        else:
            found = list(documented.scalar_breaches(value))
        if counts and documented.sets:
            key = value if kind is str else identity(value)
            if key in documented.listed:
                documented.shown.add(key)
        if documented.invariants and self._fits:
            found += map(Breach.of_invariant, broken(documented.invariants, value))
        if self._on_trial:
            self._trials[node, id(value)] = found
        return found

    def _object(self, node: _Node, value: dict[str, Any]) -> list[Breach]:
        found = [
            Breach("missing-key", "this key", "nothing", field.place, (field.key,))
            for field in node.documented.always
            if field.key not in value
        ]
        if node.documented.key_names:
            names = self._node(Slot(node.documented.key_names, node.documented.partial))
            found += [b.under(key) for key in value for b in self._walk(names, key)]
        known = node.below
        for key, item in value.items():
            below = known.get(key) or self._under(node, key)
            if below is None:
                self._hints -= 1
                found.append(node.documented.undocumented(key, value, self._hints > 0))
            elif not below.inert and (inner := self._walk(below, item)):
                found += [breach.under(key) for breach in inner]
        return found

    def _array(self, node: _Node, value: list[Any]) -> list[Breach]:
        found: list[Breach] = []
        prefix = node.documented.prefix
        for index, item in enumerate(value):
            step = min(index, prefix)
            below = node.below.get(step) or self._under(node, step)
            if below and not below.inert:
                found += [breach.under(index) for breach in self._walk(below, item)]
            elif step == prefix:
                break
        return found

    def _settled(self, node: _Node, value: Any) -> _Node:
        """The node of the shapes that apply to this very value."""
        if known := node.by_type.get(type(value)):
            return known
        judged, self._judged = self._judged, False
        shapes = dict.fromkeys(node.slot.shapes)
        lenders: list[Shape] = []
        waiting = list(shapes)
        for shape in waiting:
            for branch in self._branches(shape, value, node.slot, lenders):
                if branch not in shapes:
                    shapes[branch] = None
                    waiting.append(branch)
        slot = node.slot._replace(shapes=tuple(shapes))
        settled = self._node(slot, tuple(lenders), settled=True)
        if not self._judged and not isinstance(value, float):
            node.by_type[type(value)] = settled
        self._judged |= judged
        return settled

    def _branches(
        self, shape: Shape, value: Any, slot: Slot, lenders: list[Shape]
    ) -> Iterator[Shape]:
        choices = [shape.variants] if isinstance(shape, Union) else []
        for constraint in shape.constraints:
            if isinstance(constraint, Choice):
                choices.append(constraint.shapes)
            elif isinstance(constraint, Conditional):
                self._judged = True
                holds = self._judge.accepts(constraint.test, value)
                if branch := constraint.then if holds else constraint.otherwise:
                    yield branch
        for variants in choices:
            ranked = self._variants(variants, value, slot)
            lenders += ranked[1:]
            yield from ranked[:1]

    def _variants(
        self, variants: tuple[Shape, ...], value: Any, slot: Slot
    ) -> list[Shape]:
        """The variants that a value fits, those with the fewest breaches first."""
        kind = type_of(value)
        if (typed := self._of_type.get((variants, kind))) is None:
            typed = [variant for variant in variants if kind in types_of(variant)]
            self._of_type[variants, kind] = typed
        if len(typed) < 2:
            return typed
        self._judged = True
        fitting = [v for v in typed if self._judge.accepts(v, value)]
        if len(fitting) < 2:
            return fitting or list(filter(None, [self._judge.meant(variants, value)]))
        was_on_trial, self._on_trial = self._on_trial, True

        def distance(variant: Shape) -> tuple[int, bool]:
            node = self._node(slot._replace(shapes=(variant,)))
            return len(self._walk(node, value)), not node.documented.fields

        fitting.sort(key=distance)
        self._on_trial = was_on_trial
        return fitting

    def _steady(self, node: _Node | None, value: Any) -> Any:
        if node is None:
            return value
        node = self._settled(node, value) if node.forks else node
        if node.documented.varies:
            return ...
        if isinstance(value, dict):
            kept = {k: self._steady(self._under(node, k), v) for k, v in value.items()}
            return {key: item for key, item in kept.items() if item is not ...}
        if isinstance(value, list):
            prefix = node.documented.prefix
            return [
                self._steady(self._under(node, min(index, prefix)), item)
                for index, item in enumerate(value)
            ]
        return value
