"""Settles the name of each class and alias."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from envelopegen.model.contract import Command, Outcome
from envelopegen.model.python_names import RESERVED_CLASSES, class_name, outcome_names
from envelopegen.model.shapes import (
    Record,
)
from envelopegen.model.words import digest, settle
from envelopegen.targets.python.forms import OutcomeType, Unit, is_record


def names_of(
    reached: Mapping[Command, Sequence[Unit]], outcomes: Mapping[Outcome, OutcomeType]
) -> dict[Unit, str]:
    """Names are unique within each command, and among the shared units."""
    users: dict[Unit, list[Command]] = {}
    for command, units in reached.items():
        for unit in units:
            users.setdefault(unit, []).append(command)
    claimed = {
        command: {name: outcomes[o].unit for o, name in outcome_names(command).items()}
        for command in reached
    }

    def wishes(unit: Unit) -> Iterator[str]:
        for name in _wishes(unit):
            if all(claimed[c].get(name, unit) is unit for c in users[unit]):
                yield name

    def settled(units: list[Unit], taken: set[str]) -> dict[Unit, str]:
        first = {unit: next(wishes(unit)) for unit in units}
        uses = Counter(first.values())
        free = {
            u: name
            for u, name in first.items()
            if uses[name] == 1 and name not in taken
        }
        rivals = sorted((unit for unit in units if unit not in free), key=_rank)
        return free | settle(
            {unit: wishes(unit) for unit in rivals}, taken | set(free.values())
        )

    names = settled([unit for unit, commands in users.items() if commands[1:]], set())
    for units in reached.values():
        taken = {names[unit] for unit in units if unit in names}
        names |= settled([unit for unit in units if unit not in names], taken)
    return names


def _rank(unit: Unit) -> tuple[object, ...]:
    if isinstance(unit, Outcome):
        return False, False, False, False, _fingerprint(unit)
    as_written = bool(unit.names) and unit.names[0] == class_name(unit.names[0])
    return (
        not unit.about.python_name,
        not is_record(unit),
        not unit.defined,
        not as_written,
        _fingerprint(unit),
    )


def _fingerprint(unit: Unit) -> str:
    """Where a unit is written and which keys it has, but not its position in any list."""
    steps = [step for step in unit.place.steps if isinstance(step, str)]
    keys = (
        sorted((k, f.required) for k, f in unit.fields.items())
        if isinstance(unit, Record)
        else []
    )
    return f"{len(steps):04} {unit.place.file.path.stem} {steps} {keys}"


def _wishes(unit: Unit) -> Iterator[str]:
    if isinstance(unit, Outcome):
        names: tuple[str, ...] = (unit.name, f"{unit.place.steps[1]} {unit.name}")
    else:
        names = unit.names or (
            str(unit.place.steps[-1]) if unit.place.steps else "value",
        )
        chosen = unit.about.python_name
        if (
            chosen[:1].isupper()
            and chosen.isidentifier()
            and chosen.isascii()
            and chosen not in RESERVED_CLASSES
        ):
            yield chosen
        elif chosen and unit.defined:
            yield class_name(chosen)
        if not is_record(unit):
            names = (names[0], f"{names[0]} value", *names[1:])
    yield from map(class_name, names)
    yield f"{class_name(names[0]).rstrip('_')}_{digest(_fingerprint(unit))}"
