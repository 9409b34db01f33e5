"""Tries output on a command's reader, by the very code that generated readers use."""

from __future__ import annotations

import json
from itertools import islice
from typing import Any

from envelopegen.contract.fitting.outcomes import CommandReader, reader_of, values_read
from envelopegen.contract.model.contract import Channel, Outcome
from envelopegen.runtime import ContractError
from envelopegen.runtime.streams import Stream


class Readers:
    def __init__(self) -> None:
        self._readers: dict[Channel, CommandReader] = {}

    def outcomes(
        self, channel: Channel, text: str, code: int | None
    ) -> list[Outcome] | None:
        """The outcome of a document or of each record, or nothing if the run is refused.

        Without a status, only the first record of a stream is read.
        """
        if channel not in self._readers:
            self._readers[channel] = reader_of(channel)
        reader = self._readers[channel]
        try:
            run = channel.run_of({channel.name: text}, code)
            if isinstance(reader, Stream) and code is None:
                records = reader.stream(text.splitlines(keepends=True), run)
                return [read.outcome for read in islice(records, 1)]
            return [read.outcome for read in values_read(reader, run)]
        except ContractError:
            return None

    def outcome(self, channel: Channel, value: Any, code: int | None) -> Outcome | None:
        """The outcome of a run that prints one value, or nothing if it is refused."""
        outcomes = self.outcomes(channel, printed(value), code)
        return outcomes[0] if outcomes else None


def printed(*values: Any) -> str:
    return "".join(json.dumps(value) + "\n" for value in values)
