"""What a command with a stream adds to `Tool`: following it, and printing it as it goes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import TYPE_CHECKING

from .errors import OnProblem, raising_at_caller
from .prose import ProseLine
from .readers import Item, Result
from .runs import Program, Word
from .tools import Tool

if TYPE_CHECKING:
    from .following import AsyncFollowing, Following


class StreamTool(Tool[Result, Item]):
    def follow(
        self,
        *args: Word,
        program: Program = None,
        cwd: Word | None = None,
        env: Mapping[str, str] | None = None,
        input: str | bytes | None = None,
        timeout: float | None = None,
        strict: bool = True,
        on_problem: OnProblem = None,
    ) -> AbstractContextManager[Following[Item]]:
        """Start the command as `run` does, and give each record as it is printed.

        Leaving the `with` block stops the program. But at a refused record, a program
        that is known to end may finish first.
        """
        from .calling import Call
        from .following import Following

        return Following.of(
            Call(self, args, program, cwd, env, input, timeout, strict, on_problem)
        )

    def afollow(
        self,
        *args: Word,
        program: Program = None,
        cwd: Word | None = None,
        env: Mapping[str, str] | None = None,
        input: str | bytes | None = None,
        timeout: float | None = None,
        strict: bool = True,
        on_problem: OnProblem = None,
    ) -> AbstractAsyncContextManager[AsyncFollowing[Item]]:
        """`follow`, for `async with` and `async for`."""
        from .calling import Call
        from .following import AsyncFollowing

        return AsyncFollowing.of(
            Call(self, args, program, cwd, env, input, timeout, strict, on_problem)
        )

    @raising_at_caller
    def emit(
        self,
        outcome: Item | Result | ProseLine | Iterable[Item | ProseLine],
        *,
        exit_code: int | None = None,
        indent: int | None = None,
        file: Word | None = None,
    ) -> int:
        """Check and print one record, or a whole run's as they come. Return the exit status.

        `exit_code` chooses among the statuses that are allowed. `file` is where records in
        a file go. If the command has no file, it takes the place of its channel.
        """
        from . import printing

        return printing.emit(self, outcome, exit_code, indent, file)
