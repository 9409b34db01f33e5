"""Python statements, which keep their structure until they are turned into lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias


class If(NamedTuple):
    test: str
    body: Sequence[Statement]
    otherwise: Sequence[Statement] = ()
    has_or: bool = False
    """Whether the test would need parentheses after an `and`."""


Statement: TypeAlias = str | If


def only_if(test: str, body: Sequence[Statement]) -> If:
    """A body that is itself one `if` joins its test to this one."""
    match body:
        case [If(otherwise=(), has_or=False) as inner]:
            return If(f"{test} and {inner.test}", inner.body)
    return If(test, body)


def lines_of(statements: Iterable[Statement], margin: str = "") -> list[str]:
    lines = []
    for statement in statements:
        if isinstance(statement, str):
            lines.append(margin + statement)
            continue
        test, body, otherwise, _ = statement
        lines += [f"{margin}if {test}:", *lines_of(body, margin + "    ")]
        if otherwise:
            lines += [f"{margin}else:", *lines_of(otherwise, margin + "    ")]
    return lines
