"""Keeps what a running program prints on one channel, up to a limit."""

from __future__ import annotations

import os
import re
import tempfile

from envelopegen.contract.fitting.reader import framing_of
from envelopegen.contract.model.contract import Channel, Command
from envelopegen.runtime import ChannelName, ProseLine

MOST_DOCUMENT_BYTES = 256 * 2**20
MOST_STREAM_BYTES = 2048 * 2**20
"""More than this counts as endless."""
_AFTER_A_POSSIBLE_END = re.compile(rb"(?<=[\n}\]])")


def most_bytes(channel: Channel | None) -> int:
    return MOST_STREAM_BYTES if channel and channel.is_stream else MOST_DOCUMENT_BYTES


class Sink:
    """A temporary file, for the caller to close. `records` is how many are wanted."""

    def __init__(
        self, channel: Channel | None = None, records: int | None = None
    ) -> None:
        with (
            tempfile.TemporaryFile() as made
        ):  # On Windows, that is no plain file object.
            self.file = open(os.dup(made.fileno()), "r+b")  # noqa: SIM115
        self.most_bytes = most_bytes(channel)
        self._size = 0
        self._records = records
        self._framing = (
            framing_of(channel.framing)(channel.prose) if channel and records else None
        )

    @property
    def has_enough(self) -> bool:
        return self._records is not None and self._records <= 0

    @property
    def is_overfull(self) -> bool:
        return self._size > self.most_bytes

    def write(self, chunk: bytes) -> None:
        self.file.seek(0, os.SEEK_END)
        if self._framing is None:
            self._size += self.file.write(chunk)
            return
        for some in filter(None, _AFTER_A_POSSIBLE_END.split(chunk)):
            assert self._records is not None
            self._size += self.file.write(some)
            pieces = self._framing.feed(self._framing.parts_of_chunk(some))
            self._records -= sum(type(value) is not ProseLine for value, _, _ in pieces)
            if self.has_enough:
                break

    def read(self) -> bytes:
        self.file.seek(0)
        return self.file.read()


def sinks_for(command: Command, records: int | None = None) -> dict[ChannelName, Sink]:
    """For stdout, and for stderr if the command describes it."""
    pipes: list[ChannelName] = ["stdout"]
    if command.channel("stderr"):
        pipes.append("stderr")
    return {
        channel: Sink(
            command.channel(channel), records if channel == command.own.name else None
        )
        for channel in pipes
    }
