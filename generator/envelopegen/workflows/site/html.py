"""Turns a page into what Zensical is given: Markdown headings between blocks of HTML.

Zensical's Markdown is not GitHub's, and passes any HTML through. So the body is rendered
here, by CommonMark's rules, and no HTML survives but the few tags that pages use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_ANCHOR = re.compile(r'<a id="([^"]+)"></a>')
_KEY_ANCHOR = re.compile(r'<a id="([^"]*\.[^"]*)"></a>$')
_OWN_TAG = re.compile(r'<br>|</?details>|</?summary>|<a id="[\w.-]+">|</a>')
_PAGE = re.compile(r"^((?:\./[^/]+/)?[^/:#]+)\.md(?=#|$)")
_NOT_A_WORD = re.compile(r"[!-/:-@\[-`{-~]")
_FORMATTER = HtmlFormatter(nowrap=True)
_STACKED = 3
"""A table with so many columns becomes a list on a narrow screen."""


class KeyRow(NamedTuple):
    anchor: str
    key: str
    text: str
    section: str


def _tag(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    text = tokens[index].content
    return text if _OWN_TAG.fullmatch(text) else escape(text)


def _code(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Let a long key break after a dot."""
    text = escape(tokens[index].content)
    if " " not in text and len(text) > 20:
        text = text.replace(".", ".<wbr>")
    return f"<code>{text}</code>"


def _fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    return _listing(token.content, token.info.strip().partition(" ")[0])


@cache  # every language has the same listings
def _listing(text: str, language: str) -> str:
    try:
        body = highlight(text, get_lexer_by_name(language), _FORMATTER)
    except ClassNotFound:
        body = escape(text)
    # A search for a key should find its description, and not each example that has it.
    kind = 'highlight"' if language == "sh" else 'highlight wraps" data-search-exclude'
    return f'<div class="{kind}><pre><span></span><code>{body}</code></pre></div>\n'


class Converter:
    def __init__(self) -> None:
        self._parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self._parser.disable("html_block")
        self._parser.add_render_rule("html_inline", _tag)
        self._parser.add_render_rule("code_inline", _code)
        self._parser.add_render_rule("fence", _fence)

    def page(self, markdown: str) -> tuple[str, list[KeyRow]]:
        """The page for Zensical, and its rows of keys."""
        tokens = self._parser.parse(markdown)
        rows = list(_key_rows(tokens))
        _point_links_at_html(tokens)
        _label_cells(tokens)
        return "\n\n".join(self._blocks(tokens)) + "\n", rows

    def text(self, markdown: str) -> str:
        """A line with its markup left out."""
        return _text(self._parser.parseInline(markdown)[0])

    def _blocks(self, tokens: list[Token]) -> Iterator[str]:
        start = 0
        for index, token in enumerate(tokens):
            if token.type != "heading_open" or token.level:
                continue
            line = tokens[index + 1]
            anchor = _ANCHOR.match(line.content)
            if anchor or not index:  # any other heading is part of a description
                yield self._html(tokens[start:index])
                text = _NOT_A_WORD.sub(lambda c: f"&#{ord(c[0])};", _text(line))
                yield f"{token.markup} {text} {{#{anchor[1] if anchor else 'top'}}}"
                others = _ANCHOR.findall(line.content)[1:]
                yield "".join(f'<div id="{other}"></div>' for other in others)
                start = index + 3
        yield self._html(tokens[start:])

    def _html(self, tokens: list[Token]) -> str:
        body = self._parser.renderer.render(tokens, self._parser.options, {})
        return f'<div class="part">\n{body}</div>' if tokens else ""


def _text(line: Token) -> str:
    parts = (
        " " if t.content == "<br>" else t.content
        for t in line.children or ()
        if t.type != "html_inline" or t.content == "<br>"
    )
    return "".join(parts)


def _key_rows(tokens: Sequence[Token]) -> Iterator[KeyRow]:
    """Search finds a key by its own row, so its table is left out of its section's text."""
    table, section = tokens[0], ""
    cells: list[Token] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            section = _text(tokens[index + 1])
        elif token.type == "table_open":
            table = token
        elif token.type == "tr_open":
            cells = []
        elif token.type == "td_open":
            cells.append(tokens[index + 1])
        elif (
            token.type == "tr_close"
            and cells
            and (anchor := _KEY_ANCHOR.search(cells[-1].content))
        ):
            table.attrs["data-search-exclude"] = ""
            key, kind, _, meaning = map(_text, cells)
            yield KeyRow(anchor[1], key, f"{kind}. {meaning}", section)


def _point_links_at_html(tokens: Sequence[Token]) -> None:
    for token in tokens:
        for link in token.children or ():
            if link.type == "link_open":
                link.attrs["href"] = _PAGE.sub(r"\1.html", str(link.attrs["href"]))
                if str(link.attrs["href"]).startswith("../../jsonschema/"):
                    link.attrs["download"] = ""


def _label_cells(tokens: Sequence[Token]) -> None:
    """Give each cell its column's heading, for when there is no room for columns."""
    table, column = tokens[0], 0
    labels: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            table, labels = token, []
        elif token.type == "th_open":
            labels.append(_text(tokens[index + 1]))
        elif token.type == "tr_open":
            column = 0
        elif token.type == "td_open" and len(labels) >= _STACKED:
            table.attrs["data-stacks"] = ""
            token.attrs["data-label"] = labels[column]
            column += 1
