"""PyYAML's Python parser, with YAML 1.2's rules for unquoted text, tabs and line ends."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NoReturn

import yaml
from yaml.parser import Parser
from yaml.reader import Reader
from yaml.scanner import Scanner, ScannerError

ORDINARY_IN_1_2 = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
"""Characters that YAML 1.1 refuses, skips or takes for the end of a line."""

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_LINE_END = re.compile(r"\r\n?|\n")
_SPACE = " \t\r\n\0"  # PyYAML ends its buffer with NUL
_SEPARATOR = _SPACE + ",[]{}"
_GAP = re.compile(r"(?:[ \t\r\n]+|#[^\r\n\0]*)*+")
_HASH_WORD = re.compile(r"(?<=[,\[{])#\S")
_FOLD = re.compile(r"[ \t]*(?:(?:\r\n?|\n)(?P<indent> *)[ \t]*)++(?!#)")
_DOCUMENT_MARKER = re.compile(rf"(?<=[\r\n])(?:---|\.\.\.)[{_SPACE}]")
_AFTER_INDENTATION = re.compile(r"[^ \t\r\n][^\r\n]*")
_TAB = re.compile(r"(?<!\\)\t")


def _plain_line(ends: str) -> re.Pattern[str]:
    word = f"(?:[^:{re.escape(ends)}]+|:(?![{re.escape(ends)}]))++"
    return re.compile(rf"{word}(?:[ \t]+(?!#){word})*+")


_PLAIN_IN_BLOCK = _plain_line(_SPACE)
_PLAIN_IN_BRACKETS = _plain_line(_SEPARATOR)


class Refusal(ScannerError):
    """An error whose `problem` already gives the cause and the fix."""


def events(text: str) -> Iterator[Any]:
    parser = _Parser(text)
    try:
        while parser.check_event():
            yield parser.get_event()
    except (ValueError, OverflowError):  # from `chr` in an escape, or `int` in %YAML
        parser.refuse("this number is too large. Correct it")


class _Parser(Reader, Scanner, Parser):
    """PyYAML finds tokens in `buffer`, and takes their content from `prefix`.

    So in `buffer`, each character that PyYAML would misjudge is replaced by one that it
    treats as YAML 1.2 asks, while `prefix` gives the real text.
    """

    # PyYAML's stubs leave these without a type.
    buffer: str
    pointer: int
    column: int
    flow_level: int
    check_event: Any
    get_event: Any
    get_mark: Any
    forward: Any
    peek: Any

    def __init__(self, text: str) -> None:
        Reader.__init__(self, "")
        self.text = text + "\0"
        self.buffer = ORDINARY_IN_1_2.sub("\ufffd", self.text)
        if "\t" in text:  # which separates as a space does, except in the indentation
            self.buffer = _AFTER_INDENTATION.sub(
                lambda line: _TAB.sub(" ", line[0]), self.buffer
            )
        self.pointer = self.index = int(text.startswith("\ufeff"))
        Scanner.__init__(self)
        Parser.__init__(self)
        if control := _CONTROL.search(text):
            self.move_to(control.start())
            code = ord(control[0])
            self.refuse(
                "it cannot hold control characters. "
                f'Remove U+{code:04X}, or write "\\x{code:02x}" in double quotes'
            )

    def refuse(self, problem: str) -> NoReturn:
        raise Refusal(None, None, problem, self.get_mark())

    def prefix(self, length: int = 1) -> str:
        return self.text[self.pointer : self.pointer + length]

    def move_to(self, index: int) -> None:
        self.forward(index - self.pointer)

    def end_of(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self.text, start)
        return match.end() if match else start

    def scan_to_next_token(self) -> None:
        start = self.pointer
        if self.flow_level and _HASH_WORD.match(self.text, start):
            self.refuse('text cannot start with "#". Quote it')
        self.move_to(self.end_of(_GAP, start))
        self.follows_json = self.text[start - 1] in "\"']}"
        if self.flow_level:
            return
        line_start = self.pointer - self.column
        if line_start > start:
            self.allow_simple_key = True
        if "\t" in self.text[max(start, line_start) : self.pointer]:
            self.allow_simple_key = False  # no block may start after a tab
            before = self.text[line_start : self.pointer]
            indents = before.isspace() and before.index("\t") <= self.indent
            if indents and self.peek() != "\0":
                self.column = before.index("\t")
                self.refuse("it cannot be indented with tabs. Use spaces")

    def stands_alone(self) -> bool:
        """Whether a `?` or `:` is an indicator, and not the start of a word."""
        return self.text[self.pointer + 1] in (
            _SEPARATOR if self.flow_level else _SPACE
        )

    def check_key(self) -> bool:
        if self.flow_level and self.peek(1) in ",[]{}":
            self.refuse('a "?" cannot stand alone here. Quote the text')
        return self.stands_alone()

    def check_value(self) -> bool:
        """As in JSON, a colon needs no space after a closing quote or bracket."""
        return bool(self.flow_level and self.follows_json) or self.stands_alone()

    def check_plain(self) -> bool:
        # A `-`, `?` or `:` that is an indicator has been taken before this is asked.
        return self.peek() not in "|>%@`"

    def scan_plain(self) -> yaml.ScalarToken:
        line = _PLAIN_IN_BRACKETS if self.flow_level else _PLAIN_IN_BLOCK
        end = self.end_of(line, self.pointer)
        parts = [self.text[self.pointer : end]]
        while fold := _FOLD.match(self.text, end):
            words = line.match(self.text, fold.end())
            is_inside = self.flow_level or len(fold["indent"]) > self.indent
            ends_document = _DOCUMENT_MARKER.match(self.text, fold.end())
            if not words or not is_inside or ends_document:
                break
            empty_lines = len(_LINE_END.findall(fold[0])) - 1
            parts += ["\n" * empty_lines or " ", words[0]]
            end = words.end()
        if (mark := self.text.find("\ufeff", self.pointer, end)) >= 0:
            self.move_to(mark)
            self.refuse("an invisible byte-order mark stands here. Remove it")
        start = self.get_mark()
        self.move_to(end)
        return yaml.ScalarToken("".join(parts), True, start, self.get_mark())

    def scan_flow_scalar(self, style: str) -> yaml.ScalarToken:
        token: yaml.ScalarToken = super().scan_flow_scalar(style)
        # As in JSON, the escapes of two surrogates stand for one character.
        units = token.value.encode("utf-16", "surrogatepass")
        token.value = units.decode("utf-16", "surrogatepass")
        return token

    def scan_anchor(self, TokenClass: Any) -> Any:
        token = super().scan_anchor(TokenClass)  # type: ignore[no-untyped-call]
        if self.peek() in "?:%@`" and not self.stands_alone():
            self.refuse(
                'an anchor is named with letters, digits, "-" and "_". Rename it'
            )
        return token
