"""TypeScript statements, which keep their structure until they are turned into lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from envelopegen.targets.typescript.text import WIDTH


class If(NamedTuple):
    test: str
    body: Sequence[Statement]
    otherwise: Sequence[Statement] = ()
    has_or: bool = False
    """Whether the test would need parentheses after an `&&`."""


class Block(NamedTuple):
    """A loop, a `switch`, or with no head a scope."""

    head: str
    body: Sequence[Statement]


class Case(NamedTuple):
    labels: Sequence[str]
    body: Sequence[Statement]


Statement: TypeAlias = str | If | Block | Case


def only_if(test: str, body: Sequence[Statement]) -> If:
    """A body that is itself one `if` joins its test to this one."""
    if len(body) == 1 and isinstance(inner := body[0], If) and not inner.otherwise:
        second = f"({inner.test})" if inner.has_or else inner.test
        return If(f"{test} && {second}", inner.body)
    return If(test, body)


def lines_of(statements: Iterable[Statement], margin: str = "  ") -> list[str]:
    lines = []
    inner = margin + "  "
    for statement in statements:
        if isinstance(statement, str):
            lines.append(margin + statement if statement else "")
        elif isinstance(statement, If):
            lines += _lines_of_if(statement, margin)
        elif isinstance(statement, Block):
            opening = f"{statement.head} {{".lstrip()
            lines += [margin + opening, *lines_of(statement.body, inner), margin + "}"]
        else:
            lines += [f"{margin}case {label}:" for label in statement.labels]
            lines += lines_of(statement.body, inner)
    return lines


def _lines_of_if(statement: If, margin: str) -> list[str]:
    test, body, otherwise, _ = statement
    head = f"{margin}if ({test})"
    if len(body) == 1 and isinstance(body[0], str) and not otherwise:
        line = f"{head} {body[0]}"
        if len(line) <= WIDTH:
            return [line]
    lines = [f"{head} {{", *lines_of(body, margin + "  ")]
    if otherwise:
        lines += [f"{margin}}} else {{", *lines_of(otherwise, margin + "  ")]
    return [*lines, f"{margin}}}"]
