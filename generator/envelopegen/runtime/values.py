"""Text to JSON values and back, with none of the leniency of Python's `json`.

An integer stays the integer that was printed.
"""

from __future__ import annotations

import enum
import json
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Final, Literal, NoReturn, TypeVar

from .errors import ContractError, TooDeep, describe, spell, unexpected

EXACT_INTEGERS = 2.0**53
"""binary64 holds every integer up to this one."""
T = TypeVar("T")
BYTE_ORDER_MARK = "\ufeff"

NonObject = list[Any] | str | float | bool | None
NonArray = dict[str, Any] | str | float | bool | None
"""What else a value may be, where a schema describes one type and does not demand it."""


class RoundedFraction(float):
    """A fraction that binary64 rounds to a whole number, such as 1e-400.

    It is a number like any other, but never an integer, nor equal to one.
    """

    __slots__ = ()
    __hash__ = float.__hash__

    def is_integer(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return not isinstance(other, int) and float(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other


def read_decimal(digits: str) -> float:
    """Read a number that has a point or an exponent."""
    number = float(digits)
    if number % 1.0 > 0.0:  # It is neither whole nor infinite.
        return number
    if not number.is_integer():
        raise ContractError(f"the number {digits[:30]} is too large for binary64")
    # Fifteen digits always survive binary64, unless they are too small for it.
    is_exact = len(digits) < 16 and (number or digits == "0.0")
    return number if is_exact else _read_whole(digits, number)


def _read_whole(digits: str, number: float) -> float:
    """Read a number that is whole as a float, and may have been rounded to be."""
    if not number:
        is_zero = digits.lstrip("-0.")[:1] in ("", "e", "E")
        return number if is_zero else RoundedFraction(number)
    from decimal import Decimal

    printed = Decimal(digits)
    if printed != int(printed):
        return RoundedFraction(number)
    return number if int(printed) == whole(number) else int(printed)


def whole(number: float) -> int:
    """The integer that a whole float is written as. For 1e23, `int` gives another."""
    if -EXACT_INTEGERS <= number <= EXACT_INTEGERS:
        return int(number)
    from decimal import Decimal

    return int(Decimal(repr(number)))


def as_written(number: float) -> float:
    """A number to compare, so that 1e23 equals the integer with 23 zeros."""
    return whole(number) if type(number) is float and number.is_integer() else number


def is_multiple(value: float, step: float) -> bool:
    """Divide as the decimals were written, so that 0.3 is a multiple of 0.1."""
    if isinstance(value, int) and isinstance(step, int):
        return value % step == 0
    from fractions import Fraction

    return value - value == 0 and Fraction(repr(value)) % Fraction(repr(step)) == 0


class Absent(enum.Enum):
    """The type of `ABSENT`."""

    ABSENT = "ABSENT"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Final = Absent.ABSENT
"""An optional key that is not there, where `None` would mean a JSON null."""


class Misfit:
    """With `strict=False`, stands in for an item or a record that is of no known kind.

    Reading from it raises the `ContractError` that says why.
    """

    __error__: ContractError

    def __init__(self, printed: Any) -> None:
        self.__printed__ = printed

    def to_dict(self) -> Any:
        """The JSON value that was printed."""
        return self.__printed__

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "to_text":  # These are only probed for.
            raise AttributeError(name)
        self.__refuse()

    def __refuse(self, *_: object) -> NoReturn:
        raise self.__error__.with_traceback(None)

    __iter__ = __len__ = __getitem__ = __refuse

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Misfit) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        is_missing = self.__printed__ is ABSENT
        return f"Misfit({'ABSENT' if is_missing else spell(self.__printed__)})"


class Several:
    """A result that holds outcomes, and is not one itself."""

    __slots__ = ()

    def in_order(self) -> Iterator[Any]:
        """Its outcomes and lines of prose."""
        raise NotImplementedError

    def converted(self, convert: Callable[[Any], Any]) -> Several:
        """A copy, with each outcome converted."""
        raise NotImplementedError


def in_order(result: Any) -> Iterator[Any]:
    return result.in_order() if isinstance(result, Several) else iter((result,))


def converted(result: Any, convert: Callable[[Any], Any]) -> Any:
    return result.converted(convert) if isinstance(result, Several) else convert(result)


class Records(list[T], Several):
    """The records of a stream. `dumps` writes them one to a line."""

    __slots__ = ()

    def in_order(self) -> Iterator[T]:
        return iter(self)

    def converted(self, convert: Callable[[Any], Any]) -> Records[Any]:
        return Records(map(convert, self))


def _refuse_constant(word: str) -> NoReturn:
    raise ContractError(f"expected JSON, found {word}, which is not a JSON number")


_DECODER: Any = json.JSONDecoder(
    parse_float=read_decimal, parse_constant=_refuse_constant
)

scan: Callable[[str, int], tuple[Any, int]] = _DECODER.scan_once
"""Read the value at an offset; return it and where it ends."""


def as_text(stdout: str | bytes) -> str:
    """All that a channel holds, without a leading byte-order mark."""
    return decoded(stdout).removeprefix(BYTE_ORDER_MARK)


def decoded(stdout: str | bytes) -> str:
    if isinstance(stdout, str):
        return stdout
    try:
        return str(stdout, "utf-8")
    except UnicodeDecodeError as error:
        raise not_utf8(error) from None
    except TypeError:
        found = type(stdout).__name__
        raise TypeError(f"stdout must be str or bytes, not {found}") from None


def not_utf8(error: UnicodeDecodeError) -> ContractError:
    found = f"the byte 0x{error.object[error.start]:02x} at offset {error.start}"
    return unexpected("UTF-8", found, "not-utf8")


def is_blank(text: str) -> bool:
    return not text.lstrip(" \t\r\n")


def loads(text: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _explain(error, first_line) from None
    except ContractError:
        raise
    except ValueError:
        raise ContractError("an integer has more digits than Python reads") from None
    except RecursionError:
        raise TooDeep from None


def _explain(error: json.JSONDecodeError, first_line: int) -> ContractError:
    rest = error.doc[error.pos : error.pos + 40]
    if rest.startswith(BYTE_ORDER_MARK):
        return unexpected("JSON", "a byte-order mark")
    if is_blank(error.doc):
        return unexpected("JSON", "no output")
    if error.msg.startswith("Unterminated") or _is_unfinished(error):
        cut = ContractError("expected more JSON, but the text is cut off")
        cut.kind = "cut-off"
        return cut
    number = first_line + error.lineno - 1
    line = f"line {number}, " if "\n" in error.doc.rstrip() else ""
    expected = "nothing after the value" if error.msg == "Extra data" else "JSON"
    cause = "a terminal code in " if rest.startswith("\x1b") else ""
    return unexpected(expected, f"{cause}{spell(rest)} at {line}column {error.colno}")


def _is_unfinished(error: json.JSONDecodeError) -> bool:
    """Whether the text ends where the fault is, or in the middle of that token."""
    rest = error.doc[error.pos : error.pos + 8]
    if not rest or not error.pos or error.msg == "Extra data":
        return not rest
    is_word = any(word.startswith(rest) for word in ("true", "false", "null"))
    is_escape = "uXXXX" in error.msg and len(rest) <= len("uXXXX") and '"' not in rest
    return is_word or is_escape or rest.lower() in ("-", ".", "e", "e+", "e-")


def identity(value: Any) -> Hashable:
    """A key under which equal JSON values meet: 1 is 1.0, and true is neither."""
    if isinstance(value, dict):
        return frozenset(zip(value, map(identity, value.values()), strict=True))
    if isinstance(value, list):
        return (list, *map(identity, value))
    if type(value) is float:
        return as_written(value)
    return (bool, value) if isinstance(value, bool) else value


def plain(value: Any) -> Any:
    """Turn a value that may hold models into dicts and lists."""
    if isinstance(value, dict):
        return dict(zip(value, map(plain, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value.to_dict() if hasattr(value, "to_dict") else value


def with_extra(data: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    """Add a model's unknown keys. Refuse a key that is also an attribute."""
    whole = data | extra
    if len(whole) < len(data) + len(extra):
        key = next(key for key in data if key in extra)
        raise ContractError(f"the key {spell(key)} is both an attribute and in extra")
    return whole


def _to_dict(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    raise TypeError(f"found {describe(value)}")


def _encoder(indent: int | None) -> Callable[[Any], str]:
    return json.JSONEncoder(
        indent=indent,
        separators=(",", ":" if indent is None else ": "),
        allow_nan=False,
        check_circular=False,
        default=_to_dict,
    ).encode


_encode = _encoder(None)


def dumps(value: Any, *, indent: int | None = None) -> str:
    """Write what `parse` returned, or any model, as the program would print it."""
    encode = _encode if indent is None else _encoder(indent)

    def line(record: Any) -> str:
        if hasattr(record, "to_dict"):
            return encode(record.to_dict()) + "\n"
        return record.to_text() if hasattr(record, "to_text") else encode(record) + "\n"

    try:
        if hasattr(value, "to_text") and not hasattr(value, "to_dict"):
            return str(value.to_text())
        if isinstance(value, Several):
            return "".join(map(line, value.in_order()))
        return encode(value)
    except RecursionError:
        raise TooDeep from None
    except (AttributeError, TypeError, ValueError) as error:
        raise ContractError(f"cannot be written as JSON: {error}") from None
