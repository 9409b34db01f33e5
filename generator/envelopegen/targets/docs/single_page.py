"""The `single` layout: a contract's pages become the chapters of its overview."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from envelopegen.targets.docs.markup import ANCHOR, LINK, replaced
from envelopegen.targets.wording.words import OVERVIEW


def single_page(pages: Mapping[str, str]) -> str:
    """`pages` has the text of each page by its name, with the overview first."""
    return "\n".join(_chapter(name, text, pages) for name, text in pages.items())


def _chapter(name: str, text: str, pages: Container[str]) -> str:
    def link(match: re.Match[str]) -> str:
        page = match["page"] or name
        if page not in pages:
            return match[0]
        return f"{match['opening']}#{_anchor(page, match['fragment'] or 'top')}"

    def anchor(match: re.Match[str]) -> str:
        return f'<a id="{_anchor(name, match["anchor"])}"></a>'

    text = replaced(replaced(text, LINK, link), ANCHOR, anchor)
    if name == OVERVIEW:
        # Below the title, since a site may take that line for the page's name.
        return text.replace("\n", '\n\n<a id="top"></a>\n', 1)
    text = text.replace("# ", f'# <a id="{_anchor(name, "top")}"></a>', 1)
    return replaced(text, r"^#{1,5} ", lambda marks: f"#{marks[0]}")


def _anchor(page: str, anchor: str) -> str:
    return anchor if page == OVERVIEW else f"{page}.{anchor}"
