"""`strict=False`: which outcome a refused document or record is, and who hears of its faults.

An outcome here is a `readers.Outcome`, whose `read` is the `from_dict` of its class.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Coroutine, Sequence
from typing import Any

from .errors import ContractError, ContractWarning, OnProblem, fits
from .evidence import Evidence
from .interpreter import Interpreter
from .models import Collection, Value
from .runs import allows, overlap, was_killed
from .salvage import Salvage
from .shapes import MISFIT, Shape, leaves


def possible_outcomes(outcomes: Sequence[Any], value: Any) -> list[Any]:
    """Those that the content alone leaves."""
    held = [o for o in outcomes if o.when and fits(o.when, value)]
    pairs = [(o, leaf) for o in outcomes for leaf in leaves(_shape_of(o))]
    if held:
        pairs = [(outcome, leaf) for outcome, leaf in pairs if outcome in held]
    out = [i for i, (outcome, _) in enumerate(pairs) if outcome.when and not held]
    left = Evidence(Interpreter()).likeliest([leaf for _, leaf in pairs], value, out)
    return list(dict.fromkeys(pairs[index][0] for index in left))


def told_outcome(outcomes: Sequence[Any], value: Any, code: int | None) -> Any:
    """The outcome that the content tells, or else the content and the status. Or None."""
    possible = possible_outcomes(outcomes, value)
    allowed = [outcome for outcome in possible if allows(outcome.exits(value), code)]
    if allowed or len(possible) != 1 or was_killed(code, finished=False):
        return _first_of_equals(allowed, value, code)
    # The status speaks against it, so the content must leave no doubt.
    [outcome] = possible
    rivals = (other for other in outcomes if allows(other.exits(value), code))
    is_rivalled = any(is_convincing(rival, value) for rival in rivals)
    if is_rivalled and not fits(outcome.read, value):
        return None
    return outcome if is_convincing(outcome, value) else None


def _first_of_equals(outcomes: Sequence[Any], value: Any, code: int | None) -> Any:
    """If all have the same faults, strict reading of the mended value would take the first."""
    if len(outcomes) > 1:
        each = [salvaged(outcome, value, None)[1] for outcome in outcomes]
        faults = {frozenset((p.path, p.problem) for p in problems) for problems in each}
        is_ambiguous = code is None and not all(
            overlap(outcomes[0].exit, o.exit) for o in outcomes
        )
        if len(faults) > 1 or is_ambiguous:
            return None
    return outcomes[0] if outcomes else None


def is_convincing(outcome: Any, value: Any) -> bool:
    return Evidence(Interpreter()).is_convincing(_shape_of(outcome), value)


def _shape_of(outcome: Any) -> Shape:
    shape: Shape = outcome.read.__self__.__shape__()
    return shape


def salvaged(
    outcome: Any, value: Any, code: int | None
) -> tuple[Any, list[ContractError]]:
    """The result and its problems, or `MISFIT` if no part of the value can be given."""
    model, salvage = outcome.read.__self__, Salvage()
    result = salvage.read(_shape_of(outcome), value)
    problems = salvage.errors()
    if not allows(outcome.exits(value), code):
        problems.append(outcome.wrong_exit(value, code))
    for problem in problems:
        problem.outcome = outcome.name
    if result is MISFIT or not problems:
        return MISFIT, []
    if Value in model.__mro__:
        return model(value=result), problems
    return model(result) if Collection in model.__mro__ else result, problems


def report(problem: ContractError, on_problem: OnProblem) -> None:
    if on_problem is None:
        _warn(problem)
    elif isinstance(returned := on_problem(problem), Coroutine):
        returned.close()
        raise TypeError("on_problem is never awaited: pass a plain function")


def _warn(problem: ContractError) -> None:
    """Name the caller's line. `warnings.warn` would keep each message of an endless stream."""
    package = __name__.rsplit(".", 2)[0]
    frame = sys._getframe()
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(
        f"{package}."
    ):
        frame = frame.f_back
    place = frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__")
    warnings.warn_explicit(ContractWarning(problem), ContractWarning, *place)
