"""The steps that generated readers are built from."""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from copy import copy
from typing import Any, TypeVar

from ._errors import (
    FAULTS,
    ContractError,
    TooDeep,
    closest,
    located,
    mismatch,
    not_among,
)

T = TypeVar("T")
Reader = Callable[[Any], T]


def string(value: Any) -> str:
    if type(value) is not str:
        raise mismatch("a string", value)
    return value


def integer(value: Any, expected: str = "an integer") -> int:
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer():
        return int(value)
    raise mismatch(expected, value)


def anything(value: Any) -> Any:
    return value


def identity(value: Any) -> Hashable:
    """A key under which equal JSON values meet: 1 is 1.0, and true is neither."""
    if isinstance(value, dict):
        return frozenset(zip(value, map(identity, value.values()), strict=True))
    if isinstance(value, list):
        return (list, *map(identity, value))
    return (bool, value) if isinstance(value, bool) else value


def among(*allowed: Any) -> Reader[Any]:
    """Make a reader for a closed set of any JSON values."""
    by_identity = {identity(value): value for value in allowed}

    def read(value: Any) -> Any:
        key = identity(value)
        if key not in by_identity:
            raise not_among(allowed, value)
        return value if isinstance(value, dict | list) else by_identity[key]

    return read


def is_unique(items: list[Any]) -> bool:
    return len(set(map(identity, items))) == len(items)


def is_multiple(value: float, step: float) -> bool:
    """Divide as the decimals were written, so that 0.3 is a multiple of 0.1."""
    if isinstance(value, int) and isinstance(step, int):
        return value % step == 0
    from fractions import Fraction

    return value - value == 0 and Fraction(repr(value)) % Fraction(repr(step)) == 0


def each(read: Reader[T], value: Any, start: int = 0) -> list[T]:
    """Read the items of an array, from `start` on."""
    if not isinstance(value, list):
        raise mismatch("an array", value)
    items: list[T] = []
    try:
        for item in value[start:] if start else value:
            items.append(
                read(item)
            )  # noqa: PERF401, RUF100 (the length locates a fault)
    except FAULTS as error:
        raise located(error, start + len(items)) from None
    return items


def strings(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise mismatch("an array", value)
    for item in value:
        if type(item) is not str:
            return each(string, value)
    return value


def at(step: str | int, read: Reader[T], value: Any) -> T:
    """Read the value of one key or index."""
    try:
        return read(value)
    except FAULTS as error:
        raise located(error, step) from None


def each_value(read: Reader[T], value: Any, known: Container[str] = ()) -> dict[str, T]:
    """Read the values of an object, but for the known keys."""
    if not isinstance(value, dict):
        raise mismatch("an object", value)
    values: dict[str, T] = {}
    key = ""
    try:
        for key, item in value.items():
            if key not in known:
                values[key] = read(item)
    except FAULTS as error:
        raise located(error, key) from None
    return values


def unknown(data: dict[str, Any], known: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in known}


def each_key(read: Reader[object], data: Iterable[str]) -> None:
    for key in data:
        try:
            read(key)
        except ContractError as error:
            raise ContractError(f"bad key: {error.problem}", (key,)) from None


def forbidden(value: Any) -> Any:
    raise mismatch("nothing here", value)


def attempt(read: Reader[T], value: Any) -> T | ContractError:
    """Return the value read, or the reason that it does not fit."""
    try:
        return read(value)
    except TooDeep:
        raise
    except ContractError as error:
        return error


def fits(read: Reader[object], value: Any) -> bool:
    return not isinstance(attempt(read, value), ContractError)


def _fitting(value: Any, variants: Sequence[Reader[Any]]) -> list[Any]:
    results = [attempt(read, value) for read in variants]
    found = [result for result in results if not isinstance(result, ContractError)]
    if not found:
        raise closest(results, value)
    return found


def any_of(value: Any, *variants: Reader[Any]) -> Any:
    """Read as the variant that fits and leaves the fewest keys unknown."""
    found = _fitting(value, variants)
    if not isinstance(value, dict):
        return found[0]
    return min(found, key=lambda result: len(getattr(result, "extra", value)))


def one_of(value: Any, *variants: Reader[Any]) -> Any:
    """Read as the only variant that fits."""
    found = _fitting(value, variants)
    if len(found) > 1:
        raise mismatch(f"a value that fits one variant, not {len(found)}", value)
    return found[0]


_memories: dict[int, dict[tuple[object, int], Any]] = {}


def remembered(read: Reader[T]) -> Reader[T]:
    """Let a reader that may meet one value many times read it once.

    Without this, trying the variants of a recursive shape takes exponential time. The
    memory lasts for the outermost call, during which no value can be freed or changed.
    """

    def recall(value: Any) -> T:
        if not isinstance(value, dict | list):
            return read(value)
        thread = get_ident()
        memory = _memories.get(thread)
        if memory is None:
            _memories[thread] = {}
            try:
                return read(value)
            finally:
                del _memories[thread]
        key = (read, id(value))
        if key not in memory:
            memory[key] = attempt(read, value)
        result: T | ContractError = memory[key]
        if isinstance(result, ContractError):
            raise copy(result)
        return result

    return recall
