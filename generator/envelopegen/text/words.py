"""Splits names into words, and settles which of several names gives way."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

Owner = TypeVar("Owner", bound=Hashable)
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_SYMBOL_NAMES = """
    -dash .dot @at $dollar %percent #hash +plus *star /slash :colon =equals <less >greater
    !not ~tilde &and |or ^caret ?query
"""
_SYMBOLS = {entry[0]: entry[1:] for entry in _SYMBOL_NAMES.split()} | {" ": "space"}
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\Z")
_PLURAL = re.compile(
    r"(?<=[a-z]{2})(?:ies|(?<=ss)es|(?<=[cs]h)es|(?<=x)es|(?<![sui])s)$"
)
_IRREGULAR = {
    "aliases": "alias",
    "analyses": "analysis",
    "caches": "cache",
    "children": "child",
    "cookies": "cookie",
    "indices": "index",
    "matrices": "matrix",
    "series": "series",
    "statuses": "status",
    "vertices": "vertex",
    "alias": "alias",
}
_LONGEST = 100


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """Split at anything that a Python identifier cannot hold, and at camelCase humps."""
    name = _HUMP.sub(" ", unicodedata.normalize("NFKC", name)[:_LONGEST])
    if name.isascii():
        return tuple(_ASCII_WORD.findall(name))
    return tuple(
        "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in name).split()
    )


def snake(name: str) -> str:
    return unicodedata.normalize("NFKC", "_".join(words(name)).lower())


def pascal(name: str) -> str:
    """The name of a type: an identifier that starts with a capital."""
    parts = words(name) or words(spelt_out(name))
    shouting = name.isupper()
    joined = "".join(
        w[0].upper() + (w[1:].lower() if shouting else w[1:]) for w in parts
    )
    joined = unicodedata.normalize("NFKC", joined)
    is_legal = joined[:1].isupper() and joined.isidentifier()
    return joined if is_legal else f"Shape{joined}"


def singular(name: str) -> str:
    """Undo an English plural at the end of a name."""
    for plural, one in _IRREGULAR.items():
        if name.endswith((plural, plural.title())):
            return name[: 1 - len(plural)] + one[1:]
    return _PLURAL.sub(lambda end: "y" if end[0] == "ies" else "", name)


def spelt_out(name: str) -> str:
    """Put symbols in words, to tell `dry-run` from `dry_run`."""
    return "".join(f" {_SYMBOLS[c]} " if c in _SYMBOLS else c for c in name)


def digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'surrogatepass')):08x}"


def slug(name: str) -> str:
    """A file's stem that is safe on any disk, and a Python identifier."""
    stem = snake(name).encode()[:_LONGEST].decode(errors="ignore")
    stem = stem or snake(spelt_out(name)[:40])
    stem = stem if stem.isidentifier() else f"x{stem or digest(name)}"
    return f"{stem}_" if _DEVICES.match(stem) else stem


def settle(
    candidates: Mapping[Owner, Iterable[str]],
    taken: Container[str] = (),
    fold: Callable[[str], str] = str,
    scopes: Mapping[Owner, int] | None = None,
) -> dict[Owner, str]:
    """Give each owner the first of its candidates that nobody else has.

    All first candidates are served before any second one. Between equals the earlier owner
    wins, so callers sort owners by something other than their order in a file.
    `scopes` has a bit for each place where an owner is seen. Owners that never meet may
    share a name.
    """
    names: dict[Owner, str] = {}
    given: dict[str, int] = {}
    waiting: dict[Owner, Iterator[str]] = {
        owner: iter(some) for owner, some in candidates.items()
    }
    last: dict[Owner, str] = {}
    while waiting:
        for owner, rest in list(waiting.items()):
            name = last[owner] = next(rest, None) or last[owner] + "_"
            held, scope = given.get(fold(name), 0), scopes[owner] if scopes else 1
            if not held & scope and name not in taken:
                given[fold(name)] = held | scope
                names[owner] = name
                del waiting[owner]
    return names


def slugs(names: Iterable[str], reserved: Container[str] = ()) -> dict[str, str]:
    """A slug for each name. A name that is its own slug keeps it."""

    def candidates(name: str) -> Iterator[str]:
        yield f"{slug(name)}_" if slug(name) in reserved else slug(name)
        yield slug(spelt_out(name))
        yield f"{slug(name)}_{digest(name)}"

    ordered = sorted(names, key=lambda name: (slug(name) != name, name))
    return settle({name: candidates(name) for name in ordered}, reserved, str.casefold)
