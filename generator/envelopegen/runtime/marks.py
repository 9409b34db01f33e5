"""What `Annotated` says in a model, and how an annotation becomes a shape.

A *constraint* narrows the type beside it. A *form* replaces a type that cannot say enough.
Whatever holds another shape is worked out only when it is needed, since shapes may be
recursive. A mark that names a class stands in a lambda.
"""

from __future__ import annotations

import re
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import LambdaType, NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

from . import shapes
from .shapes import Constraint, Node, Shape

Hint = Any
"""A type, a form, or a class that declares a shape."""
Marks = Sequence[Any]
_SCALARS = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    None: "null",
}
_BARE = dict[str, Any], list[Any], str, float, bool, None
_made: dict[int, tuple[Shape, Hint]] = {}
"""By the id of its hint. Equality would not do: it ignores the order of a union."""


class Form:
    def __init__(self, make: Callable[[Marks], Shape]) -> None:
        self.make = make


class _Later:
    """A constraint that holds a shape."""

    def __init__(self, make: Callable[[], Constraint]) -> None:
        self.make = make


class key:
    """The key of an attribute that has another name."""

    def __init__(self, name: str) -> None:
        self.name = name


class optional:
    """In `an_object`, a key that may be absent."""

    def __init__(self, hint: Hint) -> None:
        self.hint = hint


def at_least(limit: float) -> Constraint:
    return shapes.Bound(operator=">=", limit=limit)


def more_than(limit: float) -> Constraint:
    return shapes.Bound(operator=">", limit=limit)


def at_most(limit: float) -> Constraint:
    return shapes.Bound(operator="<=", limit=limit)


def less_than(limit: float) -> Constraint:
    return shapes.Bound(operator="<", limit=limit)


def multiple_of(step: float) -> Constraint:
    return shapes.MultipleOf(step=step)


def length(least: int = 0, most: int | None = None) -> Constraint:
    return shapes.Size(least=least, most=most)


def matches(source: str, matcher: Any = None) -> shapes.Matches:
    """`source` is in ECMA-262. `matcher` is its spelling for `re` if that differs, or an
    object with a `search` of its own."""
    if matcher is None or isinstance(matcher, str):
        matcher = re.compile(matcher or source, re.ASCII)
    return shapes.Matches(pattern=Node(source=source, matches=matcher.search))


unique = shapes.Unique()


def contains(hint: Hint, least: int = 1, most: int | None = None) -> _Later:
    return _Later(lambda: shapes.Contains(shape=shape_of(hint), least=least, most=most))


def key_names(hint: Hint) -> _Later:
    return _Later(lambda: shapes.KeyNames(shape=shape_of(hint)))


def not_(hint: Hint) -> _Later:
    return _Later(lambda: shapes.Not(shape=shape_of(hint)))


def when(test: Hint, then: Hint = Any, otherwise: Hint = Any) -> _Later:
    def make() -> Constraint:
        met, unmet = (None if h is Any else shape_of(h) for h in (then, otherwise))
        return shapes.Conditional(test=shape_of(test), then=met, otherwise=unmet)

    return _Later(make)


def any_of(*hints: Hint) -> _Later:
    return _Later(lambda: shapes.Choice(shapes=_each(hints), exclusive=False))


def one_of(*hints: Hint) -> _Later:
    return _Later(lambda: shapes.Choice(shapes=_each(hints), exclusive=True))


def unevaluated(hint: Hint, **cover: Any) -> _Later:
    return _Later(
        lambda: shapes.Unevaluated(shape=shape_of(hint), cover=_cover(**cover))
    )


def _cover(
    everything: bool = False,
    keys: Sequence[str] = (),
    patterns: Sequence[shapes.Matches] = (),
    prefix: int = 0,
    contains: Sequence[Hint] = (),
    branches: Sequence[tuple[Hint, bool, dict[str, Any]]] = (),
) -> Node:
    return Node(
        everything=everything,
        keys=keys,
        patterns=[constraint.pattern for constraint in patterns],
        prefix=prefix,
        contains=_each(contains),
        branches=[
            (shape_of(h), passes, _cover(**more)) for h, passes, more in branches
        ],
    )


forbidden = Form(lambda _: shapes.Never())


def among(*values: Any) -> Form:
    """For the values that `Literal` cannot hold."""
    return Form(lambda _: shapes.Constants(values=values))


def read_as(*hints: Hint, exclusive: bool = False) -> Form:
    """A union. If it is `exclusive`, a value must fit only one variant."""
    return Form(lambda marks: _union(_each(hints), marks, exclusive))


def loosely(*hints: Hint) -> Form:
    """These variants, or any value of a JSON type that none of them has."""

    def make(marks: Marks) -> Shape:
        variants = _each(hints)
        taken = {name for variant in variants for name in variant.json_types()}
        others = [bare for bare in _each(_BARE) if taken.isdisjoint(bare.json_types())]
        return _union([*variants, *others], marks)

    return Form(make)


def an_array(prefix: Sequence[Hint], rest: Hint = Any) -> Form:
    return Form(lambda marks: _Array(hints=[*prefix, rest], marks=marks))


