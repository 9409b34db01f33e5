"""Pairs the variants of two unions, and the branches of two conditions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from envelopegen.contract.fitting.relations import TagIndex, disjoint, includes
from envelopegen.contract.model.facts import ALL_TYPES, fixed_keys, types_of
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Field,
    Never,
    Record,
    Shape,
    Union,
)
from envelopegen.contract.search import built
from envelopegen.contract.search.sameness import Sameness
from envelopegen.diff.gaps import Detail, type_detail
from envelopegen.diff.walk import SAME_VALUE, Step
from envelopegen.findings import Place
from envelopegen.runtime import identity, spell
from envelopegen.runtime.dispatch import fixed_values
from envelopegen.runtime.shapes import is_free, leaves

Counterparts = dict[Shape, list[Shape]]
_COMPARED = 200
"""How many variants one is compared with, when neither its tag nor its name is known."""


class VariantMatcher:
    def __init__(self, sameness: Sameness) -> None:
        self._canonical = sameness.canonical
        self._anything: dict[Place, Shape] = {}
        self._typed: dict[Shape, list[Shape]] = {}
        self._indexes: dict[Shape, TagIndex] = {}
        self._pairings: dict[tuple[Shape, Shape], Pairing] = {}

    def written(self, *shapes: Shape) -> list[Shape]:
        """The variants of a writer's shapes. An untyped one has a variant for each type."""
        found: list[Shape] = []
        for leaf in (leaf for shape in shapes for leaf in variants_of(shape)):
            if isinstance(leaf, Anything) and leaf not in self._typed:
                self._typed[leaf] = [
                    self._typed_copy(leaf, p) for p in built.PLAIN.values()
                ]
            found += self._typed.get(leaf, [leaf])
        return list(dict.fromkeys(found))

    def anything(self, place: Place) -> Shape:
        """The shape of what the schema at a place leaves unsaid."""
        return self._anything.setdefault(place, Anything(place=place))

    def _typed_copy(self, untyped: Anything, plain: Shape) -> Shape:
        typed = copy(plain)
        typed.place, typed.constraints = untyped.place, untyped.constraints
        typed.invariants = untyped.invariants
        if isinstance(typed, Record):
            typed.rest = self.anything(untyped.place)
        elif isinstance(typed, Array):
            typed.items = self.anything(untyped.place)
        return typed

    def continued(self, writer: Shape, reader: Shape) -> Counterparts:
        """For each of a writer's variants that is not new, the reader's that it continues."""
        return self._pairing(writer, reader).continued

    def standing_for(self, writer: Shape, reader: Shape) -> Counterparts:
        """Like `continued`, with each piece of a split variant paired too."""
        return self._pairing(writer, reader).with_pieces

    def _pairing(self, writer: Shape, reader: Shape) -> Pairing:
        if (writer, reader) not in self._pairings:
            variants, index = self.written(writer), self._index(reader)
            self._pairings[writer, reader] = Pairing(variants, index, self._canonical)
        return self._pairings[writer, reader]

    def _index(self, reader: Shape) -> TagIndex:
        if reader not in self._indexes:
            self._indexes[reader] = TagIndex(variants_of(reader))
        return self._indexes[reader]

    def step(self, variant: Shape, reader: Shape) -> Step:
        """How a path shows the way into one of a reader's variants."""
        if not isinstance(reader, Union) or not isinstance(variant, Record):
            return SAME_VALUE
        key = self._index(reader).key
        values = None if key is None else fixed_values(variant, key)
        if not values:
            return SAME_VALUE
        value = values[0] if isinstance(values[0], str) else spell(values[0])
        return Step(f"({key}={value})")


def variants_of(shape: Shape) -> Sequence[Shape]:
    if isinstance(shape, Union):
        return [leaf for leaf in leaves(shape) if not isinstance(leaf, Never)]
    return () if isinstance(shape, Never) else (shape,)


