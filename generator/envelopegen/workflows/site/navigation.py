"""The side bar. Each page has its own copy, so that copy must stay small."""

from __future__ import annotations

from html import escape
from typing import Any, NamedTuple

from envelopegen.targets.docs.translator import Translator
from envelopegen.targets.docs.views import Pages
from envelopegen.text.markdown import code
from envelopegen.workflows.site.html import Converter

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
        heading = say(group.title) or say.phrase("commands_heading")
        groups.append({title(heading): _folded(commands)})
    entries += _folded(groups)
    if pages.has_shapes:
        entries.append(
            {title(say.phrase("shared_shapes_heading")): f"{slug}/shapes.md"}
        )
    return entries


def _folded(entries: Navigation) -> Navigation:
    """A long list becomes ranges, such as "add … list", of which a page opens only its own."""
    ranges = [_Range(name, name, entry) for entry in entries for name in entry]
    size = _MOST_IN_ONE // 2
    while len(ranges) > _MOST_IN_ONE:
        starts = range(0, len(ranges), size)
        ranges = [_joined(ranges[start : start + size]) for start in starts]
    return [one.entry for one in ranges]


class _Range(NamedTuple):
    first: str
    last: str
    entry: dict[str, Any]


def _joined(ranges: list[_Range]) -> _Range:
    first, last = ranges[0].first, ranges[-1].last
    return _Range(first, last, {f"{first} … {last}": [one.entry for one in ranges]})
