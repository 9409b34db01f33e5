"""The side bar. Each page has its own copy, so that copy must stay small."""

from __future__ import annotations

from html import escape
from typing import Any

from envelopegen.markdown import code
from envelopegen.site.html import Converter
from envelopegen.targets.docs.translator import Translator
from envelopegen.targets.docs.views import Pages

Navigation = list[dict[str, Any]]
MOST_OPEN = 100
"""With more commands than this, only the group of the current page is open."""
_MOST_IN_ONE = 40


def navigation_of(
    pages: Pages, slug: str, say: Translator, converter: Converter
) -> Navigation:
    def title(markdown: str) -> str:
        return escape(converter.text(markdown))

    entries: Navigation = [{title(say.phrase("overview_heading")): f"{slug}/index.md"}]
    if pages.changes:
        entries.append(
            {title(say.phrase("changes_heading")): f"{slug}/{pages.changes.name}.md"}
        )
    groups: Navigation = []
    for group in pages.overview.groups:
        commands = [
            {title(code(c.name)): f"{slug}/{c.place.page}.md"} for c in group.commands
        ]
        groups.append(
            {
                title(say(group.title) or say.phrase("commands_heading")): _folded(
                    commands
                )
            }
        )
    entries += _folded(groups)
    if pages.shapes:
        entries.append(
            {title(say.phrase("shared_shapes_heading")): f"{slug}/shapes.md"}
        )
    return entries


def _folded(entries: Navigation) -> Navigation:
    """A long list becomes ranges, such as "add … list", of which a page opens only its own."""
    ranges = [(name, name, entry) for entry in entries for name in entry]
    while len(ranges) > _MOST_IN_ONE:
        size = _MOST_IN_ONE // 2
        parts = (ranges[start : start + size] for start in range(0, len(ranges), size))
        ranges = [
            (
                p[0][0],
                p[-1][1],
                {f"{p[0][0]} … {p[-1][1]}": [entry for _, _, entry in p]},
            )
            for p in parts
        ]
    return [entry for _, _, entry in ranges]
