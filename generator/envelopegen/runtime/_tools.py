"""A command's `run`, `arun` and `emit`. What they need is imported when they are called."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar, cast

from ._channels import ChannelReader
from ._errors import ContractError, raising_at_caller
from ._prose import ProseLine

Result = TypeVar("Result")
Item = TypeVar("Item")
Word = str | os.PathLike[str]
Program = Word | Sequence[Word] | None


class Tool(Generic[Result, Item]):
    """`readers` are those of the command's own channel, and then of any others.

    `convert` turns what they read into the kind of model that `parse` returns.
    """

    def __init__(
        self,
        parse: Callable[[Any], Result],
        *readers: ChannelReader[Item],
        program: Sequence[str] = (),
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        convert: Callable[[Any], Any] = lambda read: read,
    ) -> None:
        self.parse = parse
        self.readers: Sequence[ChannelReader[Any]] = readers
        self.every_reader = [r for one in self.readers for r in (one, *one.fallbacks)]
        self.name = readers[0].name
        self.file = next((r.file for r in self.every_reader if r.file), None)
        self.program = program
        self.args = args
        self.env = env or {}
        self.convert = convert

    @raising_at_caller
    def run(
        self,
        *args: Word,
        program: Program = None,
        cwd: Word | None = None,
        env: Mapping[str, str] | None = None,
        input: str | bytes | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Run the command with these arguments after its fixed ones, and read the result.

        `program` replaces the contract's. The other options are as in `subprocess.run`.
        """
        from .calling import Call

        call = Call(self, args, program, cwd, env, input, timeout)
        with call.started():
            while not call.child.is_done:
                call.take()
            return cast("Result", call.result())

    async def arun(
        self,
        *args: Word,
        program: Program = None,
        cwd: Word | None = None,
        env: Mapping[str, str] | None = None,
        input: str | bytes | None = None,
        timeout: float | None = None,
    ) -> Result:
        """`run`, for asyncio. A cancellation stops the program."""
        from .calling import Call

        call = Call(self, args, program, cwd, env, input, timeout)
        try:
            async with call.async_started():
                while not call.child.is_done:
                    await call.async_take()
                return cast("Result", call.result())
        except ContractError as error:
            error.__traceback__ = None
            raise

    @raising_at_caller
    def emit(
        self,
        outcome: Item | Result | ProseLine,
        *,
        exit_code: int | None = None,
        indent: int | None = None,
        file: Word | None = None,
    ) -> int:
        """Check an outcome, print it on its channel, and return its exit status.

        `exit_code` chooses among the statuses that it allows. `file` is where an outcome in
        a file goes. If the command has no file, it takes the place of its channel.
        """
        from . import printing

        return printing.emit(self, outcome, exit_code, indent, file)
