"""Which of a channel's outcomes a value is, given the exit status."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Generic, Literal, TypeVar

from ._errors import (
    ContractError,
    attempt,
    closest,
    describe,
    either,
    fits,
    spell,
    unexpected,
)
from ._exits import Exit, allows, killed, overlap, spell_exit, was_killed
from ._json import is_blank, loads
from ._prose import holds_record

T_co = TypeVar("T_co", covariant=True)


class Outcome(Generic[T_co]):
    """One thing that a command can print. `read` gets a JSON value, or else the text."""

    def __init__(
        self,
        name: str,
        read: Callable[[Any], T_co],
        *,
        exit: Exit = "any",
        exit_key: Sequence[str] = (),
        prints: Literal["json", "empty", "text"] = "json",
        when: Callable[[Any], object] | None = None,
        final: bool = False,
    ) -> None:
        self.name = name
        self.read = read
        self.exit: Exit = exit
        self.exit_key = exit_key
        self.prints = prints
        self.when = when
        self.final = final

    def allows(self, code: int | None) -> bool:
        """Whether a run with this outcome may end with this status."""
        return allows(self.exit, code, finished=self.prints == "json")

    def exits(self, value: Any) -> Exit:
        """The exit statuses that may come with this value."""
        if not self.exit_key:
            return self.exit
        for key in self.exit_key:
            value = value.get(key) if isinstance(value, dict) else None
        if type(value) not in (int, float):
            return self.exit
        return (value,) if allows(self.exit, value) else ()

    def wrong_exit(self, value: Any, code: int | None) -> ContractError:
        if code and was_killed(code):
            return killed(code)
        exit, key = self.exit, ""
        if allows(exit, code) and self.exits(value):
            exit, key = self.exits(value), f", as {'.'.join(self.exit_key)} says"
        elif allows(exit, code):
            key = f", equal to {'.'.join(self.exit_key)}"
        wanted = f"exit status {spell_exit(exit)}"
        wanted = "a nonzero exit status" if exit == "nonzero" else wanted
        return self.blame(unexpected(wanted + key, repr(code), "exit"))

    def blame(self, error: ContractError) -> ContractError:
        error.outcome = self.name
        return error


class Outcomes(Generic[T_co]):
    """The outcomes of one channel, in the order to try them, and the keys that they list."""

    def __init__(
        self, outcomes: Iterable[Outcome[T_co]], keys: Collection[str] = ()
    ) -> None:
        self._keys = frozenset(keys)
        self.every = tuple(outcomes)
        self.json = [outcome for outcome in self.every if outcome.prints == "json"]

    def choose(self, value: Any, code: int | None) -> tuple[Outcome[T_co], T_co]:
        """Read a JSON value as the first outcome that it fits."""
        found: list[tuple[Outcome[T_co], T_co]] = []
        errors: list[ContractError] = []
        other_exits: list[Outcome[T_co]] = []
        bound = False  # a `when` has held, so outcomes without one are out
        for outcome in self.json:
            if found and overlap(found[0][0].exit, outcome.exit):
                continue
            if outcome.when is not None:
                if not fits(outcome.when, value):
                    continue
                if not bound:
                    bound, errors, other_exits = True, [], []
            elif bound:
                continue
            if not allows(outcome.exits(value), code):
                other_exits.append(outcome)
                continue
            result = attempt(outcome.read, value)
            if isinstance(result, ContractError):
                errors.append(outcome.blame(result))
            elif code is not None:
                return outcome, result
            else:
                found.append((outcome, result))
        if len(found) > 1:
            raise ambiguous(outcome for outcome, _ in found)
        if found:
            return found[0]
        raise self._closest_fault(value, code, errors, other_exits)

    def _closest_fault(
        self,
        value: Any,
        code: int | None,
        errors: list[ContractError],
        other_exits: list[Outcome[T_co]],
    ) -> ContractError:
        for outcome in other_exits:
            result = attempt(outcome.read, value)
            if not isinstance(result, ContractError):
                return outcome.wrong_exit(value, code)
            if outcome.when is not None and not errors:
                errors.append(outcome.blame(result))
        # The damage may be in the very key that a `when` looks for.
        for outcome in self.json:
            if outcome.when and allows(outcome.exit, code):
                unmet = attempt(outcome.when, value)
                if isinstance(unmet, ContractError):
                    fault = attempt(outcome.read, value)
                    fault = fault if isinstance(fault, ContractError) else unmet
                    errors.append(outcome.blame(fault))
        if errors:
            return closest(errors, value)
        return ContractError(f"no outcome prints {describe(value)}")

    def may_print(self, value: Any) -> bool:
        """Whether a value fits an outcome, or has one of their keys."""
        has_key = isinstance(value, dict) and not self._keys.isdisjoint(value)
        return has_key or any(fits(outcome.read, value) for outcome in self.json)

    def allow(self, code: int | None) -> bool:
        return any(outcome.allows(code) for outcome in self.every)

    def without_json(self, prints: str, code: int | None) -> Outcome[T_co] | None:
        """The outcome that prints "text" or is "empty" at this status, if there is one."""
        found = [o for o in self.every if o.prints == prints and o.allows(code)]
        if not found:
            return None
        rivals = [o for o in found if not overlap(o.exit, found[0].exit)]
        if rivals:
            raise ambiguous([found[0], *rivals])
        return found[0]

    def read_text(self, text: str, code: int | None) -> T_co | None:
        """Read a whole output as an outcome that prints no JSON, if it is one."""
        prints = "empty" if is_blank(text) else "text"
        if not any(o.prints == prints and o.allows(code) for o in self.every):
            return None
        if prints == "text" and any(allows(o.exit, code) for o in self.json):
            is_json = text.lstrip().startswith(("{", "[")) or fits(loads, text)
            if is_json or holds_record(text, self.may_print):
                return None
        outcome = self.without_json(prints, code)
        return outcome.read(text) if outcome else None


def ambiguous(outcomes: Iterable[Outcome[Any]]) -> ContractError:
    names = either([spell(outcome.name) for outcome in outcomes])
    error = ContractError(f"the outcome may be {names}: pass exit_code to tell which")
    error.kind, error.found = "ambiguous", names
    return error
