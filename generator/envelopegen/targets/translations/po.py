"""Reads, merges and writes .po files, keeping what translators and their editors put there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from envelopegen.contract.read.documents import read_text
from envelopegen.findings import InputError, bad_input, place_at

Key = tuple[str, str]
"""An entry's context and source text."""

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_LINE = re.compile(rf"(#~)?\s*(#?\|)?\s*(?:(msg[a-z_]+(?:\[\d+\])?)\s*)?({_STRING})")
_HEADER = re.compile(rf'(?:(?:#.*)?\n)*msgid\s+""\s*\nmsgstr(?:\s*{_STRING})+[ \t]*\n?')
_MAY_FOLLOW: dict[str, list[str | None]] = {
    "msgctxt": [None],
    "msgid": [None, "msgctxt"],
    "msgstr": ["msgid"],
}
_UNPAIRED = "each msgid needs exactly one msgstr."
_CHARSET = re.compile(r"(?<=charset=)(?!utf-8)[\w-]+", re.IGNORECASE)
_WIDTH = 88

_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(.))")
_NAMED = dict(zip(b'\\"ntrabfv', b'\\"\n\t\r\a\b\f\v', strict=True))

_COMPARED = 300
"""How many characters of two texts are compared."""
_CANDIDATES = 50
"""How many old texts are searched for a similar text, so that time stays linear."""


class Entry(NamedTuple):
    source: str
    text: str = ""
    context: str = ""
    fuzzy: bool = False
    previous: str = ""
    """The source text that a fuzzy translation was made from."""
    uses: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()
    """The translator's own."""
    references: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    obsolete: bool = False
    line: int = 0

    @property
    def key(self) -> Key:
        return self.context, self.source


class PoFile(NamedTuple):
    header: str
    """As it stands in the file."""
    entries: dict[Key, Entry]
    footer: str = ""
    """The comments after the last entry."""


def blank(language: str) -> PoFile:
    fields = [
        f"Language: {language.replace('-', '_')}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
    ]
    return PoFile('msgid ""\nmsgstr ""\n' + "".join(f'"{f}\\n"\n' for f in fields), {})


def read(path: Path) -> PoFile:
    """Babel's reader would rewrite the header and flags, and pass a stray quote."""
    text = read_text(path)
    header = match[0] if (match := _HEADER.match(text)) else ""
    lines = enumerate(text[len(header) :].split("\n"), header.count("\n") + 1)
    entries: dict[Key, Entry] = {}
    for entry in _entries(lines, path):
        known = entries.get(entry.key)
        if known and not known.obsolete and not entry.obsolete:
            raise _fault(f"line {known.line} has the same msgid.", path, entry.line)
        if entry.source and (not known or (known.obsolete and not entry.obsolete)):
            entries[entry.key] = entry
    return PoFile(header, entries, _footer(text[len(header) :]))


def _footer(text: str) -> str:
    def is_no_field(line: str) -> bool:
        return not _LINE.fullmatch(line.strip())

    last_lines = list(takewhile(is_no_field, reversed(text.split("\n"))))
    return "\n".join(reversed(last_lines)).strip()


