"""The statements that enforce a shape's constraints."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.model import wording
from envelopegen.model.relations import types_of
from envelopegen.model.shapes import (
    Bound,
    Choice,
    Conditional,
    Constraint,
    Contains,
    Cover,
    KeyNames,
    Matches,
    MultipleOf,
    Not,
    Record,
    Shape,
    Size,
    Unevaluated,
    Union,
    Unique,
)
from envelopegen.runtime._numbers import EXACT_INTEGERS
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.conditions import demanded_keys, fits, negated
from envelopegen.targets.python.scope import Lines, Scope, indented, refuse_if

_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}


def checks(shape: Shape, var: str, scope: Scope) -> Lines:
    """The value in `var` already has the shape's type."""
    lines: Lines = []
    covers = 0
    for constraint in shape.constraints:
        match constraint:
            case Conditional():
                lines += _conditional(constraint, shape, var, scope)
            case Choice():
                lines.append(_choice(constraint, shape, var, scope))
            case Unique():
                lines.append(f"unique({var})")
            case KeyNames():
                lines.append(f"each_key({scope.reader(constraint.shape)}, {var})")
            case Unevaluated():
                lines.append(
                    "covered = set()" if covers else "covered: set[Any] = set()"
                )
                lines += _cover(constraint.cover, shape, var, scope)
                lines.append(
                    f"each_outside(covered, {scope.reader(constraint.shape)}, {var})"
                )
                covers += 1
            case _:
                broken = _broken(constraint, shape, var, scope)
                lines += refuse_if(broken, wording.demanded(constraint, shape), var)
    return lines


def _broken(constraint: Constraint, shape: Shape, var: str, scope: Scope) -> str:
    match constraint:
        case Bound():
            return _beyond(constraint, shape, var)
        case MultipleOf():
            return f"not is_multiple({var}, {literal(constraint.step)})"
        case Size(least=least, most=most):
            return _outside(f"len({var})", least, most)
        case Matches():
            return f"not {scope.pattern(constraint.pattern, shape)}.search({var})"
        case Contains(shape=wanted, least=least, most=most):
            fitting = f"fits({scope.reader(wanted)}, each_item) for each_item in {var}"
            if (least, most) == (1, None):
                return f"not any({fitting})"
            return _outside(f"sum({fitting})", least, most)
        case Not():
            return fits(constraint.shape, var, shape, scope)
    raise AssertionError(constraint)


def _beyond(bound: Bound, shape: Shape, var: str) -> str:
    limit = literal(bound.limit)
    if abs(bound.limit) > EXACT_INTEGERS:
        if isinstance(bound.limit, float):
            limit = f"as_written({limit})"
        if "number" in types_of(shape):
            var = f"as_written({var})"
    return f"{var} {_OPPOSITE[bound.operator]} {limit}"


def _outside(count: str, least: int, most: int | None) -> str:
    if most is None:
        return f"{count} < {least}"
    if least == most:
        return f"{count} != {most}"
    return f"not {least} <= {count} <= {most}" if least else f"{count} > {most}"


def _choice(choice: Choice, host: Shape, var: str, scope: Scope) -> str:
    each = [demanded_keys(shape) for shape in choice.shapes]
    if isinstance(host, Record) and all(len(keys) == 1 for keys in each):
        only_one = ", only_one=True" * choice.exclusive
        return (
            f"demand_some({var}, {literal(tuple(keys[0] for keys in each))}{only_one})"
        )
    shape = choice.shapes[0]
    if len(choice.shapes) > 1:
        names = (f"{scope.words_for(host)} variants",)
        shape = Union(
            place=choice.place,
            names=names,
            variants=choice.shapes,
            exclusive=choice.exclusive,
        )
    return f"{scope.reader(shape)}({var})"


def _conditional(constraint: Conditional, host: Shape, var: str, scope: Scope) -> Lines:
    def branch(shape: Shape, holds: bool) -> Lines:
        reason = wording.because(constraint, holds)
        if isinstance(host, Record) and (keys := demanded_keys(shape)):
            return demands(keys, var, reason)
        check = scope.reader(shape)
        return [
            f"given({literal(reason)}, {check}, {var})" if reason else f"{check}({var})"
        ]

    test = fits(constraint.test, var, host, scope)
    then = branch(constraint.then, True) if constraint.then else []
    otherwise = branch(constraint.otherwise, False) if constraint.otherwise else []
    if then and otherwise:
        return [f"if {test}:", *indented(then), "else:", *indented(otherwise)]
    test, lines = (test, then) if then else (negated(test), otherwise)
    if len(lines) == 2:  # one `if` of its own
        return [f"if {test} and {lines[0].removeprefix('if ')}", lines[1]]
    return [f"if {test}:", *indented(lines)]


def demands(keys: Sequence[str], var: str, reason: str = "") -> Lines:
    because = f", {literal(reason)}" if reason else ""
    return [
        line
        for key in map(literal, keys)
        for line in (f"if {key} not in {var}:", f"    raise lacking({key}{because})")
    ]


def _cover(cover: Cover, host: Shape, var: str, scope: Scope) -> Lines:
    indexes = f"range(len({var}))"
    sources = [var if isinstance(host, Record) else indexes] if cover.everything else []
    sources += [literal(list(cover.keys))] if cover.keys else []
    sources += [
        f"filter({scope.pattern(p, host)}.search, {var})" for p in cover.patterns
    ]
    sources += [f"range({cover.prefix})"] if cover.prefix else []
    sources += [
        f"i for i in {indexes} if fits({scope.reader(s)}, {var}[i])"
        for s in cover.contains
    ]
    lines = [f"covered.update({source})" for source in sources]
    for shape, holds, more in cover.branches:
        test = fits(shape, var, host, scope)
        lines += [
            f"if {test if holds else negated(test)}:",
            *indented(_cover(more, host, var, scope)),
        ]
    return lines
