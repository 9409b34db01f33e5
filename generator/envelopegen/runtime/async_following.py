"""Gives the records of a running program under asyncio."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Generic, TypeVar

from ._errors import ContractError
from .async_calling import AsyncChild, started
from .calling import Call
from .following import Follower

T = TypeVar("T")


class AsyncFollowing(Generic[T]):
    """The records of a running program."""

    def __init__(self, child: AsyncChild, follower: Follower) -> None:
        self._follower = follower
        self._records = self._all(child)
        self.is_closed = False

    @property
    def exit_code(self) -> int | None:
        """None until the program has ended by itself."""
        return self._follower.exit_code

    def __aiter__(self) -> AsyncFollowing[T]:
        return self

    async def __anext__(self) -> T:
        if self.is_closed:
            raise ValueError("the records can be read only inside the with block")
        try:
            return await anext(self._records)
        except ContractError as error:
            error.__traceback__ = None
            raise

    async def _all(self, child: AsyncChild) -> AsyncGenerator[T, None]:
        async for channel, chunk in child.async_chunks():
            for record in self._follower.feed(channel, chunk):
                yield record
        for record in self._follower.end(child.process.returncode):
            yield record


@asynccontextmanager
async def follow(call: Call) -> AsyncIterator[AsyncFollowing[Any]]:
    async with started(call) as child:
        records: AsyncFollowing[Any] = AsyncFollowing(child, Follower(call))
        try:
            yield records
        finally:
            records.is_closed = True
