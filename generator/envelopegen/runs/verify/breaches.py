"""The ways in which one output breaks its contract, without repeats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from envelopegen.contract.invariants.rules import Broken
from envelopegen.contract.model.shapes import Scalar
from envelopegen.findings import Finding, Place, Steps, suggestion
from envelopegen.runs.verify.inspection import Difference
from envelopegen.runtime import (
    ChannelName,
    ContractError,
    describe,
    either,
    spell,
    spell_choice,
    spell_path,
)
from envelopegen.runtime.interpreter import Fault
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
    value: Any = None
    """The value that `found` quotes."""

    @classmethod
    def of_error(cls, rule: str, error: ContractError, place: Place) -> Breach:
        return cls(rule, error.expected, error.found, place)

    @classmethod
    def of(cls, fault: Fault) -> Breach:
        rule, place, path = _RULES[fault.kind], fault.place, fault.path
        return cls(rule, fault.expected, fault.found, place, path, value=fault.value)

    @classmethod
    def of_value(
        cls, rule: str, expected: str, value: Any, place: Place, path: Steps = ()
    ) -> Breach:
        return cls(rule, expected, describe(value), place, path, value=value)

    @classmethod
    def of_invariant(cls, broken: Broken, path: Steps = ()) -> Breach:
        invariant, result = broken
        found = describe(result)
        if isinstance(result, Exception):
            found = f"that it cannot be worked out ({str(result)[:120]})"
        promise = " ".join(invariant.description.split())
        hint = f" The promise: {promise}" if promise else ""
        wanted = f"{' '.join(str(invariant.rule).split())} to be true"
        place = invariant.place
        return cls("broken-invariant", wanted, found, place, path, hint, value=result)

    def masked(self, secrets: Secrets) -> Breach:
        """Without the secrets that it quotes. What is expected comes from the contract."""
        quotes = " ".join([self.found, *map(str, self.path)])
        found, placed = self.found, placed_in(self.source, quotes)
        # Even a short or common secret is masked where it is the whole value.
        if isinstance(self.value, str) and self.value in placed:
            found = found.replace(spell(self.value), spell(MASK))
        elif type(self.value) in (int, float) and str(self.value) in placed:
            found = found.replace(spell(self.value), MASK)
        secrets = secrets.including(placed) if placed else secrets
        path = tuple(masked(s, secrets) if isinstance(s, str) else s for s in self.path)
        found, hint = masked_excerpt(found, secrets), masked(self.hint, secrets)
        file = masked(self.file, secrets)
        return self._replace(path=path, found=found, hint=hint, file=file)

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


def breaches_of(differences: Iterable[Difference]) -> Iterator[Breach]:
    hints_left = MOST  # A suggestion takes long, and no more than these are listed.
    for kind, shape, value, path, field, absent_keys in differences:
        if kind == "broken-invariant":
            yield Breach.of_invariant(value, path)
        elif kind == "missing-key" and field:
            yield Breach(kind, "this key", "nothing", field.place, path)
        elif kind == "undocumented-key":
            hints_left -= 1
            may_hint = absent_keys and hints_left > 0
            hint = suggestion(str(path[-1]), sorted(absent_keys)) if may_hint else ""
            wanted, found = "only documented keys", f"this one, with {describe(value)}"
            yield Breach(kind, wanted, found, shape.place, path, hint, value=value)
        elif kind == "broken-format" and isinstance(shape, Scalar):
            wanted = f"the format {spell(shape.format)}"
            yield Breach.of_value(kind, wanted, value, shape.place, path)
        elif kind == "undocumented-type":
            wanted = f"a type that was seen before ({either(shape.about.seen_types)})"
            yield Breach.of_value(kind, wanted, value, shape.place, path)
        elif kind == "undocumented-value" and isinstance(shape, Scalar):
            wanted = f"a documented value ({spell_choice(shape.known)})"
            yield Breach.of_value(kind, wanted, value, shape.place, path)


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
