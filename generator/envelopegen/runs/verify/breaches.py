"""The ways in which one output breaks its contract, without repeats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from envelopegen.contract.fitting.faults import Fault
from envelopegen.contract.invariants.rules import Broken
from envelopegen.findings import Finding, Place, Steps
from envelopegen.runtime import ChannelName, ContractError, describe, spell, spell_path
from envelopegen.text.masking import MASK
from envelopegen.text.masking.messages import masked, masked_excerpt, placed_in
from envelopegen.text.masking.secrets import Secrets

MOST = 100
"""Distinct breaches that are listed for one output."""
_RULES = {
    "type": "wrong-type",
    "value": "wrong-value",
    "missing": "missing-key",
    "forbidden": "forbidden-key",
    "constraint": "broken-constraint",
}


class Breach(NamedTuple):
    rule: str
    expected: str
    found: str
    place: Place
    """The line of the contract that is broken."""
    path: Steps = ()
    hint: str = ""
    """Sentences to add, each with a space before it."""
    line: int | None = None
    """The line of a stream."""
    channel: ChannelName = "stdout"
    file: str = ""
    """For the channel "file", its name."""
    source: str = ""
    """The document or record that it is in, which shows what is a secret there."""

    @classmethod
    def of_error(cls, rule: str, error: ContractError, place: Place) -> Breach:
        return cls(rule, error.expected, error.found, place)

    @classmethod
    def of(cls, fault: Fault) -> Breach:
        rule = _RULES[fault.kind]
        return cls(rule, fault.expected, fault.found, fault.place, fault.path)

    @classmethod
    def of_invariant(cls, broken: Broken) -> Breach:
        invariant, result = broken
        found = describe(result)
        if isinstance(result, Exception):
            found = f"that it cannot be worked out ({str(result)[:120]})"
        promise = " ".join(invariant.description.split())
        hint = f" The promise: {promise}" if promise else ""
        wanted = f"{' '.join(str(invariant.rule).split())} to be true"
        return cls("broken-invariant", wanted, found, invariant.place, (), hint)

    def under(self, step: str | int) -> Breach:
        return self._replace(path=(step, *self.path))

    def masked(self, secrets: Secrets) -> Breach:
        """Without the secrets that it quotes. What is expected comes from the contract."""
        quotes = " ".join([self.found, *map(str, self.path)])
        found, placed = self.found, placed_in(self.source, quotes)
        for secret in placed:  # Even a short or common one is masked where it is whole.
            found = found.replace(spell(secret), spell(MASK))
            if found == f"the number {secret}":
                found = f"the number {MASK}"
        secrets = secrets.including(placed) if placed else secrets
        path = tuple(masked(s, secrets) if isinstance(s, str) else s for s in self.path)
        found, hint = masked_excerpt(found, secrets), masked(self.hint, secrets)
        return self._replace(
            path=path, found=found, hint=hint, file=masked(self.file, secrets)
        )

    @property
    def kind(self) -> tuple[str, Place, Steps, str, ChannelName]:
        """A key that is the same for a repeat of the breach in another item or record."""
        keys = tuple(step if isinstance(step, str) else 0 for step in self.path)
        return self.rule, self.place, keys, self.expected, self.channel

    def __str__(self) -> str:
        is_plain = self.channel == "stdout" and self.rule != "cut-off"
        channel = "" if is_plain else f"{self.file or self.channel}: "
        line = f"line {self.line}: " if self.line else ""
        path = f"{spell_path(self.path)}: " if self.path else ""
        return f"{channel}{line}{path}expected {self.expected}, found {self.found}.{self.hint}"


class Breaches:
    """The first breach of each kind, and how often it came. Its size is bounded."""

    def __init__(self) -> None:
        self.first: dict[object, Breach] = {}
        self._counts: Counter[object] = Counter()
        self._unlisted = 0

    def __bool__(self) -> bool:
        return bool(self.first)

    def add(self, breaches: Iterable[Breach]) -> None:
        for breach in breaches:
            kind = breach.kind
            if kind in self.first:
                self._counts[kind] += 1
            elif len(self.first) < MOST:
                self.first[kind] = breach
                self._counts[kind] = 1
            else:
                self._unlisted += 1

    def findings(
        self, subject: str, details: Mapping[str, Any], secrets: Secrets
    ) -> list[Finding]:
        found = []
        for number, (kind, breach) in enumerate(self.first.items(), 1):
            breach, count = breach.masked(secrets), self._counts[kind]
            message = f"{subject}: {breach}"
            message += f" It comes {count:,} times." if count > 1 else ""
            if number == MOST and self._unlisted:
                message += f" {self._unlisted:,} more faults are not listed."
            own = {
                "path": list(breach.path),
                "expected": breach.expected,
                "found": breach.found,
                "count": count,
                **({} if breach.channel == "stdout" else {"channel": breach.channel}),
                **({f"{breach.channel}_line": breach.line} if breach.line else {}),
            }
            every = {**details, **own}
            found.append(Finding(breach.rule, message, breach.place, details=every))
        return found
