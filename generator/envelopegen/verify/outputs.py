"""What one run printed, in a form that needs no memory for a long stream."""

from __future__ import annotations

import io
from collections.abc import Collection, Mapping
from typing import IO, NamedTuple

from envelopegen.model.contract import Command
from envelopegen.runtime import Channel, Content, Run


class Output(NamedTuple):
    channels: Mapping[Channel, IO[bytes]]
    """A channel that is not here was empty. A file that is not here was missing."""
    exit: int | None
    stopped: bool = False
    """Whether a stream was ended from outside, so that it has no end or exit status."""
    excerpt: bool = False
    """Whether it is one value, taken out of a run."""
    file_name: str = ""

    @classmethod
    def of(cls, command: Command, run: Run, stopped: bool = False) -> Output:
        """The channels that the command describes. Raises `ContractError` if one is not given."""
        channels: dict[Channel, IO[bytes]] = {}
        for part in command.parts:
            if part in command.fallbacks and not run.has(part.channel):
                continue
            content = run.content(part.channel, command.file)
            if content is not None:
                channels[part.channel] = io.BytesIO(as_bytes(content))
        name = command.file.name_in(run.args or ()) if command.file else ""
        return cls(channels, run.exit_code, stopped, file_name=name)

    def close(self) -> None:
        for file in self.channels.values():
            file.close()

    def read(self, channel: Channel) -> bytes:
        file = self.channels.get(channel, io.BytesIO())
        if file.seekable():
            file.seek(0)
        return file.read()

    def run(self, command: Command, channels: Collection[Channel]) -> Run:
        """The run, with only these channels read into memory."""
        held = {name: self.read(name) for name in channels if name in self.channels}
        exit = None if self.stopped else self.exit
        return command.run_of(held, exit)


def as_bytes(content: Content) -> bytes:
    """In a capture, a byte that is not UTF-8 stands as a lone surrogate."""
    if isinstance(content, bytes):
        return content
    try:
        return content.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return content.encode(errors="surrogatepass")
