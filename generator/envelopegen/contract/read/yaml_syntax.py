"""YAML 1.2 text as parser events, or a finding that says what to mend.

libyaml is the parser, and it reads YAML 1.1. So each character that it would misjudge is
swapped for a placeholder, which it takes for a letter, and swapped back in the events.
One character stands for one, so every position stays true. Only `{a:}` needs a space
added, and positions are corrected for it.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml

from envelopegen.findings import InputError, bad_input, place_at

T = TypeVar("T")

ORDINARY_IN_1_2 = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
"""Characters that YAML 1.1 refuses, skips or takes for the end of a line."""

# The last character of each match is the one to swap. Each branch starts with a fixed
# character, which lets `re` skip to it.
_MISJUDGED = re.compile(
    r"""
      \?(?![ \t\r\n]|\Z) | \?(?<=:\?)               # a ? that is part of a word
    | :(?<![^ \t\r\n\[{,]:)(?![ \t\r\n,\[\]{}]|\Z)  # a : that starts a word
    | &[\w-]+[:%@`](?=[^\s,\[\]{}])                 # an anchor's name that goes on
    | \*[\w-]+[:%@`](?=[^\s,\[\]{}])                # or an alias's
    | ,\#(?=\S) | \[\#(?=\S) | \{\#(?=\S)           # a # with no space around it
    | \|[-+0-9]*\# | >[-+0-9]*\#
    | \\(?:\\|(?=u[dD][89a-fA-F][0-9a-fA-F]{2}))    # the escape of a surrogate
    """,
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|\n")
_BEFORE_NO_VALUE = re.compile(r"[ \t]+(?:[\r\n#,\]}]|\Z)")
_NO_BREAK_SPACE = re.compile("(?:^ *-?|:)\xa0")
_INDENTING_TAB = re.compile(r"[ ?:-]*\t")
_HEADER = re.compile(r"(?:[ \t\r\n]|[%#][^\r\n]*+)*+---")
_TABS = "it cannot be indented with tabs. Use spaces"

# By a phrase of libyaml's error. `{line}` is where the construct at fault starts.
_CAUSES = {
    "mapping values are not allowed": (
        "no key can end here. Quote text that holds a colon, or mend the indentation"
    ),
    "are not allowed": (
        'no "- " or "? " can stand here. Quote the text, or start a new line'
    ),
    "cannot start any token": "text cannot start with this character. Quote it",
    "invalid Unicode": "this number is too large. Correct it",
    "parsing a quoted scalar": (
        "this backslash starts no escape. Double it, or use single quotes"
    ),
    "a quoted scalar": "the quote that opens on line {line} is never closed. Close it",
    "a simple key": (
        'line {line} has no key. Put ": " after its key, or indent it if it continues '
        "a text"
    ),
    "a block scalar": (
        '"|" and ">" start a block of text on the next line. To start a text with '
        "either, quote it"
    ),
    "a flow node": (
        "a value is missing in brackets. Remove the extra comma, close the bracket, or "
        "quote the text"
    ),
    "a flow": (
        "the bracket that opens on line {line} needs a comma or its end here. Add "
        "that, or quote text that holds punctuation"
    ),
    "a block": (
        "this does not continue the block that starts on line {line}. Mend the "
        "indentation, or put the whole text in quotes"
    ),
    "an anchor": (
        'an anchor is named with "&" and then letters, digits, "-" and "_". Rename it, '
        "or quote the text"
    ),
    "an alias": 'text that starts with "*" is an alias. Quote it',
    "<document start>": (
        "the document has ended before this. Mend the indentation, or put the whole "
        "text in quotes"
    ),
    "incompatible YAML": "%YAML names another version than 1.2. Remove the line",
    "directive": 'a line that starts with "%" is a directive. Remove it, or quote it',
    " tag": 'text that starts with "!" is a tag. Quote it',
}


def parse(text: str, path: Path, build: Callable[[Iterator[Any]], T]) -> T:
    """What `build` makes of the events. It may be called more than once.

    The index of an event's mark does not count a byte-order mark at the start.
    """
    if not yaml.__with_libyaml__:
        message = "PyYAML was built without libyaml. Install it from one of its wheels."
        raise bad_input("missing-libyaml", message, place_at(path))
    source = _Source(text.removeprefix("\ufeff"), path)
    while True:
        try:
            return build(source.events())
        except (yaml.reader.ReaderError, UnicodeEncodeError):
            raise source.control_character() from None
        except yaml.MarkedYAMLError as error:
            if not source.mend(error):
                raise source.explained(error) from None


class _Source:
    def __init__(self, text: str, path: Path) -> None:
        self.text = text
        self.path = path
        self._unused = _unused_characters(text)
        self._placeholders: dict[str, str] = {}
        self._added_spaces: list[int] = []
        self._leading_tabs: list[Any] = []
        """The marks of tabs that stand before a line's first word, and became spaces."""
        self._swapped = _MISJUDGED.sub(self._swap_last, text)
        if not text.isascii() or "\x7f" in text:
            self._swapped = ORDINARY_IN_1_2.sub(self._swap_last, self._swapped)

    def _placeholder(self, character: str) -> str:
        if character not in self._placeholders:
            self._placeholders[character] = next(self._unused)
        return self._placeholders[character]

    def _swap_last(self, match: re.Match[str]) -> str:
        if match[0] == "\\\\" or (
            match[0] == ":" and self._follows_json(match.start())
        ):
            return match[0]
        return match[0][:-1] + self._placeholder(match[0][-1])

    def _swap_at(self, index: int, character: str) -> None:
        self._swapped = self._swapped[:index] + character + self._swapped[index + 1 :]

    def _follows_json(self, index: int) -> bool:
        """As in JSON, a colon needs no space after a closing quote or bracket."""
        while self.text[index - 1 : index] in (" ", "\t"):
            index -= 1
        return self.text.endswith(('"', "'", "]", "}"), 0, index)

    def mend(self, error: Any) -> bool:
        """Whether the error was libyaml's alone, so that the text is worth another try."""
        return (
            self._swap_tab(error)
            or self._add_space_after_colon(error)
            or self._skip_unknown_directive(error)
            or self._cut_too_deep(error)
        )

    def _add_space_after_colon(self, error: Any) -> bool:
        """libyaml refuses a key with no value in brackets, as in `{a:}`."""
        index = error.problem_mark.index + 1
        if "unexpected ':'" not in error.problem:
            return False
        self._added_spaces.append(index)
        self.text = f"{self.text[:index]} {self.text[index:]}"
        self._swapped = f"{self._swapped[:index]} {self._swapped[index:]}"
        return True

    def _skip_unknown_directive(self, error: Any) -> bool:
        """YAML ignores a directive that it does not know, so it becomes a comment."""
        if "unknown directive" not in error.problem:
            return False
        index = error.context_mark.index
        header = _HEADER.match(self.text)
        if not header or index >= header.end():
            return False
        self._swap_at(index, "#")
        return True

    def _swap_tab(self, error: Any) -> bool:
        """libyaml refuses some tabs that indent nothing. Whether the error was at one."""
        index = error.problem_mark.index
        if not self._swapped.startswith("\t", index):
            return False
        is_indentation = not self.text[
            index - error.problem_mark.column : index
        ].strip()
        if error.context == "while scanning a block scalar":
            swapped = "#" if self._is_after_block(error) else self._placeholder("\t")
        elif not is_indentation or _BEFORE_NO_VALUE.match(self.text, index):
            swapped = " "
        elif error.context == "while scanning for the next token":
            swapped = " "
            self._leading_tabs.append(error.problem_mark)
        else:
            return False
        self._swap_at(index, swapped)
        return True

    def _is_after_block(self, error: Any) -> bool:
        """Whether a tab is on an empty line that is indented too little to be a block's text."""
        header, tab = error.context_mark, error.problem_mark
        if not _BEFORE_NO_VALUE.match(self.text, tab.index):
            return False
        line, *text = _LINE_END.split(
            self.text[header.index - header.column : tab.index]
        )
        key = line[: header.column].lstrip(" -")
        holder = header.column - len(key) if key else line.rfind("-", 0, header.column)
        return tab.column <= holder or any(len(one) > tab.column for one in text)

    def _cut_too_deep(self, error: Any) -> bool:
        """libyaml looks ahead along a line, and so may meet its limit of depth before
        `build` meets ours. Cut the text there. Whether the error was that limit.
        """
        index = error.problem_mark.index - 1
        if "nesting depth" not in error.problem or index >= len(self._swapped):
            return False
        self._swapped = self._swapped[:index]
        return True

    def events(self) -> Iterator[Any]:
        events = iter(yaml.CBaseLoader(self._swapped).get_event, None)
        if self._placeholders or "!," in self.text:
            events = self._swapped_back(events)
        if self._leading_tabs:
            events = self._refusing_indenting_tabs(events)
        return self._moved_back(events) if self._added_spaces else events

    def _refusing_indenting_tabs(self, events: Iterator[Any]) -> Iterator[Any]:
        """A tab may follow enough spaces, if no block starts after it on its line."""
        tabs, indents = deque(self._leading_tabs), [-1]
        for event in events:
            opens = isinstance(event, yaml.CollectionStartEvent)
            is_marker = isinstance(event, yaml.DocumentStartEvent)
            while tabs and tabs[0].index < event.end_mark.index and not is_marker:
                tab = tabs.popleft()
                is_block = opens and not event.flow_style
                starts_block = is_block and event.end_mark.line == tab.line
                if starts_block or tab.column <= indents[-1]:
                    raise self._refusal(_TABS, tab.index)
            if opens:
                end = event.end_mark
                column = end.column - self.text.endswith("-", 0, end.index)
                indents.append(indents[-1] if event.flow_style else column)
            elif isinstance(event, yaml.CollectionEndEvent):
                indents.pop()
            yield event

    def _moved_back(self, events: Iterator[Any]) -> Iterator[Any]:
        for event in events:
            event.start_mark = self._as_written(event.start_mark)
            event.end_mark = self._as_written(event.end_mark)
            yield event

    def _as_written(self, mark: Any) -> yaml.Mark:
        index = mark.index - bisect_left(self._added_spaces, mark.index)
        column = self._written_column(mark.index, mark.column)
        return yaml.Mark(mark.name, index, mark.line, column, None, 0)

    def _written_column(self, index: int, column: int) -> int:
        before_line = bisect_left(self._added_spaces, index - column)
        return column - (bisect_left(self._added_spaces, index) - before_line)

    def _swapped_back(self, events: Iterator[Any]) -> Iterator[Any]:
        originals = {ord(new): old for old, new in self._placeholders.items()}
        backslash = self._placeholders.get("\\")
        for event in events:
            is_scalar = type(event) is yaml.ScalarEvent
            if is_scalar and (event.tag or not event.value.isascii()):
                self._check(event)
                if event.style == '"' and backslash:
                    event.value = _with_surrogates(event.value, backslash)
                if event.style == ">":
                    event.value = self._unfolded_after_tab(event)
                event.value = event.value.translate(originals)
            yield event

    def _unfolded_after_tab(self, scalar: Any) -> str:
        """`>` does not fold a line that starts with a tab, but it folded the placeholder's."""
        text: str = scalar.value
        tab = self._placeholders.get("\t")
        if not tab or tab not in text:
            return text
        rest = self._swapped[self._swapped.index(tab, scalar.start_mark.index) :]
        end = text.index(tab) + len(_LINE_END.split(rest, maxsplit=1)[0])
        if re.match(r" |\n+[^ \t\n]", text[end:]):
            return text[:end] + "\n" + text[end:].removeprefix(" ")
        return text

    def _check(self, scalar: Any) -> None:
        """Refuse what libyaml takes for text and YAML 1.2 does not, or a likely slip."""
        start, end = scalar.start_mark.index, scalar.end_mark.index
        placeholder = self._placeholders.get
        is_block = scalar.style in ("|", ">")
        if not is_block and (tab := placeholder("\t")) and tab in scalar.value:
            raise self._refusal(_TABS, self._swapped.index(tab, start))
        if scalar.style:
            return
        if scalar.value[:1] == placeholder("#"):
            raise self._refusal('text cannot start with "#". Quote it', start)
        if self.text.startswith("!,", start):
            raise self._refusal(_CAUSES[" tag"], start)
        if scalar.value == placeholder("?") and self.text[end : end + 1] in ",[]{}":
            raise self._refusal('a "?" cannot stand alone here. Quote the text', start)
        if (mark := self.text.find("\ufeff", start, end)) >= 0:
            cause = "an invisible byte-order mark stands here. Remove it"
            raise self._refusal(cause, mark)

    def control_character(self) -> InputError:
        control = _CONTROL.search(self.text)
        assert control, "any other character that libyaml refuses has been swapped"
        code = ord(control[0])
        cause = (
            "it cannot hold control characters. "
            f'Remove U+{code:04X}, or write "\\x{code:02x}" in double quotes'
        )
        return self._refusal(cause, control.start())

    def explained(self, error: Any) -> InputError:
        mark = error.problem_mark
        start = error.context_mark or mark
        said = f"{error.context}: {error.problem}"
        if "a simple key" in said or mark.index >= len(self.text):
            mark = start
        index = mark.index
        if "unknown escape" in said:
            index += 1  # from the backslash to its letter
        lines = _LINE_END.split(self.text)[max(mark.line - 1, 0) : mark.line + 1]
        if self.text.startswith("\t", index) or (
            "not allowed" in said and _INDENTING_TAB.match(lines[-1])
        ):
            cause = _TABS
        elif any(map(_NO_BREAK_SPACE.search, lines)):
            cause = (
                "a no-break space stands here or on the line above. Use a plain space"
            )
        else:
            known = (cause for phrase, cause in _CAUSES.items() if phrase in said)
            cause = next(known, error.problem).replace("{line}", str(start.line + 1))
        return self._refusal(cause, index)

    def _refusal(self, cause: str, index: int) -> InputError:
        lines = _LINE_END.split(self.text[:index])
        column = self._written_column(index, len(lines[-1]))
        place = place_at(self.path, len(lines), column + 1)
        return bad_input("syntax", f"This is not valid YAML: {cause}.", place)


def _unused_characters(text: str) -> Iterator[str]:
    """Characters that the text holds neither as they are nor as escapes."""
    escapes = re.findall(r"\\U([0-9a-fA-F]{8})", text)
    used = {*map(ord, set(text)), *(int(digits, 16) for digits in escapes)}
    yield from (chr(code) for code in range(0x10FFFD, 0xFFFF, -1) if code not in used)


def _with_surrogates(text: str, backslash: str) -> str:
    """As in JSON, the escapes of two surrogates stand for one character."""

    def decoded(escapes: re.Match[str]) -> str:
        return str(json.loads('"' + escapes[0].replace(backslash, "\\") + '"'))

    return re.sub(f"(?:{backslash}u....)+", decoded, text)
