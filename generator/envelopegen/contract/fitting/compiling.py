"""Writes a small shape as one Python expression that says whether a value fits.

No text of a contract gets into the source: keys and values are given to it by name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from envelopegen.contract.fitting.faults import Judge, has_type
from envelopegen.contract.model.facts import is_free, shapes_of_key
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Bound,
    Choice,
    Conditional,
    Constants,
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

_DEEPEST = 12
"""A deeper part gets a function of its own, since Python limits nested brackets."""
_EXACT = 2**53
_TYPES = {
    "string": "type({0}) is str",
    "boolean": "type({0}) is bool",
    "null": "{0} is None",
    "number": "(type({0}) is int or isinstance({0}, float))",
    "integer": "(type({0}) is int or isinstance({0}, float) and {0}.is_integer())",
}


LargeTest = Callable[[Any, Callable[[Shape, Any], bool]], bool]
"""Takes a value, and a function that says whether a part of it fits a large shape."""


def needs_a_judge(shape: Shape) -> bool:
    return any(
        isinstance(c, Contains | KeyNames | Unevaluated) for c in shape.constraints
    )


def compiled_test(shape: Shape) -> Callable[[Any], bool]:
    writer = _Writer(lambda _: True)
    test: Callable[[Any], bool] = eval(
        f"lambda v: {writer.fits(shape, 'v', 0)}", writer.names
    )
    return test


def compiled_large_test(shape: Shape, is_small: Callable[[Shape], bool]) -> LargeTest:
    writer = _Writer(is_small)
    test: LargeTest = eval(
        f"lambda v, accepts: {writer.fits(shape, 'v', 0)}", writer.names
    )
    return test


class _Writer:
    def __init__(self, is_small: Callable[[Shape], bool]) -> None:
        self._is_small = is_small
        self.names: dict[str, Any] = {}
        self._variables = 0

    def _name(self, value: Any) -> str:
        name = f"c{len(self.names)}"
        self.names[name] = value
        return name

    def fits(self, shape: Shape, var: str, depth: int) -> str:
        if depth and not self._is_small(shape):
            return f"accepts({self._name(shape)}, {var})"
        if needs_a_judge(shape):
            return f"{self._name(lambda value: Judge().accepts(shape, value))}({var})"
        if depth > _DEEPEST:
            return f"{self._name(compiled_test(shape))}({var})"
        tests = [self._type(shape, var, depth + 1)]
        tests += (self._constraint(c, var, depth + 1) for c in shape.constraints)
        return _all(tests)

    def _inner(self, shape: Shape, source: str, depth: int) -> str:
        """Test the value of an expression, which is worked out once."""
        if is_free(shape):
            return "True"
        self._variables += 1
        var = f"v{self._variables}"
        return f"(({var} := {source}) is {var} and {self.fits(shape, var, depth)})"

    def _each(self, shape: Shape, items: str) -> str:
        if not self._is_small(shape):
            return f"{self._name(_each_fits)}({self._name(shape)}, {items}, accepts)"
        if is_free(shape):
            return "True"
        return f"all(map({self._name(compiled_test(shape))}, {items}))"

    def _type(self, shape: Shape, var: str, depth: int) -> str:
        if isinstance(shape, Scalar):
            return _TYPES[shape.type].format(var)
        if isinstance(shape, Record):
            return self._record(shape, var, depth)
        if isinstance(shape, Union):
            return self._choice(shape.variants, shape.exclusive, var, depth)
        if isinstance(shape, Array):
            slots = (
                f"(len({var}) <= {i} or {self._inner(slot, f'{var}[{i}]', depth)})"
                for i, slot in enumerate(shape.prefix)
            )
            rest = f"{var}[{len(shape.prefix)}:]" if shape.prefix else var
            return _all([f"type({var}) is list", *slots, self._each(shape.items, rest)])
        if isinstance(shape, Constants):
            return self._constants(shape, var)
        return str(isinstance(shape, Anything))

    def _constants(self, shape: Constants, var: str) -> str:
        slow = f"{self._name(partial(has_type, shape))}({var})"
        for kind in str, int, bool:
            if all(type(value) is kind for value in shape.values):
                quick = f"{var} in {self._name(set(shape.values))}"
                return f"({quick} if type({var}) is {kind.__name__} else {slow})"
        return slow

    def _record(self, record: Record, var: str, depth: int) -> str:
        fields = sorted(record.fields.values(), key=lambda field: not field.required)
        tests = [
            f"type({var}) is dict",
            *(f"{self._name(f.key)} in {var}" for f in fields if f.required),
        ]
        for field in (field for field in fields if not is_free(field.shape)):
            key = self._name(field.key)
            test = self._inner(field.shape, f"{var}[{key}]", depth)
            tests.append(test if field.required else f"({key} not in {var} or {test})")
        others = record.rest, *(shape for _, shape in record.patterns)
        if not all(map(self._is_small, others)):
            tests.append(
                f"{self._name(_other_keys_fit)}({self._name(record)}, {var}, accepts)"
            )
        elif record.patterns or not is_free(record.rest):
            each = {shape: compiled_test(shape) for shape in others}
            accepts = self._name(lambda shape, value: each[shape](value))
            tests.append(
                f"{self._name(_other_keys_fit)}({self._name(record)}, {var}, {accepts})"
            )
        return _all(tests)

    def _choice(
        self, variants: Sequence[Shape], exclusive: bool, var: str, depth: int
    ) -> str:
        tests = [self.fits(variant, var, depth) for variant in variants]
        if exclusive:
            return f"([{', '.join(tests)}].count(True) == 1)"
        return f"({' or '.join(tests) or False})"

    def _constraint(self, constraint: Constraint, var: str, depth: int) -> str:
        match constraint:
            case Choice(shapes=shapes, exclusive=exclusive):
                return self._choice(shapes, exclusive, var, depth)
            case Not(shape=shape):
                return f"(not {self.fits(shape, var, depth)})"
            case Conditional(test=test, then=then, otherwise=otherwise):
                holds, met, unmet = (
                    self.fits(s, var, depth) if s else "True"
                    for s in (test, then, otherwise)
                )
                return f"({met} if {holds} else {unmet})"
            case Bound(operator=operator, limit=limit) if abs(limit) < _EXACT:
                return f"{var} {operator} {self._name(limit)}"
        # The others hold no shape, so the judge remembers nothing.
        return f"{self._name(partial(Judge().holds, constraint))}({var})"


def _all(tests: Iterable[str]) -> str:
    return f"({' and '.join(test for test in tests if test != 'True') or True})"


def _each_fits(
    shape: Shape, items: Iterable[Any], accepts: Callable[[Shape, Any], bool]
) -> bool:
    for item in items:  # `all` would take C's stack at each level of a deep value.
        if not accepts(shape, item):
            return False
    return True


def _other_keys_fit(
    record: Record, value: dict[str, Any], accepts: Callable[[Shape, Any], bool]
) -> bool:
    for key in value.keys() - record.fields.keys():
        for shape in shapes_of_key(record, key):
            if not accepts(shape, value[key]):
                return False
    return True
