"""Users' text and values as Python source, spelt as black would."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Mapping
from typing import Any

from envelopegen.targets.code.line_breaks import VERBATIM, WIDTH

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) |\s\s+")
_THIRD_QUOTE = re.compile(r'(?<="")"|"(?="")')


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if text.isprintable():
        return text
    return "".join(c if _is_visible(c) else ascii(c)[1:-1] for c in text)


def _is_visible(character: str) -> bool:
    """An unassigned character counts, since a later Python may know it as printable."""
    return character.isprintable() or unicodedata.category(character) == "Cn"


def literal(value: Any) -> str:
    """A JSON value, or a tuple of them, as an expression."""
    if isinstance(value, str):
        if value.isidentifier() and value.isascii():
            return f'"{value}"'
        text = _escaped(value)
        quote = "'" if '"' in text and text.count('"') > text.count("'") else '"'
        return quote + text.replace(quote, "\\" + quote) + quote
    if isinstance(value, dict):
        entries = (f"{literal(key)}: {literal(item)}" for key, item in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    return repr(value).replace("e+", "e")


def docstring(text: str, indent: int = 0) -> str:
    """A docstring's lines, indented, or nothing if there is no text."""
    text = text.strip()
    if not text:
        return ""
    margin = VERBATIM + " " * indent
    room = WIDTH - indent - 6
    if (
        text.isprintable()
        and len(text) <= room
        and '"' not in text
        and "\\" not in text
    ):
        return f'{margin}"""{text}"""'
    first, _, rest = text.expandtabs(4).partition("\n")
    source = [line.rstrip() for line in (first, *textwrap.dedent(rest).split("\n"))]
    body = _THIRD_QUOTE.sub(r'\\"', "\n".join(map(_escaped, source)).rstrip())
    if body.startswith('"'):
        body = f" {body}"
    lines = [part for line in body.split("\n") for part in _wrapped(line, room)]
    if len(lines) == 1:
        space = " " if body.endswith('"') else ""
        return f'{margin}"""{body}{space}"""'
    if all(line[:1] in " " for line in lines[1:]):  # black would take the indent away
        lines[1:] = textwrap.dedent("\n".join(lines[1:])).split("\n")
    lines = [f'"""{lines[0]}', *lines[1:], '"""']
    return "\n".join(margin + line if line else "" for line in lines)


def _wrapped(line: str, room: int) -> list[str]:
    if len(line) <= room:
        return [line]
    start = _LIST_ITEM.match(line)
    hang = " " * min(start.end(), room // 2) if start else ""
    lines = []
    while len(line) > room:
        cut = line.rfind(" ", len(hang) + 1, room + 1)
        cut = cut if cut > 0 else line.find(" ", room)
        if cut < 0:
            break
        lines.append(line[:cut].rstrip())
        line = hang + line[cut:].lstrip()
    return [*lines, line]


_FOR_TOOLS = """\
# fmt: off
# isort: skip_file
# pyright: standard
# ruff: noqa
# ruff: noqa: PGH004
"""


def with_tool_comments(files: Mapping[str, str]) -> dict[str, str]:
    """Keep a project's formatters, linters and strictest settings off generated Python."""
    return {
        name: _FOR_TOOLS + text if name.endswith(".py") else text
        for name, text in files.items()
    }
