"""One start of a command's program: its command line, its file and what it has printed."""

from __future__ import annotations

import os
import subprocess
import zlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any, AnyStr, TypeVar

from ._errors import CannotStart, Channel, ContractError, TimedOut, spell
from ._runs import Files, file_state
from ._tools import Program, Tool, Word

E = TypeVar("E", bound=ContractError)
CHUNK = 2**16
_END_OF_STDERR = 2**16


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
    """One start of a program. As a context, it holds a folder for the program's file."""

    def __init__(
        self,
        tool: Tool[Any, Any],
        args: Sequence[Word],
        program: Program,
        cwd: Word | None,
        env: Mapping[str, str] | None,
        input: str | bytes | None,
        timeout: float | None,
    ) -> None:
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
        self.input = None if data is None else memoryview(data).cast("B")
        self.options: dict[str, Any] = {
            "cwd": cwd,
            "env": env,
            "stdin": subprocess.DEVNULL if input is None else subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "start_new_session": True,  # so that its children can be stopped with it
        }
        self.timeout = timeout
        self.file_name = self.file_path = ""
        self._file_before: object = None
        self._earlier_records = FileStart()
        self._stack = ExitStack()
        self._kept = {"stdout": bytearray(), "stderr": bytearray()}
        self.whole = {reader.channel for reader in tool.every_reader}
        """The pipes that are kept whole. Of any other, only the end is kept."""

    @property
    def argv(self) -> list[str]:
        return self._fixed + self._args

    def __enter__(self) -> None:
        file = self.tool.file
        if not file:
            return
        option = file.options[0] if file.options else ""
        # An option that ends with ":" is a prefix of another option's value.
        if option and not option.endswith(":") and not file.name_in(self.argv):
            self._name_a_temporary_file(option)
        self.file_name = file.name_in(self.argv)
        self.file_path = os.path.join(self.options["cwd"] or "", self.file_name)
        self._file_before = file_state(self.file_path)
        is_stream = any(r.channel == "file" and r.is_stream for r in self.tool.readers)
        if self._file_before and is_stream:
            with suppress(OSError), open(self.file_path, "rb") as earlier:
                while chunk := earlier.read(CHUNK):
                    self._earlier_records.add(chunk)

    def _name_a_temporary_file(self, option: str) -> None:
        """The option goes after the command's own arguments, but before a `--`."""
        from tempfile import TemporaryDirectory

        folder = self._stack.enter_context(TemporaryDirectory())
        path = os.path.join(folder, "output.json")
        words = [option + path] if option.endswith("=") else [option, path]
        first_argument = len(self._fixed) - len(self.tool.args)
        end = [*self._fixed, "--"].index("--", first_argument)
        self._fixed[end:end] = words

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def has_written(self) -> bool:
        """Whether its file is there, and is not one that an earlier run has left."""
        return file_state(self.file_path) not in (None, self._file_before)

    def may_hold_earlier_records(self) -> bool:
        """Whether its file still starts with the stream that was there before the run."""
        earlier = self._earlier_records
        return earlier.size > 0 and earlier.is_in(self.file_path)

    def timed_out(self, is_finished: bool) -> TimedOut:
        late = (
            "a child of the program kept its output open for"
            if is_finished
            else "the program did not end within"
        )
        return self.explained(TimedOut(f"{late} {self.timeout:g} s, and was stopped"))

    def keep(self, channel: Channel, chunk: bytes) -> None:
        if chunk:
            kept = self._kept[channel]
            kept += chunk
            if channel not in self.whole:
                del kept[:-_END_OF_STDERR]

    def finished(self, code: int) -> Finished[bytes]:
        stdout, stderr = map(bytes, self._kept.values())
        process = Finished(self.argv, code, stdout, stderr)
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
        if "file" in self.whole and self.has_written():
            with open(self.file_path, "rb") as file:
                process.files = {self.file_name: file.read()}
        return process

    def explained(self, error: E) -> E:
        error.command, error.quotes_stderr = self.tool.name, True
        error.stderr = self._kept["stderr"].decode(errors="replace")
        return error

    def cannot_start(self, cause: OSError) -> CannotStart:
        name = str(cause.filename or self.argv[0])
        verb = "start" if name == self.argv[0] else f"start {self.argv[0]} in"
        error = self.explained(CannotStart(f"cannot {verb} {name}: {cause.strerror}"))
        is_missing = isinstance(cause, FileNotFoundError) and verb == "start"
        error.exit_code = 127 if is_missing else 126
        return error
