"""Reads a document that has lines of prose around it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ._documents import Document, Found
from ._errors import fits, spell, unexpected
from ._json import Several, as_text
from ._prose import MayBeRecord, ProseLine, holds_json
from ._runs import Content, Run
from .concatenated import Concatenated
from .framing import Piece, Unreadable

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass
class WithProse(Several, Generic[T]):
    """A document, with the lines of prose that were printed around it."""

    value: T
    before: list[ProseLine] = field(default_factory=list)
    after: list[ProseLine] = field(default_factory=list)

    def in_order(self) -> Iterator[Any]:
        return iter((*self.before, self.value, *self.after))

    def converted(self, convert: Callable[[Any], Any]) -> WithProse[Any]:
        return WithProse(convert(self.value), self.before, self.after)


class ProseDocument(Document[T_co]):
    """A document that prose may surround, or that has a fallback which prose may."""

    def parse_with_prose(self, run: Run) -> WithProse[T_co]:
        value, before, after = self._parse(run)
        return WithProse(value, list(before), list(after))

    def holds_result(self, content: Content) -> bool:
        may_print = self.outcomes.may_print
        if not (self.prose and holds_json(content, may_print)):
            return super().holds_result(content)
        return fits(lambda content: among_prose(as_text(content), may_print), content)

    def _among_prose(self, text: str, code: int | None) -> Found[T_co]:
        before, (value, _, _), after = among_prose(text, self.outcomes.may_print)
        return self.outcomes.choose(value, code)[1], before, after


def among_prose(
    text: str, may_be_record: MayBeRecord | None = None
) -> tuple[list[ProseLine], Piece, list[ProseLine]]:
    """Find the one value in a text that holds JSON, and the prose on each side of it."""
    framing = Concatenated(prose=True, may_be_record=may_be_record)
    before: list[ProseLine] = []
    after: list[ProseLine] = []
    found: Piece | None = None
    for piece in framing.whole(text):
        value, its_text, line = piece
        if isinstance(value, ProseLine):
            (after if found else before).append(value)
            continue
        if not (found or isinstance(value, Unreadable)):
            found = piece
            continue
        second = unexpected(
            "one JSON value", f"a second: {spell(its_text)}", "two-documents"
        )
        error = value.error if isinstance(value, Unreadable) else second
        error.line = line
        raise error
    assert found
    return before, found, after
