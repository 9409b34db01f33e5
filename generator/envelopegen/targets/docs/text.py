"""What a page says, before it is put in a language. Every language gets the same."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Phrase(NamedTuple):
    """One of envelopegen's own phrases, and what goes in its blanks."""

    name: str
    blanks: tuple[tuple[str, Words], ...] = ()


class Prose(NamedTuple):
    """Markdown from the contract."""

    text: str


class Joined(NamedTuple):
    parts: tuple[Words, ...]
    separator: str


@dataclass(eq=False)
class Destination:
    """A place on a page. Without a page, its label is printed and not linked."""

    label: str
    page: str = ""
    anchor: str = ""


Words: TypeAlias = str | Phrase | Prose | Joined | Destination
"""A string is Markdown that is the same in every language."""

OVERVIEW = "index"
"""The name of a contract's first page."""

DASH = " – "
"""Parts sentences where a new line would seem to end what they are about."""


def phrase(name: str, /, **blanks: Words) -> Phrase:
    return Phrase(name, tuple(blanks.items()))


def joined(parts: Iterable[Words], separator: str = " ") -> Words:
    """The parts that are not empty, each once."""
    kept = tuple(dict.fromkeys(filter(None, parts)))
    return Joined(kept, separator) if len(kept) > 1 else kept[0] if kept else ""


def either(parts: Iterable[Words]) -> Words:
    return _series("either", parts)


def both(parts: Iterable[Words]) -> Words:
    return _series("both", parts)


def _series(name: str, parts: Iterable[Words]) -> Words:
    *some, last = list(dict.fromkeys(parts)) or [""]
    return phrase(name, some=joined(some, ", "), last=last) if some else last


def bracketed(words: Words, loose: tuple[str, ...] = ("either", "both")) -> Words:
    """Keep a series, or another loose phrase, together inside another phrase."""
    is_loose = isinstance(words, Phrase) and words.name in loose
    return Joined(("(", words, ")"), "") if is_loose else words


def anchored(anchor: str, words: Words) -> Words:
    """For the last cell of a row, which leaves the others easy to read as Markdown."""
    return Joined((words, f'<a id="{anchor}"></a>'), "")


def channel_name(channel: str) -> Words:
    return Phrase("the_file") if channel == "file" else channel


def prose(text: str) -> Words:
    return Prose(text.strip()) if text.strip() else ""


def as_sentences(parts: Iterable[Words], gap: str = "<br>") -> Words:
    """Join sentences with spaces, or with `gap` if one has no full stop."""
    words = joined(parts)
    if not isinstance(words, Joined) or words.separator != " ":
        return words
    is_unclear = any(map(_runs_on, words.parts[:-1]))
    return words._replace(separator=gap) if is_unclear else words


def _runs_on(words: Words) -> bool:
    if isinstance(words, Joined):
        return _runs_on(words.parts[-1])
    if isinstance(words, Phrase):
        return _runs_on(dict(words.blanks).get("text", ""))
    return isinstance(words, Prose) and words.text[-1] not in ".!?。"
