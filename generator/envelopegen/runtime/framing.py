"""Divides what a channel holds into JSON values and lines of prose, as it arrives."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, cast

from ._errors import ContractError
from ._json import as_text, is_blank, loads, scan
from ._prose import ProseLine, opens_json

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

    def __init__(self, prose: bool = False) -> None:
        self.prose = prose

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


class Lines(Framing):
    """One value on each line."""

    def __init__(self, prose: bool = False) -> None:
        super().__init__(prose)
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
        prose, number = self.prose, self._count
        for number, line in enumerate(parts, self._count + 1):
            try:
                if type(line) is not str:
                    line = line.decode()
                value, end = scan(line, 0)
                if line[end:] not in _ENDINGS or (prose and line[0] not in "{["):
                    raise ValueError
            except (AttributeError, StopIteration, ValueError, RecursionError):
                yield from self._unusual(line, number)
            else:
                yield value, line, number
        self._count = number

    def _unusual(self, line: str | bytes, number: int) -> Iterator[Piece]:
        value: Any
        text = ""
        try:
            text = as_text(line)
            if is_blank(text):
                return
            is_prose = self.prose and not opens_json(text)
            value = ProseLine(text.rstrip("\r\n")) if is_prose else loads(text)
        except ContractError as error:
            value = Unreadable(error, may_be_cut=line[-1:] not in ("\n", b"\n"))
        yield value, text, number


def _blocks_of_lines(text: str) -> Iterator[str]:
    """Whole lines, in blocks of about `CHUNK` characters."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + CHUNK) + 1 or len(text)
        yield text[start:end]
        start = end
