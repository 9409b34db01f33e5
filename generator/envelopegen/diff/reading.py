"""What a command's reader does with a value, said as shapes so that it can be searched."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.reading import is_untagged, record_tags
from envelopegen.model.search import built
from envelopegen.model.search.goals import Goal
from envelopegen.model.shapes import Shape
from envelopegen.runtime._exits import allows


def exit_statuses(*commands: Command, more: Iterable[int] = ()) -> list[int]:
    """Each status that an outcome names, and one that stands for all the others."""
    listed = {0, *more}
    for outcome in (outcome for command in commands for outcome in command.outcomes):
        listed.update(outcome.exit if isinstance(outcome.exit, tuple) else ())
    return sorted({*listed, min(set(range(len(listed) + 1)) - listed)})


def statuses_of(
    command: Command, outcome: Outcome, codes: list[int]
) -> list[int | None]:
    """The statuses to read an outcome at. A stream's is not known until its last record."""
    if command.framing == "ndjson" and not outcome.final:
        return [None]
    return [code for code in codes if allows(outcome.exit, code)]


def read_as(
    command: Command,
    outcome: Outcome,
    code: int | None,
    *,
    keyed: bool = True,
    rivals: Mapping[str, Shape] | None = None,
) -> Goal:
    """The values that are read as this outcome.

    `keyed` is whether `exit_key` counts. `rivals` has more values for earlier outcomes to take.
    """
    misfits: list[Shape] = []
    for earlier in command.outcomes[: command.outcomes.index(outcome)]:
        if earlier.shape is None:
            continue
        if earlier.when and not outcome.when:
            misfits.append(earlier.when)
        elif _is_tried(command, earlier, code):
            own = _fitting(command, earlier, code if keyed else None)
            misfits.append(built.meeting(own))
            if rivals and earlier.name in rivals:
                also = filter(None, (earlier.when, rivals[earlier.name]))
                misfits.append(built.meeting(Goal(tuple(also))))
    fitting = _fitting(command, outcome, code if keyed else None)
    return fitting.also(Goal((), tuple(misfits)))


def accepted(command: Command, code: int | None) -> tuple[Shape, ...]:
    """A value is accepted if it fits one of these."""
    found = []
    whens: list[Shape] = []
    for outcome in command.outcomes:
        if outcome.shape and _is_tried(command, outcome, code):
            bound = Goal((), () if outcome.when else tuple(whens))
            found.append(built.meeting(_fitting(command, outcome, code).also(bound)))
        whens += filter(None, [outcome.when])
    return (*found, *unlisted_records(command))


def unlisted_records(command: Command) -> tuple[Shape, ...]:
    """The shape of what an open stream reads as `Unknown`."""
    if command.open_by is None:
        return ()
    listed = built.among(record_tags(command)[1])
    tag = built.meeting(Goal((built.STRING,), (listed,)))
    return (built.holding(command.open_by, tag),)


def _is_tried(command: Command, outcome: Outcome, code: int | None) -> bool:
    in_stream = command.framing == "ndjson" and not outcome.final
    return in_stream or allows(outcome.exit, code)


def _fitting(command: Command, outcome: Outcome, code: int | None) -> Goal:
    goal = Goal(tuple(filter(None, (outcome.shape, outcome.when))))
    if command.open_by and is_untagged(command, outcome):
        goal = goal.also(Goal((), (built.holding(command.open_by, built.STRING),)))
    if code is None or not outcome.exit_key:
        return goal
    other = built.meeting(Goal((built.PLAIN["number"],), (built.among([code]),)))
    for key in reversed(outcome.exit_key):
        other = built.holding(key, other)
    return goal.also(Goal((), (other,)))