def lost_its_type(reader: Shape, writers: Sequence[Shape]) -> bool:
    """Whether a typed value became untyped, which is reported as a single change."""
    return all(map(is_free, writers)) and types_of(reader) != ALL_TYPES


def described(variant: Shape) -> Detail:
    """Words that tell a variant from the others: 'an object whose type is "a"'."""
    if isinstance(variant, Record) and (keys := fixed_keys([variant])):
        key = keys[0]
        values = built.among(fixed_values(variant, key) or ())
        return type_detail(variant, f" whose {spell(key)} is {values.expected()}")
    if variant.defined and variant.names:
        return type_detail(variant, f" ({variant.names[0]})")
    return type_detail(variant)


class Pairing:
    """Which variant of a reader's union each variant of a writer's continues, if any.

    The surest evidence is used first, and a record or array is continued by only one variant
    for each of its tags. So a new variant is never taken for an edit of one that is still there.
    """

    def __init__(
        self,
        variants: Sequence[Shape],
        reader: TagIndex,
        canonical: Mapping[object, Hashable],
    ) -> None:
        """`canonical` gives one object for all the shapes that accept the same values."""
        self.continued: Counterparts = {}
        """For a writer's variant, one of the reader's, or one for each of its tags."""
        self.with_pieces = self.continued
        """Like `continued`, with each piece of a split variant paired too."""
        if len(variants) == len(reader.shapes) == 1:
            if types_of(variants[0]) & types_of(reader.shapes[0]):
                self.continued[variants[0]] = [reader.shapes[0]]
            return
        self._variants, self._reader = variants, reader
        self._tag = reader.key or TagIndex(variants).key
        self._claimed: set[tuple[Shape, Hashable]] = set()

        def content(shape: Shape) -> Hashable:
            return canonical.get(shape, shape)

        self._pair_by(lambda s: (content(s), _definition(s) or s.place.steps, s.names))
        self._pair_by(lambda s: (content(s), _definition(s) or s.names[:1]))
        self._pair_by(content)
        self._pair_by_tags()
        self._pair_by(_definition)
        self._pair_by(lambda s: s.names[:1] if s.defined else None)
        recognised = {
            counterpart for some in self.continued.values() for counterpart in some
        }
        self._pair_by(_keys)
        self._pair_by_likeness()
        # Readers cannot tell a second copy of a variant from the first.
        copies = {content(shape): shape for shape in reversed(reader.shapes)}
        for variant in self._unpaired():
            if content(variant) in copies:
                self.continued[variant] = [copies[content(variant)]]
        paired = self._pieces(recognised) | self.continued
        self.with_pieces = {v: paired[v] for v in variants if v in paired}

    def _unpaired(self) -> list[Shape]:
        return [variant for variant in self._variants if variant not in self.continued]

    def _tags(self, shape: Shape) -> set[Hashable]:
        values = None if self._tag is None else fixed_values(shape, self._tag)
        return set(map(identity, values or ()))

    def _claims(
        self, variant: Shape, counterpart: Shape
    ) -> set[tuple[Shape, Hashable]]:
        """The tags of a counterpart that this variant shares, and no other has taken."""
        if not types_of(variant) & types_of(counterpart):
            return set()
        own, theirs = self._tags(variant), self._tags(counterpart)
        common = own & theirs if own and theirs else theirs or {None}
        return {(counterpart, tag) for tag in common} - self._claimed

    def _pair(self, variant: Shape, counterpart: Shape) -> None:
        self.continued.setdefault(variant, []).append(counterpart)
        if isinstance(counterpart, Record | Array):
            self._claimed |= self._claims(variant, counterpart)

    def _pair_by(self, mark: Callable[[Shape], Hashable]) -> None:
        """Pair the variants that have the same mark. An empty mark says nothing."""
        if not (unpaired := self._unpaired()):
            return
        marked: dict[Hashable, list[Shape]] = {}
        for counterpart in self._reader.shapes:
            if key := mark(counterpart):
                marked.setdefault(key, []).append(counterpart)
        for variant in unpaired:
            counterparts = marked.get(mark(variant), [])
            if len(counterparts) > _COMPARED:
                counterparts = [
                    p for p in self._reader.meeting(variant) if p in counterparts
                ]
            for counterpart in counterparts:
                if self._claims(variant, counterpart):
                    self._pair(variant, counterpart)
                    break

    def _pair_by_tags(self) -> None:
        """A variant with several tags may have been merged from several variants."""
        for variant in self._unpaired():
            if len(self._tags(variant)) > 1:
                rivals = self._reader.meeting(variant)
                merged = [
                    r for r in rivals if self._tags(r) and self._claims(variant, r)
                ]
                if len(set().union(*map(self._tags, merged))) >= len(merged) > 1:
                    for counterpart in merged:
                        self._pair(variant, counterpart)

    def _pair_by_likeness(self) -> None:
        if not (unpaired := self._unpaired()):
            return
        open_counterparts = [p for p in self._reader.shapes if self._claims(p, p)]
        traits = {shape: _traits(shape) for shape in (*unpaired, *open_counterparts)}
        candidates = []
        for variant in unpaired:
            is_tagged = self._tags(variant)
            rivals = self._reader.meeting(variant) if is_tagged else open_counterparts
            for rival in rivals[:_COMPARED]:
                if rival in traits and self._may_continue(variant, rival):
                    likeness = (
                        bool(self._tags(variant) & self._tags(rival)),
                        _overlap(traits[variant], traits[rival]),
                        variant.place.steps == rival.place.steps,
                    )
                    candidates.append((likeness, variant, rival))
        candidates.sort(key=lambda candidate: candidate[0], reverse=True)
        for _, variant, rival in candidates:
            if variant not in self.continued and self._claims(variant, rival):
                self._pair(variant, rival)

    def _may_continue(self, variant: Shape, counterpart: Shape) -> bool:
        """A renamed record among several is recognised only if most of its keys stay."""
        if self._tags(variant) & self._tags(counterpart):
            return True
        if not all(shape.defined and _keys(shape) for shape in (variant, counterpart)):
            return True
        if _is_only_record(self._variants) and _is_only_record(self._reader.shapes):
            return True
        return _overlap(_keys(variant), _keys(counterpart)) > 0.5

    def _pieces(self, recognised: set[Shape]) -> Counterparts:
        """For each variant still unpaired, an old variant that it may have been split from."""
        pieces: Counterparts = {}
        wholes = [s for s in self._reader.shapes if s not in recognised][:_COMPARED]
        for variant in self._unpaired():
            possible = [whole for whole in wholes if self._may_be_piece(variant, whole)]
            if possible:
                own = _traits(variant)
                pieces[variant] = [
                    max(possible, key=lambda w: _overlap(own, _traits(w)))
                ]
        return pieces

    def _may_be_piece(self, variant: Shape, whole: Shape) -> bool:
        own, theirs = self._tags(variant), self._tags(whole)
        has_another_tag = own and theirs and own.isdisjoint(theirs)
        if has_another_tag or types_of(variant).isdisjoint(types_of(whole)):
            return False
        if not (isinstance(whole, Record) and isinstance(variant, Record)):
            return True
        required = {key for key, field in whole.fields.items() if field.required}
        shares_a_key = not whole.fields or bool(_keys(variant) & _keys(whole))
        return shares_a_key and required <= _keys(variant)