def _entries(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[Entry]:
    draft, number = _Draft(), 0
    for number, line in lines:
        if not (line := line.strip()):
            continue
        match = _LINE.fullmatch(line)
        if not match and line[0] != "#":
            raise _fault(_trouble(line), path, number)
        gone, earlier, keyword, string = match.groups() if match else ("", "", "", "")
        opens_entry = earlier or not match or keyword in ("msgctxt", "msgid")
        if opens_entry and "msgstr" in draft.fields:
            yield draft.entry(path)
            draft = _Draft()
        if not match:
            draft.comments.append(line)
        elif earlier:
            draft.add_earlier(keyword, string)
        elif keyword and keyword not in _MAY_FOLLOW:
            raise _fault(_trouble(line), path, number)
        elif not draft.add(keyword, string):
            raise _fault(_UNPAIRED, path, number)
        elif keyword == "msgid":
            draft.line, draft.obsolete = number, bool(gone)
    if "msgstr" in draft.fields:
        yield draft.entry(path)
    elif draft.fields:
        raise _fault(_UNPAIRED, path, draft.line or number)


class _Draft:
    """An entry that is being read."""

    def __init__(self) -> None:
        self.comments: list[str] = []
        self.fields: dict[str, list[str]] = {}
        self.line, self.obsolete = 0, False
        self._earlier: list[str] = []

    def add(self, keyword: str | None, string: str) -> bool:
        """Return whether the line may stand here."""
        last = next(reversed(self.fields), None)
        if keyword and last in _MAY_FOLLOW[keyword]:
            self.fields[keyword] = [string]
        elif not keyword and last:
            self.fields[last].append(string)
        else:
            return False
        return True

    def add_earlier(self, keyword: str | None, string: str) -> None:
        if keyword:  # the earlier msgid is the last of the "#|" fields
            self._earlier.clear()
        self._earlier.append(string)

    def entry(self, path: Path) -> Entry:
        def decoded(strings: Iterable[str]) -> str:
            try:
                return _unquoted(strings)
            except ValueError as error:
                raise _fault(str(error), path, self.line) from None

        notes: dict[str, list[str]] = {"": [], ".": [], ":": [], ",": []}
        for line in self.comments:
            kind = line[1:2] if line[1:2] in notes else ""
            notes[kind].append(line[1 + len(kind) :].removeprefix(" "))
        flags = [flag.strip() for line in notes[","] for flag in line.split(",")]
        return Entry(
            source=decoded(self.fields["msgid"]),
            text=decoded(self.fields["msgstr"]),
            context=decoded(self.fields.get("msgctxt", ())),
            fuzzy="fuzzy" in flags,
            previous=decoded(self._earlier),
            uses=tuple(notes["."]),
            comments=tuple(notes[""]),
            references=tuple(notes[":"]),
            flags=tuple(flag for flag in flags if flag not in ("", "fuzzy")),
            obsolete=self.obsolete,
            line=self.line,
        )


def _trouble(line: str) -> str:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "it holds a merge conflict."
    if "msgid_plural" in line or "msgstr[" in line:
        return "no text of a contract has plural forms. Remove this entry."
    return (
        'expected msgid or msgstr with one quoted text. Write a quote inside it as \\".'
    )


def _fault(cause: str, path: Path, line: int) -> InputError:
    message = f"This .po file cannot be read: {cause}"
    return bad_input("bad-po", message, place_at(path, line))


def text_of(file: PoFile) -> str:
    """The text is saved as UTF-8, whatever charset the header had."""
    header = _CHARSET.sub("UTF-8", file.header).rstrip("\n")
    blocks = [header, *map(_entry_text, file.entries.values()), file.footer]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entry_text(entry: Entry) -> str:
    from babel.messages.pofile import normalize

    def field(keyword: str, text: str, prefix: str) -> str:
        quoted = normalize(text, width=_WIDTH).replace("\n", f"\n{prefix}")
        return f"{prefix}{keyword} {quoted}"

    prefix = "#~ " if entry.obsolete else ""
    flags = ("fuzzy", *entry.flags) if entry.fuzzy else entry.flags
    lines = [f"# {comment}".rstrip() for comment in entry.comments]
    lines += [f"#. {use}" for use in entry.uses]
    lines += [f"#: {reference}" for reference in entry.references]
    if flags:
        lines.append(f"#, {', '.join(flags)}")
    if entry.fuzzy and entry.previous:
        lines.append(field("msgid", entry.previous, "#~| " if prefix else "#| "))
    if entry.context:
        lines.append(field("msgctxt", entry.context, prefix))
    lines += [field("msgid", entry.source, prefix), field("msgstr", entry.text, prefix)]
    return "\n".join(lines)


def _unquoted(strings: Iterable[str]) -> str:
    """Join quoted strings into their text, or raise a `ValueError` that says why not.

    An octal or hexadecimal escape is one byte, and a line may end inside a character.
    """
    parts = [string[1:-1] for string in strings]
    text = "".join(parts)
    if "\\" not in text:
        return text
    try:
        return b"".join(_ESCAPE.sub(_byte, part.encode()) for part in parts).decode()
    except UnicodeDecodeError:
        raise ValueError(
            'the escapes in this entry are not UTF-8. Run "msgconv --to-code=UTF-8".'
        ) from None


def _byte(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        # A backslash that starts no escape stays, as in Markdown's \*.
        return bytes([_NAMED[letter[0]]]) if letter[0] in _NAMED else escape[0]
    value = int(octal, 8) if octal else int(hexadecimal, 16)
    if not 0 < value < 256:
        raise ValueError(
            f"the escape {escape[0].decode()} in this entry is not a byte of text. "
            "Write the character itself, or \\\\ for a backslash."
        )
    return bytes([value])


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
