"""The variants of a union, indexed so that a wide one is not searched from end to end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from envelopegen.model.facts import fixed_values, tag_keys
from envelopegen.model.shapes import Shape, Union
from envelopegen.runtime._values import identity


def is_plain_union(shape: Shape) -> bool:
    """Whether a shape asks no more than that some variant fits."""
    return isinstance(shape, Union) and not shape.exclusive and not shape.constraints


class Variants:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self.key: str | None = None
        """The key whose fixed values tell most of them apart."""
        self._tagged: dict[Hashable, list[Shape]] = {}
        self._untagged: list[Shape] = []
        best = 0, 0
        for key in tag_keys(shapes[:3]) if len(shapes) > 1 else ():
            tagged: dict[Hashable, list[Shape]] = defaultdict(list)
            untagged = []
            for shape in shapes:
                values = fixed_values(shape, key)
                if values is None:
                    untagged.append(shape)
                for value in values or ():
                    tagged[identity(value)].append(shape)
            alike = {s for group in tagged.values() if len(group) > 1 for s in group}
            score = len(shapes) - len(untagged) - len(alike), len(tagged)
            if score > best:
                best, self.key = score, key
                self._tagged, self._untagged = dict(tagged), untagged

    def meeting(self, shape: Shape) -> Sequence[Shape]:
        """The variants that their tag does not keep from sharing a value with a shape."""
        values = None if self.key is None else fixed_values(shape, self.key)
        if values is None:
            return self.shapes
        tagged = (v for value in values for v in self._tagged.get(identity(value), ()))
        return [*dict.fromkeys(tagged), *self._untagged]