def _definition(shape: Shape) -> Hashable:
    """Its key in `$defs`, which stays when a title is added."""
    return shape.place.steps[-1:] if shape.defined else ()


def _keys(shape: Shape) -> frozenset[str]:
    return frozenset(shape.fields if isinstance(shape, Record) else ())


def _is_only_record(shapes: Iterable[Shape]) -> bool:
    return sum(isinstance(shape, Record) for shape in shapes) == 1


def _traits(shape: Shape, depth: int = 2) -> frozenset[object]:
    traits: set[object] = {type(shape), *types_of(shape)}
    traits |= {type(constraint) for constraint in shape.constraints}
    if isinstance(shape, Record):
        for key, field in shape.fields.items():
            kinds = types_of(field.shape)
            traits |= {("key", key), (key, field.required), (key, kinds)}
    elif isinstance(shape, Array) and depth:
        traits |= {("item", trait) for trait in _traits(shape.items, depth - 1)}
    elif isinstance(shape, Constants):
        traits |= {("value", spell(value)) for value in shape.values}
    return frozenset(traits)


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / len(one | other)


class Refinement(NamedTuple):
    """What a branch says of one key of a record."""

    guard: Hashable
    """When the branch is taken. It is equal in both contracts unless that was edited."""
    shape: Shape
    is_sure: bool
    """Whether the branch is taken for every value of a given record."""


