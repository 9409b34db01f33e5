"""Shapes, which decide the type of a value, and the constraints that narrow them.

The engine reads values against these. Models make them from their annotations, and the
generator's own shapes extend them. They form a graph, and compare by identity.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from .errors import either, spell, spell_choice
from .values import as_written, identity, is_multiple

S = TypeVar("S", bound="Shape")
Fits = Callable[["Shape", Any], bool]
MISFIT: Any = object()
"""What reading gives for a value that does not fit."""
TYPES = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "number": "a number",
    "boolean": "a boolean",
    "null": "null",
}
_BOUNDS = {
    ">=": (operator.ge, "at least"),
    ">": (operator.gt, "more than"),
    "<=": (operator.le, "at most"),
    "<": (operator.lt, "less than"),
}


def json_type(value: Any) -> str:
    """One of `TYPES`, or "" for a value that JSON does not have."""
    kind = type(value)
    if kind is str or kind is bool:
        return "string" if kind is str else "boolean"
    if kind is int or isinstance(value, float):
        return "number"
    if isinstance(value, (dict, list)):
        return "object" if isinstance(value, dict) else "array"
    return "null" if value is None else ""


class Node:
    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)


class Shape(Node):
    constraints: Sequence[Constraint] = ()
    uses = 0
    compiled: Callable[[Any, Any], Any] | None = None
    """The fast path, once the shape has been used often enough."""

    def json_types(self) -> set[str]:
        return set()

    def has_type(self, value: Any) -> bool:
        """Whether a value fits, leaving aside what it holds and the constraints."""
        return json_type(value) in self.json_types()

    def parts(self) -> Sequence[Any]:
        """The shapes that its type is made of."""
        return ()

    def expected(self) -> str:
        """Its type in words: "a string or null"."""
        return TYPES[min(self.json_types())]


class Anything(Shape):
    """Any JSON value."""

    def json_types(self) -> set[str]:
        return set(TYPES)

    def has_type(self, value: Any) -> bool:
        return True

    def expected(self) -> str:
        return "any value"


class Never(Shape):
    """No value: a forbidden key, or the rest of a closed object."""

    def expected(self) -> str:
        return "nothing here"


class Scalar(Shape):
    type: str

    def json_types(self) -> set[str]:
        return {"number" if self.type == "integer" else self.type}

    def has_type(self, value: Any) -> bool:
        if self.type != "integer":
            return json_type(value) == self.type
        return type(value) is int or (type(value) is float and value.is_integer())

    def expected(self) -> str:
        return TYPES.get(self.type, "an integer")


class Constants(Shape):
    """A closed set of JSON values."""

    values: Sequence[Any]

    @cached_property
    def by_identity(self) -> dict[Hashable, Any]:
        return {identity(value): value for value in self.values}

    def json_types(self) -> set[str]:
        return set(map(json_type, self.values))

    def has_type(self, value: Any) -> bool:
        return identity(value) in self.by_identity

    def expected(self) -> str:
        return spell_choice(self.values)


class Array(Shape):
    prefix: Sequence[Shape]
    items: Shape
    """The items after the prefix."""
    is_tuple = False

    def json_types(self) -> set[str]:
        return {"array"}

    def parts(self) -> Sequence[Any]:
        return [*self.prefix, self.items]

    def item_at(self, index: int) -> Any:
        return self.prefix[index] if index < len(self.prefix) else self.items

    def is_kept(self) -> bool:
        """Whether reading changes no item, so that a model shares the list with its input."""
        is_plain = isinstance(self.items, Scalar) and self.items.type != "integer"
        return not self.prefix and (is_plain or isinstance(self.items, Anything))


class Field(Node):
    key: str
    shape: Shape
    required: bool
    attribute = ""
    absent: Any = None
    """What the attribute holds if the key is absent."""


class Record(Shape):
    """An object. One with no fields is a map."""

    fields: Mapping[str, Field]
    patterns: Sequence[tuple[Any, Shape]]
    """A key that is no field must fit the shape of each pattern that it matches."""
    rest: Shape
    """The shape of a key that is no field and matches no pattern."""
    model: Any = None
    """The class that it is read as."""

    def json_types(self) -> set[str]:
        return {"object"}

    def parts(self) -> Sequence[Any]:
        fields = (field.shape for field in self.fields.values())
        return [*fields, *(shape for _, shape in self.patterns), self.rest]

    @cached_property
    def in_order(self) -> list[Any]:
        """A wrong tag is the likeliest cause of any other fault, so constants go first.

        Forbidden keys go last, since a class has no attribute for them.
        """

        def rank(field: Field) -> tuple[bool, bool]:
            is_forbidden = isinstance(field.shape, Never) and not field.required
            return not is_constant(field.shape), is_forbidden

        return sorted(self.fields.values(), key=rank)

    def shapes_of_key(self, key: str) -> list[Any]:
        """Every shape that the value of a key must fit."""
        if key in self.fields:
            return [self.fields[key].shape]
        matching = [shape for pattern, shape in self.patterns if pattern.matches(key)]
        return matching or [self.rest]


class Union(Shape):
    variants: Sequence[Shape]
    exclusive: bool
    """Whether a value that fits two variants is refused."""
    dispatch: Any = None
    """What `dispatch_of` has worked out."""

    @cached_property
    def leaves(self) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(leaf for v in self.variants for leaf in leaves(v)))

    def json_types(self) -> set[str]:
        return {name for leaf in self.leaves for name in leaf.json_types()}

    def has_type(self, value: Any) -> bool:
        return any(leaf.has_type(value) for leaf in self.leaves)

    def parts(self) -> Sequence[Any]:
        return self.variants

    def expected(self) -> str:
        words = dict.fromkeys(leaf.expected() for leaf in self.leaves)
        options = sorted(words, key=lambda option: option == "null")
        return either(
            options if len(options) < 9 else [*options[:7], "another variant"]
        )

    def beside_null(self) -> Any:
        """The other variant, if it is a union of one shape and null."""
        others = [v for v in self.variants if not (is_bare(v) and v.has_type(None))]
        if len(others) != 1 or len(self.variants) == 1 or self.exclusive:
            return None
        other = others[0]
        if isinstance(other, Union):
            return None if other.constraints else other.beside_null()
        return other


def leaves(shape: S) -> tuple[S, ...]:
    """A shape or, for a union, each variant once, with unions among them opened."""
    return shape.leaves if isinstance(shape, Union) else (shape,)


def is_free(shape: Shape) -> bool:
    """Whether a shape accepts every value."""
    return isinstance(shape, Anything) and not shape.constraints


def is_constant(shape: Shape) -> bool:
    """Whether a shape allows just one value."""
    return isinstance(shape, Constants) and len(shape.values) == 1


def is_bare(shape: Shape) -> bool:
    """Whether a shape asks for one JSON type, and no more."""
    if isinstance(shape, (Record, Array)):
        return not shape.constraints and holds_anything(shape)
    return isinstance(shape, Scalar) and not shape.constraints


def allows_any_other_key(record: Record) -> bool:
    """Whether the keys that a record does not list may hold anything."""
    return not record.patterns and is_free(record.rest)


def holds_anything(shape: Shape | None) -> bool:
    """Whether a shape is an object or an array that says nothing of its members."""
    if isinstance(shape, Record):
        return not shape.fields and allows_any_other_key(shape)
    return isinstance(shape, Array) and not shape.prefix and is_free(shape.items)


def has_only_fields(record: Record) -> bool:
    """Whether a record says nothing but what its fields do."""
    return not record.constraints and allows_any_other_key(record)


def keys_only_required(shape: Shape | None) -> tuple[str, ...]:
    """The keys of a record that asks for nothing but their presence."""
    if not isinstance(shape, Record) or not has_only_fields(shape):
        return ()
    only_presence = all(f.required and is_free(f.shape) for f in shape.fields.values())
    return tuple(shape.fields) if only_presence else ()


class Constraint(Node):
    """A check on a value that already has its shape's type."""

    def holds(self, value: Any, fits: Fits) -> bool:
        raise NotImplementedError

    def expected(self, host: Shape) -> str:
        """What it asks for, in words: "at least 1"."""
        return 'a value that "not" does not rule out'

    def tested(self) -> Sequence[Any]:
        """The shapes that it tests a value, or the value's members, against."""
        return ()


