"""Which variant of one union a variant of another is, perhaps after an edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

from envelopegen.diff.routes import STAY, Step
from envelopegen.findings import Place
from envelopegen.model import wording
from envelopegen.model.relations import ALL_TYPES, is_free, tag_keys, tags, types_of
from envelopegen.model.search import built
from envelopegen.model.search.sameness import Sameness
from envelopegen.model.search.variants import Variants
from envelopegen.model.shapes import (
    Anything,
    Array,
    Constants,
    Never,
    Record,
    Shape,
    Union,
    leaves,
)
from envelopegen.runtime._errors import spell

_COMPARED = 200
"""How many variants one is compared with, when neither its tag nor its name is known."""


class Partners:
    def __init__(self, sameness: Sameness) -> None:
        self._model = sameness.model
        self._anything: dict[Place, Shape] = {}
        self._typed: dict[Shape, list[Shape]] = {}
        self._indexes: dict[Shape, tuple[Variants, dict[object, Shape]]] = {}

    def written(self, *shapes: Shape) -> list[Shape]:
        """The variants of a writer's shapes. An untyped one has a variant for each type."""
        found: list[Shape] = []
        for leaf in (leaf for shape in shapes for leaf in variants_of(shape)):
            if isinstance(leaf, Anything) and leaf not in self._typed:
                self._typed[leaf] = [self._as(leaf, p) for p in built.PLAIN.values()]
            found += self._typed.get(leaf, [leaf])
        return list(dict.fromkeys(found))

    def anything(self, place: Place) -> Shape:
        """The shape of what the schema at a place leaves unsaid."""
        return self._anything.setdefault(place, Anything(place=place))

    def _as(self, untyped: Anything, plain: Shape) -> Shape:
        typed = copy(plain)
        typed.place, typed.constraints = untyped.place, untyped.constraints
        typed.invariants = untyped.invariants
        if isinstance(typed, Record):
            typed.rest = self.anything(untyped.place)
        elif isinstance(typed, Array):
            typed.items = self.anything(untyped.place)
        return typed

    def _marks(self, shape: Shape) -> Iterator[object]:
        """What a variant can be known by, the surest first."""
        model = self._model.get(shape, shape)
        name = shape.names[0] if shape.defined and shape.names else None
        yield model, shape.place.file.path.name, shape.place.steps, name
        yield model, shape.names[:1]
        yield model
        if name:
            yield name, types_of(shape)

    def _index(self, reader: Shape) -> tuple[Variants, dict[object, Shape]]:
        if reader not in self._indexes:
            variants = variants_of(reader)
            marks = {m: leaf for leaf in reversed(variants) for m in self._marks(leaf)}
            marks |= {_keys(leaf): leaf for leaf in variants}
            self._indexes[reader] = Variants(variants), marks
        return self._indexes[reader]

    def of(self, variant: Shape, reader: Shape) -> list[Shape]:
        """The reader's variants that this one stands for: none, one, or one for each tag."""
        if not isinstance(reader, Union):
            return [reader] if types_of(reader) & types_of(variant) else []
        index, marks = self._index(reader)
        known = next((marks[m] for m in self._marks(variant) if m in marks), None)
        if known and self._model.get(known, known) is self._model.get(variant, variant):
            return [known]
        kinds = types_of(variant)
        possible = index.meeting(variant)
        if len(possible) > _COMPARED:
            twin = marks.get(_keys(variant), possible[_COMPARED])
            possible = [*possible[:_COMPARED], twin]
        rivals = [rival for rival in possible if types_of(rival) & kinds]
        if index.key is not None and (values := tags(variant, index.key)):
            tagged = [rival for rival in rivals if tags(rival, index.key)]
            if len(values) > 1 and tagged:
                return tagged
            rivals = tagged or rivals
            known = known if known in rivals else None
        if known or not rivals:
            return [known] if known else []
        return [max(rivals, key=lambda rival: _likeness(variant, rival))]

    def step(self, variant: Shape, reader: Shape) -> Step:
        """How a path shows the way into one of a reader's variants."""
        if not isinstance(reader, Union) or not isinstance(variant, Record):
            return STAY
        key = self._index(reader)[0].key
        values = None if key is None else tags(variant, key)
        if not values:
            return STAY
        value = values[0] if isinstance(values[0], str) else spell(values[0])
        return Step(f"({key}={value})")


def variants_of(shape: Shape) -> Sequence[Shape]:
    if isinstance(shape, Union):
        return [leaf for leaf in leaves(shape) if not isinstance(leaf, Never)]
    return () if isinstance(shape, Never) else (shape,)


def lost_its_type(reader: Shape, writers: Sequence[Shape]) -> bool:
    """That is one change, and takes with it all that was said of the value."""
    return all(map(is_free, writers)) and types_of(reader) != ALL_TYPES


def described(variant: Shape) -> str:
    """Tell a variant from its fellows: 'an object whose type is "a"'."""
    words = wording.expected(variant)
    for key in tag_keys([variant])[:1] if isinstance(variant, Record) else ():
        values = built.among(tags(variant, key) or ())
        return f"{words} whose {spell(key)} is {wording.expected(values)}"
    if variant.defined and variant.names:
        return f"{words} ({variant.names[0]})"
    return words


def _keys(shape: Shape) -> frozenset[str]:
    return frozenset(shape.fields if isinstance(shape, Record) else ())


def _traits(shape: Shape, depth: int = 2) -> set[object]:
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
    return traits


def _likeness(one: Shape, other: Shape) -> tuple[float, bool]:
    ours, theirs = _traits(one), _traits(other)
    return len(ours & theirs) / len(ours | theirs), one.place.steps == other.place.steps
