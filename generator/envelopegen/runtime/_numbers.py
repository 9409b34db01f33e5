"""JSON numbers in Python. An integer stays the integer that was printed."""

from __future__ import annotations

from ._errors import ContractError

EXACT_INTEGERS = 2.0**53
"""binary64 holds every integer up to this one."""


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
