"""Reads a channel that holds a stream of records, in any framing."""

from __future__ import annotations

from collections import deque
from collections.abc import (
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Iterable,
    Iterator,
)
from typing import Any, Generic, TypeVar

from ._channels import ChannelReader
from ._errors import (
    ContractError,
    TooDeep,
    Truncated,
    describe,
    spell_choice,
    unexpected,
)
from ._json import Records
from ._outcomes import Outcome, Outcomes
from ._runs import Content, Run, Stderr
from .framing import CHUNK, Framing, Lines
from .reading import Reading

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
AsyncExitCode = int | Callable[[], Awaitable[int | None] | int | None] | None


class _Candidates(Generic[T_co]):
    """The outcomes that a record may be."""

    def __init__(self, outcomes: list[Outcome[T_co]]) -> None:
        # Records are told apart by schema: only a final one is chosen by exit status.
        self.by_schema = Outcomes(
            Outcome(o.name, o.read, when=o.when) for o in outcomes
        )
        self.finals = Outcomes(o for o in outcomes if o.final)


class Stream(ChannelReader[T_co]):
    """A channel whose outcomes are kinds of record.

    `by` is the key that tells records apart, and `tags` maps each listed value to the
    outcome that is tried first for it, if one is. `unknown` reads the other values.
    `untagged` names the outcomes that a record with a tag never is. An `aside` stands
    beside the command's own channel, and may be empty at any exit status.
    """

    is_stream = True
    _error_if_killed = Truncated

    def __init__(
        self,
        name: str,
        *outcomes: Outcome[T_co],
        framing: type[Framing] = Lines,
        aside: bool = False,
        ends: bool = False,
        by: str | None = None,
        tags: dict[Any, str | None] | None = None,
        unknown: Outcome[T_co] | None = None,
        untagged: Collection[str] = (),
        **about_channel: Any,
    ) -> None:
        super().__init__(name, *outcomes, **about_channel)
        self.framing = framing
        self.aside = aside
        self.ends = ends
        self.by = by
        self.listed: Collection[Any] = tags or ()
        self.unknown = unknown
        json = self.outcomes.json
        going_on = {o.name: o for o in json if not o.final}
        self.direct: dict[Any, Outcome[T_co]] = {
            tag: going_on[name]
            for tag, name in (tags or {}).items()
            if name in going_on
        }
        if by is None and json and not (json[0].final or json[0].when):
            self.direct = {None: json[0]}
        self.kinds = list(going_on.values())
        self._all = _Candidates(json)
        self._tagged = _Candidates([o for o in json if o.name not in untagged])
        self._named = {outcome.name: outcome for outcome in outcomes}

    def parse(self, run: Run) -> Records[T_co]:
        records: Records[T_co] = Records()
        try:
            content = self.content(run)
            reading = Reading(self, run, is_missing=content is None)
            records.extend(reading.whole(content or ""))
        except (ContractError, RecursionError) as error:
            raise self.failure(error, records, run) from None
        return records

    def stream(self, lines: Iterable[Any], run: Run) -> Iterator[T_co]:
        if isinstance(lines, (str, bytes)):
            raise TypeError(
                "stream takes lines, such as a file; give whole output to parse"
            )
        reading = self.start(run)
        return map(_unless_refused, self.guarded(reading.whole(lines), reading))

    def astream(
        self, lines: AsyncIterable[Any], exit_code: AsyncExitCode, stderr: Stderr
    ) -> AsyncIterator[T_co]:
        return _AsyncRecords(self._guarded_async(lines, exit_code, stderr))

    async def _guarded_async(
        self, lines: AsyncIterable[Any], exit_code: AsyncExitCode, stderr: Stderr
    ) -> AsyncIterator[T_co | ContractError]:
        status = None if callable(exit_code) else exit_code
        run = Run(None, (lambda: status) if callable(exit_code) else status, stderr)
        reading = self.start(run)
        async for parts in _parts(lines, reading.framing):
            for record in self.guarded(reading.feed(parts), reading):
                yield record
        if callable(exit_code):
            result = exit_code()
            status = await result if isinstance(result, Awaitable) else result
        for record in self.guarded(reading.end(), reading):
            yield record

    def in_order(self, run: Run) -> Records[T_co]:
        return self.parse(run)

    def holds_result(self, content: Content) -> bool:
        reading = self.start(Run())
        deque(reading.feed(reading.framing.parts(content)), maxlen=0)
        return reading.has_final_record

    def start(self, run: Run) -> Reading[T_co]:
        """Its reading gives the error in place of each record that it refuses."""
        return Reading(self, run, on_fault=lambda error: error)

    def guarded(
        self, records: Iterator[T_co], reading: Reading[T_co]
    ) -> Iterator[T_co | ContractError]:
        """Pass on some of a reading's records and errors, and the error that ends it."""
        recent, run = reading.recent, reading.run
        try:
            for record in records:
                if isinstance(record, ContractError):
                    yield self.failure(record, recent, run)
                else:
                    recent.append(record)
                    yield record
        except UnicodeDecodeError as error:  # from a file that is open as text
            found = f"the byte 0x{error.object[error.start]:02x}"
            yield self.failure(unexpected(error.encoding.upper(), found), recent, run)
        except (ContractError, RecursionError) as error:
            yield self.failure(error, recent, run)

    def failure(
        self, error: Exception, records: Iterable[T_co], run: Run
    ) -> ContractError:
        refusal = self.refusal(error, run)
        if isinstance(refusal, Truncated):
            refusal.records = Records(records)
        return refusal

    def _tag(self, value: Any) -> str | None:
        tag = value.get(self.by) if isinstance(value, dict) else None
        return tag if isinstance(tag, str) else None

    def tried_first(self, value: Any) -> Outcome[T_co] | None:
        """The outcome that a record is if it fits, whatever else it would fit."""
        return self.direct.get(self._tag(value))

    def candidates(self, value: Any) -> _Candidates[T_co]:
        return self._all if self._tag(value) is None else self._tagged

    def choose(self, value: Any) -> tuple[Outcome[T_co], T_co]:
        """Read a record as the first outcome whose schema it fits."""
        try:
            outcome, record = self.candidates(value).by_schema.choose(value, 0)
        except TooDeep:
            raise
        except ContractError as error:
            tag = self._tag(value)
            if self.by is None or tag in self.listed:
                raise
            if self.unknown is not None and tag is not None:
                return self.unknown, self.unknown.read(value)
            if error.in_constant and error.path == (self.by,):
                tags = spell_choice(list(self.listed))
                every = unexpected(tags, describe(value[self.by]))
                every.path, every.outcome = error.path, error.outcome
                every.in_constant = len(self.listed) == 1
                raise every from None
            raise
        return self._named[outcome.name], record


def _unless_refused(record: T | ContractError) -> T:
    """A generator would end at its first error. `map` with this function goes on."""
    if isinstance(record, ContractError):
        raise record.with_traceback(None)
    return record


class _AsyncRecords(Generic[T]):
    def __init__(self, records: AsyncIterator[T | ContractError]) -> None:
        self._records = records

    def __aiter__(self) -> _AsyncRecords[T]:
        return self

    async def __anext__(self) -> T:
        return _unless_refused(await anext(self._records))


async def _parts(source: Any, framing: Framing) -> AsyncIterator[Iterable[Any]]:
    if hasattr(source, "readuntil"):  # An asyncio pipe refuses a line of over 64 KiB.
        while chunk := await source.read(CHUNK):
            yield framing.parts_of_chunk(chunk)
        yield framing.parts_of_chunk(b"")
    else:
        async for line in source:
            yield framing.parts([line])
