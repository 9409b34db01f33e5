"""Which shapes get a class or an alias, under which name, and in which module."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

from envelopegen.model.contract import Command, Contract
from envelopegen.model.graph import (
    components,
    conditions,
    explored,
    neighbours,
    on_cycles,
    parts,
    reachable,
)
from envelopegen.model.shapes import (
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
_LONGEST_HINT = 12
"""How many unnamed types may stand one inside another."""


class Plan:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.outcomes = outcome_types(contract)
        roots = [
            shape for command in contract.commands for shape in self._types_of(command)
        ]
        typed = explored(roots, parts)
        self.typed = set(typed)
        """The shapes that values are read as. The others are only tested against."""
        self.classes = set(filter(is_record, typed))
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
        shared: dict[str, list[Unit]] = {}
        for unit, home in self.homes.items():
            if self._users[unit].bit_count() > 1:
                shared.setdefault(home, []).append(unit)
        self.seen = {home: self._seen_by(some) for home, some in shared.items()}
        """For each shared module, the units that its code may name."""
        self.names = names_of(self.reached, self.seen.values(), self.outcomes)

    def _seen_by(self, units: list[Unit]) -> list[Unit]:
        own = set(units)

        def named(unit: Unit) -> Sequence[Unit]:
            is_imported = unit in self.classes and unit not in own
            return () if is_imported else self._below(unit)

        return [unit for unit in reachable(units, named) if unit in self.homes]

    def _below(self, unit: Unit) -> list[Shape]:
        if isinstance(unit, Shape):
            return neighbours(unit)
        return [*filter(None, [self.outcomes[unit].shape])]

    def _types_of(self, command: Command) -> list[Shape]:
        shapes = (self.outcomes[outcome].shape for outcome in outcomes_of(command))
        return [*filter(None, shapes), *command.definitions]

    def _commands_of(self, unit: Unit) -> Iterator[Command]:
        bits = self._users[unit]
        while bits:
            yield self.contract.commands[(bits & -bits).bit_length() - 1]
            bits &= bits - 1

    def _aliases(self, typed: dict[Shape, list[Shape]]) -> set[Shape]:
        wrapped = {
            kind.shape
            for kind in self.outcomes.values()
            if kind.form in ("list", "dict", "value")
        }
        aliases = set(filter(deserves_alias, typed)) - self.classes - wrapped
        aliases |= {k.unit for k in self.outcomes.values() if isinstance(k.unit, Union)}

        # A type that holds itself cannot be written without a name.
        unnamed = set(filter(typed.get, typed)) - self.classes - aliases
        nested = [shape for shape in unnamed if not unnamed.isdisjoint(typed[shape])]
        cyclic = on_cycles(nested, lambda s: unnamed.intersection(typed[s]))
        aliases |= cyclic
        unnamed -= cyclic

        # Nor can one that is nested deeper than Python and black will read.
        height: dict[Shape, int] = {}
        inside = {s: [p for p in typed[s] if p in unnamed] for s in unnamed}
        for (shape,) in components(unnamed.intersection(nested), inside.__getitem__):
            height[shape] = 1 + max((height[p] for p in inside[shape]), default=0)
            if height[shape] > _LONGEST_HINT and shape not in wrapped:
                aliases.add(shape)
                height[shape] = 0
        return aliases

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
        edges = explored([u for u in users if isinstance(u, Shape)], neighbours)
        # Most shapes are leaves, and grouping is the costly step.
        inner = {s: [*filter(edges.get, some)] for s, some in edges.items() if some}
        groups = components(inner, inner.__getitem__)
        height: dict[Shape, float] = {}
        for group in groups:
            below = [height.get(n, inf) for shape in group for n in inner[shape]]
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
            needs[stems[file]].update(stems[s.place.file] for s in self._below(unit))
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
