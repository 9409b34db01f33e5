"""Runs a command's program under asyncio."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from ._errors import Channel
from .calling import CHUNK, GRACE, WAITING_CHUNKS, Call, Chunk, Finished, send_stop


class Child:
    """A running program. Tasks empty both of its pipes, so that neither can fill up."""

    def __init__(self, call: Call, process: asyncio.subprocess.Process) -> None:
        self._call = call
        self.process = process
        self._events: asyncio.Queue[Chunk | None] = asyncio.Queue(WAITING_CHUNKS)
        self._is_stopped = False
        work = self._copy("stdout"), self._copy("stderr"), self._feed_and_wait()
        self._tasks = list(map(asyncio.create_task, work))
        self._busy = len(self._tasks)

    async def chunks(self) -> AsyncIterator[Chunk]:
        """Until the program has ended. An empty chunk only says that time has passed."""
        while self._busy:
            event = await self._next_event()
            if event is None:
                self._busy -= 1
            else:
                self._call.keep(*event)
                yield event

    async def _next_event(self) -> Chunk | None:
        wait = self._call.longest_wait()
        if wait is None or not self._events.empty():
            return await self._events.get()
        # Before Python 3.12, `wait_for` can swallow a cancellation, and lose an event.
        getting = asyncio.create_task(self._events.get())
        try:
            await asyncio.wait([getting], timeout=wait)
        finally:
            getting.cancel()
        return getting.result() if getting.done() else ("file", b"")

    async def stop(self) -> None:
        if not self._busy:
            return
        self._is_stopped, self._busy = True, 0
        while not self._events.empty():
            self._events.get_nowait()
        try:
            try:
                send_stop(self.process, at_once=False)
                await asyncio.wait(self._tasks, timeout=GRACE)
            finally:
                send_stop(self.process, at_once=True)
                await asyncio.wait(self._tasks, timeout=GRACE)
        finally:
            for task in self._tasks:
                task.cancel()

    async def _report(self, event: Chunk | None) -> None:
        if not self._is_stopped:
            await self._events.put(event)

    async def _copy(self, channel: Channel) -> None:
        while chunk := await getattr(self.process, channel).read(CHUNK):
            await self._report((channel, chunk))
        await self._report(None)

    async def _feed_and_wait(self) -> None:
        if stdin := self.process.stdin:
            with suppress(OSError):  # The program need not read it all.
                stdin.write(self._call.input or b"")
                await stdin.drain()
            stdin.close()
        await self.process.wait()
        await self._report(None)


@asynccontextmanager
async def started(call: Call) -> AsyncIterator[Child]:
    with call:
        try:
            process = await asyncio.create_subprocess_exec(*call.argv, **call.options)
        except OSError as error:
            raise call.cannot_start(error) from None
        child = Child(call, process)
        try:
            yield child
        finally:
            await child.stop()


async def run(call: Call) -> Finished[bytes]:
    async with started(call) as child:
        async for _ in child.chunks():
            pass
        return call.finished(await child.process.wait())
