"""Which key is the tag: the key whose fixed values tell shapes apart."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.contract.model.shapes import Shape
from envelopegen.runtime import identity
from envelopegen.runtime.dispatch import Tag, fixed_values, ranked_tags


def tag_of(shapes: Sequence[Shape]) -> Tag | None:
    """The required key that tells most of the shapes apart."""
    return next(iter(ranked_tags(shapes)), None)


def decisive_tag(shapes: Sequence[Shape]) -> str | None:
    """The required key whose value alone says which of the shapes is meant."""
    tag = tag_of(shapes)
    return tag.key if tag and tag.is_decisive else None


class TagIndex:
    """Finds the variants that matter in a wide union, without a look at each."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self._tag = tag_of(shapes) if len(shapes) > 1 else None
        self.key = self._tag.key if self._tag else None

    def meeting(self, shape: Shape) -> Sequence[Shape]:
        """The variants that their tag does not keep from sharing a value with a shape."""
        tag = self._tag
        if tag is None or (values := fixed_values(shape, tag.key)) is None:
            return self.shapes
        tagged = (s for value in values for s in tag.holders.get(identity(value), ()))
        return [*dict.fromkeys(tagged), *tag.untagged]