class Bound(Constraint):
    operator: str
    limit: float

    def holds(self, value: Any, fits: Fits) -> bool:
        compare = _BOUNDS[self.operator][0]
        return bool(compare(as_written(value), as_written(self.limit)))

    def expected(self, host: Shape) -> str:
        return f"{_BOUNDS[self.operator][1]} {self.limit}"


class MultipleOf(Constraint):
    step: float

    def holds(self, value: Any, fits: Fits) -> bool:
        return is_multiple(value, self.step)

    def expected(self, host: Shape) -> str:
        return f"a multiple of {self.step}"


class _Count(Constraint):
    least: int
    most: int | None

    def _allows(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)

    def _in_words(self, unit: str) -> str:
        least, most = self.least, self.most
        if most is None:
            return f"at least {least} {unit}{'' if least == 1 else 's'}"
        start = "exactly " if least == most else f"{least} to " if least else "at most "
        return f"{start}{most} {unit}{'' if most == 1 else 's'}"


class Size(_Count):
    """How many characters, items or keys."""

    def holds(self, value: Any, fits: Fits) -> bool:
        return self._allows(len(value))

    def expected(self, host: Shape) -> str:
        if isinstance(host, (Record, Array)):
            return self._in_words("key" if isinstance(host, Record) else "item")
        return self._in_words("character")


