"""Tells lines of JSON from lines of prose, and finds the JSON that prose would hide."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from .errors import ContractError, spell, unexpected
from .values import BYTE_ORDER_MARK, loads, scan

MayBeRecord = Callable[[Any], bool]
"""Whether a JSON value could be one of a channel's records, or its document."""

SURELY_JSON = r'[ \t]*(?:(?:\[[\[\s]*)?\{|\[)\s*"'
"""Opens an object's first key or an array's first string."""

_COLOUR = r"\x1b\[[0-9;:]*m"
_TERMINAL_CODE = (
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-z]"  # moves the cursor or erases
    r"|\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)"  # carries a text, such as a title
    r"|\x1b[ -/]*[0-z]"
    r"|[\x00-\x08\x0a-\x1f\x7f\ufeff]"
)

_STRING = r'(?<!\\)"[^"\\]*(?:\\.[^"\\]*)*"'
_SCALAR = r"(?:-?[0-9][0-9.eE+-]*|true|false|null)"
_TOKEN = (
    rf'(?P<key>{_STRING})[ \t]*:(?=[ \t]*(?:["\[{{]|{_SCALAR}|$))'
    rf"|{_STRING}(?=[ \t]*(?:[,\]}}]|$))"  # Its brackets do not count.
    r'|(?P<opening>\{(?=[ \t]*["}])'
    rf'|\[(?=[ \t]*(?:{_SCALAR}[ \t]*(?:,[ \t]*|(?=\]|$)))*(?:["\[\]{{]|$))'
    r"|^\[(?![^\]]*\]))"
    r"|[\[\]{}]"
)
"""An `opening` is a bracket that JSON follows, unlike that of `[INFO]` or `{name}`."""
_LABEL = r'\[[-+.,0-9 \tEINaefilnrstuy]*[^-+.,0-9 \tEINaefilnrstuy\[\]{}"\x00-\x1f][^\[\]{}"]*\]'
"""Such as `[INFO]` or `[1/2]`: it has a character that JSON has only in strings."""
_NUMBERED = r"\[[0-9.]+\](?= +[A-Za-z])"
"""Such as `[12] checking`, where more words show that it is no array."""
_PLAIN = (
    rf'(?!(?:[ \t\r]|{_COLOUR})*[",])'
    rf"[^\[\]{{}}]*(?:(?:(?<=\x1b)\[|(?<!\x1b)(?:{_LABEL}|{_NUMBERED}))[^\[\]{{}}]*)*"
)
"""Most prose: its only brackets are those of labels and terminal codes."""
_REST_OF_A_VALUE = r"[ \t]*(?:,|[\]}][ \t\]},]*$)"


