"""Tables of keys, and the graph that they form. No record is in more than a few."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from envelopegen.model.shapes import Array, Record, Shape
from envelopegen.plan.tags import decisive_tag
from envelopegen.targets.docs.presence import Case
from envelopegen.targets.docs.text import Destination, Words

_MOST_VARIANTS = 6
_MOST_KEYS = 40
"""A larger union reads better as a table for each variant."""


@dataclass(slots=True)
class Row:
    step: str
    """From the table's value to the key. Empty for the value itself."""
    presence: Words
    type: Words = ""
    sentences: list[Words] = field(default_factory=list)
    limits: list[Words] = field(default_factory=list)
    lines: list[Words] = field(default_factory=list)
    """Follow the sentences and limits, each on a line of its own."""
    promises: list[tuple[str, Words]] = field(default_factory=list)
    children: list[tuple[str, Table]] = field(default_factory=list)
    """With the path that leads on to each, such as "[]"."""
    links: list[Table] = field(default_factory=list)
    """The tables that its conditions name."""
    mixed: set[str] = field(default_factory=set)
    """The paths at which a child is only one of the value's types."""


@dataclass(eq=False)
class Table(Destination):
    """Rows of keys. A table with one user is merged into that user's table."""

    cases: Sequence[Case] = ()
    subject: Shape = field(kw_only=True)
    """What it is named after."""
    rows: list[Row] = field(default_factory=list)
    promises: list[Words] = field(default_factory=list)
    """What holds of its records as a whole."""
    links: list[Table] = field(default_factory=list)
    """The tables that its conditions name."""
    uses: int = 0
    apart: bool = False


def has_keys(shape: Shape) -> bool:
    if isinstance(shape, Record):
        return bool(shape.fields or shape.patterns)
    return isinstance(shape, Array) and bool(shape.prefix)


def distinct(cases: Iterable[Case]) -> list[Case]:
    """Each shape once, with all its outcomes."""
    outcomes: dict[Shape, dict[str, None]] = {}
    for shape, names in cases:
        outcomes.setdefault(shape, {}).update(dict.fromkeys(names))
    return [Case(shape, tuple(names)) for shape, names in outcomes.items()]


def is_small_tagged(shapes: Sequence[Shape]) -> bool:
    records = [shape for shape in shapes if isinstance(shape, Record)]
    return (
        len(records) == len(shapes) <= _MOST_VARIANTS
        and sum(len(record.fields) for record in records) <= _MOST_KEYS
        and decisive_tag(records) is not None
    )


class Tables:
    def __init__(self, orders: Mapping[Shape, Sequence[str]]) -> None:
        self.orders = orders
        """The keys of the records that are not shown in their own order."""
        self.every: list[Table] = []
        self.filled = 0
        """How many of them have their rows."""
        self._made: dict[tuple[Case, ...], Table] = {}
        self._merged: set[Shape] = set()

    def of(self, cases: Sequence[Case], subject: Shape | None = None) -> Table:
        key = tuple(cases) if len(cases) > 1 else (Case(cases[0].shape),)
        table = self._made.get(key)
        if table is None:
            first = cases[0].shape
            label = "array" if isinstance(first, Array) else "object"
            table = self._made[key] = Table(label, cases=key, subject=subject or first)
            self.every.append(table)
        return table

    def apart(self, shape: Shape) -> Table:
        table = self.of([Case(shape)])
        table.apart = True
        return table

    def linked(self, links: list[Table], shape: Shape) -> Table:
        """The table of a shape that a condition names."""
        table = self.apart(shape)
        table.uses += 1
        links.append(table)
        return table

    def nested(self, cases: Sequence[Case], subject: Shape | None) -> list[Table]:
        """One table for the records that a key may hold, if its rows can tell them apart."""
        cases = distinct(cases) if len(cases) > 1 else cases
        if len(cases) == 1:
            return [self.of(cases)]
        shapes = [case.shape for case in cases]
        names = [name for case in cases for name in case.outcomes]
        if is_small_tagged(shapes):
            cases = [Case(shape) for shape in shapes]
        elif len(set(names)) < len(names) or not all(
            isinstance(shape, Record) and outcomes for shape, outcomes in cases
        ):
            return list(map(self.apart, shapes))
        # Tables of overlapping sets of records could multiply without limit.
        if tuple(cases) not in self._made and not self._merged.isdisjoint(shapes):
            return list(map(self.apart, shapes))
        self._merged.update(shapes)
        return [self.of(cases, subject)]
