"""What a reader checks of a value that already has its shape's type, and in which order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from envelopegen.contract.model.facts import is_scalar
from envelopegen.contract.model.shapes import (
    Bound,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Contains,
    Field,
    KeyNames,
    Matches,
    MultipleOf,
    Never,
    Not,
    Record,
    Shape,
    Size,
    Unevaluated,
    Union,
    Unique,
)
from envelopegen.runtime.dispatch import HasKey
from envelopegen.runtime.shapes import has_only_fields, is_free, keys_only_required
from envelopegen.targets.plan.package import Plan

_MOST_KEY_TESTS = 4
_MOST_VALUES = 8


class KeyIs(NamedTuple):
    """The key has one of the values: a single scalar, or a few strings."""

    key: str
    values: tuple[Any, ...]
    passes_if_absent: bool


Test: TypeAlias = list[HasKey | KeyIs] | Shape
"""Tests of an object's keys, which must all hold, or a shape that the value must fit."""


class Limit(NamedTuple):
    constraint: Bound | MultipleOf | Size | Matches | Contains
    expected: str


class RuleOut(NamedTuple):
    test: Test
    expected: str


class RequireKeys(NamedTuple):
    keys: Sequence[str]
    reason: str = ""
    """Ends the message: " when ok is false"."""


class RequireSomeKey(NamedTuple):
    keys: tuple[str, ...]
    only_one: bool


class MustFit(NamedTuple):
    shape: Shape
    reason: str = ""


class Branch(NamedTuple):
    test: Test
    then: Check | None
    otherwise: Check | None


Check: TypeAlias = (
    Limit
    | RuleOut
    | RequireKeys
    | RequireSomeKey
    | MustFit
    | Branch
    | Unique
    | KeyNames
    | Unevaluated
)


def checks_of(shape: Shape, plan: Plan) -> list[Check]:
    """One check for each constraint. A record's come after its fields are read."""
    return [_check(constraint, shape, plan) for constraint in shape.constraints]


def _check(constraint: Constraint, host: Shape, plan: Plan) -> Check:
    match constraint:
        case Bound() | MultipleOf() | Size() | Matches() | Contains():
            return Limit(constraint, constraint.expected(host))
        case Not(shape=shape):
            return RuleOut(test_of(shape, host), constraint.expected(host))
        case Conditional(test=test, then=then, otherwise=otherwise):
            return Branch(
                test_of(test, host),
                _branch(then, host, constraint.because(True)),
                _branch(otherwise, host, constraint.because(False)),
            )
        case Choice():
            return _choice(constraint, host, plan)
    assert isinstance(constraint, Unique | KeyNames | Unevaluated)
    return constraint


def _branch(shape: Shape | None, host: Shape, reason: str) -> Check | None:
    if isinstance(host, Record) and (keys := keys_only_required(shape)):
        return RequireKeys(keys, reason)
    return MustFit(shape, reason) if shape else None


def _choice(choice: Choice, host: Shape, plan: Plan) -> Check:
    each = [keys_only_required(shape) for shape in choice.shapes]
    if isinstance(host, Record) and all(len(keys) == 1 for keys in each):
        return RequireSomeKey(tuple(keys[0] for keys in each), choice.exclusive)
    if len(choice.shapes) == 1:
        return MustFit(choice.shapes[0])
    union = Union(
        place=choice.place, variants=choice.shapes, exclusive=choice.exclusive
    )
    union.names = (f"{plan.words_for(host)} variants",)
    return MustFit(union)


def test_of(shape: Shape, host: Shape) -> Test:
    """The quickest way to ask whether a value with the type of `host` fits a shape."""
    if (
        isinstance(host, Record)
        and isinstance(shape, Record)
        and has_only_fields(shape)
    ):
        tests = [test for field in shape.fields.values() if (test := _key_test(field))]
        if 0 < len(tests) == len(shape.fields) <= _MOST_KEY_TESTS:
            return tests
    return shape


def _key_test(field: Field) -> HasKey | KeyIs | None:
    shape = field.shape
    if is_free(shape) if field.required else isinstance(shape, Never):
        return HasKey(field.key, present=field.required)
    values = shape.values if isinstance(shape, Constants) else ()
    is_one_scalar = len(values) == 1 and is_scalar(values[0]) and values[0] is not None
    are_strings = all(isinstance(value, str) for value in values)
    if is_one_scalar or (are_strings and 0 < len(values) <= _MOST_VALUES):
        return KeyIs(field.key, values, passes_if_absent=not field.required)
    return None
