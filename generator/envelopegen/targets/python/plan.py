"""Which shapes get a class or an alias, under which name, and in which module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import Literal, NamedTuple

from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.model.graph import (
    components,
    conditions,
    neighbours,
    on_cycles,
    parts,
    reachable,
)
from envelopegen.model.python_names import RESERVED_CLASSES, class_name, outcome_names
from envelopegen.model.shapes import (
    Array,
    Constants,
    Record,
    Scalar,
    Shape,
    Size,
    Union,
    leaves,
)
from envelopegen.model.words import digest, settle, slug

Unit = Shape | Outcome
"""What can have a name: a shape, or an outcome that needs a class of its own."""
_SHORT_SET = 30
"""Values that take more characters than this are given an alias."""
_SHALLOW = 6


class OutcomeType(NamedTuple):
    form: Literal["shape", "list", "dict", "value", "empty", "text"]
    """"shape" is read as its shape is. The other forms are classes made for the outcome."""
    shape: Shape | None
    unit: Unit | None
    """What the outcome's name stands for, unless that is a plain type."""


def is_record(shape: Shape) -> bool:
    """Whether a shape is a dataclass, wherever it is a type and not just a test."""
    return isinstance(shape, Record) and bool(shape.fields)


def is_tuple(shape: Shape) -> bool:
    if not isinstance(shape, Array) or not shape.prefix:
        return False
    length = len(shape.prefix)
    return any(
        isinstance(c, Size) and c.least == c.most == length for c in shape.constraints
    )


def is_wrapper(union: Union) -> bool:
    """Whether a union is one type, plus null or the types that its schema is silent on."""
    others = [
        v for v in union.variants if not (isinstance(v, Scalar) and v.type == "null")
    ]
    return union.implicit or len(others) == 1


def outcomes_of(command: Command) -> list[Outcome]:
    return [*command.outcomes, *filter(None, [command.unknown])]


class Plan:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.outcomes = _outcome_types(contract)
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
        self.names: dict[Unit, str] = self._names()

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
            if s not in self.classes and s not in wrapped and _deserves_alias(s)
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

    def _names(self) -> dict[Unit, str]:
        """Names are unique within each command, and among the shared units."""
        claimed = {
            command: {
                name: self.outcomes[o].unit
                for o, name in outcome_names(command).items()
            }
            for command in self.contract.commands
        }

        def wishes(unit: Unit) -> Iterator[str]:
            for name in _wishes(unit):
                if all(
                    claimed[c].get(name, unit) is unit for c in self._commands_of(unit)
                ):
                    yield name

        def settled(units: list[Unit], taken: set[str]) -> dict[Unit, str]:
            first = {unit: next(wishes(unit)) for unit in units}
            uses = Counter(first.values())
            free = {
                u: name
                for u, name in first.items()
                if uses[name] == 1 and name not in taken
            }
            rivals = sorted(
                (unit for unit in units if unit not in free), key=self._rank
            )
            return free | settle(
                {unit: wishes(unit) for unit in rivals}, taken | set(free.values())
            )

        names = settled(
            [unit for unit, home in self.homes.items() if home[0] == "_"], set()
        )
        for units in self.reached.values():
            taken = {names[unit] for unit in units if unit in names}
            names |= settled([unit for unit in units if unit not in names], taken)
        return names

    def _rank(self, unit: Unit) -> tuple[object, ...]:
        if isinstance(unit, Outcome):
            return False, False, False, False, _fingerprint(unit)
        as_written = bool(unit.names) and unit.names[0] == class_name(unit.names[0])
        return (
            not unit.about.python_name,
            unit not in self.classes,
            not unit.defined,
            not as_written,
            _fingerprint(unit),
        )


def _module_of(stem: str) -> str:
    return "_shared" if slug(stem) in ("contract", "runtime") else f"_{slug(stem)}"


def _deserves_alias(shape: Shape) -> bool:
    if isinstance(shape, Union):
        return not is_wrapper(shape) and (shape.defined or len(shape.variants) > 3)
    if isinstance(shape, Record | Array):
        return shape.defined
    values = (
        shape.values
        if isinstance(shape, Constants)
        else shape.known if isinstance(shape, Scalar) else ()
    )
    return len(values) > 1 and (shape.defined or len(str(values)) > _SHORT_SET)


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


def _outcome_types(contract: Contract) -> dict[Outcome, OutcomeType]:
    def records(outcome: Outcome) -> list[Shape]:
        return (
            [leaf for leaf in leaves(outcome.shape) if is_record(leaf)]
            if outcome.shape
            else []
        )

    # Two outcomes of a command are never one class. A shared one keeps it if it can.
    twins: set[Outcome] = set()
    for command in contract.commands:
        everyone = Counter(record for o in command.outcomes for record in records(o))
        shared = Counter(
            record for o in command.outcomes if o.shared for record in records(o)
        )
        twins |= {
            o
            for o in command.outcomes
            if any((shared if o.shared else everyone)[r] > 1 for r in records(o))
        }

    def type_of(outcome: Outcome) -> OutcomeType:
        shape = outcome.shape
        if shape is None:
            return OutcomeType(
                "empty" if outcome.stdout == "empty" else "text", None, outcome
            )
        if outcome in twins:
            shape = _twin(shape, outcome)
        found = [leaf for leaf in leaves(shape) if is_record(leaf)]
        if is_record(shape) or (
            isinstance(shape, Union) and is_wrapper(shape) and len(found) == 1
        ):
            return OutcomeType("shape", shape, found[0])
        if len(found) == len(leaves(shape)) and outcome not in twins:
            return OutcomeType("shape", shape, shape)
        if contract.bare:
            return OutcomeType(
                "shape", shape, shape if _deserves_alias(shape) else None
            )
        if isinstance(shape, Array) and not is_tuple(shape):
            return OutcomeType("list", shape, outcome)
        return OutcomeType(
            "dict" if isinstance(shape, Record) else "value", shape, outcome
        )

    return {
        o: type_of(o) for command in contract.commands for o in outcomes_of(command)
    }


def _twin(shape: Shape, outcome: Outcome) -> Shape:
    """A copy of a record, or of the one record in a union, named after the outcome."""
    twin = copy(shape)
    if isinstance(twin, Union) and is_wrapper(twin):
        twin.variants = tuple(_twin(variant, outcome) for variant in twin.variants)
        twin.flattened = ()
    elif is_record(twin):
        twin.names = (outcome.name, f"{outcome.place.steps[1]} {outcome.name}")
        twin.about = twin.about._replace(
            python_name="",
            description=outcome.about.description or twin.about.description,
        )
    else:
        return shape
    return twin
