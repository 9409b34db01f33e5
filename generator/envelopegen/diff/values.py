"""Where a writer's shapes may allow a value that a reader's refuse.

Each thing that a reader's shape demands is put as a question of its own, so a waiver of
one hides no other. `witnesses` then holds each suspicion against the whole document.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from envelopegen.diff.branches import paired_branches
from envelopegen.diff.gaps import between
from envelopegen.diff.partners import (
    Partners,
    described,
    lost_its_type,
    namesakes,
    variants_of,
)
from envelopegen.diff.routes import STAY, Pair, Root, Step, Walk, key_step
from envelopegen.findings import Place
from envelopegen.model import shapes, wording
from envelopegen.model.conform import shapes_of_key
from envelopegen.model.graph import parts, reachable
from envelopegen.model.relations import is_free, types_of
from envelopegen.model.search import built
from envelopegen.model.search.claims import unlisted_keys
from envelopegen.model.search.goals import NONE, Goal
from envelopegen.model.search.sameness import Sameness
from envelopegen.model.search.solver import Solver
from envelopegen.model.shapes import (
    Array,
    Constants,
    Constraint,
    Never,
    Record,
    Shape,
    Union,
)

_CONSTRAINTS: list[tuple[str, str, tuple[type, ...]]] = [
    # The rule, the words for having none or for the keyword, and the constraints.
    ("bound-loosened", "unbounded", (shapes.Bound, shapes.MultipleOf)),
    ("size-loosened", "any size", (shapes.Size,)),
    ("pattern-loosened", "any string", (shapes.Matches,)),
    ("uniqueness-dropped", "", (shapes.Unique,)),
    ("condition-loosened", "", (shapes.Conditional,)),
    ("constraint-loosened", '"not"', (shapes.Not,)),
    ("constraint-loosened", '"contains"', (shapes.Contains,)),
    ("constraint-loosened", '"propertyNames"', (shapes.KeyNames,)),
    ("constraint-loosened", '"anyOf" or "oneOf"', (shapes.Choice,)),
    ("constraint-loosened", '"unevaluated*"', (shapes.Unevaluated,)),
]


class Suspicion(NamedTuple):
    rule: str
    edit: object
    goal: Goal
    """A value, at the pair, that would show it."""
    read_at: Place
    written_at: Place
    read: str = ""
    written: str = ""
    key: str | None = None
    undocumented: bool = False
    """Whether it takes a key that the writer does not document."""


class Values:
    def __init__(
        self,
        roots: Sequence[Root],
        sameness: Sameness,
        solver: Solver,
        partners: Partners,
    ) -> None:
        self.walk = Walk(roots)
        self._sameness = sameness
        self._same = sameness.same
        self._solver = solver
        self._partners = partners

    def suspicions(self) -> list[tuple[Pair, Suspicion]]:
        return [
            (pair, suspicion)
            for pair in self.walk
            if not self._same(pair.reader, pair.writer)
            for suspicion in self._compare(pair)
        ]

    def _enter(self, pair: Pair, step: Step, reader: Shape, writer: Shape) -> None:
        if not (is_free(reader) or type(writer) is Never or self._same(reader, writer)):
            self.walk.enter(pair, step, reader, writer)

    def _compare(self, pair: Pair) -> Iterator[Suspicion]:
        reader, writer = pair.reader, pair.writer
        if not pair.is_variant:
            yield from _types(reader, writer)
        if lost_its_type(reader, [writer]):
            return
        variants = self._partners.written(writer)
        if isinstance(reader, Union) or variants != [writer]:
            yield from self._variants(pair, variants)
            return
        if not types_of(reader) & types_of(writer):
            return
        yield from self._constraints(pair)
        if isinstance(reader, Record) and isinstance(writer, Record):
            yield from self._keys(pair, reader, writer)
            yield from self._unlisted(pair, reader, writer)
        elif isinstance(reader, Array) and isinstance(writer, Array):
            yield from self._items(pair, reader, writer)
        elif isinstance(reader, Constants | Record | Array):
            goal = Goal((writer, built.of_types(types_of(reader))), (reader,))
            yield _whole("value-added", "values", reader, writer, goal)

    def _variants(self, pair: Pair, variants: list[Shape]) -> Iterator[Suspicion]:
        reader, partners = pair.reader, self._partners
        kinds = types_of(reader)
        matched = {v: partners.of(v, reader) for v in variants if types_of(v) & kinds}
        kept = {p for v, some in matched.items() for p in some if self._same(p, v)}
        several = sum(isinstance(v, Record) for v in variants_of(reader)) > 1
        for variant, some in matched.items():
            if some and self._same(some[0], variant):
                continue
            goal = Goal((variant, built.of_types(kinds)), (reader,))
            is_guess = several and not (len(some) == 1 and namesakes(some[0], variant))
            if is_guess and self._solver.find(goal) is NONE:
                continue
            if some and (some[0] not in kept or isinstance(variant, Constants)):
                for partner in some:
                    step = partners.step(partner, reader)
                    self._enter(pair, step, partner, variant)
            else:
                edit = "variant", variant.place
                places = reader.place, variant.place
                yield Suspicion(
                    "variant-added", edit, goal, *places, "", described(variant)
                )
        inner = reachable([reader], lambda s: parts(s) if isinstance(s, Union) else ())
        if any(isinstance(s, Union) and (s.exclusive or s.constraints) for s in inner):
            goal = Goal((pair.writer, built.any_of(variants_of(reader))), (reader,))
            overlap = _whole(
                "constraint-loosened", "overlap", reader, pair.writer, goal
            )
            yield overlap._replace(read='"oneOf"')

    def _still_demanded(self, pair: Pair, read: Constraint) -> Constraint | None:
        """What is left to ask of a constraint, once its branches are paired."""
        written = pair.writer.constraints
        if any(self._same(read, other) for other in written):
            return None
        branches = paired_branches(read, written, self._sameness)
        if branches is None:
            return read
        for reader, writer in branches:
            self._enter(pair, STAY, reader, writer)
        if isinstance(read, shapes.Choice) and read.exclusive:  # they may now overlap
            some, one = built.any_of(read.shapes), built.obeying(read)
            return shapes.Conditional(read.place, some, one, None)
        return None

    def _constraints(self, pair: Pair) -> Iterator[Suspicion]:
        reader, writer = pair.reader, pair.writer
        for rule, words, kinds in _CONSTRAINTS if reader.constraints else ():
            read = [c for c in reader.constraints if isinstance(c, kinds)]
            written = [c for c in writer.constraints if isinstance(c, kinds)]
            lost = [left for c in read if (left := self._still_demanded(pair, c))]
            if not lost:
                continue
            typed = built.of_types(types_of(reader))
            demand = copy(typed)  # only an `Anything` has several types and constraints
            demand.constraints = tuple(lost)
            sides = [
                " and ".join(wording.demanded(c, shape) for c in some) or words
                for shape, some in ((reader, read), (writer, written))
            ]
            if rule == "constraint-loosened":
                sides = [words, words]
            elif isinstance(writer, Constants):
                sides[1] = wording.expected(writer)
            places = (tuple(c.place for c in some) for some in (read, written))
            yield Suspicion(
                rule,
                between(rule + words, *places),
                Goal((writer, typed), (demand,)),
                lost[0].place,
                (written[0] if written else writer).place,
                sides[0],
                sides[1],
            )

    def _keys(self, pair: Pair, reader: Record, writer: Record) -> Iterator[Suspicion]:
        for key in reader.fields | writer.fields:
            read, written = reader.fields.get(key), writer.fields.get(key)
            printed = shapes_of_key(writer, key)[0]
            places = (read or reader).place, (written or writer).place
            if read and read.required and not (written and written.required):
                goal = Goal((writer,), (built.holding(key, built.ANYTHING),))
                rule, edit = "key-removed", key_edit(read)
                if written and not isinstance(printed, Never):
                    rule, edit = "key-made-optional", between("required", *places)
                yield Suspicion(rule, edit, goal, *places, key=key)
            for shape in shapes_of_key(reader, key):
                if (
                    is_free(shape)
                    or type(printed) is Never
                    or self._same(shape, printed)
                ):
                    continue
                if isinstance(shape, Never):
                    rule = "key-added-to-closed-object"
                    field = written or reader.fields[key]
                elif read and is_free(printed) and (not written or written.conditional):
                    rule, field = "key-removed", read
                else:
                    self._enter(pair, key_step(key), shape, printed)
                    continue
                misfit = built.holding(key, built.meeting(Goal((), (shape,))))
                goal = Goal((writer, misfit))
                yield Suspicion(
                    rule,
                    key_edit(field),
                    goal,
                    *places,
                    key=key,
                    undocumented=rule == "key-removed" and not written,
                )

    def _unlisted(
        self, pair: Pair, reader: Record, writer: Record
    ) -> Iterator[Suspicion]:
        if not reader.patterns and (
            is_free(reader.rest)
            or (not writer.patterns and self._same(reader.rest, writer.rest))
        ):
            return
        names = (c.shape for c in writer.constraints if isinstance(c, shapes.KeyNames))
        allowed = Goal(tuple(names))
        for read_name, read in unlisted_keys(reader):
            for written_name, written in unlisted_keys(writer):
                if is_free(read) or type(written) is Never or self._same(read, written):
                    continue
                name = self._solver.find(read_name.also(written_name).also(allowed))
                if name is NONE:
                    continue
                if name.found and not isinstance(read, Never):
                    self._enter(pair, Step(".*", name.value), read, written)
                    continue
                demand = copy(built.unconstrained(reader))
                assert isinstance(demand, Record)
                listed = dict.fromkeys(reader.fields | writer.fields, built.ANYTHING)
                demand.fields = built.record(listed, required=False).fields
                goal = Goal((writer,), (demand,))
                yield _whole("object-opened", "rest", reader, writer, goal)

    def _items(self, pair: Pair, reader: Array, writer: Array) -> Iterator[Suspicion]:
        tail = max(len(reader.prefix), len(writer.prefix))
        for index in range(tail + 1):
            read, written = (
                a.prefix[index] if index < len(a.prefix) else a.items
                for a in (reader, writer)
            )
            if isinstance(read, Never):
                goal = Goal((writer, built.holding(index, built.ANYTHING)))
                longer = _whole("size-loosened", "length", reader, writer, goal)
                yield longer._replace(read=f"at most {index}", written="more items")
                return
            step = Step("[]" if index == tail else f"[{index}]", index)
            self._enter(pair, step, read, written)


def key_edit(field: shapes.Field) -> object:
    """Records that extend one base share its fields' places, and so one finding."""
    return "key", field.place, field.key


def _whole(
    rule: str, topic: str, reader: Shape, writer: Shape, goal: Goal
) -> Suspicion:
    places = reader.place, writer.place
    words = wording.expected(reader), wording.expected(writer)
    return Suspicion(rule, between(topic, *places), goal, *places, *words)


def _types(reader: Shape, writer: Shape) -> Iterator[Suspicion]:
    if gained := types_of(writer) - types_of(reader):
        rule = "made-nullable" if gained == {"null"} else "type-widened"
        goal = Goal((writer,), (built.of_types(types_of(reader)),))
        yield _whole(rule, "type", reader, writer, goal)
