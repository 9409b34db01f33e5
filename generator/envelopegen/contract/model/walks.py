"""The shapes that a shape leads to."""

from __future__ import annotations

from envelopegen.contract.model.shapes import Shape


def parts(shape: Shape) -> list[Shape]:
    """The shapes that this one's type is made of."""
    return list(shape.parts())


def conditions(shape: Shape) -> list[Shape]:
    """The shapes that this one's constraints test a value against."""
    return [tested for each in shape.constraints for tested in each.tested()]


def neighbours(shape: Shape) -> list[Shape]:
    return parts(shape) + conditions(shape) if shape.constraints else parts(shape)
