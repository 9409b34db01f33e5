"""Text to JSON values and back, with none of the leniency of Python's `json`."""

from __future__ import annotations

import enum
import json
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Final, Literal, NoReturn, TypeVar

from ._errors import ContractError, TooDeep, describe, spell, unexpected
from ._numbers import as_written, read_decimal

T = TypeVar("T")
BYTE_ORDER_MARK = "\ufeff"

NonObject = list[Any] | str | float | bool | None
NonArray = dict[str, Any] | str | float | bool | None
"""What else a value may be, where a schema describes one type and does not demand it."""


class Absent(enum.Enum):
    """The type of `ABSENT`."""

    ABSENT = "ABSENT"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Final = Absent.ABSENT
"""An optional key that is not there, where `None` would mean a JSON null."""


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
