"""Divides what a channel holds into JSON values and lines of prose, as it arrives."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, cast

from ._errors import ContractError
from ._json import as_text, decoded, is_blank, loads, scan
from ._prose import MayBeRecord, ProseCheck, ProseLine, mixed, opens_json

Piece = tuple[Any, str, int]
"""A JSON value, a `ProseLine` or an `Unreadable`, then its text and its first line."""

CHUNK = 2**16
"""The most bytes that are read from a pipe at once."""
_ENDINGS = ("\n", "", "\r\n")


class Unreadable:
    """Text that is neither JSON nor allowed as prose."""

    def __init__(self, error: ContractError, may_be_cut: bool) -> None:
        self.error = error
        self.may_be_cut = may_be_cut
        """Whether it is the sign of a cut, if nothing follows it."""


class Framing:
    """Reads one stream. `prose` says whether prose may stand between its values."""

    allows_indent = False

    def __init__(
        self, prose: bool = False, may_be_record: MayBeRecord | None = None
    ) -> None:
        self.prose = prose
        self._check = ProseCheck(may_be_record)

    def parts(self, source: Any) -> Iterable[Any]:
        """Turn a whole text, an open file or some lines into what `feed` takes."""
        raise NotImplementedError

    def parts_of_chunk(self, chunk: bytes) -> Iterable[bytes]:
        """Do the same for the next bytes from a pipe. No bytes mean its end."""
        raise NotImplementedError

    def feed(self, parts: Iterable[Any]) -> Iterator[Piece]:
        """Yield each piece as soon as the parts so far complete it."""
        raise NotImplementedError

    def end(self) -> Iterator[Piece]:
        """Yield what is left once the stream has ended."""
        return iter(())

    def whole(self, text: str) -> Iterator[Piece]:
        """The pieces of a text that is all there."""
        return chain(self.feed(self.parts(text)), self.end())

    def _as_prose(self, line: str) -> ProseLine | Unreadable | None:
        """None for a line that is to be read as JSON."""
        if self.prose and self._check.is_plain(line):
            return ProseLine(line.rstrip("\r\n"))
        if not self._check.json_depth and (not self.prose or opens_json(line)):
            return None
        text, fault = line.rstrip("\r\n"), self._check.fault_in(line)
        if self.prose and not fault:
            return ProseLine(text)
        fault = fault or mixed("a part of a larger JSON value", text)
        return Unreadable(fault, may_be_cut=not line.endswith("\n"))


class Lines(Framing):
    """One value on each line."""

    def __init__(
        self, prose: bool = False, may_be_record: MayBeRecord | None = None
    ) -> None:
        super().__init__(prose, may_be_record)
        self._count = 0
        self._open_line = bytearray()

    def parts(self, source: Any) -> Iterable[Any]:
        # Bytes are decoded line by line, so a cut inside a character loses no record.
        if isinstance(source, bytes):
            return io.BytesIO(source)
        if isinstance(source, str):  # A `StringIO` takes four bytes for each character.
            blocks = _blocks_of_lines(source)
            return chain.from_iterable(io.StringIO(block, "\n") for block in blocks)
        return cast("Iterable[Any]", source)

    def parts_of_chunk(self, chunk: bytes) -> Iterable[bytes]:
        end = chunk.rfind(b"\n") + 1
        if chunk and not end:
            self._open_line += chunk
            return ()
        whole, self._open_line = self._open_line + chunk[:end], bytearray(chunk[end:])
        return io.BytesIO(whole)

    def feed(self, parts: Iterable[Any]) -> Iterator[Piece]:
        prose, number, is_inside = self.prose, self._count, self._check.json_depth
        for number, line in enumerate(parts, self._count + 1):
            try:
                if type(line) is not str:
                    line = line.decode()
                value, end = scan(line, 0)
                if (
                    line[end:] not in _ENDINGS
                    or is_inside
                    or (prose and line[0] not in "{[")
                ):
                    raise ValueError
            except (AttributeError, StopIteration, ValueError, RecursionError):
                yield from self._unusual(line, number)
                is_inside = self._check.json_depth
            else:
                yield value, line, number
        self._count = number

    def _unusual(self, line: str | bytes, number: int) -> Iterator[Piece]:
        value: Any
        text = ""
        try:
            text = as_text(line) if number == 1 else decoded(line)
            if is_blank(text):
                return
            value = self._as_prose(text)
            if value is None:
                value = loads(text)
        except ContractError as error:
            # A reader that goes on must not take the lines of an indented value for records.
            if text.rstrip().endswith(("{", "[")):
                self._check.fault_in(text)
            value = Unreadable(error, may_be_cut=line[-1:] not in ("\n", b"\n"))
        yield value, text, number


def _blocks_of_lines(text: str) -> Iterator[str]:
    """Whole lines, in blocks of about `CHUNK` characters."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + CHUNK) + 1 or len(text)
        yield text[start:end]
        start = end
