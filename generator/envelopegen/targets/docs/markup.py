"""Finds the anchors, links and other markup of a finished page, and never looks into code."""

from __future__ import annotations

import re
from collections.abc import Callable

ANCHOR = r'<a id="(?P<anchor>[^"]+)"></a>'
LINK = (
    r"(?P<opening>\]\(|^\[[^\]\n]+\]: +)(?=[\w.#])(?:\./)?"
    r"(?:(?P<page>[\w-]+)\.md)?(?:#(?P<fragment>[\w.-]+))?(?=[)\s])"
)
"""A link within a contract's folder, up to the end of its address."""
CODE_SPAN = r"(?P<ticks>`+)(?!`)(?P<code>(?:.|\n(?!\n))+?)(?<!`)(?P=ticks)(?!`)"
_FENCED_BLOCK = (
    r"^(?P<margin>[ >]*)(?P<fence>```+|~~~+)[^`\n]*\n"
    r"(?:.*\n)*?(?P=margin) {0,3}(?P=fence)[`~]* *$"
)
_INDENTED_BLOCK = r"(?<=\n\n)(?:(?: {4}|\t).*\n)+"
_AUTOLINK = r"<https?://[^\s<>]*>"


def replaced(page: str, pattern: str, replace: Callable[[re.Match[str]], str]) -> str:
    """Replace each match of `pattern` that is not in code, and not after a backslash.

    A pattern that holds `CODE_SPAN` gets the code spans too.
    """
    span = "" if CODE_SPAN in pattern else f"|{CODE_SPAN}"
    return re.sub(
        rf"{_FENCED_BLOCK}|{_INDENTED_BLOCK}|{_AUTOLINK}|(?P<found>{pattern})|\\.{span}",
        lambda match: replace(match) if match["found"] else match[0],
        page,
        flags=re.MULTILINE,
    )
