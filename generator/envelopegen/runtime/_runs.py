"""A run of a program: its exit status, and what it printed on each channel."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from ._errors import Channel, ContractError, spell

Content = str | bytes
Stderr = Content | Callable[[], Content] | None
ExitCode = int | Callable[[], int | None] | None
Files = Mapping[str, Content]


class Process(Protocol):
    """A finished process, such as the result of `subprocess.run`."""

    @property
    def returncode(self) -> int: ...

    @property
    def stdout(self) -> Any: ...


class OutputFile:
    """The file that a command writes: named by one of `options`, or else by `name`."""

    def __init__(self, *options: str, name: str = "") -> None:
        self.options = options
        self.name = name

    def __str__(self) -> str:
        return f"the file of {self.options[0]}" if self.options else self.name

    def name_in(self, args: Sequence[str]) -> str:
        """The file's name on a command line, or "". The last mention counts."""
        found = self.name
        for index, word in enumerate(args):
            for option in self.options:
                is_short = len(option) == 2 and option[0] == "-"
                # `-qo NAME` bundles `-q` with `-o NAME`.
                is_bundled = (
                    is_short
                    and 2 < len(word) < 6
                    and word[0] == "-"
                    and word[1:].isalpha()
                )
                is_last = word == option or (
                    is_bundled and word[1] != word[-1] == option[1]
                )
                if is_last and index + 1 < len(args):
                    found = args[index + 1]
                elif word.startswith(option + "="):
                    found = word[len(option) + 1 :]
                elif word.startswith(option) and (is_short or option[-1] in "=:"):
                    found = word[len(option) :]
        return found

    def among(self, names: Sequence[str], args: Sequence[str] | None) -> str | None:
        """Which of a run's files it is. `args` is None if they are not known."""
        wanted = self.name_in(args or ())
        if wanted in names:
            return wanted
        for name in names:
            if os.path.basename(name) == os.path.basename(wanted):
                return name
        is_name_known = wanted and (args is not None or not self.options)
        if is_name_known or not names:
            return None
        if len(names) > 1:
            raise ContractError(f"{len(names)} files were given: pass only this one")
        return names[0]


class Run:
    """`exit_code` and `stderr` may be functions, for a program that has yet to end."""

    args: Sequence[str] | None = None
    folder: str | None = None
    """Where the program ran, if its file is to be read from the disk."""

    def __init__(
        self,
        stdout: Content | Process | None = None,
        exit_code: ExitCode = None,
        stderr: Stderr = None,
        files: Files | None = None,
    ) -> None:
        process: Any = stdout
        if hasattr(process, "returncode"):
            if process.returncode is None:
                raise TypeError("the process has not ended: use subprocess.run")
            stdout = process.stdout
            exit_code = process.returncode if exit_code is None else exit_code
            stderr = getattr(process, "stderr", None) if stderr is None else stderr
            files = getattr(process, "files", None) if files is None else files
            self.args = arguments(getattr(process, "args", None))
            self.folder = "" if files is None else None
        self.stdout: Any = stdout
        self.files = files or {}
        self.has_status = exit_code is not None
        self._wait = exit_code if callable(exit_code) else None
        self.exit_code = None if callable(exit_code) else exit_code
        self._read_stderr = stderr if callable(stderr) else None
        self.stderr = None if callable(stderr) else stderr

    def finish(self) -> int | None:
        """Wait for the program to end, and return its exit status."""
        if self._wait:
            self.exit_code, self._wait = self._wait(), None
        if self._read_stderr:
            self.stderr, self._read_stderr = self._read_stderr(), None
        return self.exit_code

    def has(self, channel: Channel) -> bool:
        """Whether the caller has given this channel. A file that is not given is missing."""
        return channel == "file" or getattr(self, channel) is not None

    def content(self, channel: Channel, file: OutputFile | None) -> Content | None:
        """What a channel holds, or None for a file that is missing."""
        if channel == "file":
            assert file
            return self._file(file)
        found = self.stdout if channel == "stdout" else self.stderr
        if isinstance(found, (str, bytes)):
            return found
        if isinstance(found, (bytearray, memoryview)):
            return bytes(found)
        advice = ": pass it, or run with capture_output=True" if found is None else ""
        if found is None and channel == "stderr":
            raise ContractError(f"the command prints JSON here{advice}")
        kind = type(found).__name__
        raise TypeError(f"{channel} must be str or bytes, not {kind}{advice}")

    def _file(self, file: OutputFile) -> Content | None:
        if self.folder is None:
            name = file.among(list(self.files), self.args)
            return None if name is None else self.files[name]
        name = file.name_in(self.args or ())
        try:
            with open(os.path.join(self.folder, name), "rb") as opened:
                return opened.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise ContractError(
                f"cannot read {spell(name)}: {error.strerror}"
            ) from None


def arguments(args: Any) -> list[str] | None:
    """The `args` of a process are a list of words or paths, or one line for a shell."""
    if isinstance(args, (list, tuple)):
        return [os.fsdecode(a) if isinstance(a, bytes) else str(a) for a in args]
    if args is None:
        return None
    import shlex

    try:
        return shlex.split(os.fsdecode(args), posix=os.name != "nt")
    except ValueError:
        return [os.fsdecode(args)]


def file_state(path: str | os.PathLike[str]) -> object:
    """Something that changes whenever a regular file is written, or None for no such file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    state = found.st_ino, found.st_mtime_ns, found.st_ctime_ns, found.st_size
    return state if stat.S_ISREG(found.st_mode) else None
