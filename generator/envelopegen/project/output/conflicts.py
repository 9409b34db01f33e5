"""Tells an output with a plain merge conflict from one that also holds a person's text."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from envelopegen.project.output.stamps import stamp_of, without_stamps

_MARKER = re.compile(r"(<{7}|\|{7}|={7}|>{7})(?: .*)?\n?")
_NEXT_PART = {
    ("outside", "<"): "ours",
    ("ours", "|"): "base",
    ("ours", "="): "theirs",
    ("base", "="): "theirs",
    ("theirs", ">"): "outside",
}


class _Conflicted(NamedTuple):
    outside: str
    """The text that stands outside the markers."""
    ours: str
    """The text, with every conflict settled for the first side."""
    theirs: str


def is_plain_conflict(path: Path, found: str, wanted: str | None) -> bool:
    """Whether a file has conflict markers, and envelopegen wrote all that is outside them."""
    conflicted = _split(found)
    return conflicted is not None and not _handwritten(path, conflicted, wanted)


def first_handwritten_line(path: Path, found: str, wanted: str | None) -> int | None:
    """In a file with conflict markers, the first line outside them that a person wrote."""
    conflicted = _split(found)
    lines = _handwritten(path, conflicted, wanted) if conflicted else set()
    return next(
        (n for n, line in enumerate(found.split("\n"), 1) if line in lines), None
    )


def _handwritten(path: Path, conflicted: _Conflicted, wanted: str | None) -> set[str]:
    if any(map(_is_intact, conflicted)):
        return set()
    # Git has also merged what did not conflict, so that neither side is whole.
    unknown = _lines(conflicted.outside) - _lines(wanted or "")
    if unknown:
        from envelopegen.project.git.commands import recent_versions

        for version in filter(_is_intact, recent_versions(path)):
            unknown -= _lines(version)
    return unknown


def _split(text: str) -> _Conflicted | None:
    if "<<<<<<<" not in text:
        return None
    lines: list[tuple[str, str]] = []
    part, has_markers = "outside", False
    for line in re.findall(r".*\n|.+", text):
        if _MARKER.fullmatch(line) and (part, line[0]) in _NEXT_PART:
            part, has_markers = _NEXT_PART[part, line[0]], True
        else:
            lines.append((part, line))
    if part != "outside" or not has_markers:
        return None

    def joined(*parts: str) -> str:
        return "".join(line for part, line in lines if part in parts)

    return _Conflicted(
        joined("outside"), joined("outside", "ours"), joined("outside", "theirs")
    )


def _is_intact(text: str) -> bool:
    stamp = stamp_of(text)
    return stamp is not None and stamp.intact


def _lines(text: str) -> set[str]:
    return set(without_stamps(text).split("\n")) - {""}
