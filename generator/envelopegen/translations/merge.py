"""Brings the entries of a .po file in line with the texts that are wanted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice

from envelopegen.translations.po import Entry, Key

_CANDIDATES = 200
"""How many old texts are searched for a like one, so that time stays linear."""


def merge(wanted: Iterable[Entry], old: Mapping[Key, Entry]) -> dict[Key, Entry]:
    """A changed text takes its old translation, as fuzzy. Unused ones become obsolete."""
    merged = {entry.key: entry for entry in wanted}
    unused = {key: e for key, e in old.items() if key not in merged and e.text}
    by_use = {use: e for e in old.values() if e.text for use in e.uses}
    by_use |= {use: e for e in unused.values() for use in e.uses}
    for key, entry in merged.items():
        kept = old.get(key)
        if kept and (kept.text or not kept.obsolete):
            merged[key] = kept._replace(uses=entry.uses, obsolete=False)
        elif before := _predecessor(entry, by_use, unused):
            merged[key] = before._replace(
                source=entry.source,
                uses=entry.uses,
                fuzzy=True,
                previous=before.previous or before.source,
                obsolete=False,
            )
    # Even a translation that moved is kept, so that undoing the edit brings it back.
    for key, entry in old.items():
        if key not in merged and (entry.text or entry.comments):
            merged[key] = entry._replace(uses=(), obsolete=True)
    return merged


def _predecessor(
    entry: Entry, by_use: Mapping[str, Entry], unused: Mapping[Key, Entry]
) -> Entry | None:
    """The entry that stood in the same place, or else an unused one that reads alike."""
    from difflib import get_close_matches

    placed = next((by_use[use] for use in entry.uses if use in by_use), None)
    if placed and placed.key in unused:
        return placed
    candidates = islice(unused.values(), _CANDIDATES)
    alike = {e.source: e for e in candidates if e.context == entry.context}
    close = get_close_matches(entry.source, alike, 1, 0.75)
    return alike[close[0]] if close else placed