def refinements(
    record: Record, given: Record, sameness: Sameness
) -> dict[str, list[Refinement]]:
    found: dict[str, list[Refinement]] = {}
    waiting: list[tuple[Shape, Hashable, bool]] = [(record, (), True)]
    seen: set[Shape] = {record}
    for shape, outer, outer_is_sure in waiting:
        for branch, guard, is_sure in _branches(shape, given, sameness):
            guard, is_sure = (outer, guard), is_sure and outer_is_sure
            for leaf in leaves(branch):
                if leaf not in seen:
                    seen.add(leaf)
                    waiting.append((leaf, guard, is_sure))
                for key, field in _fields(leaf).items():
                    refinement = Refinement(guard, field.shape, is_sure)
                    found.setdefault(key, []).append(refinement)
    return found


def _branches(
    shape: Shape, given: Record, sameness: Sameness
) -> Iterator[tuple[Shape, Hashable, bool]]:
    for check in shape.constraints:
        if isinstance(check, Conditional):
            test = sameness.canonical.get(check.test, check.test)
            if check.then:
                yield check.then, (test, True), includes(check.test, given)
            if check.otherwise:
                yield check.otherwise, (test, False), disjoint(check.test, given)
        elif isinstance(check, Choice):
            possible = [s for s in check.shapes if not disjoint(s, given)]
            for option in check.shapes:
                fixed = frozenset(
                    (key, sameness.canonical.get(field.shape, field.shape))
                    for key, field in _fields(option).items()
                    if isinstance(field.shape, Constants)
                )
                yield option, fixed, possible == [option]


def _fields(shape: Shape) -> dict[str, Field]:
    return shape.fields if isinstance(shape, Record) else {}


def paired_branches(
    read: Constraint, written: Sequence[Constraint], sameness: Sameness
) -> list[tuple[Shape, Shape]] | None:
    """Each branch with the one that took its place, if the check itself is unchanged.

    An edit inside is then reported where it is, and once, however many checks lead to it.
    """
    for other in written:
        match read, other:
            case Choice() as a, Choice() as b if a.exclusive == b.exclusive:
                sides = list(a.shapes), list(b.shapes)
            case Conditional() as c, Conditional() as d:
                if not sameness.same(c.test, d.test) or bool(c.then) != bool(d.then):
                    continue
                sides = _arms(c), _arms(d)
            case _:
                continue
        if list(map(_outline, sides[0])) == list(map(_outline, sides[1])):
            return list(zip(*sides, strict=True))
    return None


def _arms(check: Conditional) -> list[Shape]:
    return list(filter(None, (check.then, check.otherwise)))


def _outline(shape: Shape) -> object:
    return (
        type(shape),
        shape.values if isinstance(shape, Constants) else shape.place.steps,
        types_of(shape),
        {key: field.required for key, field in _fields(shape).items()},
    )
