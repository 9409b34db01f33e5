"""The steps that generated readers are built from."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from ._errors import (
    FAULTS,
    ContractError,
    located,
    mismatch,
    missing,
    not_among,
    spell,
    spell_choice,
)
from ._numbers import as_written, whole

T = TypeVar("T")
Reader = Callable[[Any], T]

new = object.__new__
"""Makes an instance with its slots empty, at twice the speed of a keyword `__init__`."""


def string(value: Any) -> str:
    if type(value) is not str:
        raise mismatch("a string", value)
    return value


def integer(value: Any, expected: str = "an integer") -> int:
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer():
        return whole(value)
    raise mismatch(expected, value)


def anything(value: Any) -> Any:
    return value


def identity(value: Any) -> Hashable:
    """A key under which equal JSON values meet: 1 is 1.0, and true is neither."""
    if isinstance(value, dict):
        return frozenset(zip(value, map(identity, value.values()), strict=True))
    if isinstance(value, list):
        return (list, *map(identity, value))
    if type(value) is float:
        return as_written(value)
    return (bool, value) if isinstance(value, bool) else value


def among(*allowed: Any) -> Reader[Any]:
    """Make a reader for a closed set of any JSON values."""
    by_identity = {identity(value): value for value in allowed}

    def read(value: Any) -> Any:
        key = value if type(value) is str else identity(value)
        if key not in by_identity:
            raise not_among(allowed, value)
        return by_identity[key] if type(value) is float else value

    return read


def is_unique(items: list[Any]) -> bool:
    return len(set(map(identity, items))) == len(items)


def unique(value: Any) -> Any:
    """Pass a value on, unless it is an array with a repeated item."""
    if isinstance(value, list) and not is_unique(value):
        raise mismatch("no repeated items", value)
    return value


def is_multiple(value: float, step: float) -> bool:
    """Divide as the decimals were written, so that 0.3 is a multiple of 0.1."""
    if isinstance(value, int) and isinstance(step, int):
        return value % step == 0
    from fractions import Fraction

    return value - value == 0 and Fraction(repr(value)) % Fraction(repr(step)) == 0


def each(read: Reader[T], value: Any) -> list[T]:
    """Read the items of an array."""
    if not isinstance(value, list):
        raise mismatch("an array", value)
    items: list[T] = []
    try:
        for item in value:
            result = read(item)
            items.append(result)
    except FAULTS as error:
        raise located(error, len(items)) from None
    return items


def strings(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise mismatch("an array", value)
    for item in value:
        if type(item) is not str:
            return each(string, value)
    return value


def at(step: str | int, read: Reader[T], value: Any, known: Collection[str] = ()) -> T:
    """Read the value of one key or index."""
    try:
        return read(value)
    except FAULTS as error:
        raise located(error, step, known) from None


def each_value(
    read: Reader[T], value: Any, known: Collection[str] = ()
) -> dict[str, T]:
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
        raise located(error, key, known) from None
    return values


def unknown(data: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in known}


def by_position(value: list[Any], *readers: Reader[Any]) -> list[Any]:
    """Read each item with its own reader. The last reader takes the rest."""
    last = len(readers) - 1
    return [at(i, readers[min(i, last)], item) for i, item in enumerate(value)]


def by_pattern(
    data: dict[str, Any],
    known: Collection[str],
    rest: Reader[Any],
    *patterns: tuple[Callable[[str], object], Reader[Any]],
) -> dict[str, Any]:
    """Read each value that is not known, with the reader of each pattern that its key matches."""
    values = {}
    for key, value in unknown(data, known).items():
        readers = [read for matches, read in patterns if matches(key)] or [rest]
        for read in reversed(readers):
            values[key] = at(key, read, value, known)
    return values


def each_outside(
    covered: Collection[str | int], read: Reader[object], value: Any
) -> None:
    """Check the values of the keys or indexes that are not covered."""
    steps = value if isinstance(value, dict) else range(len(value))
    for step in steps:
        if step not in covered:
            at(step, read, value[step])


def lacking(key: str, reason: str = "") -> ContractError:
    return located(missing(reason), key)


def demand_some(
    data: dict[str, Any], keys: Sequence[str], *, only_one: bool = False
) -> None:
    found = [spell(key) for key in keys if key in data]
    if not found or (only_one and len(found) > 1):
        wanted = f"{'exactly' if only_one else 'at least'} one of the keys {spell_choice(keys)}"
        raise ContractError(f"expected {wanted}, found {' and '.join(found) or 'none'}")


def given(reason: str, check: Reader[object], value: Any) -> None:
    """Run a check that applies only in some cases, and name the case if it fails."""
    try:
        check(value)
    except ContractError as error:
        expected, found, rest = error.problem.partition(", found ")
        error.problem = f"{expected}{reason}{found}{rest}" if found else error.problem
        raise


def each_key(read: Reader[object], data: Iterable[str]) -> None:
    for key in data:
        try:
            read(key)
        except ContractError as error:
            raise ContractError(f"bad key: {error.problem}", (key,)) from None


def forbidden(value: Any) -> Any:
    raise mismatch("nothing here", value)
