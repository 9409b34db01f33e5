"""Which unions are so simple that a printed reader needs no dispatch."""

from __future__ import annotations

from envelopegen.contract.model.shapes import Scalar, Shape, Union
from envelopegen.runtime.dispatch import Dispatch, Try
from envelopegen.runtime.shapes import is_bare, is_free


def only_variant(dispatch: Dispatch) -> Shape | None:
    variants = dispatch.variants if isinstance(dispatch, Try) else ()
    return variants[0] if len(variants) == 1 else None


def takes_as_it_is(shape: Shape) -> bool:
    """Whether a value of the right JSON type is the result. An integer may come as 1.0."""
    if isinstance(shape, Scalar) and shape.type == "integer":
        return False
    return is_bare(shape) or is_free(shape)


def plain_types(union: Union) -> list[str]:
    """The types of a union of a few plain scalars, which needs no dispatch. Else empty."""
    scalars = (v for v in union.variants if isinstance(v, Scalar))
    plain: list[str] = [v.type for v in scalars if takes_as_it_is(v)]
    return (
        plain if len(plain) == len(union.variants) < 4 and not union.exclusive else []
    )
