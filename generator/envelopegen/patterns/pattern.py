"""A pattern of a contract."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from envelopegen.patterns.linear import LinearPattern


@dataclass(frozen=True)
class Pattern:
    source: str
    """As written, in ECMA-262."""
    python: str
    """For `re` with `re.ASCII`, or for `UnicodePattern` if `unicode`."""
    unicode: bool = False

    @cached_property
    def _matcher(self) -> LinearPattern:
        return LinearPattern(self.python)

    def matches(self, text: str) -> bool:
        return self._matcher.search(text)
