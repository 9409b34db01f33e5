"""A command's `run`, `arun` and `emit`. What they need is imported when they are called."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from inspect import getdoc
from typing import Any, cast

from .errors import ContractError, F, OnProblem, raising_at_caller
from .prose import ProseLine
from .readers import CommandSetup, Item, Result
from .runs import Program, Word


class Tool(CommandSetup[Result, Item]):
    def converting(
        self, parse: Callable[..., Any], convert: Callable[[Any], Any]
    ) -> Any:
        """A copy that gives and takes another kind of model."""
        own = copy(self)
        own.parse, own.convert = parse, convert
        return own

    @staticmethod
    def documented(method: F, about_command: str | None) -> F:
        """The method, with more for `help` to show. A bound method's text is fixed."""
        function = raising_at_caller(method)
        function.__doc__ = f"{getdoc(method)}\n\n{about_command}"
        return function

    @raising_at_caller
    def run(
        self,
        *args: Word,
        program: Program = None,
        cwd: Word | None = None,
        env: Mapping[str, str] | None = None,
        input: str | bytes | None = None,
        timeout: float | None = None,
        strict: bool = True,
        on_problem: OnProblem = None,
    ) -> Result:
        """Run the command with these arguments after its fixed ones, and read the result.

        `program` replaces the contract's. `strict` and `on_problem` are as in `parse`, and
        the other options as in `subprocess.run`.
        """
        from .calling import Call

        call = Call(self, args, program, cwd, env, input, timeout, strict, on_problem)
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
        strict: bool = True,
        on_problem: OnProblem = None,
    ) -> Result:
        """`run`, for asyncio. A cancellation stops the program."""
        from .calling import Call

        call = Call(self, args, program, cwd, env, input, timeout, strict, on_problem)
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
