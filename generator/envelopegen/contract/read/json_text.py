"""JSON text: its value, and where each part of it stands."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from envelopegen.contract.read import limits
from envelopegen.findings import Finding, InputError, Steps, bad_input, place_at
from envelopegen.runtime import read_decimal, spell

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}\n]|[^\s,:"\[\]{{}}]+')


class _Suspect(ValueError):
    """Something is wrong that the decoder cannot place."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _Suspect
    return found


def _no_constant(word: str) -> NoReturn:
    raise _Suspect


def _decode(text: str) -> Any:
    return json.loads(
        text,
        object_pairs_hook=_object,
        parse_float=read_decimal,
        parse_constant=_no_constant,
    )


def load(text: str, path: Path) -> Any:
    try:
        value = _decode(text)
    except json.JSONDecodeError as error:
        place = place_at(path, error.lineno, error.colno)
        raise bad_input("syntax", _explain(error), place) from None
    except (ValueError, RecursionError):
        raise InputError(*_faults(text, path)) from None
    if _too_deep(value):
        raise InputError(*_faults(text, path))
    return value


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    if rest.startswith(("//", "/*", "#")):
        cause = "it has no comments"
    elif before.endswith(",") and rest.startswith(("}", "]")):
        cause = "it allows no comma before a closing bracket"
    return f"This is not valid JSON: {cause}."


def _too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(limits.DEPTH + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return False
    return True


def _walk(text: str) -> Iterator[tuple[Steps, str, int, int]]:
    """Yield each key and value with its steps, line and column. A key comes first."""
    steps: list[Any] = []  # None in an object that waits for its next key
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line, line_start = line + 1, match.end()
            continue
        is_key = bool(steps) and steps[-1] is None
        if token in "]}":
            steps.pop()
        else:
            if is_key:
                steps[-1] = json.loads(token) if "\\" in token else token[1:-1]
            column = match.start() - line_start + 1
            yield tuple(steps), ":" if is_key else token, line, column
            if token in "[{":
                steps.append(0 if token == "[" else None)
                continue
        if steps and not (is_key and token != "}"):
            steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None


def _faults(text: str, path: Path) -> Sequence[Finding]:
    """Find what the decoder refused. The text is sound only up to the first fault."""
    keys: set[Steps] = set()
    for steps, token, line, column in _walk(text):
        place = place_at(path, line, column)
        if len(steps) >= limits.DEPTH and token in "[{":
            return limits.too_deep(place).findings
        if token[0] in "NI-0123456789" and not _is_number(token):
            message = f"{token[:30]} is not a number that JSON can hold."
            return [Finding("syntax", message, place)]
        if token == ":":
            if steps in keys:
                message = f"The key {spell(steps[-1])} is given twice."
                return [Finding("duplicate-key", message, place)]
            keys.add(steps)
    return []


def _is_number(token: str) -> bool:
    try:
        _decode(token)
    except ValueError:
        return False
    return True


def positions(text: str) -> dict[Steps, tuple[int, int]]:
    found: dict[Steps, tuple[int, int]] = {}
    for steps, _, line, column in _walk(text):
        found.setdefault(steps, (line, column))
    return found
