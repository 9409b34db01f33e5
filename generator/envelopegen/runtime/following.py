"""Gives the records of a running program, from each of its channels as they come."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from ._errors import Channel, ContractError, Truncated
from ._json import Records
from ._runs import Run
from .calling import CHUNK, Call, FileStart
from .children import Child, started
from .streams import Stream

T = TypeVar("T")


class Follower:
    """Turns a call's chunks into records."""

    def __init__(self, call: Call) -> None:
        self._call, self._convert = call, call.tool.convert
        self.exit_code: int | None = None
        self._run = Run(None, lambda: self.exit_code)
        self._run.args = call.argv
        self._streams = {
            r.channel: r for r in call.tool.readers if isinstance(r, Stream)
        }
        self._readings = {c: s.start(self._run) for c, s in self._streams.items()}
        call.whole -= self._streams.keys()
        self._taken = FileStart()
        self._inode = 0

    def feed(self, channel: Channel, chunk: bytes) -> Iterator[Any]:
        with self._explaining():
            if chunk and channel in self._streams:
                yield from self._read(channel, chunk)
            yield from self._read_file()

    def end(self, exit_code: int) -> Iterator[Any]:
        """The command's own channel ends last."""
        process, run = self._call.finished(exit_code), self._run
        run.stdout, run.stderr = process.stdout, process.stderr
        run.files = process.files
        self.exit_code = exit_code
        with self._explaining():
            yield from self._read_file()
            run.finish()
            for reader in reversed(self._call.tool.readers):
                if not isinstance(reader, Stream):
                    yield from map(self._convert, reader.in_order(run))
                    continue
                yield from self._read(reader.channel, b"")
                reading = self._readings[reader.channel]
                reading.is_missing = not self._call.has_written()
                yield from map(self._convert, reader.guarded(reading.end(), reading))

    def _read(self, channel: Channel, chunk: bytes) -> Iterator[Any]:
        reading = self._readings[channel]
        records = reading.feed(reading.framing.parts_of_chunk(chunk))
        return map(self._convert, self._streams[channel].guarded(records, reading))

    def _read_file(self) -> Iterator[Any]:
        """What has been added to a stream in a file."""
        call, taken, has_ended = self._call, self._taken, self.exit_code is not None
        if "file" not in self._streams or not call.has_written():
            return
        if not (taken.size or has_ended) and call.may_hold_earlier_records():
            return
        with open(call.file_path, "rb") as file:
            now = os.fstat(file.fileno())
            is_doubtful = (
                has_ended or now.st_ino != self._inode or now.st_size < taken.size
            )
            if is_doubtful and not taken.is_in(call.file_path):
                raise ContractError(
                    f"{call.file_name} was rewritten after some of its records were read: use run"
                )
            self._inode = now.st_ino
            file.seek(taken.size)
            while chunk := file.read(CHUNK):
                taken.add(chunk)
                yield from self._read("file", chunk)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except ContractError as error:
            if isinstance(error, Truncated):
                error.records = Records(map(self._convert, error.records))
            raise self._call.explained(error) from None


class Following(Generic[T]):
    """The records of a running program."""

    def __init__(self, child: Child, follower: Follower) -> None:
        self._follower = follower
        self._records = self._all(child)
        self.is_closed = False

    @property
    def exit_code(self) -> int | None:
        """None until the program has ended by itself."""
        return self._follower.exit_code

    def __iter__(self) -> Following[T]:
        return self

    def __next__(self) -> T:
        if self.is_closed:
            raise ValueError("the records can be read only inside the with block")
        try:
            return next(self._records)
        except ContractError as error:
            error.__traceback__ = None
            raise

    def _all(self, child: Child) -> Iterator[T]:
        for channel, chunk in child.chunks():
            yield from self._follower.feed(channel, chunk)
        yield from self._follower.end(child.process.returncode)


@contextmanager
def follow(call: Call) -> Iterator[Following[Any]]:
    with started(call) as child:
        records: Following[Any] = Following(child, Follower(call))
        try:
            yield records
        finally:
            records.is_closed = True
