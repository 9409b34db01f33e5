"""Trying variants, for the unions that nothing quicker can tell apart."""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, TypeVar, cast

from ._errors import (
    ContractError,
    TooDeep,
    closest,
    located,
    mismatch,
    missing,
    not_among,
)
from ._values import Reader

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_memories: dict[int, dict[object, tuple[Any, Any]]] = {}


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


def remembered(read: F) -> F:
    """Let a reader that may meet one value many times read it once.

    Without this, trying the variants of a recursive shape takes exponential time. The
    value is the last argument, and the memory lasts for the outermost call.
    """

    def recall(*args: Any) -> Any:
        thread = get_ident()
        memory = _memories.get(thread)
        if memory is None:
            try:
                _memories[thread] = {}
                return read(*args)
            finally:
                del _memories[thread]
        key = (read, args[:-1], id(args[-1]))
        if key not in memory:  # keeping the value keeps its id from being reused
            try:
                memory[key] = read(*args), args
            except ContractError as error:
                memory[key] = error.with_traceback(None), args
        result = memory[key][0]
        if isinstance(result, ContractError):
            raise copy(result)
        return result

    return cast("F", recall)


@remembered
def _fitting(variants: tuple[Reader[T], ...], value: Any) -> list[T]:
    found, errors = [], []
    for read in variants:
        try:
            result = read(value)
        except TooDeep:
            raise
        except ContractError as error:
            errors.append(error)
        else:
            found.append(result)
    if not found:
        raise closest(errors, value)
    return found


def any_of(value: Any, *variants: Reader[Any]) -> Any:
    """Read as the variant that fits and leaves the fewest keys unknown."""
    found = _fitting(variants, value)
    if not isinstance(value, dict):
        return found[0]
    return min(found, key=lambda result: len(getattr(result, "extra", value)))


def one_of(value: Any, *variants: Reader[Any]) -> Any:
    """Read as the only variant that fits."""
    found = _fitting(variants, value)
    if len(found) > 1:
        raise mismatch(f"a value that fits one variant, not {len(found)}", value)
    return found[0]


def wrong_tag(data: dict[str, Any], key: str, tags: Sequence[object]) -> ContractError:
    return located(not_among(tags, data[key]) if key in data else missing(), key)
