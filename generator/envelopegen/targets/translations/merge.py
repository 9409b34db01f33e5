"""Brings the entries of a .po file in line with the texts that are wanted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice

from envelopegen.targets.translations.po import Entry, Key

_COMPARED = 300
"""How many characters of two texts are compared."""
_CANDIDATES = 50
"""How many old texts are searched for a similar text, so that time stays linear."""


def merge(wanted: Iterable[Entry], old: Mapping[Key, Entry]) -> dict[Key, Entry]:
    """A changed text takes its old translation, as fuzzy. Unused ones become obsolete."""
    merged = {entry.key: entry for entry in wanted}
    unused = {key: e for key, e in old.items() if key not in merged and e.text}
    by_place: dict[str, list[Entry]] = {}
    for key, entry in old.items():
        for use in entry.uses:
            has_left = key not in merged or use not in merged[key].uses
            if entry.text and has_left:
                by_place.setdefault(use, []).append(entry)
    for key, entry in merged.items():
        kept = old.get(key)
        if kept and (kept.text or kept.comments or not kept.obsolete):
            merged[key] = kept._replace(uses=entry.uses, obsolete=False)
        elif before := _predecessor(entry, by_place, unused):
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
    entry: Entry, by_place: Mapping[str, list[Entry]], unused: Mapping[Key, Entry]
) -> Entry | None:
    """The old entry of a changed text: one at the same place, or one that reads alike."""
    from difflib import get_close_matches

    placed = [e for use in entry.uses for e in by_place.get(use, ())[:_CANDIDATES]]
    candidates = placed or islice(unused.values(), _CANDIDATES)
    sources = {
        e.source[:_COMPARED]: e for e in candidates if e.context == entry.context
    }
    cutoff = 0 if placed else 0.75
    close = get_close_matches(entry.source[:_COMPARED], sources, 1, cutoff)
    return sources[close[0]] if close else None
