"""Judges one output of a command. Everything that verifies goes through here."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any, NamedTuple

from envelopegen.findings import Place, bad_input
from envelopegen.invariants.rules import broken
from envelopegen.invariants.streams import StreamInvariants
from envelopegen.judge.faults import faults
from envelopegen.judge.quick import QuickJudge, QuickTests
from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.model.shapes import Shape
from envelopegen.plan.outcomes import table_of
from envelopegen.plan.reader import Read, judged, reader_of
from envelopegen.runtime import (
    ContractError,
    Document,
    Stream,
    TooDeep,
    Truncated,
    allows,
    describe,
    either,
    loads,
    spell,
    spell_choice,
    spell_exit,
)
from envelopegen.verify import syntax
from envelopegen.verify.breaches import Breach, Breaches
from envelopegen.verify.inspection import Inspector

_FRAMES = 8000
"""Judging takes several frames for each level that a generated reader takes in one."""


class Output(NamedTuple):
    stdout: IO[bytes]
    exit: int | None
    stopped: bool = False
    """Whether a stream was ended from outside, so that it has no end or exit status."""
    excerpt: bool = False
    """Whether it is one record, taken out of a stream."""


@dataclass
class Verdict:
    breaches: Breaches = field(default_factory=Breaches)
    outcome: Outcome | None = None
    """For a stream, that of the last record."""
    readable: bool = True
    """Whether a reader accepts the output. It lets some breaches through."""


OnRead = Callable[[Read], object]


@contextmanager
def _deep_stack() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class _Lines:
    """A file's lines, which several readers may take in turn."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.number = 0
        self.ended = False
        self.first: tuple[bytes, int | None] = b"", None
        self.latest: tuple[bytes, int | None] = self.first
        """The present reader's first and latest lines that are not blank, numbered."""

    def __iter__(self) -> Iterator[bytes]:
        self.first = self.latest = b"", None
        for line in self._file:
            self.number += 1
            if line.strip(b" \t\r\n"):
                self.latest = line, self.number
                if not self.first[0]:
                    self.first = self.latest
            yield line
        self.ended = True


