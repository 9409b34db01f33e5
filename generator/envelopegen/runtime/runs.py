"""A run of a program: its exit status, and what it printed on each channel."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol

from .errors import ChannelName, ContractError, OnProblem, either, spell, unexpected

Exit = tuple[int, ...] | Literal["any", "nonzero"]

_WINDOWS_CRASHES = 0xC0000000
SHELL_SIGNALS = range(130, 144)
"""A shell or a container reports a signal as 128 plus its number: SIGINT to SIGTERM."""
Content = str | bytes
Stderr = Content | Callable[[], Content] | None
ExitCode = int | Callable[[], int | None] | None
Files = Mapping[str, Content]
Word = str | os.PathLike[str]
Program = Word | Sequence[Word] | None
CHUNK = 2**16
"""The most bytes that are read from a pipe at once."""
_BUNDLE = "-[A-Za-z]{1,3}"
"""The short options that may stand before the last of a bundle."""


def was_killed(code: int | None, *, finished: bool = True) -> bool:
    """Whether a status means that the program did not end by itself.

    A program may also choose a shell's status for a signal. It is believed if its output
    is `finished`: a whole document, or a stream with its final record.
    """
    if code is None:
        return False
    return not 0 <= code < _WINDOWS_CRASHES or (not finished and code in SHELL_SIGNALS)


def allows(exit: Exit, code: int | None, *, finished: bool = True) -> bool:
    """Only a list allows the status of a program that was killed."""
    if code is None:
        return True
    if isinstance(exit, tuple):
        return code in exit
    if code == 0:
        return exit == "any"
    return not was_killed(code, finished=finished)


def overlap(one: Exit, other: Exit) -> bool:
    if isinstance(one, tuple):
        return any(allows(other, code) for code in one)
    return not isinstance(other, tuple) or overlap(other, one)


def spell_exit(exit: Exit) -> str:
    return either([str(code) for code in exit]) if isinstance(exit, tuple) else exit


def killed(code: int, error_type: type[ContractError] = ContractError) -> ContractError:
    """The error for a program that was killed, where no outcome lists the status."""
    if code < 0:
        cause = f"killed by signal {-code}"
    elif code in SHELL_SIGNALS:
        cause = f"a shell's report of signal {code - 128}"
    else:
        cause = f"a crash with code 0x{code:X}"
    found = f"exit status {code} ({cause})"
    return unexpected("the program to end by itself", found, "killed", error_type)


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
        """The file's name on a command line, or "". The last sure mention counts."""
        sure, possible = self.mentions(args)
        if not (sure or possible) and "--" in args:
            # In `npm run test -- -o NAME`, the program's own options follow the `--`.
            sure, _ = self.mentions(args[args.index("--") + 1 :])
        return (sure or possible or [self.name])[-1]

    def to_write(self, args: Sequence[str]) -> str:
        """The file's name on a command line. It is never a guess, which could be an input."""
        sure, possible = self.mentions(args)
        if not sure and (possible or not self.name):
            raise TypeError(
                f"the command line does not clearly name {self}: pass file="
            )
        return sure[-1] if sure else self.name

    def mentions(self, args: Sequence[str]) -> tuple[list[str], list[str]]:
        """The names that the options surely give, and those that they possibly give.

        Only the program knows its other options. `-qo NAME` may bundle `-q` with `-o`, or
        give `-q` the value "o". `-old` may be an option of its own, but `-old.txt` is not.
        """
        sure: list[str] = []
        possible: list[str] = []
        for index, word in enumerate(args):
            if word == "--":
                break
            next_word = args[index + 1 : index + 2]
            for option in self.options:
                is_short = len(option) == 2 and option[0] == "-"
                rest = word.removeprefix(option)
                if word == option:
                    sure += next_word
                elif word.startswith(option + "="):
                    sure.append(rest[1:])
                elif word.startswith(option) and option[-1] in "=:":
                    sure.append(rest)
                elif word.startswith(option) and is_short:
                    is_path = re.match(r"[^=]*[./\\]", rest)
                    (sure if is_path else possible).append(rest)
                elif is_short and re.fullmatch(_BUNDLE + re.escape(option[1]), word):
                    possible += next_word
        return sure, possible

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


def check_choice(strict: bool) -> None:
    if not (strict or ContractError.can_tolerate):
        raise TypeError("only the dataclasses of the python target take strict=False")


class Run:
    """`exit_code` and `stderr` may be functions, for a program that has yet to end.

    A channel may be an open binary file, so that a long stream needs no memory.
    """

    args: Sequence[str] | None = None
    folder: str | None = None
    """Where the program ran, if its file is to be read from the disk."""
    file_name = ""
    """Which of `files` is the command's, if that is known."""
    was_stopped = False
    """Whether a stream was ended from outside, so that it has no end or exit status."""
    excerpt_of: ChannelName | None = None
    """If only one channel was taken out of a run, that channel."""

    def __init__(
        self,
        stdout: Content | Process | None = None,
        exit_code: ExitCode = None,
        stderr: Stderr = None,
        files: Files | None = None,
        strict: bool = True,
        on_problem: OnProblem = None,
    ) -> None:
        check_choice(strict)
        self.strict, self.on_problem = strict, on_problem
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

    def has(self, channel: ChannelName) -> bool:
        """Whether the caller has given this channel. A file that is not given is missing."""
        return channel == "file" or getattr(self, channel) is not None

    def source(self, channel: ChannelName, file: OutputFile | None) -> Any:
        """A channel as it was given. An open file is turned back to its start."""
        found = (
            self._file(file) if channel == "file" and file else getattr(self, channel)
        )
        if isinstance(found, io.IOBase) and found.seekable():
            found.seek(0)
        return found

    def content(self, channel: ChannelName, file: OutputFile | None) -> Content | None:
        """What a channel holds, or None for a file that is missing."""
        found = self.source(channel, file)
        if isinstance(found, io.BufferedIOBase):
            return found.read()
        if found is None and channel == "file":
            return None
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
            name = self.file_name or file.among(list(self.files), self.args)
            return None if name is None else self.files.get(name)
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
