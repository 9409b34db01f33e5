"""Reads a channel that holds one JSON value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Generic, TypeVar

from ._channels import ChannelReader
from ._concatenated import Concatenated
from ._errors import ContractError, spell, unexpected
from ._exits import allows, killed, was_killed
from ._framing import Piece, ProseLine, Unreadable, holds_json
from ._json import as_text, dumps, is_blank, loads
from ._runs import Run

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass
class WithProse(Generic[T]):
    """A document, with the lines of prose that were printed around it."""

    value: T
    before: list[ProseLine] = field(default_factory=list)
    after: list[ProseLine] = field(default_factory=list)

    def to_text(self) -> str:
        before, after = ("".join(map(dumps, s)) for s in (self.before, self.after))
        return before + dumps(self.value) + (f"\n{after}" if after else "")


class Document(ChannelReader[T_co]):
    def parse(self, run: Run) -> T_co:
        return self._parse(run)[0]

    def parse_with_prose(self, run: Run) -> WithProse[T_co]:
        value, before, after = self._parse(run)
        return WithProse(value, list(before), list(after))

    def _parse(self, run: Run) -> tuple[T_co, Sequence[ProseLine], Sequence[ProseLine]]:
        code = run.exit_code
        try:
            content = run.content(self.channel, self.file)
            text = as_text(content or "")
            if self.prose and holds_json(text):
                before, (value, _, _), after = among_prose(text)
                return self.outcomes.choose(value, code)[1], before, after
            plain = self._without_json(text, code)
            has_no_json = plain is not None or self.prose or is_blank(text)
            if has_no_json and (other := self.fallback(run, is_needed=plain is None)):
                return other._parse(run)
            if plain is not None:
                return plain, (), ()
            value = self._value(text, code, is_missing=content is None)
            return self.outcomes.choose(value, code)[1], (), ()
        except (ContractError, RecursionError) as error:
            raise self.refusal(error, run) from None

    def _without_json(self, text: str, code: int | None) -> T_co | None:
        if not self.prose or is_blank(text):
            return self.outcomes.read_text(text, code)
        outcome = self.outcomes.without_json("text", code)
        return outcome.read(text) if outcome else None

    def _value(self, text: str, code: int | None, is_missing: bool) -> Any:
        try:
            if self.prose:
                raise unexpected("JSON", f"only prose: {spell(text.strip())}")
            return loads(text)
        except ContractError:
            every = self.outcomes.every
            possible = {o.prints for o in every if o.allows(code)}
            is_listed = any(allows(o.exit, code, finished=False) for o in every)
            if code and was_killed(code, finished=False) and not is_listed:
                raise killed(code) from None
            if is_blank(text):
                wanted = "text" if possible == {"text"} else "JSON"
                raise self.nothing(wanted, is_missing) from None
            if possible == {"empty"}:
                raise unexpected("no output", spell(text)) from None
            raise


def among_prose(text: str) -> tuple[list[ProseLine], Piece, list[ProseLine]]:
    """Find the one value in a text that holds JSON, and the prose on each side of it."""
    framing = Concatenated(prose=True)
    before: list[ProseLine] = []
    after: list[ProseLine] = []
    found: Piece | None = None
    for piece in chain(framing.feed([text]), framing.end()):
        value, its_text, line = piece
        if isinstance(value, ProseLine):
            (after if found else before).append(value)
            continue
        if not (found or isinstance(value, Unreadable)):
            found = piece
            continue
        second = unexpected("one JSON value", f"a second: {spell(its_text)}")
        error = value.error if isinstance(value, Unreadable) else second
        error.line = line
        raise error
    assert found
    return before, found, after
