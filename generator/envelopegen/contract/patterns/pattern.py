"""A pattern of a contract."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from envelopegen.contract.patterns.backtracking import is_always_quick
from envelopegen.runtime.linear_patterns import NEVER, LinearPattern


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

    @cached_property
    def slow_from(self) -> int | None:
        """The length of text from which backtracking may take long, if it ever may."""
        length = self._matcher.slow_from
        return None if length == NEVER or is_always_quick(self.python) else length

    def matches(self, text: str) -> bool:
        return self._matcher.search(text)
