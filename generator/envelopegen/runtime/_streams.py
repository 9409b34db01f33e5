"""Commands that print one JSON value on each line."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, Generic, TypeVar

from ._errors import ContractError, TooDeep, Truncated, spell, unexpected
from ._exits import allows, killed, overlap, was_killed
from ._json import Records, as_text, is_blank, loads, scan
from ._outcomes import Command, Outcome, ambiguous
from ._variants import fits, wrong_tag

T_co = TypeVar("T_co", covariant=True)
ExitCode = int | Callable[[], int | None] | None
_Join = Callable[[list[str]], str]
"""Puts lines together again, with the line ends that they lack."""
_ENDINGS = ("\n", "\r\n", "\r")


class _Status:
    """A run's exit status. A function that gives it is called once, when the lines end."""

    def __init__(self, exit_code: ExitCode) -> None:
        self.is_given = exit_code is not None
        self._wait = exit_code if callable(exit_code) else None
        self.known = None if callable(exit_code) else exit_code

    def at_end(self) -> int | None:
        if self._wait:
            self.known, self._wait = self._wait(), None
        return self.known


class _Candidates(Generic[T_co]):
    """The outcomes that a record may be."""

    def __init__(self, name: str, outcomes: list[Outcome[T_co]]) -> None:
        # Records are told apart by schema: only a final one is chosen by exit status.
        self.by_schema = Command(
            name, *(Outcome(o.name, o.read, when=o.when) for o in outcomes)
        )
        self.finals = Command(name, *(o for o in outcomes if o.final))


