"""Follows one run's stream from its first record to its exit status."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._errors import ContractError, Truncated, fits, spell, unexpected
from ._exits import allows, killed, overlap, was_killed
from ._json import as_text
from ._outcomes import Outcome, ambiguous
from ._prose import ProseLine
from ._runs import Run
from .framing import Piece, Unreadable

if TYPE_CHECKING:
    from .streams import Stream

T_co = TypeVar("T_co", covariant=True)


def _raise(error: ContractError) -> None:
    raise error


class Reading(Generic[T_co]):
    """One run's stream, while it is read.

    If `on_fault` returns, the reading goes on, and any value that it returns is given in
    the record's place.
    """

    def __init__(
        self,
        stream: Stream[T_co],
        run: Run,
        on_fault: Callable[[ContractError], object] = _raise,
        is_missing: bool = False,
    ) -> None:
        self._stream, self.run, self._on_fault = stream, run, on_fault
        self.is_missing = is_missing
        self.framing = stream.framing(stream.prose, stream.outcomes.may_print)
        self.recent: deque[T_co] = deque(maxlen=100)
        """For a `Truncated`, where records are given one by one."""
        self.text, self.line = "", 0
        """The latest record or fault, as it was printed, and its line."""
        self.seen: set[Outcome[T_co]] = set()
        """The outcomes of the records so far, apart from a final one."""
        self._has_prose = False
        has_text_outcome = any(o.prints == "text" for o in stream.outcomes.every)
        self._may_be_text = has_text_outcome and not stream.prose
        self._opening: list[Any] = []
        """All that has come, for as long as it may turn out to be a text."""
        self._last: Piece | None = None
        """A final record, or something unreadable that the end may explain."""
        self._withheld = False
        """Whether the final record waits for the exit status to say what it is."""

    def whole(self, source: Any) -> Iterator[T_co]:
        """Read a text, an open file or some lines to the end."""
        return chain(self.feed(self.framing.parts(source)), self.end())

    def feed(self, parts: Iterable[Any]) -> Iterator[T_co]:
        if self._may_be_text and not self.seen:
            parts = iter(parts)
            parts = chain(self._keeping(parts), parts)
        return self._records(self.framing.feed(parts))

    def _keeping(self, parts: Iterator[Any]) -> Iterator[Any]:
        for part in parts:
            self._opening.append(part)
            if self._last is None:
                yield part
            if self.seen or not self._may_be_text:
                self._opening.clear()
                return

    def _records(self, pieces: Iterator[Piece]) -> Iterator[Any]:
        stream, seen = self._stream, self.seen
        by, direct = stream.by, stream.direct
        for piece in pieces:
            value, self.text, self.line = piece
            try:
                is_plain = type(value) is dict and self._last is None
                if not is_plain:
                    yield from self._unexplained_fault(piece)
                    if not self._is_record(piece):
                        if type(value) is ProseLine:
                            yield value
                        continue
                try:
                    outcome = direct[None if by is None else value[by]]
                    record = outcome.read(value)
                except (LookupError, TypeError, ContractError):
                    self._may_be_text = False
                    outcome, record = stream.choose(value)
                    if outcome.final:
                        yield from self._final(piece, record)
                        continue
            except ContractError as error:
                yield from self._fault(error, piece)
                continue
            seen.add(outcome)
            yield record

    def _fault(self, error: ContractError, piece: Piece) -> Sequence[Any]:
        self._may_be_text = False
        _, self.text, error.line = piece
        given = self._on_fault(error)
        return () if given is None else (given,)

    def _unexplained_fault(self, piece: Piece) -> Sequence[Any]:
        """What could not be read was no cut, since another piece has come."""
        held, may_be_text = self._last, self._may_be_text and not self.seen
        if held is None or type(held[0]) is not Unreadable or may_be_text:
            return ()
        self._last = None
        given = self._fault(held[0].error, held)
        _, self.text, self.line = piece
        return given

    @property
    def has_final_record(self) -> bool:
        return self._last is not None and type(self._last[0]) is not Unreadable

    def _is_record(self, piece: Piece) -> bool:
        """Deal with prose, with what cannot be read, and with what follows the end."""
        value, text, _ = piece
        may_be_text = self._may_be_text and not self.seen
        if self._last and not self.has_final_record:
            return False
        if type(value) is ProseLine:
            self._has_prose = True
            return False
        if type(value) is Unreadable and self._last and not text:
            raise value.error
        if self._last:
            wanted = "nothing after the final record"
            raise unexpected(wanted, spell(text.strip()), "after-final")
        if type(value) is not Unreadable:
            return True
        if not (value.may_be_cut or may_be_text):
            raise value.error
        self._last = piece
        return False

    def _final(self, piece: Piece, record: Any) -> Iterator[T_co]:
        """A consumer gets it at once, unless only the exit status can say what it is."""
        value = piece[0]
        finals = self._stream.candidates(value).finals
        if not self.run.has_status:
            record = finals.choose(value, None)[1]
        else:
            self._withheld = sum(fits(o.read, value) for o in finals.json) > 1
        self._last = piece
        if not self._withheld:
            yield record

    def end(self) -> Iterator[T_co]:
        """Judge the end of the stream, and the exit status."""
        yield from self._records(self.framing.end())
        code = self.run.finish()
        if self._last is None:
            self.text, self.line = "", 0
            yield from self._or_fallback(lambda: self._run_out(code))
            return
        value, self.text, self.line = self._last
        try:
            if type(value) is Unreadable:
                text = self._as_text_outcome(value, code)
                yield from self._or_fallback(lambda: text)
            else:
                record = self._stream.candidates(value).finals.choose(value, code)[1]
                if self._withheld:
                    yield record
        except ContractError as error:
            if error.channel:  # It is a fallback's.
                raise
            yield from self._fault(error, self._last)

    def _or_fallback(self, own_end: Callable[[], T_co | None]) -> Iterator[Any]:
        """A stream with no final record may have its last one on another channel."""
        try:
            last = own_end()
        except ContractError:
            if not (other := self._stream.fallback(self.run, is_needed=True)):
                raise
        else:
            if not (other := self._stream.fallback(self.run, is_needed=False)):
                yield from () if last is None else (last,)
                return
        yield from other.in_order(self.run)

    def _as_text_outcome(self, unreadable: Unreadable, code: int | None) -> T_co:
        stream, error = self._stream, unreadable.error
        is_last = True
        if self._may_be_text and not self.seen:
            parts = self._opening
            text = as_text(parts[0][:0].join(parts))
            if (record := stream.outcomes.read_text(text, code)) is not None:
                return record
            is_last = text.rstrip().endswith(self.text.rstrip())
        is_cut = unreadable.may_be_cut and is_last
        if is_cut and (stream.ends or was_killed(code, finished=False)):
            cut = Truncated(error.problem)
            cut.kind, cut.expected, cut.found = error.kind, error.expected, error.found
            raise cut
        raise error

    def _run_out(self, code: int | None) -> T_co | None:
        """Judge a stream that has ended without a final record."""
        stream, seen = self._stream, self.seen
        kinds = [kind for kind in stream.kinds if kind in seen] or stream.kinds
        prints = "text" if self._has_prose else "empty"
        silence = None if seen else stream.outcomes.without_json(prints, code)
        if silence:
            rivals = [kind for kind in kinds if not overlap(kind.exit, silence.exit)]
            if code is None and rivals and not stream.ends:
                raise ambiguous([silence, *rivals])
            return silence.read("")
        stop = None if code is None else stream.outcomes.without_json("empty", code)
        if stop and stop.final:
            return stop.read("")
        is_file = stream.channel == "file"
        if not (seen or self._has_prose) and is_file:
            raise stream.nothing("a record", self.is_missing)
        if stream.ends:
            raise Truncated("expected a final record, but the stream ended")
        if stream.aside and not seen:
            return None
        if not kinds or (code and not seen):
            if self._has_prose:
                raise unexpected("a record", "only prose", "only-prose")
            raise unexpected("a record", "no output")
        if not any(allows(kind.exit, code, finished=False) for kind in kinds):
            if code and was_killed(code, finished=False):
                raise killed(code, Truncated)
            raise kinds[-1].wrong_exit(None, code)
        return None
