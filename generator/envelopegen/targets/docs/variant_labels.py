"""Says which variant of a union a sentence is about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from envelopegen.markdown import literal
from envelopegen.model.facts import is_bare, types_of
from envelopegen.model.shapes import (
    Anything,
    Array,
    Constants,
    Not,
    Record,
    Shape,
    Union,
)
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.expectations import MOST_PARTS, type_name
from envelopegen.targets.docs.presence import Case
from envelopegen.targets.docs.text import DASH, Words, as_sentences, either, phrase


class VariantLabels:
    """Labels sentences with the variant that they are about, such as "As string:"."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = {shape for shape in shapes if types_of(shape) - {"null"}}
        containers = [s for s in shapes if isinstance(s, Array | Record)]
        names: dict[Shape, Words | None] = (
            {s: type_name(s) for s in containers} if containers[1:] else {}
        )
        is_clear = all(names.values()) and len(set(names.values())) == len(names)
        self.names = names if is_clear else {}
        """The type of each array and map, if there are several and no two are alike."""
        self._types = Counter(kind for shape in shapes for kind in types_of(shape))

    def of(self, shape: Shape, said: list[Words]) -> list[Words]:
        if not said or isinstance(shape, Union) or self._shapes <= {shape}:
            return said
        if isinstance(shape, Anything):
            return [remarks.within("other_form", as_sentences(said, DASH))]
        if name := self.names.get(shape):
            kind = name
        elif isinstance(shape, Constants):
            kind = either(map(literal, shape.values))
        elif any(self._types[kind] > 1 for kind in types_of(shape)):
            return [remarks.within("one_form", as_sentences(said, DASH))]
        else:
            kind = max(types_of(shape), default="")
        return [of_type(words, kind) for words in said]

    def is_the_rest(self, shape: Shape) -> bool:
        """Whether a variant only rules out the type that another one has."""
        match shape:
            case Anything(constraints=(Not(shape=other),)) if is_bare(other):
                return all(self._types[kind] > 1 for kind in types_of(other))
        return False


def of_type(words: Words, kind: Words) -> Words:
    return remarks.within("as_type", words, type=kind)


def narrowings(cases: Sequence[Case]) -> list[Words]:
    """The outcomes in which a key has only some of the types or values of its row."""
    shapes: dict[tuple[str, ...], list[Shape]] = {}
    for shape, outcomes in cases:
        shapes.setdefault(outcomes, []).append(shape)
    every = _types([case.shape for case in cases])
    count = len(_values([case.shape for case in cases]))
    said: list[tuple[Words, Sequence[str]]] = []
    for outcomes, own in shapes.items():
        types, values = _types(own), _values(own)
        if 1 < len(values) <= MOST_PARTS and len(values) != count:
            said.append((phrase("always_value", value=either(values)), outcomes))
        elif every - types == {"null"}:
            said.append((phrase("never_value", value=literal(None)), outcomes))
        elif types and types != every:
            names = types - {"integer"} if "number" in types else types
            kinds = (literal(None) if n == "null" else n for n in sorted(names))
            said.append((phrase("always_value", value=either(kinds)), outcomes))
    return remarks.among(said, len(shapes))


def _types(shapes: Sequence[Shape]) -> set[str]:
    return {kind for shape in shapes for kind in types_of(shape)}


def _values(shapes: Sequence[Shape]) -> dict[str, None]:
    """The values of some shapes, if they are all fixed."""
    fixed = [shape.values for shape in shapes if isinstance(shape, Constants)]
    is_fixed = len(fixed) == len(shapes)
    return {literal(v): None for values in fixed for v in values} if is_fixed else {}
