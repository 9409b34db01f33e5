"""Which shapes get a class or an alias, under which name, and in which module."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.model.contract import Command, Contract
from envelopegen.model.graph import (
    components,
    conditions,
    neighbours,
    on_cycles,
    parts,
    reachable,
)
from envelopegen.model.shapes import (
    Array,
    Record,
    Shape,
    Union,
)
from envelopegen.model.words import slug
from envelopegen.targets.python.forms import (
    Unit,
    deserves_alias,
    is_record,
    is_tuple,
    outcome_types,
    outcomes_of,
)
from envelopegen.targets.python.naming import names_of

_SHALLOW = 6


class Plan:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.outcomes = outcome_types(contract)
        roots = [
            shape for command in contract.commands for shape in self._types_of(command)
        ]
        typed = reachable(roots, parts)
        self.typed = set(typed)
        """The shapes that values are read as. The others are only tested against."""
        self.classes = {shape for shape in typed if is_record(shape)}
        self.aliases = self._aliases(typed)
        self.holds_models: set[Shape] = set()
        """The shapes whose values are not plain JSON."""
        self.remembered: set[Shape] = set()
        """The shapes that may read a deep value more than once."""
        self._users: dict[Unit, int] = {}
        """For each unit, a bit for each command that reaches it."""
        self._survey()
        own = [o for o, kind in self.outcomes.items() if kind.unit is o]
        units: list[Unit] = [s for s in typed if s in self.classes or s in self.aliases]
        self.homes: dict[Unit, str] = self._homes(units + own)
        self.reached: dict[Command, list[Unit]] = {
            command: [] for command in contract.commands
        }
        for unit in self.homes:
            for command in self._commands_of(unit):
                self.reached[command].append(unit)
        self.names: dict[Unit, str] = names_of(self.reached, self.outcomes)

    def _types_of(self, command: Command) -> list[Shape]:
        shapes = (self.outcomes[outcome].shape for outcome in outcomes_of(command))
        return [*filter(None, shapes), *command.definitions]

    def _commands_of(self, unit: Unit) -> Iterator[Command]:
        bits = self._users[unit]
        while bits:
            yield self.contract.commands[(bits & -bits).bit_length() - 1]
            bits &= bits - 1

    def _aliases(self, typed: list[Shape]) -> set[Shape]:
        wrapped = {
            kind.shape
            for kind in self.outcomes.values()
            if kind.form in ("list", "dict", "value")
        }
        aliases = {
            s
            for s in typed
            if s not in self.classes and s not in wrapped and deserves_alias(s)
        }
        aliases |= {k.unit for k in self.outcomes.values() if isinstance(k.unit, Union)}

        def unnamed_parts(shape: Shape) -> list[Shape]:
            return [
                p for p in parts(shape) if p not in self.classes and p not in aliases
            ]

        # A type that holds itself cannot be written without a name.
        holders: list[Shape] = [
            s
            for s in typed
            if isinstance(s, Record | Array | Union) and s not in self.classes
        ]
        return aliases | on_cycles(holders, unnamed_parts)

    def _survey(self) -> None:
        users = self._users
        for index, command in enumerate(self.contract.commands):
            whens = filter(None, (outcome.when for outcome in command.outcomes))
            units: list[Unit] = [
                *outcomes_of(command),
                *self._types_of(command),
                *whens,
            ]
            for unit in units:
                users[unit] = users.get(unit, 0) | 1 << index
        edges = {
            s: neighbours(s)
            for s in reachable([u for u in users if isinstance(u, Shape)], neighbours)
        }
        # Most shapes are leaves, and grouping is the costly step.
        inner = {
            shape: [n for n in some if edges[n]]
            for shape, some in edges.items()
            if some
        }
        groups = components(inner, inner.__getitem__)
        height: dict[Shape, float] = {}
        for group in groups:
            below = [
                height.get(n, float("inf")) for shape in group for n in inner[shape]
            ]
            height |= dict.fromkeys(group, 1 + max(below, default=0))
            if any(
                s in self.classes
                or is_tuple(s)
                or not self.holds_models.isdisjoint(parts(s))
                for s in group
            ):
                self.holds_models.update(group)
        for shape in inner:
            rereads = conditions(shape) if shape.constraints else []
            if isinstance(shape, Record) and len(shape.patterns) > 1:
                rereads += [value for _, value in shape.patterns]
            if any(height.get(other, 0) > _SHALLOW for other in rereads):
                self.remembered.add(shape)
        for group in reversed(groups):
            bits = 0
            for shape in group:
                bits |= users.get(shape, 0)
            for shape in group:
                for reached in (shape, *edges[shape]):
                    users[reached] = users.get(reached, 0) | bits

    def _homes(self, units: list[Unit]) -> dict[Unit, str]:
        """A command's own units go in its module, and shared ones in one for their file."""
        shared = {
            u: u.place.file for u, bits in self._users.items() if bits & (bits - 1)
        }
        stems = {file: _module_of(file.path.stem) for file in set(shared.values())}
        needs: dict[str, set[str]] = {stem: set() for stem in sorted(stems.values())}
        for unit, file in shared.items():
            inner = (
                neighbours(unit)
                if isinstance(unit, Shape)
                else [self.outcomes[unit].shape]
            )
            needs[stems[file]].update(
                stems[shape.place.file] for shape in inner if shape
            )
        # Files that refer to each other share a module, since modules cannot.
        merged = {
            stem: min(group)
            for group in components(needs, needs.__getitem__)
            for stem in group
        }
        return {
            unit: (
                merged[stems[shared[unit]]]
                if unit in shared
                else next(self._commands_of(unit)).slug
            )
            for unit in units
        }


def _module_of(stem: str) -> str:
    return "_shared" if slug(stem) in ("contract", "runtime") else f"_{slug(stem)}"
