"""Tells the user what `record` has replaced, and where."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from envelopegen.findings import display_path, printable
from envelopegen.runs.record.scrubbing import Scrubbed

_KINDS = {
    "secret": "a secret",
    "address": "an e-mail address",
    "name": "your user or host name",
    "path": "a local path",
}
_PLACES = 8
"""Places that are named on one line."""


def as_json(captures: Mapping[Path, Scrubbed]) -> list[dict[str, Any]]:
    return [
        {"file": display_path(path), "kind": kind, "at": place, "count": count}
        for path, scrubbed in captures.items()
        for (kind, place), count in scrubbed.replaced.items()
    ]


def as_lines(captures: Mapping[Path, Scrubbed]) -> Iterator[str]:
    for path, scrubbed in captures.items():
        for kind, words in _KINDS.items():
            places = [place for found, place in scrubbed.replaced if found == kind]
            listed = ", ".join(places[:_PLACES])
            if len(places) > _PLACES:
                listed += f" and {len(places) - _PLACES:,} more"
            if places:
                yield printable(f"{display_path(path)}: replaced {words} at {listed}.")
