"""Pairs of shapes that stand at one place in two contracts, and the way to each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from envelopegen.contract.graphs import components, picked, reached_by
from envelopegen.contract.model.contract import Channel, Outcome
from envelopegen.contract.model.shapes import Record, Shape
from envelopegen.contract.search.branching import DEEPEST
from envelopegen.findings import Place
from envelopegen.runtime import spell_path


class Side(NamedTuple):
    channel: Channel
    outcome: Outcome


@dataclass(eq=False)
class Root:
    """An outcome or a definition that both contracts have."""

    label: str
    """How a path into it starts: "count/counted". Empty for a bare schema."""
    reader: Side
    writer: Side
    commands: list[str]
    is_output: bool = True
    """False for a definition that is compared by itself, which no run can show."""


class Step(NamedTuple):
    label: str | None
    """How a path shows it. Nothing for a key, which shows as itself."""
    into: str | int | None = None
    """A key or index that leads there. Nothing for a step into a variant."""

    @property
    def shown(self) -> str:
        if self.label is not None:
            return self.label
        return spell_path([0, str(self.into)]).removeprefix("[0]")


STAY = Step("")


def key_step(key: str) -> Step:
    return Step(None, key)


def namesakes(one: Shape, other: Shape) -> bool:
    return one.defined and other.defined and one.names[:1] == other.names[:1]


@dataclass(eq=False)
class Pair:
    reader: Shape
    writers: tuple[Shape, ...]
    root: Root
    parent: Pair | None = None
    """The last pair on the shortest way here."""
    step: Step = STAY
    jointly: bool = False
    """Whether a value fits all the writers at once, so that any may keep a promise."""
    children: list[tuple[Step, Pair]] = field(default_factory=list)

    @property
    def writer(self) -> Shape:
        return self.writers[0]

    @property
    def is_variant(self) -> bool:
        return self.parent is not None and self.step.into is None

    @property
    def repointed(self) -> tuple[Place, Place] | None:
        """Both places of the key that leads here, if it refers to another definition now."""
        reader, writer = self.reader, self.writer
        if not (reader.defined or writer.defined) or namesakes(reader, writer):
            return None
        if self.parent is None or self.step.label is not None:
            return None
        key, holders = str(self.step.into), (self.parent.reader, self.parent.writer)
        fields = [h.fields.get(key) if isinstance(h, Record) else None for h in holders]
        return (fields[0].place, fields[1].place) if fields[0] and fields[1] else None

    def under(self, parent: Pair, step: Step) -> Pair:
        """The same shapes, reached in another way."""
        return Pair(self.reader, self.writers, parent.root, parent, step)

    def trail(self) -> list[Pair]:
        """This pair and those above it, as far as a path is worth showing."""
        pairs, depth = [self], 0
        while pairs[-1].parent and depth < DEEPEST:
            depth += pairs[-1].step.into is not None
            pairs.append(pairs[-1].parent)
        return pairs

    def located(self, last: str = "") -> tuple[str, str]:
        """The path that a waiver names, and the subject of a change there."""
        trail = self.trail()
        inner = "".join(pair.step.shown for pair in reversed(trail)) + last
        inner = ("..." if trail[-1].parent else "") + inner.removeprefix(".")
        path = "/".join(filter(None, (self.root.label, inner))) or "$"
        return path, inner if self.root.is_output else path


class Walk:
    """Visits each pair once, breadth first, so that recursive shapes end."""

    def __init__(self, roots: Sequence[Root]) -> None:
        self._pairs: dict[object, Pair] = {}
        self._queue: list[Pair] = []
        self.tops: dict[Root, Pair] = {}
        for root in roots:
            reader, writer = root.reader.outcome.shape, root.writer.outcome.shape
            if reader and writer:
                self.tops[root] = self._intern(Pair(reader, (writer,), root))

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._queue)

    def _intern(self, pair: Pair) -> Pair:
        key = pair.reader, pair.writers, pair.is_variant, pair.jointly
        known = self._pairs.setdefault(key, pair)
        if known is pair:
            self._queue.append(pair)
        return known

    def enter(
        self,
        parent: Pair,
        step: Step,
        reader: Shape,
        *writers: Shape,
        jointly: bool = False,
    ) -> None:
        child = Pair(reader, writers, parent.root, parent, step)
        child.jointly = jointly or parent.jointly
        parent.children.append((step, self._intern(child)))

    @cached_property
    def _reached_by(self) -> dict[Pair, int]:
        """A bit for each root that leads to a pair. Only for a finished walk."""
        starts = [[top] for top in self.tops.values()]
        return reached_by(starts, components(self._queue, _below), _below)

    @cached_property
    def _roots(self) -> list[Root]:
        return list(self.tops)

    def roots_of(self, pair: Pair) -> Iterator[Root]:
        return picked(self._roots, self._reached_by[pair])

    def commands_of(self, pair: Pair) -> list[str]:
        return [name for root in self.roots_of(pair) for name in root.commands]

    @cached_property
    def _ways_in(self) -> dict[Pair, list[tuple[Step, Pair]]]:
        ways: dict[Pair, list[tuple[Step, Pair]]] = {pair: [] for pair in self._queue}
        for pair in self._queue:
            for step, child in pair.children:
                ways[child].append((step, pair))
        return ways

    def uses(self, pair: Pair) -> list[Pair]:
        """The pair, or one pair for each key that now refers to another definition."""
        if not pair.repointed:
            return [pair]
        uses = []
        for step, parent in self._ways_in[pair]:
            uses.append(use := pair.under(parent, step))
            self._ways_in[use] = [(step, parent)]
            self._reached_by[use] = self._reached_by[parent]
        return uses

    def routes(self, pair: Pair) -> Iterator[Pair]:
        """The pair as reached by the shortest way, and then by each other way in."""
        yield pair
        below: list[Pair] = []
        for above in pair.trail():
            others = [
                above.under(parent, step)
                for step, parent in self._ways_in[above]
                if (step, parent) != (above.step, above.parent)
            ] + [
                Pair(above.reader, above.writers, root)
                for root in self.roots_of(above)
                if self.tops[root] is above and root is not above.root
            ]
            for route in others:
                for inner in reversed(below):
                    route = inner.under(route, inner.step)
                yield route
            below.append(above)


def _below(pair: Pair) -> list[Pair]:
    return [child for _, child in pair.children]