class Stream(Command[T_co]):
    """A command whose outcomes are kinds of record.

    `by` is the key that tells records apart, and `tags` maps each listed value to the
    outcome that is tried first for it, if one is. `unknown` reads the other values.
    `untagged` names the outcomes that a record with a tag never is.
    """

    _error_if_killed = Truncated

    def __init__(
        self,
        name: str,
        *outcomes: Outcome[T_co],
        ends: bool = False,
        by: str | None = None,
        tags: dict[Any, str | None] | None = None,
        unknown: Outcome[T_co] | None = None,
        untagged: Collection[str] = (),
    ) -> None:
        super().__init__(name, *outcomes)
        self.ends = ends
        self.by = by
        self.listed: Collection[Any] = tags or ()
        self.unknown = unknown
        going_on = {o.name: o for o in self.json if not o.final}
        self._direct = {
            tag: going_on[name]
            for tag, name in (tags or {}).items()
            if name in going_on
        }
        if by is None and self.json and not (self.json[0].final or self.json[0].when):
            self._direct = {None: self.json[0]}
        self._kinds = list(going_on.values())
        self._all = _Candidates(name, self.json)
        self._tagged = _Candidates(
            name, [o for o in self.json if o.name not in untagged]
        )
        self._named = {outcome.name: outcome for outcome in outcomes}

    def parse(self, stdout: str | bytes, exit_code: int | None) -> Records[T_co]:
        records: Records[T_co] = Records()
        status = _Status(exit_code)
        try:
            # Bytes are decoded line by line, so a cut inside a character loses no record.
            lines = (
                stdout.split(b"\n")
                if isinstance(stdout, bytes)
                else as_text(stdout).split("\n")
            )
            records.extend(self._read(iter(lines), status, "\n".join))
        except (ContractError, RecursionError) as error:
            raise self._failure(error, records, status) from None
        return records

    def stream(
        self, lines: Iterable[str] | Iterable[bytes], exit_code: ExitCode
    ) -> Iterator[T_co]:
        if isinstance(lines, str | bytes):
            raise TypeError(
                "stream takes lines, such as a file; give whole output to parse"
            )
        return self._stream(iter(lines), _Status(exit_code))

    def _stream(self, lines: Iterator[Any], status: _Status) -> Iterator[T_co]:
        recent: deque[T_co] = deque(maxlen=100)
        try:
            for record in self._read(lines, status, "".join):
                recent.append(record)
                yield record
        except UnicodeDecodeError as error:  # from a file that is open as text
            found = f"the byte 0x{error.object[error.start]:02x}"
            undecoded = unexpected(error.encoding.upper(), found)
            raise self._failure(undecoded, recent, status) from None
        except (ContractError, RecursionError) as error:
            raise self._failure(error, recent, status) from None

    def _failure(
        self, error: Exception, records: Iterable[T_co], status: _Status
    ) -> ContractError:
        refusal = self.refusal(error, status.known)
        if isinstance(refusal, Truncated):
            refusal.records = Records(records)
        return refusal

    def _read(
        self, lines: Iterator[Any], status: _Status, join: _Join
    ) -> Iterator[T_co]:
        by, direct = self.by, self._direct
        seen: set[Outcome[T_co]] = set()
        before: list[str] = []  # blank lines, which may turn out to open a text
        number = 0
        try:
            for line in lines:
                number += 1
                try:
                    if type(line) is not str:
                        line = line.decode()
                    value, end = scan(line, 0)
                    if end != len(line) and line[end:] not in _ENDINGS:
                        raise ValueError
                except (AttributeError, StopIteration, ValueError):
                    line = self._decoded(line, lines, status)
                    if is_blank(line):
                        before += [] if seen else [line]
                        continue
                    try:
                        value = loads(line)
                    except ContractError as error:
                        so_far = join([*before, line])
                        yield self._not_json(error, so_far, lines, status, join, seen)
                        return
                try:
                    outcome = direct[None if by is None else value[by]]
                    record = outcome.read(value)
                except (LookupError, TypeError, ContractError):
                    outcome, record = self._choose(value)
                    if outcome.final:
                        yield from self._finish(value, record, lines, status, number)
                        return
                seen.add(outcome)
                yield record
        except ContractError as error:
            error.line = error.line or number
            raise
        yield from self._run_out(seen, status.at_end())

    def _decoded(self, line: str | bytes, lines: Iterator[Any], status: _Status) -> str:
        try:
            return as_text(line)
        except ContractError as error:
            if line[-1:] != b"\n" and next(lines, None) is None:
                raise self._cut_off(error, status.at_end()) from None
            raise

    def _cut_off(self, error: ContractError, code: int | None) -> ContractError:
        """The error for a last line that has no line end and cannot be read."""
        if self.ends or was_killed(code, finished=False):
            return Truncated(error.problem)
        return error

    def _tag(self, value: Any) -> str | None:
        tag = value.get(self.by) if isinstance(value, dict) else None
        return tag if isinstance(tag, str) else None

    def _candidates(self, value: Any) -> _Candidates[T_co]:
        return self._all if self._tag(value) is None else self._tagged

    def _choose(self, value: Any) -> tuple[Outcome[T_co], T_co]:
        try:
            outcome, record = self._candidates(value).by_schema.choose(value, 0)
        except TooDeep:
            raise
        except ContractError as error:
            tag = self._tag(value)
            if self.by is None or tag in self.listed:
                raise
            if self.unknown is not None and tag is not None:
                return self.unknown, self.unknown.read(value)
            if error.in_constant and error.path == (self.by,):
                every = wrong_tag(value, self.by, list(self.listed))
                every.outcome = error.outcome
                raise every from None
            raise
        return self._named[outcome.name], record

    def _finish(
        self,
        value: Any,
        record: Any,
        lines: Iterator[Any],
        status: _Status,
        last: int,
    ) -> Iterator[T_co]:
        """Yield the final record, and see that nothing follows it."""
        # A consumer gets it at once, unless only the exit status can say what it is.
        finals = self._candidates(value).finals
        waits = status.is_given and sum(fits(o.read, value) for o in finals.json) > 1
        if not waits:
            yield record if status.is_given else finals.choose(value, None)[1]
        for number, line in enumerate(lines, last + 1):
            try:
                if not is_blank(text := as_text(line)):
                    wanted = "nothing after the final record"
                    raise unexpected(wanted, spell(text.strip()), "after-final")
            except ContractError as error:
                error.line = number
                raise
        record = finals.choose(value, status.at_end())[1]
        if waits:
            yield record

    def _not_json(
        self,
        error: ContractError,
        line: str,
        lines: Iterator[Any],
        status: _Status,
        join: _Join,
        seen: Collection[object],
    ) -> T_co:
        """Read the output as text if an outcome allows that, or else raise."""
        if not seen and any(outcome.stdout == "text" for outcome in self.outcomes):
            rest = list(map(as_text, lines))
            record = self.without_json(join([line, *rest]), status.at_end())
            if record is not None:
                return record
            lines = iter(rest)
        if not line.endswith("\n") and next(lines, None) is None:
            raise self._cut_off(error, status.at_end())
        raise error

    def _run_out(
        self, seen: Collection[Outcome[T_co]], code: int | None
    ) -> Iterator[T_co]:
        """Judge a stream that has ended without a final record."""
        kinds = [kind for kind in self._kinds if kind in seen] or self._kinds
        silence = None if seen else self.without_json("", code)
        if silence is not None:
            empty = next(o for o in self.outcomes if o.stdout == "empty")
            rivals = [kind for kind in kinds if not overlap(kind.exit, empty.exit)]
            if code is None and rivals and not self.ends:
                raise ambiguous([empty, *rivals])
            yield silence
        elif self.ends:
            raise Truncated("expected a final record, but the stream ended")
        elif not kinds or (code and not seen):
            raise ContractError("expected a record, found no output")
        elif not any(allows(kind.exit, code, finished=False) for kind in kinds):
            if code and was_killed(code, finished=False):
                raise killed(code, Truncated)
            raise kinds[-1].wrong_exit(None, code)
