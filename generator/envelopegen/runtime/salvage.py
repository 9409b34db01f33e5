"""Reads a value that does not fit its shape, so that a fault costs only the part that has it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from itertools import islice
from typing import Any

from .compiling import holds_models
from .dispatch import best, candidates, fixed_values
from .errors import ContractError
from .interpreter import Fault, Interpreter
from .shapes import MISFIT, Anything, Array, Never, Record, Shape, Union
from .values import ABSENT, Misfit, identity, plain, with_extra

_MEMBERS_COMPARED = 100
"""So many items of a list or map are enough to show what it holds."""


class Salvage(Interpreter):
    """Its result is `MISFIT` only if no part of the value can be given with its true type."""

    def __init__(self) -> None:
        super().__init__(finds_all=True)
        self._strict = Interpreter()
        self._lost: dict[Any, Misfit] = {}
        """The members that cannot be read, of the object or array in hand."""
        self._misfits: list[tuple[Misfit, Fault]] = []

    def errors(self) -> list[ContractError]:
        """Those of all faults. Call it last, when their paths are whole."""
        errors = {fault: fault.as_error() for fault in self.faults}
        for misfit, fault in self._misfits:
            misfit.__error__ = errors[fault]
        # A condition may repeat what a key's own shape says.
        return list({(e.path, e.problem): e for e in errors.values()}.values())

    def _trial(self, shape: Shape, value: Any) -> tuple[Any, list[Fault], Any]:
        return self._strict._trial(shape, value)

    @contextmanager
    def _losses(self) -> Iterator[dict[Any, Misfit]]:
        outer, self._lost = self._lost, {}
        yield self._lost
        self._lost = outer

    def _lose(self, step: Any, printed: Any, faults: Sequence[Fault]) -> Misfit:
        cause = next((f for f in faults if f.kind != "constraint"), faults[0])
        misfit = self._lost[step] = Misfit(printed)
        self._misfits.append((misfit, cause))
        return misfit

    def _member(self, holder: Shape, step: Any, shape: Shape, value: Any) -> Any:
        start = len(self.faults)
        result = super()._member(holder, step, shape, value)
        if result is not MISFIT:
            return result
        is_open_type = isinstance(holder, Record) and not holder.patterns
        if isinstance(shape, Never) and is_open_type:
            return value[step]  # A key that is not allowed has the type `Any`.
        return self._lose(step, value[step], self.faults[start:])

    def _lacks(self, key: str, holder: Shape, source: Any) -> None:
        super()._lacks(key, holder, source)
        self._lose(key, ABSENT, self.faults[-1:])

    def _constraints(self, host: Shape, value: Any) -> None:
        if host.constraints:
            with self._losses():  # A broken constraint leaves the type true.
                super()._constraints(host, value)

    def _array(self, array: Array, value: Any) -> Any:
        with self._losses() as lost:
            items = super()._array(array, value)
        if array.is_tuple:
            return MISFIT if lost or len(value) != len(array.prefix) else items
        shapes = (_shape_of_member(array, index) for index in lost)
        return items if all(map(_takes_misfit, shapes)) else MISFIT

    def _record(self, record: Record, value: Any) -> Any:
        with self._losses() as lost:
            result = super()._record(record, value)
        others = [key for key in lost if key in value and not _attribute(record, key)]
        is_whole = all(_takes_misfit(_shape_of_member(record, k)) for k in others)
        if not record.model:
            return result if is_whole and not (record.fields and others) else MISFIT
        for key in record.fields.keys() & value.keys():
            if not _attribute(record, key):
                result.extra[key] = value[key]
        losses = {name: lost[k] for k in lost if (name := _attribute(record, k))}
        if not is_whole:
            losses["extra"] = Misfit(plain(result.extra))
            cause = next(f for m, f in reversed(self._misfits) if m is lost[others[0]])
            self._misfits.append((losses["extra"], cause))
        if not losses:
            return result
        kept = {n: getattr(result, n) for n in _attributes(record) if n not in losses}
        return _damaged(record.model, kept, losses)

    def _union(self, union: Union, value: Any) -> Any:
        result, faults, _ = self._trial(union, value)
        if not faults:
            return result
        start = len(self.faults)
        self._constraints(union, value)
        trials = [self._trial(variant, value) for variant in candidates(union, value)]
        fitting = [result for result, misses, _ in trials if not misses]
        typed = [leaf for leaf in union.leaves if leaf.has_type(value)]
        if len(typed) > 1 and isinstance(value, (dict, list)) and not fitting:
            typed = [typed[index] for index in likeliest(typed, value, self.fits)]
            typed = typed if len(typed) == 1 else []
        if fitting:
            result = best(fitting, value)
        else:
            result = self.read(typed[0], value) if typed else MISFIT
        if len(self.faults) == start or (result is MISFIT and not typed):
            self.faults.append(copy(faults[0]))
        return result


def _attribute(record: Record, key: str) -> str:
    return record.fields[key].attribute if key in record.fields else ""


def _attributes(record: Record) -> list[str]:
    return [*(f.attribute for f in record.fields.values() if f.attribute), "extra"]


def _shape_of_member(holder: Array | Record, step: Any) -> Shape:
    if isinstance(holder, Record):
        shape: Shape = holder.shapes_of_key(step)[0]
        return shape
    return holder.prefix[step] if step < len(holder.prefix) else holder.items


@cache
def _takes_misfit(shape: Shape) -> bool:
    """Any use of a model asks for an attribute. A scalar may be compared or printed unasked."""
    return holds_models(shape) and not getattr(shape, "is_tuple", False)


def likeliest(
    shapes: Sequence[Shape],
    value: Any,
    fits: Callable[[Shape, Any], bool],
    ruled_out: Collection[int] = (),
) -> list[int]:
    """The indexes of the shapes that a value was surely or possibly meant as.

    A shape is dropped if its tag fails, if nothing of it is there, or if all that speaks
    for it speaks for another too, and something more.
    """
    signs = [_signs(shape, value, fits) for shape in shapes]
    out = {i for i, shape in enumerate(shapes) if _tag_fails(shape, shapes, value)}
    out.update(ruled_out)
    return [
        index
        for index, own in enumerate(signs)
        if own
        and index not in out
        and not any(own < other for other in signs)
        and not any(own == signs[other] for other in out)
    ]


def _signs(shape: Shape, value: Any, fits: Callable[[Shape, Any], bool]) -> set[Any]:
    """What speaks for a shape: each of its keys that is there, and each that also fits."""
    if isinstance(shape, Union):
        return set().union(*(_signs(leaf, value, fits) for leaf in shape.leaves))
    if isinstance(shape, (Anything, Never)) or not shape.has_type(value):
        return set()
    if not isinstance(shape, (Record, Array)):
        return {("type",), ("value",)} if fits(shape, value) else {("type",)}
    signs: set[Any] = set()
    fields = shape.fields if isinstance(shape, Record) else {}
    for key, field in fields.items():
        if key in value and not isinstance(field.shape, Never):
            signs.update(
                [key, ("fits", key)] if fits(field.shape, value[key]) else [key]
            )
    steps = value if isinstance(value, dict) else range(len(value))
    for step in islice((s for s in steps if s not in fields), _MEMBERS_COMPARED):
        inner = _signs(_shape_of_member(shape, step), value[step], fits)
        signs.update(("member", sign) for sign in inner)
    return signs


def _tag_fails(shape: Shape, rivals: Sequence[Shape], value: Any) -> bool:
    """A tag is a key with one value, or with a set of values that differs from a rival's."""
    if not (isinstance(shape, Record) and isinstance(value, dict)):
        return False
    for key, field in shape.fields.items():
        if isinstance(field.shape, Never) and key in value:
            return True
        own = fixed_values(shape, key)
        if own and not (key in value and field.shape.has_type(value[key])):
            sets = [values for rival in rivals if (values := fixed_values(rival, key))]
            if len(own) == 1 or len({frozenset(map(identity, s)) for s in sets}) > 1:
                return True
    return False