class Matches(Constraint):
    pattern: Any
    """It has `source`, and `matches(text)`."""

    def holds(self, value: Any, fits: Fits) -> bool:
        return bool(self.pattern.matches(value))

    def expected(self, host: Shape) -> str:
        quoted = repr(self.pattern.source).replace("\\\\", "\\")
        return f"a string that matches {quoted}"


class Unique(Constraint):
    """No two items are equal."""

    def holds(self, value: Any, fits: Fits) -> bool:
        return len(set(map(identity, value))) == len(value)

    def expected(self, host: Shape) -> str:
        return "no repeated items"


class _OfShape(Constraint):
    shape: Shape

    def tested(self) -> Sequence[Any]:
        return [self.shape]


class Contains(_OfShape, _Count):
    def holds(self, value: Any, fits: Fits) -> bool:
        return self._allows(sum(fits(self.shape, item) for item in value))

    def expected(self, host: Shape) -> str:
        return self._in_words("matching item")


class KeyNames(_OfShape):
    def holds(self, value: Any, fits: Fits) -> bool:
        return all(fits(self.shape, key) for key in value)


class Not(_OfShape):
    def holds(self, value: Any, fits: Fits) -> bool:
        return not fits(self.shape, value)

    def expected(self, host: Shape) -> str:
        if words := condition(self.shape):
            return f"anything but an object where {words}"
        if isinstance(self.shape, (Scalar, Constants)) and not self.shape.constraints:
            return f"anything but {self.shape.expected()}"
        return super().expected(host)


class Conditional(Constraint):
    """`if`, and the `dependent*` keywords, whose test is that a key is present."""

    test: Shape
    then: Shape | None
    otherwise: Shape | None

    def holds(self, value: Any, fits: Fits) -> bool:
        branch = self.then if fits(self.test, value) else self.otherwise
        return branch is None or fits(branch, value)

    def tested(self) -> Sequence[Any]:
        return [shape for shape in (self.test, self.then, self.otherwise) if shape]

    def because(self, passes: bool) -> str:
        """The end of a message about a branch: " when ok is false"."""
        words = condition(self.test)
        return f" {'when' if passes else 'unless'} {words}" if words else ""


class Choice(Constraint):
    """A union that only constrains: one of the shapes must fit as well."""

    shapes: Sequence[Shape]
    exclusive: bool

    @cached_property
    def union(self) -> Union:
        place = getattr(self, "place", None)
        return Union(variants=self.shapes, exclusive=self.exclusive, place=place)

    def holds(self, value: Any, fits: Fits) -> bool:
        return fits(self.union, value)

    def tested(self) -> Sequence[Any]:
        return self.shapes


class Unevaluated(_OfShape):
    """The keys or items outside the cover must fit the shape."""

    cover: Any
    """It has `everything`, `keys`, `patterns`, `prefix` and `contains`. Its `branches` are
    more cover, each for a value that fits (true) or does not fit (false) a shape."""

    def uncovered(self, value: Any, fits: Fits) -> list[Any]:
        covered = set(_covered(self.cover, value, fits))
        steps = value if isinstance(value, dict) else range(len(value))
        return [step for step in steps if step not in covered]

    def holds(self, value: Any, fits: Fits) -> bool:
        return all(fits(self.shape, value[s]) for s in self.uncovered(value, fits))

    def tested(self) -> Sequence[Any]:
        return [*_tested_by(self.cover), self.shape]


def _covered(cover: Any, value: Any, fits: Fits) -> Iterator[str | int]:
    if isinstance(value, dict):
        yield from value if cover.everything else cover.keys
        yield from (k for k in value if any(p.matches(k) for p in cover.patterns))
    else:
        yield from range(len(value) if cover.everything else cover.prefix)
        for shape in cover.contains:
            yield from (index for index, item in enumerate(value) if fits(shape, item))
    for test, passes, more in cover.branches:
        if fits(test, value) == passes:
            yield from _covered(more, value, fits)


def _tested_by(cover: Any) -> Iterator[Shape]:
    yield from cover.contains
    for test, _, more in cover.branches:
        yield test
        yield from _tested_by(more)


def condition(test: Shape) -> str:
    """Put a simple test in words, such as "ok is false". Others give nothing."""
    if not isinstance(test, Record) or test.constraints or not 0 < len(test.fields) < 4:
        return ""
    clauses = []
    for key, field in test.fields.items():
        name, shape = key if key.isidentifier() else spell(key), field.shape
        if isinstance(shape, (Constants, Scalar)) and not shape.constraints:
            clauses.append(f"{name} is {shape.expected()}")
        elif field.required and isinstance(shape, Anything):
            clauses.append(f"{name} is present")
        else:
            return ""
    return " and ".join(clauses)
