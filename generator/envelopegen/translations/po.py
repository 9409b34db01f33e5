"""Reads and writes .po files, keeping what translators and their editors put there."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from envelopegen.findings import Finding, InputError, spot
from envelopegen.read.documents import read_text

Key = tuple[str, str]
"""An entry's context and source text."""

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_LINE = re.compile(rf"(?:#~\s*)?(?:(msgctxt|msgid|msgstr)\s+)?({_STRING})|#.*|")
_HEADER = re.compile(rf'(?:(?:#.*)?\n)*msgid\s+""\s*\nmsgstr(?:\s*{_STRING})+[ \t]*\n?')
_PREVIOUS = re.compile(rf"\| (?:(msgctxt|msgid) )?({_STRING})")
_WIDTH = 88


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


def blank(language: str) -> PoFile:
    fields = [
        f"Language: {language.replace('-', '_')}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
    ]
    return PoFile('msgid ""\nmsgstr ""\n' + "".join(f'"{f}\\n"\n' for f in fields), {})


def read(path: Path) -> PoFile:
    from babel.messages.pofile import PoFileError, read_po

    text = read_text(path)
    header = match[0] if (match := _HEADER.match(text)) else ""
    # Babel would rewrite the header, so it sees blank lines in its place.
    lines = _checked("\n" * header.count("\n") + text[len(header) :], path)
    try:
        catalog = read_po(lines, abort_invalid=True)
    except PoFileError as error:
        cause = str(error).rpartition(" on ")[0]
        raise _fault(f"{cause}.", path, (error.lineno or 0) + 1) from None
    entries: dict[Key, Entry] = {}
    for obsolete, messages in (False, catalog), (True, catalog.obsolete.values()):
        for message in messages:
            comments, previous = _split_previous(message.user_comments)
            entry = Entry(
                source=str(message.id),
                text=str(message.string or ""),
                context=message.context or "",
                fuzzy=message.fuzzy,
                previous=previous,
                uses=tuple(message.auto_comments),
                comments=comments,
                # Babel flags as a format string any text with a "%" or braces in it.
                flags=tuple(
                    sorted(
                        flag
                        for flag in message.flags
                        if flag != "fuzzy" and not flag.startswith("python-")
                    )
                ),
                obsolete=obsolete,
                line=message.lineno or 0,
            )
            if entry.source:
                entries.setdefault(entry.key, entry)
    return PoFile(header, entries)


def _checked(text: str, path: Path) -> list[str]:
    """Refuse what Babel would misread in silence: a stray quote, or a repeated entry."""
    lines: list[str] = []
    starts: dict[Key, int] = {}
    said = {"msgctxt": "", "msgid": "", "msgstr": ""}
    current, start = "", 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        match = _LINE.fullmatch(line)
        if not match:
            if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
                raise _fault("it holds a merge conflict.", path, number)
            cause = 'expected msgid or msgstr with one quoted text. Write a quote inside it as \\".'
            raise _fault(cause, path, number)
        keyword, string = match.groups()
        if keyword and (keyword == "msgstr") != (current == "msgid"):
            raise _fault("each msgid needs exactly one msgstr.", path, number)
        if keyword == "msgstr":
            key = said["msgctxt"], said["msgid"]
            if line[0] != "#" and starts.setdefault(key, start) != start:
                raise _fault(f"line {starts[key]} has the same msgid.", path, start)
            said = dict.fromkeys(said, "")
        current, start = (keyword, number) if keyword else (current, start)
        if string and current:
            said[current] += string[1:-1]
        if keyword:
            line = f"{'#~ ' * (line[0] == '#')}{keyword} {string}"
        lines.append(line.replace("#~|", "#|", 1) if line[:3] == "#~|" else line)
    return lines


def _fault(cause: str, path: Path, line: int) -> InputError:
    message = f"This is not a valid .po file: {cause}"
    return InputError(Finding("bad-po", message, spot(path, line)))


def _split_previous(lines: list[str]) -> tuple[tuple[str, ...], str]:
    """Babel takes the "#|" lines of a previous source text for translators' comments."""
    if not lines:
        return (), ""
    from babel.messages.pofile import unescape

    comments, previous = [], ""
    for line in lines:
        if match := _PREVIOUS.fullmatch(line):
            previous = ("" if match[1] else previous) + unescape(match[2])
        else:
            comments.append(line)
    return tuple(comments), previous


def text_of(file: PoFile) -> str:
    header = [file.header.rstrip("\n") + "\n"] if file.header else []
    return "\n".join([*header, *map(_entry_text, file.entries.values())])


def _entry_text(entry: Entry) -> str:
    from babel.messages.pofile import normalize

    def field(keyword: str, text: str, prefix: str) -> str:
        quoted = normalize(text, width=_WIDTH).replace("\n", f"\n{prefix}")
        return f"{prefix}{keyword} {quoted}"

    prefix = "#~ " if entry.obsolete else ""
    flags = ("fuzzy",) * entry.fuzzy + entry.flags
    lines = [f"# {comment}".rstrip() for comment in entry.comments]
    lines += [f"#. {use}" for use in entry.uses]
    lines += [f"#, {', '.join(flags)}"] if flags else []
    if entry.fuzzy and entry.previous:
        lines.append(field("msgid", entry.previous, "#~| " if prefix else "#| "))
    lines += [field("msgctxt", entry.context, prefix)] if entry.context else []
    lines += [field("msgid", entry.source, prefix), field("msgstr", entry.text, prefix)]
    return "\n".join(lines) + "\n"
