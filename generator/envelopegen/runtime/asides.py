"""The result of a command that prints JSON on several channels at once.

It stands apart from `readers`, since making a dataclass would slow every start-up.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .values import Several, converted, in_order

Out = TypeVar("Out")
Err = TypeVar("Err")
File = TypeVar("File")


@dataclass
class AllChannels(Several, Generic[Out, Err, File]):
    """What each channel held. One that the contract does not describe is None."""

    stdout: Out
    stderr: Err
    file: File

    def in_order(self) -> Iterator[Any]:
        for read in self.stderr, self.file, self.stdout:
            yield from () if read is None else in_order(read)

    def converted(self, convert: Callable[[Any], Any]) -> AllChannels[Any, Any, Any]:
        channels = self.stdout, self.stderr, self.file
        return AllChannels(*(converted(read, convert) for read in channels))

    def to_text(self) -> str:
        raise TypeError("give one channel at a time")
