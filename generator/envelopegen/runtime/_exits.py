"""Which exit statuses an outcome allows, and which mean that the program was killed."""

from __future__ import annotations

from typing import Literal

from ._errors import ContractError, either, unexpected

Exit = tuple[int, ...] | Literal["any", "nonzero"]

_WINDOWS_CRASHES = 0xC0000000
SHELL_SIGNALS = range(130, 144)
"""A shell or a container reports a signal as 128 plus its number: SIGINT to SIGTERM."""


def was_killed(code: int | None, *, finished: bool = True) -> bool:
    """Whether a status means that the program did not end by itself.

    A program may also choose a shell's status for a signal. It is believed if its output
    is `finished`: a whole document, or a stream with its final record.
    """
    if code is None:
        return False
    return not 0 <= code < _WINDOWS_CRASHES or (not finished and code in SHELL_SIGNALS)


def allows(exit: Exit, code: int | None, *, finished: bool = True) -> bool:
    """Only a list allows the status of a program that was killed."""
    if code is None:
        return True
    if isinstance(exit, tuple):
        return code in exit
    if code == 0:
        return exit == "any"
    return not was_killed(code, finished=finished)


def overlap(one: Exit, other: Exit) -> bool:
    if isinstance(one, tuple):
        return any(allows(other, code) for code in one)
    return not isinstance(other, tuple) or overlap(other, one)


def spell_exit(exit: Exit) -> str:
    return either([str(code) for code in exit]) if isinstance(exit, tuple) else exit


def killed(code: int, error_type: type[ContractError] = ContractError) -> ContractError:
    """The error for a program that was killed, where no outcome lists the status."""
    if code < 0:
        cause = f"killed by signal {-code}"
    elif code in SHELL_SIGNALS:
        cause = f"a shell's report of signal {code - 128}"
    else:
        cause = f"a crash with code 0x{code:X}"
    found = f"exit status {code} ({cause})"
    return unexpected("the program to end by itself", found, "killed", error_type)
