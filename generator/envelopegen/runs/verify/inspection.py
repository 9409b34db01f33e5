"""Walks a value for what readers let through: undocumented keys and values, `x-always`,
formats and invariants. On the way it notes which keys and values it has seen."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, repeat
from operator import call
from typing import Any

from envelopegen.contract.fitting.quick import QuickJudge, QuickTests, Test
from envelopegen.contract.invariants.rules import broken
from envelopegen.contract.model.facts import type_of, types_of
from envelopegen.contract.model.shapes import Choice, Conditional, Shape, Union
from envelopegen.runs.verify.breaches import MOST, Breach
from envelopegen.runs.verify.documented import Documented, Slot
from envelopegen.runtime import identity


class _Node:
    """A slot, with the nodes below it once values have led there."""

    def __init__(self, slot: Slot, lenders: tuple[Shape, ...], settled: bool) -> None:
        self.slot = slot
        self.forks = not settled and any(map(_forks, slot.shapes))
        """Whether it takes the value to say which shapes apply."""
        self.documented = Documented(slot, lenders)
        self.inert = (
            all(map(_is_inert, slot.shapes)) if self.forks else self.documented.inert
        )
        self.below: dict[str | int, _Node] = {}
        self.by_type: dict[type, _Node] = {}
        """For a fork that the value's type alone settles."""
        self.tests: list[Test] | None = None
        """For a fork that is settled by which of these a value passes."""
        self.by_results: dict[object, _Node] = {}
        self.by_keys: dict[tuple[str, ...], list[_Look]] = {}
        """For each list of keys that has passed, those whose values need a look."""
        self.passed: set[str | int] = set()
        """Strings and integers that have passed here, and been counted."""


_Look = tuple[str, _Node, set[str | int]]
"""A key whose value needs a look, with its node and that node's `passed`."""

_MOST_REMEMBERED = 500
_MOST_TESTS = 16
_PLAIN = (str, int)


def _forks(shape: Shape) -> bool:
    return isinstance(shape, Union) or any(
        isinstance(constraint, Conditional | Choice) for constraint in shape.constraints
    )


def _is_inert(shape: Shape) -> bool:
    """Whether no variant of a shape has anything that a walk would look at."""
    inner = [
        *(shape.variants if isinstance(shape, Union) else ()),
        *_alternatives(shape),
    ]
    return Documented(Slot((shape,))).inert and all(map(_is_inert, inner))


def _alternatives(shape: Shape) -> Iterator[Shape]:
    for constraint in shape.constraints:
        if isinstance(constraint, Choice):
            yield from constraint.shapes
        elif isinstance(constraint, Conditional):
            yield from filter(None, (constraint.then, constraint.otherwise))


def _deciders(shape: Shape) -> Iterator[Shape]:
    """The shapes that a value is tested against, to say which branches apply to it."""
    variants = shape.variants if isinstance(shape, Union) else ()
    yield from variants
    for constraint in shape.constraints:
        if isinstance(constraint, Choice):
            yield from constraint.shapes
        elif isinstance(constraint, Conditional):
            yield constraint.test
    for inner in *variants, *_alternatives(shape):
        yield from _deciders(inner)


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
        """Whether variants are being compared, so that nothing counts as shown."""
        self._fits = True
        self._hints = MOST
        self._judged = False
        """Whether a value itself, and not only its type, has been put to the judge."""
        self._weighings = 0
        """How often more than yes or no was needed to choose a variant."""

    def breaches(self, shape: Shape, value: Any, fits: bool = True) -> list[Breach]:
        """A value that does not fit is spared the invariants, and shows nothing."""
        self._start(fits)
        if (root := self._roots.get(shape)) is None:
            root = self._roots[shape] = self._node(Slot((shape,)))
        return self._walk(root, value)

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
            found = self._object(settled, value, counts) if documented.records else []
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
        if (
            kind in _PLAIN
            and counts
            and not found
            and len(node.passed) < _MOST_REMEMBERED
        ):
            node.passed.add(value)
        if self._on_trial:
            self._trials[node, id(value)] = found
        return found

    def _object(self, node: _Node, value: dict[str, Any], counts: bool) -> list[Breach]:
        found: list[Breach] = []
        keys = tuple(value)
        if (looks := node.by_keys.get(keys)) is None:
            looks = self._keys(node, value, found)
            if counts:
                node.documented.shown |= node.documented.keys & value.keys()
                is_small = max(len(keys), len(node.by_keys)) < _MOST_REMEMBERED
                if is_small and not found:
                    node.by_keys[keys] = looks
        for key, below, passed in looks:
            item = value[key]
            if type(item) in _PLAIN and item in passed:
                continue
            if inner := self._walk(below, item):
                found += [breach.under(key) for breach in inner]
        return found

    def _keys(
        self, node: _Node, value: dict[str, Any], found: list[Breach]
    ) -> list[_Look]:
        """Add the breaches of an object's keys, and give those whose values need a look."""
        found += [
            Breach("missing-key", "this key", "nothing", field.place, (field.key,))
            for field in node.documented.always
            if field.key not in value
        ]
        if node.documented.key_names:
            names = self._node(Slot(node.documented.key_names, node.documented.partial))
            found += [b.under(key) for key in value for b in self._walk(names, key)]
        looks = []
        for key in value:
            below = node.below.get(key) or self._under(node, key)
            if below is None:
                self._hints -= 1
                found.append(node.documented.undocumented(key, value, self._hints > 0))
            elif not below.inert:
                looks.append((key, below, below.passed))
        return looks

    def _array(self, node: _Node, value: list[Any]) -> list[Breach]:
        found: list[Breach] = []
        prefix = node.documented.prefix
        for index, item in enumerate(value):
            step = min(index, prefix)
            below = node.below.get(step) or self._under(node, step)
            if below and not below.inert:
                if inner := self._walk(below, item):
                    found += [breach.under(index) for breach in inner]
            elif step == prefix:
                break
        return found

    def _settled(self, node: _Node, value: Any) -> _Node:
        """The node of the shapes that apply to this very value."""
        if known := node.by_type.get(type(value)):
            return known
        results = node.tests and (type(value), *map(call, node.tests, repeat(value)))
        if results and (known := node.by_results.get(results)):
            return known
        judged, self._judged = self._judged, False
        weighed = self._weighings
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
        elif results and weighed == self._weighings and not isinstance(value, float):
            node.by_results[results] = settled
        elif node.tests is None:
            node.tests = self._tests(node.slot)
        self._judged |= judged
        return settled

    def _tests(self, slot: Slot) -> list[Test]:
        """The tests that settle a fork. With too many, weighing each value is quicker."""
        every = (decider for shape in slot.shapes for decider in _deciders(shape))
        deciders = list(islice(every, _MOST_TESTS + 1))
        return list(map(self._test, deciders)) if len(deciders) <= _MOST_TESTS else []

    def _test(self, shape: Shape) -> Test:
        def by_judge(value: Any) -> bool:
            self._judged = True
            return self._judge.accepts(shape, value)

        return self._quick_tests.test(shape) or by_judge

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
        if len(fitting) != 1:
            self._weighings += 1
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
