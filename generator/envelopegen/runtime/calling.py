"""One start of a command's program: its command line, its file and what it has printed."""

from __future__ import annotations

import json
import os
import re
import subprocess
import zlib
from collections.abc import (
    AsyncIterator,
    Callable,
    Collection,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any, AnyStr

from .errors import ChannelName, ContractError, OnProblem, spell
from .launcher import POLL, Child, Chunk, file_state
from .readers import CommandSetup
from .runs import CHUNK, Files, Program, Run, Word, check_choice

_END_KEPT = 2**22
"""How many bytes are kept of a pipe that is followed, or that holds no JSON."""
STAND_INS = (
    f"ENVELOPEGEN_STAND_INS_{zlib.crc32(os.fsencode(os.path.realpath(__file__))):X}"
)
"""The variable in which this package's `fakes.on_path` lists its programs."""


class Finished(subprocess.CompletedProcess[AnyStr]):
    """A finished process, with the files that it wrote."""

    files: Files = {}  # noqa: RUF012


class FileStart:
    """The first bytes of a file, kept as a checksum."""

    def __init__(self) -> None:
        self.size = self._checksum = 0

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._checksum = zlib.crc32(chunk, self._checksum)

    def is_in(self, path: str) -> bool:
        found = FileStart()
        with suppress(FileNotFoundError), open(path, "rb") as file:
            while chunk := file.read(min(CHUNK, self.size - found.size)):
                found.add(chunk)
        return vars(found) == vars(self)


class Call:
    """One start of a program."""

    child: Child

    def __init__(
        self,
        tool: CommandSetup[Any, Any],
        args: Sequence[Word],
        program: Program,
        cwd: Word | None,
        env: Mapping[str, str] | None,
        input: str | bytes | None,
        timeout: float | None,
        strict: bool,
        on_problem: OnProblem,
    ) -> None:
        check_choice(strict)
        self.tolerance: dict[str, Any] = {"strict": strict, "on_problem": on_problem}
        words = tool.program if program is None else program
        words = [words] if isinstance(words, (str, os.PathLike)) else words
        if not words:
            raise TypeError(
                f"the contract of {spell(tool.name)} names no program: pass program="
            )
        self.tool = tool
        self._fixed = [*(os.fspath(word) for word in words), *tool.args]
        self._args = [os.fspath(word) for word in args]
        data = input.encode() if isinstance(input, str) else input
        self._options: dict[str, Any] = {
            "cwd": cwd,
            "env": _environment(tool.env, env),
            "input": b"" if data is None else memoryview(data).cast("B"),
            "timeout": timeout,
        }
        self.file_name = self.file_path = ""
        self._file_before: object = None
        self._earlier_records = FileStart()
        self._cleanup = ExitStack()
        self._kept = {"stdout": bytearray(), "stderr": bytearray()}
        self.whole = {reader.channel for reader in tool.every_reader}
        """The pipes that are kept whole. Of any other, only the end is kept."""

    @property
    def argv(self) -> list[str]:
        return self._fixed + self._args

    @contextmanager
    def started(self) -> Iterator[None]:
        with self._cleanup:
            self._start(lambda: None)
            try:
                yield
            except BaseException as cause:
                self.child.close(cause)
                raise
            self.child.close()

    def take(self) -> Chunk:
        """The wait is short: a file gives no sign when it grows, and Ctrl-C can miss a wait."""
        return self._take(POLL)

    @asynccontextmanager
    async def async_started(self) -> AsyncIterator[None]:
        """asyncio's own subprocesses are not used: one that is cancelled as it starts
        leaves its children running."""
        import asyncio

        loop, self._news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop may have closed.
                loop.call_soon_threadsafe(self._news.set)

        with self._cleanup:
            self._start(wake)
            try:
                yield
            except BaseException as cause:
                await asyncio.shield(
                    loop.run_in_executor(None, self.child.close, cause)
                )
                raise
            await asyncio.shield(loop.run_in_executor(None, self.child.close))

    async def async_take(self) -> Chunk:
        import asyncio

        await asyncio.sleep(0)  # A flood of output must not starve other tasks.
        self._news.clear()
        if not self.child.has_news:
            alarm = asyncio.get_running_loop().call_later(POLL, self._news.set)
            await self._news.wait()
            alarm.cancel()
        return self._take(0)

    def _start(self, wake: Callable[[], object]) -> None:
        self._watch_file()
        argv = [*(_stand_in(self.tool) or self.argv[:1]), *self.argv[1:]]
        try:
            self.child = Child(argv, awaits=self._awaits, wake=wake, **self._options)
        except ContractError as error:
            raise self.explained(error) from None

    def _take(self, wait: float) -> Chunk:
        try:
            channel, chunk = self.child.take(wait)
        except ContractError as error:
            raise self.explained(error) from None
        if chunk:
            kept = self._kept[channel]
            kept += chunk
            if channel not in self.whole:
                del kept[:-_END_KEPT]
        return channel, chunk

    def _awaits(self, held: Collection[ChannelName]) -> bool:
        run = Run(self._so_far())
        return any(reader.awaits(run, held) for reader in self.tool.readers)

    def _watch_file(self) -> None:
        file = self.tool.file
        if not file:
            return
        option = file.options[0] if file.options else ""
        # An option that ends with ":" is a prefix of another option's value.
        if option and not option.endswith(":") and not file.name_in(self.argv):
            self._name_a_temporary_file(option)
        self.file_name = file.name_in(self.argv)
        self.file_path = os.path.join(self._options["cwd"] or "", self.file_name)
        self._file_before = file_state(self.file_path)
        is_stream = any(r.channel == "file" and r.is_stream for r in self.tool.readers)
        if self._file_before and is_stream:
            with suppress(OSError), open(self.file_path, "rb") as earlier:
                while chunk := earlier.read(CHUNK):
                    self._earlier_records.add(chunk)

    def _name_a_temporary_file(self, option: str) -> None:
        """The option goes after the command's own arguments, but before a `--`."""
        from tempfile import TemporaryDirectory

        made = TemporaryDirectory(ignore_cleanup_errors=True)
        path = os.path.join(self._cleanup.enter_context(made), "output.json")
        words = [option + path] if option.endswith("=") else [option, path]
        first_argument = len(self._fixed) - len(self.tool.args)
        end = [*self._fixed, "--"].index("--", first_argument)
        self._fixed[end:end] = words

    def has_written(self) -> bool:
        """Whether its file is there, and is not one that an earlier run has left."""
        return file_state(self.file_path) not in (None, self._file_before)

    def may_hold_earlier_records(self) -> bool:
        """Whether its file still starts with the stream that was there before the run."""
        earlier = self._earlier_records
        return earlier.size > 0 and earlier.is_in(self.file_path)

    def _so_far(self) -> Finished[bytes]:
        stdout, stderr = map(bytes, self._kept.values())
        process = Finished(self.argv, self.child.process.returncode, stdout, stderr)
        if self.has_written():
            with open(self.file_path, "rb") as file:
                if "file" not in self.whole:
                    file.seek(max(0, os.fstat(file.fileno()).st_size - _END_KEPT))
                process.files = {self.file_name: file.read()}
        return process

    def finished(self) -> Finished[bytes]:
        if (
            self.has_written()
            and self.may_hold_earlier_records()
            and os.path.getsize(self.file_path) > self._earlier_records.size
        ):
            problem = (
                f"{self.file_name} starts with what it held before this run, so those "
                "records may be an earlier run's: remove the file first"
            )
            raise self.explained(ContractError(problem))
        return self._so_far()

    def result(self) -> Any:
        try:
            return self.tool.parse(self.finished(), **self.tolerance)
        except ContractError as error:
            raise self.explained(error) from None

    def explained(self, error: ContractError) -> ContractError:
        error.command, error.quotes_stderr = self.tool.name, True
        error.printed = self._kept
        return error


def _environment(
    of_contract: Mapping[str, str], given: Mapping[str, str] | None
) -> Mapping[str, str] | None:
    """The contract's variables replace inherited values, and not those that the caller chose."""
    if not of_contract:
        return given
    base = os.environ if given is None else given
    chosen = {name: base[name] for name in base if base[name] != os.environ.get(name)}
    return {**base, **of_contract, **chosen}


def program_name(word: str) -> str:
    """A program's name, without its folder or an ending that only Windows needs."""
    name = os.path.normcase(os.path.basename(word.strip('"')))
    return re.sub(r"\.(exe|cmd|bat)$", "", name) if os.name == "nt" else name


def _stand_in(tool: CommandSetup[Any, Any]) -> list[str]:
    """Inside `fakes.on_path`, the words that start the stand-in for any real program."""
    by_name: dict[str, list[str]] = json.loads(os.environ.get(STAND_INS, "{}"))
    name = program_name(tool.program[0] if tool.program else tool.name)
    return by_name.get(name) or next(reversed(by_name.values()), [])
