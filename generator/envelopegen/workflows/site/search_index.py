"""Adds to Zensical's search index what it cannot make: an entry for each key."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from html import escape

from envelopegen.targets.translations.translation import base_language
from envelopegen.workflows.site.html import KeyRow

_DOTTED = ("tr", "az")
"""Languages in which the lower case of İ is i, and that of I is ı."""
_WORD_WITH_CAPITAL_I = re.compile(r"\b\w*İ\w*|\bI[^\W\dA-Z]\w*")


def completed_index(
    index: str, rows: Mapping[str, Sequence[KeyRow]], language: str
) -> str:
    """`rows` has the keys of each page, by its address."""
    search = json.loads(index)
    items = search["items"]
    paths = {item["location"]: item["path"] for item in items if item["level"] == 1}
    items += [
        {
            "location": f"{page}#{row.anchor}",
            "level": 4,
            "title": escape(row.key),
            "text": f"<p>{escape(row.text)}</p>",
            "path": [*paths.get(page, ()), escape(row.section)],
            "tags": [],
        }
        for page, some in rows.items()
        for row in some
    ]
    if base_language(language) in _DOTTED:
        for item in items:
            item["text"] += _lowered_words(f"{item['title']} {item['text']}")
    return json.dumps(search, ensure_ascii=False, separators=(",", ":"))


def _lowered_words(text: str) -> str:
    """The search lowers letters by English rules, so it gets these words lowered too."""
    words = " ".join(dict.fromkeys(_WORD_WITH_CAPITAL_I.findall(text)))
    lowered = words.replace("İ", "i").replace("I", "ı").lower()
    return f"<p>{lowered}</p>" if words else ""
