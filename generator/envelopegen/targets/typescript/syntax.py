"""TypeScript's literals and comments. A contract's text stays text in them."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.contract.patterns.translation import exported
from envelopegen.runtime import EXACT_INTEGERS, as_written

WIDTH = 100
_NAME = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_CODE_SPAN_OR_TAG = re.compile(r"`[^`\n]*`|(?<![\w\\])@")
_LIST_ITEM = re.compile(r" *(?:[-*] )?")


def _printable(text: str) -> str:
    """Escape what ends a line, hides, or reorders the text around it."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _escape(ord(c)) for c in text)


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\u{{{code:x}}}"


@lru_cache(maxsize=8192)
def string(text: str) -> str:
    return _printable(json.dumps(text, ensure_ascii=False))


def is_large(value: Any) -> bool:
    """Whether it is an integer that a reader may hold as a number or as a bigint."""
    return type(value) in (int, float) and abs(value) >= EXACT_INTEGERS


def exact(value: Any) -> str:
    """A scalar, to compare with the result of `asWritten`."""
    return literal(as_written(value) if is_large(value) else value)


def literal(value: Any) -> str:
    """A JSON value. A large integer is a bigint."""
    if isinstance(value, str):
        return string(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        members = (f"{key_in_value(k)}: {literal(v)}" for k, v in value.items())
        return f"{{ {', '.join(members)} }}" if value else "{}"
    if type(value) is int and is_large(value):
        return f"{value}n"
    return json.dumps(value).removesuffix(".0")


def key_in_type(key: str) -> str:
    return key if _NAME.fullmatch(key) else string(key)


def key_in_value(key: str) -> str:
    """In an object literal, only a computed `__proto__` is a key like any other."""
    return f"[{string(key)}]" if key == "__proto__" else key_in_type(key)


def regular_expression(pattern: Pattern) -> str:
    pieces = re.findall(r"\\.|.", exported(pattern), re.DOTALL)
    source = "".join(r"\/" if piece == "/" else _printable(piece) for piece in pieces)
    return f"/{source or '(?:)'}/u"


def enclosed(
    opening: str,
    items: Sequence[str],
    closing: str,
    indent: int = 0,
    *,
    may_join: bool = True,
) -> str:
    """Items between brackets: on one line if that fits, or else each on its own."""
    space = " " if opening.endswith("{") else ""
    line = f"{opening}{space}{', '.join(items)}{space}{closing}"
    if may_join and indent + len(line) < WIDTH and "\n" not in line:
        return line
    margin = " " * indent
    return "".join(
        [f"{opening}\n", *(f"{margin}  {i},\n" for i in items), margin, closing]
    )


def tsdoc(text: str, indent: int = 0, *, deprecated: bool = False) -> str:
    """A comment that ends with a line feed, or nothing."""
    text = text.strip().replace("*/", "*\\/")
    if "@" in text:
        text = _CODE_SPAN_OR_TAG.sub(lambda m: "\\@" if m[0] == "@" else m[0], text)
    if deprecated:
        text = f"{text}\n\n@deprecated".strip()
    margin = " " * indent
    if text.isprintable() and indent + len(text) + len("/**  */") <= WIDTH:
        return f"{margin}/** {text} */\n" if text else ""
    lines = [f"{margin}/**"]
    for line in text.replace("\r\n", "\n").expandtabs(4).split("\n"):
        wrapped = _wrapped(_printable(line), WIDTH - indent - len(" * "))
        lines += [f"{margin} * {part}".rstrip() for part in wrapped]
    return "\n".join([*lines, f"{margin} */\n"])


def _wrapped(line: str, width: int) -> list[str]:
    if len(line) <= width:
        return [line]
    opening = _LIST_ITEM.match(line)
    hanging = " " * min(opening.end() if opening else 0, 8)
    return textwrap.wrap(
        line,
        width,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
