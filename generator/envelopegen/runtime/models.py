"""The bases of generated classes. A class only declares, and these read and write it."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import NoneType
from typing import Any, ClassVar, TypeVar, get_args

from ._errors import TooDeep
from ._json import ABSENT, Absent, plain
from .interpreter import read
from .marks import constraints_in, key, shape_of, shape_of_variants, split, variants_in
from .shapes import MISFIT, Constraint, Field, Record, Shape

T = TypeVar("T")
M = TypeVar("M", bound="Model")


class _Declaration:
    """The class that holds some annotations, and the module to evaluate them in."""

    def __init__(self, holder: type) -> None:
        self.holder = holder
        self._module = vars(sys.modules[holder.__module__])

    def hint(self, name: str) -> Any:
        """The class's own names are out of scope, so an attribute hides nothing."""
        text = self.holder.__annotations__[name]
        hints = self._module.setdefault(
            "__hints__", {}
        )  # Many attributes have one type.
        if text not in hints:
            hints[text] = eval(text, self._module)
        hint = hints[text]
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
