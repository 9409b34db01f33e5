"""Which commands, outcomes, optional keys and values of a contract no run has shown."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.model.facts import is_constant, listed_values
from envelopegen.contract.model.shapes import Array, Never, Record, Shape, Union
from envelopegen.findings import Finding, Place
from envelopegen.runs.verify.checker import Checker
from envelopegen.runtime import identity, spell, spell_path

_NOUNS = {
    "command": "commands",
    "outcome": "outcomes",
    "key": "optional keys",
    "value": "values",
}
_PATH_WIDTH = 200


class Item(NamedTuple):
    kind: str
    contract: str
    name: str
    place: Place
    shown: bool


def _name(command: Command, outcome: Outcome) -> str:
    return outcome.name if outcome.shared else f"{command.name}/{outcome.name}"


def items(checker: Checker, commands: Sequence[Command]) -> Iterator[Item]:
    """A definition or shared outcome counts once, however many commands have it."""
    contract = checker.contract.name
    ran = {command for command, _ in checker.shown}
    came = {outcome for _, outcome in checker.shown}
    outcomes: dict[Outcome, str] = {}
    for command in commands:
        yield Item(
            "command", contract, command.name, command.place, command.name in ran
        )
        for outcome in command.outcomes:
            outcomes.setdefault(outcome, _name(command, outcome))
    for outcome, name in outcomes.items():
        yield Item("outcome", contract, name, outcome.place, outcome in came)
    seen: set[tuple[Place, Hashable]] = set()
    for position in checker.inspector.positions.values():
        shown = position.shown
        fields = (f for record in position.records for f in record.fields.values())
        seen.update((f.place, f.key) for f in fields if f.key in shown)
        seen.update((s.place, value) for s in position.sets for value in shown)
    counted: set[tuple[Place, Hashable]] = set()
    for kind, name, mark in _keys_and_values(outcomes):
        if mark not in counted:
            counted.add(mark)
            yield Item(kind, contract, name, mark[0], mark in seen)


def _keys_and_values(
    outcomes: dict[Outcome, str],
) -> Iterator[tuple[str, str, tuple[Place, Hashable]]]:
    """Each is named by the shortest path to it."""
    waiting = deque((o.shape, name, "") for o, name in outcomes.items() if o.shape)
    met: set[Shape] = set()
    while waiting:
        shape, owner, path = waiting.popleft()
        if shape in met:
            continue
        met.add(shape)
        path = path if len(path) < _PATH_WIDTH else "..." + path[-_PATH_WIDTH // 2 :]
        values = () if is_constant(shape) else listed_values(shape)
        for value in values:
            name = f"{owner}: {path.removeprefix('.')} = {spell(value)}"
            yield "value", name, (shape.place, identity(value))
        if isinstance(shape, Union):
            waiting.extendleft((v, owner, path) for v in reversed(shape.variants))
        elif isinstance(shape, Array):
            for index, item in enumerate(shape.prefix):
                waiting.append((item, owner, f"{path}[{index}]"))
            waiting.append((shape.items, owner, f"{path}[]"))
        elif isinstance(shape, Record):
            for key, field in shape.fields.items():
                below = (
                    f"{path}.{key}" if key.isidentifier() else path + spell_path([key])
                )
                waiting.append((field.shape, owner, below))
                if not (field.required or isinstance(field.shape, Never)):
                    name = f"{owner}: {below.removeprefix('.')}"
                    yield "key", name, (field.place, key)
            rests = (*(rest for _, rest in shape.patterns), shape.rest)
            waiting.extend((rest, owner, f"{path}.*") for rest in rests)


class Coverage:
    def __init__(self, found: Iterable[Item]) -> None:
        every = list(found)
        self.unseen = [item for item in every if not item.shown]
        self.counts = {
            kind: (
                sum(item.shown for item in every if item.kind == kind),
                sum(item.kind == kind for item in every),
            )
            for kind in _NOUNS
        }
        # Rounded down, so that 100 means everything.
        self.percent = (len(every) - len(self.unseen)) * 1000 // max(len(every), 1) / 10

    def __str__(self) -> str:
        parts = (
            f"{shown:,} of {total:,} {_NOUNS[kind]}"
            for kind, (shown, total) in self.counts.items()
            if total
        )
        return f"Coverage {self.percent:g}%: {', '.join(parts)}."

    def notes(self) -> list[Finding]:
        return [
            Finding("not-shown", f"No run shows the {kind} {name}.", place, "note")
            for kind, _, name, place, _ in self.unseen
        ]

    def to_json(self) -> dict[str, Any]:
        counts = {
            f"{kind}s": {"shown": shown, "total": total}
            for kind, (shown, total) in self.counts.items()
        }
        unseen = [
            {"kind": item.kind, "contract": item.contract, "name": item.name}
            for item in self.unseen
        ]
        return {"percent": self.percent, **counts, "unseen": unseen}
