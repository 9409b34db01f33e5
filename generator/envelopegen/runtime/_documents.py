"""Reads a channel that holds one JSON value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from ._channels import ChannelReader
from ._errors import ContractError, fits, spell, unexpected
from ._exits import allows, killed, was_killed
from ._json import as_text, is_blank, loads
from ._prose import ProseLine, holds_json
from ._runs import Content, Run

T_co = TypeVar("T_co", covariant=True)
Found = tuple[T_co, Sequence[ProseLine], Sequence[ProseLine]]
"""A document, and the prose before and after it."""


class Document(ChannelReader[T_co]):
    def parse(self, run: Run) -> T_co:
        return self._parse(run)[0]

    def in_order(self, run: Run) -> Sequence[T_co | ProseLine]:
        value, before, after = self._parse(run)
        return [*before, value, *after]

    def holds_result(self, content: Content) -> bool:
        return fits(lambda content: loads(as_text(content)), content)

    def _among_prose(self, text: str, code: int | None) -> Found[T_co]:
        raise NotImplementedError

    def _parse(self, run: Run) -> Found[T_co]:
        code = run.exit_code
        try:
            content = self.content(run)
            text = as_text(content or "")
            if self.prose and holds_json(text, self.outcomes.may_print):
                return self._among_prose(text, code)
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
                raise unexpected(
                    "JSON", f"only prose: {spell(text.strip())}", "only-prose"
                )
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