class ProseLine(str):
    """A line of prose that stands beside JSON, without its line end."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"ProseLine({super().__repr__()})"

    def to_text(self) -> str:
        return self + "\n"


def opens_json(line: str) -> bool:
    """Whether a line among prose is objects and arrays, or the start of them."""
    if re.match(SURELY_JSON, line):
        return True
    line = line.strip(" \t\r\n")
    end = 0
    while line[end : end + 1] in ("{", "["):
        try:
            end = scan(line, end)[1]
        except StopIteration as stop:
            return bool(stop.value == len(line))
        except (ValueError, RecursionError) as error:
            return getattr(error, "pos", len(line)) == len(line)
        while line[end : end + 1] in (" ", "\t"):
            end += 1
    return 0 < end == len(line)


def without_terminal_codes(line: str) -> list[str]:
    """The stretches of a line. A code that is no colour may put the cursor anywhere."""
    return re.split(_TERMINAL_CODE, re.sub(_COLOUR, "", line))


class ProseCheck:
    """Follows the lines of prose on one channel, so that they hide no JSON.

    Nothing in the text tells a record that is glued to "Scanning... " from a value that a
    log message quotes. So prose may quote only JSON that could not be a record.
    """

    def __init__(self, may_be_record: MayBeRecord | None = None) -> None:
        self._may_be_record = may_be_record or (lambda value: False)
        self._closers: list[str] = []
        """The brackets that would close the open ones."""
        self.json_depth = 0
        """How many brackets were open once the unfinished JSON had begun, or else 0."""
        self._quoted: list[str] = []
        """The text of that JSON so far."""

    @cached_property
    def _plain(self) -> re.Pattern[str]:
        return re.compile(_PLAIN)

    def is_plain(self, line: str) -> bool:
        """A quick test. A line that passes is prose, and needs no other."""
        return not self._closers and self._plain.fullmatch(line) is not None

    def fault_in(self, line: str) -> ContractError | None:
        """Why the next line, with any line end, is not prose."""
        text = line.rstrip("\r\n")
        stretches = without_terminal_codes(text)
        visible = "".join(stretches)
        was_inside = self.json_depth > 0
        is_rest = not self._closers and re.match(_REST_OF_A_VALUE, visible)
        has_record = self.has_record(visible)
        is_json = opens_json(visible) or any(
            re.match(SURELY_JSON, stretch) for stretch in stretches
        )
        if is_rest or (was_inside and is_json):
            return mixed("a part of a larger JSON value", text)
        if is_json or has_record:
            cause = "other text" if visible == text else "terminal codes"
            return mixed(f"JSON mixed with {cause}", text)
        if self.json_depth and not line.endswith("\n"):
            return mixed("JSON that is cut off", text)
        return None

    def has_record(self, line: str) -> bool:
        """Follow the brackets of the next line, which has no terminal codes."""
        closers, start, found = self._closers, 0, False
        line = line.strip(" \t")
        for token in re.finditer(_TOKEN, line):
            if token["key"] and (closers or token.start() == 0):
                # A key gives away a record that is torn, or that misses its shape.
                found = found or self._may_be_record({token["key"][1:-1]: None})
                if closers and not self.json_depth:
                    self.json_depth, self._quoted = len(closers), ["{"]
                    start = token.start()
            elif token["opening"] and not self.json_depth:
                closers.append("}" if token[0] == "{" else "]")
                self.json_depth, self._quoted = len(closers), []
                start = token.start()
            elif token[0] == "{" or (token[0] == "[" and self.json_depth):
                closers.append("}" if token[0] == "{" else "]")
            elif closers and token[0] == closers[-1]:
                closers.pop()
                if len(closers) < self.json_depth:
                    self.json_depth = 0
                    quoted = "".join(self._quoted) + line[start : token.end()]
                    # Before more words, `[1]` and `[ ]` are a footnote and a tick box.
                    if '"' in quoted or token.end() == len(line):
                        found = found or self._is_record(quoted)
        if self.json_depth:
            self._quoted.append(line[start:])
        return found

    def _is_record(self, text: str) -> bool:
        try:
            return self._may_be_record(loads(text))
        except ContractError:
            return False


def mixed(what: str, line: str) -> ContractError:
    found = f"{what}: {spell(line)}"
    return unexpected("each JSON value on its own", found, "mixed")


def holds_json(content: str | bytes, may_be_record: MayBeRecord | None = None) -> bool:
    """Whether any line is not prose."""
    text = content if isinstance(content, str) else content.decode(errors="replace")
    check = ProseCheck(may_be_record)
    doubtful = (line for line in _lines(text) if not check.is_plain(line))
    return any(opens_json(line) or check.fault_in(line) for line in doubtful)


def holds_record(text: str, may_be_record: MayBeRecord) -> bool:
    """Whether a text has, anywhere in it, JSON that could be a record."""
    check = ProseCheck(may_be_record)
    doubtful = (line for line in _lines(text) if not check.is_plain(line))
    return any(check.has_record("".join(without_terminal_codes(d))) for d in doubtful)


def _lines(text: str) -> Iterator[str]:
    lines = re.finditer(r".+\n?", text.removeprefix(BYTE_ORDER_MARK))
    return (line[0] for line in lines)
