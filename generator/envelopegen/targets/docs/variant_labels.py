"""Says which variant of a union a sentence is about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Constants,
    Not,
    Record,
    Shape,
    Union,
)
from envelopegen.runtime.shapes import is_bare
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.expectations import type_name
from envelopegen.targets.docs.text import DASH, Words, as_sentences, either
from envelopegen.text.markdown import literal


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