class _Damaged:
    """A model with attributes that raise. Their slots are unset.

    `__getattr__` on the models themselves would slow every read of an attribute.
    """

    __model__: Any
    __losses__: dict[str, Misfit] = {}  # noqa: RUF012

    def __getattr__(self, name: str) -> Any:
        if name in self.__losses__:
            raise self.__losses__[name].__error__.with_traceback(None)
        raise AttributeError(
            f"{type(self).__name__!r} object has no attribute {name!r}"
        )

    def __held__(self, name: str) -> Any:
        try:
            return getattr(self, name)
        except ContractError:
            return self.__losses__[name]

    def to_dict(self) -> dict[str, Any]:
        data = {}
        for key, field in self.__model__.__record__.fields.items():
            held = self.__held__(field.attribute) if field.attribute else ABSENT
            if field.required or held is not field.absent:
                data[key] = plain(held)
        data = {key: item for key, item in data.items() if item is not ABSENT}
        return with_extra(data, plain(self.__held__("extra")))

    def __repr__(self) -> str:
        shown = object.__new__(self.__model__)
        for name in _attributes(self.__model__.__record__):
            setattr(shown, name, self.__held__(name))
        return repr(shown)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, self.__model__) and self.to_dict() == other.to_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        """For `copy` and `pickle`."""
        held = {n: self.__held__(n) for n in _attributes(self.__model__.__record__)}
        losses = {n: item for n, item in held.items() if isinstance(item, Misfit)}
        kept = {n: item for n, item in held.items() if n not in losses}
        return _damaged, (self.__model__, kept, losses)


@cache
def _damaged_class(model: type) -> type:
    names = {"__module__": model.__module__, "__model__": model}
    return type(model.__name__, (_Damaged, model), names)


def _damaged(model: type, kept: dict[str, Any], losses: dict[str, Misfit]) -> Any:
    damaged: Any = object.__new__(_damaged_class(model))
    for name, item in (kept | {"__losses__": losses}).items():
        setattr(damaged, name, item)
    return damaged
