"""The imports, check functions and constants of a module."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from envelopegen.contract.model.facts import ALL_TYPES, types_of
from envelopegen.contract.model.shapes import (
    Array,
    Constants,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.runtime.dispatch import Dispatch, Try, dispatch_of
from envelopegen.runtime.shapes import is_bare, is_free
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.typescript.syntax import (
    If,
    Statement,
    enclosed,
    is_large,
    is_primitive,
    literal,
    regular_expression,
    string,
)
from envelopegen.text.words import pascal

_RUNTIME = {
    "concatenated": "Concatenated",
    "documents": "DocumentReader",
    "faults": "mismatch missing notAmong",
    "framing": "Lines",
    "linear_patterns": "LinearPattern",
    "numbers": "asWritten isMultiple",
    "runs": "runOf statusOf",
    "streams": "StreamReader",
    "values": "anything characterCount forbidden isAmong isArray isInteger "
    "isNumber isObject isUnique own someKey strings",
    "variants": "anyOf oneOf remembered",
}
_MODULE_OF = {name: m for m, names in _RUNTIME.items() for name in names.split()}
_INHERITED = frozenset(
    ["__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"]
    + ["__proto__", "constructor", "hasOwnProperty", "isPrototypeOf"]
    + ["propertyIsEnumerable", "toLocaleString", "toString", "valueOf"]
)
"""The keys that every JavaScript object seems to have."""


class Scope:
    def __init__(self, plan: Plan, module: Module) -> None:
        self.plan, self.module = plan, module
        self.constants: list[str] = []
        self.variables: set[str] = set()
        """The variables that the function being written has to declare."""
        self._imports: dict[str, set[str]] = {}
        self._names: dict[object, str] = {}
        self._taken = {f"check{name}" for name in plan.names.values()}
        self._counts: dict[str, int] = {}
        self._unwritten: deque[Shape] = deque()

    def imported(self, module: str, name: str) -> str:
        self._imports.setdefault(module, set()).add(name)
        return name

    def runtime(self, name: str) -> str:
        """A name from the runtime. Code gets each one here, so that it is imported."""
        return self.imported(f"_runtime/{_MODULE_OF[name]}", name)

    def imports(self) -> list[str]:
        return [
            enclosed("import {", sorted(names), f'}} from "./{module}.js";')
            for module, names in sorted(self._imports.items())
        ]

    def call(self, function: str, *arguments: str) -> str:
        return f"{self.runtime(function)}({', '.join(arguments)})"

    def member(self, var: str, key: str) -> str:
        """The value of an object's key, which is `undefined` if the key is absent."""
        if key in _INHERITED:
            return self.call("own", var, string(key))
        return f"{var}[{string(key)}]"

    def compared(self, found: str, values: Sequence[object]) -> str:
        """An expression, made ready to compare with the `exact` literals of these values."""
        return self.call("asWritten", found) if any(map(is_large, values)) else found

    def refusal(self, expected: str, var: str, where: str) -> str:
        """`where` is the calls that place a fault in its parent: `.at("size")`."""
        return f"return {self.call('mismatch', string(expected), var)}{where};"

    def return_if_fault(self, call: str, where: str) -> list[Statement]:
        """Return the fault that a call finds, if it finds one."""
        self.variables.add("fault")
        return [f"fault = {call};", If("fault", [f"return fault{where};"])]

    def new_name(self, prefix: str, words: str) -> str:
        name = stem = prefix + pascal(words or "value")
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}{self._counts[stem]}"
        self._taken.add(name)
        return name

    def checker(self, shape: Shape) -> str:
        """The function that checks a value against a shape."""
        if shape in self._names:
            return self._names[shape]
        if isinstance(shape, Never) or accepts_all(shape):
            return self.runtime("forbidden" if isinstance(shape, Never) else "anything")
        if _is_list_of_strings(shape):
            return self.runtime("strings")
        plan = self.plan
        if shape in plan.names:
            name = f"check{plan.names[shape]}"
            if shape in plan.classes and plan.homes[shape] != self.module.name:
                return self.imported(plan.homes[shape], name)
        else:
            name = self.new_name("check", plan.words_for(shape))
        self._names[shape] = name
        self._unwritten.append(shape)
        return name

    def unwritten(self) -> Iterator[Shape]:
        """The shapes whose function is still to write. Writing one may add more."""
        while self._unwritten:
            yield self._unwritten.popleft()

    def pattern(self, pattern: Pattern, owner: Shape) -> str:
        def declare(name: str) -> str:
            native = regular_expression(pattern)
            if pattern.slow_from is None:
                return f"const {name} = {native};"
            opening = f"const {name} = new {self.runtime('LinearPattern')}("
            return enclosed(opening, [native, str(pattern.slow_from)], ");")

        return self._constant(pattern, "patternOf", owner, declare)

    def keys(self, record: Record) -> str:
        keys = list(record.fields)
        return self._constant(
            ("keys", record), "keysOf", record, lambda n: _set(n, keys)
        )

    def values(self, shape: Constants) -> str:
        """A `Set` of primitives, or else an array."""

        def declare(name: str) -> str:
            if all(map(is_primitive, shape.values)):
                return _set(name, shape.values)
            return enclosed(f"const {name} = [", [*map(literal, shape.values)], "];")

        return self._constant(("values", shape), "valuesOf", shape, declare)

    def _constant(
        self, key: object, prefix: str, owner: Shape, declare: Callable[[str], str]
    ) -> str:
        if key not in self._names:
            self._names[key] = self.new_name(prefix, self.plan.words_for(owner))
            self.constants.append(declare(self._names[key]))
        return self._names[key]


def accepts_all(shape: Shape) -> bool:
    """Whether there is nothing to check."""
    if not isinstance(shape, Union) or shape.constraints:
        return is_free(shape)
    if types_of(shape) != ALL_TYPES:
        return False
    variants = map(only_variant, dispatch_of(shape).values())
    return all(variant and takes_as_it_is(variant) for variant in variants)


def _set(name: str, values: Sequence[object]) -> str:
    opening = f"const {name} = new Set(["
    return enclosed(opening, [*map(literal, values)], "]);")


def _is_list_of_strings(shape: Shape) -> bool:
    if not isinstance(shape, Array) or shape.prefix or shape.constraints:
        return False
    return is_bare(shape.items) and types_of(shape.items) == {"string"}


def only_variant(dispatch: Dispatch) -> Shape | None:
    variants = dispatch.variants if isinstance(dispatch, Try) else ()
    return variants[0] if len(variants) == 1 else None


def takes_as_it_is(shape: Shape) -> bool:
    """Whether a value of the right JSON type is the result. An integer may come as 1.0."""
    if isinstance(shape, Scalar) and shape.type == "integer":
        return False
    return is_bare(shape) or is_free(shape)


def plain_types(union: Union) -> list[str]:
    """The types of a union of a few plain scalars, which needs no dispatch. Else empty."""
    scalars = (v for v in union.variants if isinstance(v, Scalar))
    plain: list[str] = [v.type for v in scalars if takes_as_it_is(v)]
    return (
        plain if len(plain) == len(union.variants) < 4 and not union.exclusive else []
    )