def an_object(
    keys: Mapping[str, Hint] | None = None,
    rest: Hint = Any,
    patterns: Mapping[shapes.Matches, Hint] | None = None,
) -> Form:
    hints = {"keys": keys or {}, "rest_hint": rest, "by_pattern": patterns or {}}
    return Form(lambda marks: _Object(marks=marks, **hints))


def has(*keys: str) -> Form:
    return an_object(dict.fromkeys(keys, Any))


class _Array(shapes.Array):
    hints: Sequence[Hint]
    marks: Marks

    @cached_property
    def prefix(self) -> Sequence[Shape]:  # type: ignore[override]
        return _each(self.hints[:-1])

    @cached_property
    def items(self) -> Shape:  # type: ignore[override]
        return shape_of(self.hints[-1])

    @cached_property
    def constraints(self) -> Sequence[Constraint]:  # type: ignore[override]
        return constraints_in(self.marks)


class _Object(shapes.Record):
    keys: Mapping[str, Hint]
    rest_hint: Hint
    by_pattern: Mapping[shapes.Matches, Hint]
    marks: Marks

    @cached_property
    def fields(self) -> Mapping[str, shapes.Field]:  # type: ignore[override]
        fields = {}
        for name, hint in self.keys.items():
            is_optional = isinstance(hint, optional)
            shape = shape_of(hint.hint if is_optional else hint)
            fields[name] = shapes.Field(key=name, shape=shape, required=not is_optional)
        return fields

    @cached_property
    def patterns(self) -> Sequence[tuple[Any, Shape]]:  # type: ignore[override]
        return [(c.pattern, shape_of(hint)) for c, hint in self.by_pattern.items()]

    @cached_property
    def rest(self) -> Shape:  # type: ignore[override]
        return shape_of(self.rest_hint)

    @cached_property
    def constraints(self) -> Sequence[Constraint]:  # type: ignore[override]
        return constraints_in(self.marks)


def constraints_in(marks: Marks) -> list[Constraint]:
    made = (mark.make() if isinstance(mark, _Later) else mark for mark in marks)
    return [mark for mark in made if isinstance(mark, Constraint)]


def _origin(hint: Hint) -> object:
    return get_origin(hint)


def split(hint: Hint) -> tuple[Hint, Marks]:
    """A hint's type, and what `Annotated` says of it."""
    if _origin(hint) is Annotated:
        marks = hint.__metadata__
        return hint.__origin__, [m() if isinstance(m, LambdaType) else m for m in marks]
    return hint, ()


def variants_in(hint: Hint) -> Sequence[Hint]:
    return get_args(hint) if _origin(hint) in (UnionType, typing.Union) else [hint]


def shape_of(hint: Hint) -> Shape:
    if id(hint) not in _made:
        base, marks = split(hint)
        _made[id(hint)] = shape_of_variants(variants_in(base), marks), hint
    return _made[id(hint)][0]


def shape_of_variants(hints: Sequence[Hint], marks: Marks) -> Shape:
    forms = [mark for mark in marks if isinstance(mark, (Form, type))]
    if forms or (len(hints) == 1 and not split(hints[0])[1]):
        return _single((forms or hints)[0], marks)
    return _union(_without_open_sets(_each(hints)), marks)


def _each(hints: Sequence[Hint]) -> list[Shape]:
    return list(map(shape_of, hints))


def _single(hint: Hint, marks: Marks) -> Shape:
    origin, arguments = _origin(hint), get_args(hint)
    if origin is list:
        hint = an_array([], *arguments)
    elif origin is dict:
        hint = an_object(rest=arguments[1])
    elif origin is Literal:
        hint = among(*arguments)
    elif origin is tuple:
        size = length(len(arguments), len(arguments))
        return _Array(hints=[*arguments, Any], marks=[size, *marks], is_tuple=True)
    if isinstance(hint, Form):
        return hint.make(marks)
    if hint is Any:
        return shapes.Anything(constraints=constraints_in(marks))
    if hint in _SCALARS:
        return shapes.Scalar(type=_SCALARS[hint], constraints=constraints_in(marks))
    declared: Shape = hint.__shape__()
    return declared


def _without_open_sets(variants: list[Shape]) -> list[Shape]:
    """`Literal["a"] | str` lists the known values of an open set, and is read as `str`."""
    plain = [v for v in variants if isinstance(v, shapes.Scalar) and not v.constraints]

    def adds_nothing(variant: Shape) -> bool:
        return isinstance(variant, shapes.Constants) and all(
            any(scalar.has_type(value) for scalar in plain) for value in variant.values
        )

    return [variant for variant in variants if not adds_nothing(variant)]


def _union(variants: list[Shape], marks: Marks, exclusive: bool = False) -> Shape:
    constraints, first = constraints_in(marks), variants[0]
    if len(variants) == 1 and not constraints:
        return first
    if len(variants) == 1 and isinstance(first, shapes.Scalar):
        every = [*first.constraints, *constraints]
        return shapes.Scalar(type=first.type, constraints=every)
    return shapes.Union(variants=variants, exclusive=exclusive, constraints=constraints)
