"""Names the values that a test lets through: "string (matching `^v`) or `null`"."""

from __future__ import annotations

from collections.abc import Callable

from envelopegen.contract.model.facts import ALL_TYPES, types_of
from envelopegen.contract.model.shapes import (
    Array,
    Bound,
    Constants,
    Constraint,
    Matches,
    MultipleOf,
    Record,
    Scalar,
    Shape,
    Size,
    Union,
    Unique,
)
from envelopegen.runtime.shapes import is_bare, is_free, leaves
from envelopegen.targets.docs.text import Phrase, Words, both, bracketed, either, phrase
from envelopegen.text.markdown import code, literal, plain

MOST_PARTS = 8
"""A test with more keys, values or branches is too long for a sentence."""


def scalar_type(shape: Scalar) -> str:
    return f"{shape.type} ({plain(shape.format)})" if shape.format else shape.type


def possible(test: Shape, subject: Shape | None) -> list[Shape]:
    """The variants of a test that have one of the subject's types."""
    types = types_of(subject) if subject else ALL_TYPES
    return [leaf for leaf in leaves(test) if types_of(leaf) & types]


def amount(least: int, most: int | None) -> Words:
    if least == most:
        return str(least)
    low = phrase("term_at_least", limit=str(least)) if least else ""
    high = "" if most is None else phrase("term_at_most", limit=str(most))
    return both(filter(None, [low, high]))


def expectation(test: Shape, subject: Shape | None, depth: int = 2) -> Words | None:
    """Nothing if a few words cannot say all of it."""
    variants = possible(test, subject) or [
        v for v in leaves(test) if isinstance(v, Constants)
    ]
    if not variants or (isinstance(test, Union) and test.exclusive):
        return None
    is_untyped = not subject or types_of(subject) == ALL_TYPES
    rest: list[Words] = []
    if isinstance(test, Union) and test.implicit and is_untyped:
        variants, rest = [v for v in variants if not is_bare(v)], [Phrase("other_type")]
    if len(variants) > MOST_PARTS:
        return None
    each = [_variant(variant, subject, depth) for variant in variants]
    return either([*filter(None, each), *rest]) if all(each) else None


def _variant(shape: Shape, subject: Shape | None, depth: int) -> Words | None:
    if isinstance(shape, Constants):
        is_few = len(shape.values) <= MOST_PARTS
        return either(map(literal, shape.values)) if is_few else None
    kind = type_name(shape, depth)
    terms = list(map(_term, shape.constraints))
    if not kind or not all(terms):
        return None
    is_sure = subject and types_of(subject) <= types_of(shape)
    if terms and is_sure and kind in ("integer", "number"):
        return both(terms)
    return phrase("qualified", type=kind, terms=both(terms)) if terms else kind


def type_name(shape: Shape, depth: int = 2) -> Words | None:
    """The type of a shape that has no keys to describe."""
    if isinstance(shape, Scalar):
        return code("null") if shape.type == "null" else scalar_type(shape)
    if isinstance(shape, Array) and not shape.prefix:
        inner, bare, name = shape.items, "array", "array_of"
    elif isinstance(shape, Record) and not (shape.fields or shape.patterns):
        inner, bare, name = shape.rest, "object", "map_of"
    else:
        return None
    if is_free(inner):
        return bare
    words = expectation(inner, None, depth - 1) if depth else None
    return words and phrase(name, type=bracketed(words))


def _term(constraint: Constraint) -> Words:
    """Empty for a constraint that a few words cannot say."""
    if isinstance(constraint, Size):
        return phrase("term_length", amount=amount(constraint.least, constraint.most))
    limit = limit_of(constraint, code)
    return phrase(f"term_{limit[0]}", **limit[1]) if limit else ""


_BOUNDS = {">=": "at_least", ">": "more_than", "<=": "at_most", "<": "less_than"}


def limit_of(
    constraint: Constraint, quote: Callable[[str], str]
) -> tuple[str, dict[str, str]] | None:
    """The name of a phrase for a plain constraint, and what fills its blanks.

    A count has none, and nor
    has a constraint that holds a shape. `quote` is for patterns.
    """
    match constraint:
        case Bound(operator=operator, limit=limit):
            return _BOUNDS[operator], {"limit": str(limit)}
        case MultipleOf(step=step):
            return "multiple_of", {"step": str(step)}
        case Matches(pattern=pattern):
            return "matches", {"pattern": quote(pattern.source)}
        case Unique():
            return "unique", {}
    return None
