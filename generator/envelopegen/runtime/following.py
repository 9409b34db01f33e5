"""Gives the records of a running program, from each of its channels as they come."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, Generic, TypeVar, cast

from .calling import Call, FileStart
from .errors import ChannelName, ContractError, Truncated
from .runs import CHUNK, Run
from .streams import Stream
from .values import Records

T = TypeVar("T")


class _Follower:
    """Turns a call's chunks into records, with a `ContractError` for each that is refused."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.exit_code: int | None = None
        """None until the program has ended by itself."""
        self._run = Run(None, lambda: self.exit_code, **call.tolerance)
        self._run.args = call.argv
        readers = call.tool.readers
        self._streams = {r.channel: r for r in readers if isinstance(r, Stream)}
        self._readings = {c: s.start(self._run) for c, s in self._streams.items()}
        call.whole -= self._streams.keys()
        self._taken = FileStart()
        self._inode = 0
        self._pending: Iterator[Any] = iter(())
        self._refusal: ContractError | None = None
        """The last thing that the caller was given, if that was an error."""
        self._is_closed = False

    def _give(self, record: Any) -> Any:
        convert = self._call.tool.convert
        if not isinstance(record, ContractError):
            self._refusal = None
            return convert(record)
        if isinstance(record, Truncated):
            record.records = Records(map(convert, record.records))
        self._refusal = self._call.explained(record)
        raise record

    def _has_more(self) -> bool:
        """Whether another chunk may come."""
        if self._is_closed:
            raise ValueError("the records can be read only inside the with block")
        return not self._call.child.is_done

    def _must_finish(self) -> bool:
        """A caller who leaves at a refused record has not chosen to stop the program.

        But a stream with no final record may never end.
        """
        is_known_to_end = not self._call.tool.readers[0].is_stream or any(
            stream.ends for stream in self._streams.values()
        )
        return bool(self._refusal) and is_known_to_end and self._has_more()

    def _add(self, channel: ChannelName, chunk: bytes) -> None:
        if not self._call.child.is_done:
            self._pending = self._feed(channel, chunk)
            return
        self.exit_code = self._call.child.process.returncode
        self._pending = self._end()
        if self._refusal:
            self._refusal.exit_code = self.exit_code

    def _close(self) -> None:
        self._is_closed, self._pending = True, iter(())

    def _feed(self, channel: ChannelName, chunk: bytes) -> Iterator[Any]:
        if chunk and channel in self._streams:
            yield from self._read(channel, chunk)
        yield from self._read_file()

    def _end(self) -> Iterator[Any]:
        """The command's own channel ends last."""
        process, run = self._call.finished(), self._run
        run.stdout, run.stderr = process.stdout, process.stderr
        run.files = process.files
        yield from self._read_file()
        run.finish()
        for reader in reversed(self._call.tool.readers):
            if not isinstance(reader, Stream):
                try:
                    yield from reader.in_order(run)
                except ContractError as error:
                    yield error
            elif reading := self._readings.get(reader.channel):
                yield from self._read(reader.channel, b"")
                reading.is_missing = not self._call.has_written()
                yield from reader.guarded(reading.end(), reading)

    def _read(self, channel: ChannelName, chunk: bytes) -> Iterator[Any]:
        reading = self._readings[channel]
        records = reading.feed(reading.framing.parts_of_chunk(chunk))
        return self._streams[channel].guarded(records, reading)

    def _read_file(self) -> Iterator[Any]:
        """What has been added to a stream in a file."""
        call, taken, has_ended = self._call, self._taken, self.exit_code is not None
        if "file" not in self._readings:
            return
        if not call.has_written():
            if has_ended and taken.size:
                del self._readings["file"]
                yield ContractError(
                    f"{call.file_name} was removed, so its last records may be lost"
                )
            return
        if not (taken.size or has_ended) and call.may_hold_earlier_records():
            return
        now = os.stat(call.file_path)
        is_doubtful = has_ended or now.st_ino != self._inode or now.st_size < taken.size
        if is_doubtful and not taken.is_in(call.file_path):
            del self._readings["file"]
            yield ContractError(
                f"{call.file_name} was rewritten after some of its records were read: use run"
            )
            return
        self._inode = now.st_ino
        while chunk := self._next_chunk_of_file():
            taken.add(chunk)
            yield from self._read("file", chunk)

    def _next_chunk_of_file(self) -> bytes:
        """The file is not kept open: on Windows, nobody could then replace or remove it."""
        with suppress(FileNotFoundError), open(self._call.file_path, "rb") as file:
            if os.fstat(file.fileno()).st_ino == self._inode:
                file.seek(self._taken.size)
                return file.read(CHUNK)
        return b""


class Following(_Follower, Generic[T]):
    """The records of a running program. After one is refused, the next can be read."""

    def __iter__(self) -> Following[T]:
        return self

    def __next__(self) -> T:
        try:
            while True:
                for record in self._pending:
                    return cast("T", self._give(record))
                if not self._has_more():
                    raise StopIteration
                self._add(*self._call.take())
        except ContractError as error:
            error.__traceback__ = None
            raise

    def _finish(self) -> None:
        while self._must_finish():
            self._add(*self._call.take())

    @classmethod
    @contextmanager
    def of(cls, call: Call) -> Iterator[Following[Any]]:
        records = cls(call)
        with call.started():
            try:
                yield records
            except (Exception, SystemExit):
                records._finish()
                raise
            else:
                records._finish()
            finally:
                records._close()


class AsyncFollowing(_Follower, Generic[T]):
    """`Following`, for `async for`."""

    def __aiter__(self) -> AsyncFollowing[T]:
        return self

    async def __anext__(self) -> T:
        try:
            while True:
                for record in self._pending:
                    return cast("T", self._give(record))
                if not self._has_more():
                    raise StopAsyncIteration
                self._add(*await self._call.async_take())
        except ContractError as error:
            error.__traceback__ = None
            raise

    async def _finish(self) -> None:
        while self._must_finish():
            self._add(*await self._call.async_take())

    @classmethod
    @asynccontextmanager
    async def of(cls, call: Call) -> AsyncIterator[AsyncFollowing[Any]]:
        records = cls(call)
        async with call.async_started():
            try:
                yield records
            except (Exception, SystemExit):
                await records._finish()
                raise
            else:
                await records._finish()
            finally:
                records._close()
