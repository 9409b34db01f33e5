"""The bases of generated classes, and how a class's annotations become a shape.

A class only declares. `Annotated` holds its *marks*: a *constraint* narrows the type beside
it, and a *form* replaces a type that cannot say enough. Whatever holds another shape is
worked out only when it is needed, since shapes may be recursive. A mark that names a class
stands in a lambda.
"""

from __future__ import annotations

import dataclasses
import re
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import LambdaType, NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin

from . import shapes
from .errors import TooDeep
from .interpreter import read
from .shapes import MISFIT, Constraint, Field, Node, Record, Shape
from .values import ABSENT, Absent, plain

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
T = TypeVar("T")
M = TypeVar("M", bound="Model")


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


class _Declaration:
    """The class that holds some annotations, and the module to evaluate them in."""

    def __init__(self, holder: type) -> None:
        self.holder = holder
        self._module = vars(sys.modules[holder.__module__])
        self._hints = self._module.setdefault("__hints__", {})
        """Many attributes of a module have one type."""

    def hint(self, name: str) -> Any:
        """The class's own names are out of scope, so an attribute hides nothing."""
        text = self.holder.__annotations__[name]
        if text not in self._hints:
            self._hints[text] = eval(text, self._module)
        hint = self._hints[text]
        return get_args(hint)[0] if name.startswith("__") else hint  # of a ClassVar


class _ModelShape(Record):
    """The shape of a dataclass, worked out when it is first needed."""

    declaration: _Declaration

    @cached_property
    def _extra(self) -> Any:
        return shape_of(self.declaration.hint("extra"))

    @cached_property
    def fields(self) -> Mapping[str, Field]:  # type: ignore[override]
        declared = dataclasses.fields(self.declaration.holder)
        fields = [self._field(f.name, f.default) for f in declared if f.name != "extra"]
        return {field.key: field for field in fields} | dict(self._extra.fields)

    def _field(self, attribute: str, default: Any) -> Field:
        base, marks = split(self.declaration.hint(attribute))
        # A default is also how a key that has only one value gets it in the constructor.
        is_optional = default is ABSENT or (
            default is None and base not in (None, NoneType)
        )
        absence = (Absent if default is ABSENT else NoneType) if is_optional else Absent
        hints = [hint for hint in variants_in(base) if hint is not absence]
        return Field(
            key=next((m.name for m in marks if isinstance(m, key)), attribute),
            shape=shape_of_variants(hints, marks),
            required=not is_optional,
            attribute=attribute,
            absent=default,
        )

    @cached_property
    def patterns(self) -> Sequence[tuple[Any, Shape]]:  # type: ignore[override]
        return list(self._extra.patterns)

    @cached_property
    def rest(self) -> Any:  # type: ignore[override]
        return self._extra.rest

    @cached_property
    def constraints(self) -> Sequence[Constraint]:  # type: ignore[override]
        if "__checks__" not in self.declaration.holder.__annotations__:
            return ()
        return constraints_in(split(self.declaration.hint("__checks__"))[1])

    @cached_property
    def writer(self) -> Callable[[Any], dict[str, Any]]:
        from .compiling import writer

        holder, to_dict = self.declaration.holder, writer(self)
        if "to_dict" not in vars(holder):  # That saves a call for each object.
            setattr(holder, "to_dict", to_dict)  # noqa: B010
        return to_dict


class Model:
    """The base of each generated dataclass."""

    __slots__ = ()
    __record__: ClassVar[_ModelShape]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        is_generated = Model in cls.__bases__
        declaration = _Declaration(cls) if is_generated else cls.__record__.declaration
        cls.__record__ = _ModelShape(model=cls, declaration=declaration)

    @classmethod
    def __shape__(cls) -> Shape:
        return cls.__record__

    @classmethod
    def from_dict(cls: type[M], data: Any) -> M:  # noqa: PYI019
        """Read a JSON object, or raise `ContractError`."""
        fast_path = cls.__record__.compiled
        try:
            model: M = fast_path(data, None) if fast_path else MISFIT
        except RecursionError:
            raise TooDeep from None
        return read(cls.__record__, data) if model is MISFIT else model

    def to_dict(self) -> dict[str, Any]:
        return self.__record__.writer(self)

    def __repr__(self) -> str:
        """Leaves out absent keys, and an empty `extra`."""
        pairs = []
        for field in dataclasses.fields(self):  # type: ignore[arg-type]
            value = getattr(self, field.name)
            is_absent = value is ABSENT or (value is None and field.default is None)
            if not is_absent and (value or field.name != "extra"):
                pairs.append(f"{field.name}={value!r}")
        return f"{type(self).__qualname__}({', '.join(pairs)})"


class Declared:
    """A class that declares a shape other than a record, as `value` or `__holds__`."""

    __slots__ = ()
    __declaration__: ClassVar[_Declaration]
    __made__: ClassVar[Shape | None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__bases__[-1].__module__ == __name__ != cls.__module__:
            cls.__declaration__ = _Declaration(cls)

    @classmethod
    def __shape__(cls) -> Shape:
        if cls.__made__ is None:
            name = "__holds__" if issubclass(cls, Collection) else "value"
            cls.__made__ = shape_of(cls.__declaration__.hint(name))
        return cls.__made__


class Check(Declared):
    """Gives a shape a name, so that others can refer to it. It has no instances."""

    @classmethod
    def from_dict(cls, data: Any) -> Any:
        return read(cls.__shape__(), data)


class Collection(Declared):
    """The base of an outcome that is a list or a dict."""

    __slots__ = ()

    @classmethod
    def from_dict(cls: type[T], data: Any) -> T:  # noqa: PYI019
        made: Any = cls
        collection: T = made(read(made.__shape__(), data))
        return collection

    def to_dict(self) -> Any:
        return _written(self, self.copy())  # type: ignore[attr-defined]


class Value(Declared):
    """The base of an outcome that is any other JSON."""

    __slots__ = ()

    @classmethod
    def from_dict(cls: type[T], data: Any) -> T:  # noqa: PYI019
        made: Any = cls
        outcome: T = made(value=read(made.__shape__(), data))
        return outcome

    def to_dict(self) -> Any:
        return _written(self, self.value)  # type: ignore[attr-defined]


def _written(outcome: Declared, value: Any) -> Any:
    from .compiling import holds_models

    return plain(value) if holds_models(outcome.__shape__()) else value
