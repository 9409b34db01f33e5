"""Runs a command's program under asyncio.

asyncio's own subprocesses are not used: one that is cancelled as it starts leaves its
children running.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from .calling import Call, Finished
from .children import Child, Chunk


class AsyncChild(Child):
    def __init__(self, call: Call) -> None:
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        super().__init__(call, self._tell_loop)

    def _tell_loop(self) -> None:
        with suppress(RuntimeError):  # The loop may have closed.
            self._loop.call_soon_threadsafe(self._news.set)

    async def async_chunks(self) -> AsyncIterator[Chunk]:
        while not self.is_done:
            self._news.clear()
            chunk = self.take(0)
            yield chunk
            if chunk[1] or self.is_done:
                await asyncio.sleep(0)  # A flood of output must not starve other tasks.
                continue
            wait = self.longest_wait
            alarm = self._loop.call_later(wait, self._news.set) if wait else None
            await self._news.wait()
            if alarm:
                alarm.cancel()


@asynccontextmanager
async def started(call: Call) -> AsyncIterator[AsyncChild]:
    with call:
        child = AsyncChild(call)
        try:
            yield child
        finally:
            if not child.is_done:
                await asyncio.shield(
                    asyncio.get_running_loop().run_in_executor(None, child.stop)
                )


async def run(call: Call) -> Finished[bytes]:
    async with started(call) as child:
        async for _ in child.async_chunks():
            pass
        return call.finished(child.process.returncode)