class Checker:
    """Checks outputs of one contract, and remembers what they have shown."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._quick_tests = QuickTests()
        self.inspector = Inspector(self._quick_tests)
        self.shown: set[tuple[Command, Outcome]] = set()
        self._readers: dict[tuple[Command, bool], Document[Read] | Stream[Read]] = {}

    def _reading(self, shape: Shape) -> Callable[[Any], object]:
        explain = judged(shape)
        fits = self._quick_tests.test(shape) or (
            lambda value: QuickJudge(self._quick_tests).accepts(shape, value)
        )
        return lambda value: fits(value) or explain(value)

    def reader(
        self, command: Command, only_json: bool = False
    ) -> Document[Read] | Stream[Read]:
        key = command, only_json
        if key not in self._readers:
            kept = tuple(o for o in command.outcomes if o.shape or not only_json)
            narrowed = replace(command, outcomes=kept)
            self._readers[key] = reader_of(narrowed, self._reading)
        return self._readers[key]

    def check(
        self, command: Command, output: Output, on_read: OnRead | None = None
    ) -> Verdict:
        reader = self.reader(command)
        check = _Check(self, command, None if output.stopped else output.exit, on_read)
        with _deep_stack():
            try:
                if isinstance(reader, Document):
                    check.document(reader, output.stdout.read())
                else:
                    check.stream(output)
            except (RecursionError, TooDeep):
                wanted, found = "a value that can be judged", "one nested too deeply"
                check.refuse([Breach("too-deep", wanted, found, command.place)])
        return check.verdict


class _Check:
    def __init__(
        self,
        checker: Checker,
        command: Command,
        exit: int | None,
        on_read: OnRead | None,
    ) -> None:
        self.checker = checker
        self.command = command
        self.place = command.place
        self.exit = exit
        self.on_read = on_read
        self.verdict = Verdict()

    def refuse(self, breaches: list[Breach], line: int | None = None) -> None:
        self.verdict.readable = False
        self.verdict.breaches.add(breaches, line)

    def document(self, reader: Document[Read], stdout: bytes) -> None:
        try:
            read = reader.parse(stdout, self.exit)
        except ContractError as error:
            self.refuse(self._refusal(error, stdout))
        else:
            self._accept(read, stdout)

    def stream(self, output: Output) -> None:
        lines, stopped = _Lines(output.stdout), output.stopped
        across = StreamInvariants(() if output.excerpt else self.command.invariants)
        records = 0
        went_on = True  # whether a sound record has come since the last bad line
        while not lines.ended:  # A reader stops at a bad line, so start another.
            start = lines.number
            # What follows a bad line is no whole output, so it is never empty or text.
            reader = self.checker.reader(self.command, only_json=start > 0)
            assert isinstance(reader, Stream)
            try:
                for read in reader.stream(lines, self.exit):
                    self._accept(read, *lines.latest)
                    if read.outcome.shape:
                        across.add(read.value, len(lines.latest[0]))
                        records += 1
                    went_on = True
            except TooDeep:
                raise
            except ContractError as error:
                line = start + error.line if error.line else None
                if error.kind == "after-final":
                    late = _breach("record-after-final", error, self.place)
                    self.refuse([late], line)
                    break
                if line or (went_on and not stopped):
                    self.refuse(self._stream_refusal(error, lines, line), line)
                went_on = False
        self._across(across, records)

    def _across(self, across: StreamInvariants, records: int) -> None:
        last = self.verdict.outcome
        if last and last.final and last.shared and records < 2:
            return  # The command failed before its stream began.
        if records or not last:
            is_complete = bool(last and last.final and not last.shared)
            whole = self.verdict.readable and (is_complete or not self.command.ends)
            self.verdict.breaches.add(map(Breach.of_invariant, across.broken(whole)))

    def _accept(self, read: Read, text: bytes, line: int | None = None) -> None:
        outcome, value = read
        self.verdict.outcome = outcome
        self.checker.shown.add((self.command, outcome))
        if self.on_read:
            self.on_read(read)
        if outcome.stdout == "text":
            self.verdict.breaches.add(syntax.undocumented_json(value, outcome.place))
        if outcome.shape is None:
            return
        found = syntax.duplicate_keys(text.decode(), outcome.place)
        found += self.checker.inspector.breaches(outcome.shape, value)
        if outcome.invariants:
            found += map(Breach.of_invariant, broken(outcome.invariants, value))
        if outcome is self.command.unknown:
            by, tags, _ = table_of(self.command)
            wanted = f"a documented kind of record ({spell_choice(list(tags))})"
            tag, place = describe(value[by]), outcome.place
            found.append(Breach("undocumented-record", wanted, tag, place, (str(by),)))
        if found:
            self.verdict.breaches.add(found, line)

    def _stream_refusal(
        self, error: ContractError, lines: _Lines, line: int | None
    ) -> list[Breach]:
        is_cut = isinstance(error, Truncated) and error.kind != "killed"
        if is_cut and not line and lines.first[0]:
            found = "the end of the stream"
            return [Breach("cut-off", "a final record", found, self.place)]
        text, _ = lines.first if line == lines.first[1] else lines.latest
        breaches = self._refusal(error, text)
        if error.kind == "cut-off" and text.endswith(b"\n"):
            hint = " A record must stand on one line."
            return [breach._replace(hint=hint) for breach in breaches]
        return breaches

    def _refusal(self, error: ContractError, stdout: bytes) -> list[Breach]:
        """Every breach in a document or record that a reader refused with `error`."""
        if isinstance(error, TooDeep):
            raise error
        if error.kind == "ambiguous":
            message = f"Give the exit status, since the outcome may be {error.found}."
            raise bad_input("usage", message)
        place = self.place
        if error.kind == "killed":
            return [_breach("wrong-exit", error, place)]
        outcome = {o.name: o for o in self.command.outcomes}.get(error.outcome or "")
        if outcome and error.kind == "exit":
            place = outcome.place.at("exit_key" if outcome.exit_key else "exit")
            return [_breach("wrong-exit", error, place)]
        try:
            text = stdout.decode()
            value = loads(text)
        except UnicodeDecodeError as undecoded:
            return [syntax.not_utf8(undecoded, place)]
        except TooDeep:
            raise
        except ContractError as unread:
            return syntax.not_json(text, unread, place)
        found = syntax.duplicate_keys(text, place)
        if outcome is None or outcome.shape is None:
            return [*found, self._no_outcome(value)]
        misfits = faults(outcome.shape, value)
        if outcome.when and not misfits:
            misfits = faults(outcome.when, value)
        paths = {fault.path for fault in misfits}
        others = self.checker.inspector.breaches(outcome.shape, value, fits=False)
        found += [*map(Breach.of, misfits), *(b for b in others if b.path not in paths)]
        return found or [self._no_outcome(value)]

    def _no_outcome(self, value: Any) -> Breach:
        outcomes = self.command.outcomes
        exits = [o.exit for o in outcomes if o.shape]
        if exits and not any(allows(exit, self.exit) for exit in exits):
            wanted = either(list(dict.fromkeys(map(spell_exit, exits))))
            found = str(self.exit)
            return Breach("wrong-exit", f"exit status {wanted}", found, self.place)
        names = [spell(o.name) for o in outcomes if allows(o.exit, self.exit)]
        wanted = f"the outcome {either(names)}" if names else "no JSON"
        return Breach("wrong-outcome", wanted, describe(value), self.place)


def _breach(rule: str, error: ContractError, place: Place) -> Breach:
    return Breach(rule, error.expected, error.found, place)
