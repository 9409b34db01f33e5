"""Prints the plan's checks as statements."""

from __future__ import annotations

from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import (
    Bound,
    Constraint,
    Contains,
    Cover,
    KeyNames,
    Matches,
    MultipleOf,
    Record,
    Shape,
    Size,
    Unevaluated,
    Unique,
)
from envelopegen.runtime import EXACT_INTEGERS
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.checks import (
    Branch,
    Check,
    Limit,
    MustFit,
    RequireKeys,
    RequireSomeKey,
    RuleOut,
    checks_of,
    test_of,
)
from envelopegen.targets.python.conditions import fails, passes
from envelopegen.targets.python.scope import Scope
from envelopegen.targets.python.statements import If, Statement, only_if


def checks(shape: Shape, var: str, scope: Scope) -> list[Statement]:
    """The value in `var` already has the shape's type."""
    statements: list[Statement] = []
    declaration = "covered: set[Any] = set()"
    for check in checks_of(shape, scope.plan):
        if isinstance(check, Unevaluated):
            statements.append(declaration)
            declaration = "covered = set()"
        statements += printed(check, shape, var, scope)
    return statements


def printed(check: Check, host: Shape, var: str, scope: Scope) -> list[Statement]:
    call = scope.call
    match check:
        case Limit(constraint, expected):
            return [
                scope.refuse_if(_broken(constraint, host, var, scope), expected, var)
            ]
        case RuleOut(test, expected):
            return [scope.refuse_if(passes(test, var, scope), expected, var)]
        case RequireKeys(keys, reason):
            because = [literal(reason)] if reason else []
            return [
                If(f"{key} not in {var}", [f"raise {call('lacking', key, *because)}"])
                for key in map(literal, keys)
            ]
        case RequireSomeKey(keys, only_one):
            option = ["only_one=True"] if only_one else []
            return [call("demand_some", var, literal(keys), *option)]
        case MustFit(shape, ""):
            return [f"{scope.reader(shape)}({var})"]
        case MustFit(shape, reason):
            return [call("given", literal(reason), scope.reader(shape), var)]
        case Branch():
            return [_branch(check, host, var, scope)]
        case Unique():
            return [call("unique", var)]
        case KeyNames():
            return [call("each_key", scope.reader(check.shape), var)]
    assert isinstance(check, Unevaluated)
    cover = _cover(check.cover, host, var, scope)
    return [*cover, call("each_outside", "covered", scope.reader(check.shape), var)]


def _broken(constraint: Constraint, host: Shape, var: str, scope: Scope) -> str:
    match constraint:
        case Bound():
            return _beyond(constraint, host, var, scope)
        case MultipleOf():
            return f"not {scope.call('is_multiple', var, literal(constraint.step))}"
        case Size(least=least, most=most):
            return _outside(f"len({var})", least, most)
        case Matches():
            return f"not {scope.pattern(constraint.pattern, host)}.search({var})"
    assert isinstance(constraint, Contains)
    fitting = f"{passes(constraint.shape, 'each_item', scope)} for each_item in {var}"
    if (constraint.least, constraint.most) == (1, None):
        return f"not any({fitting})"
    return _outside(f"sum({fitting})", constraint.least, constraint.most)


def _beyond(bound: Bound, host: Shape, var: str, scope: Scope) -> str:
    limit = literal(bound.limit)
    if abs(bound.limit) > EXACT_INTEGERS:
        if isinstance(bound.limit, float):
            limit = scope.call("as_written", limit)
        if "number" in types_of(host):
            var = scope.call("as_written", var)
    return f"{var} {bound.opposite} {limit}"


def _outside(count: str, least: int, most: int | None) -> str:
    if most is None:
        return f"{count} < {least}"
    if least == most:
        return f"{count} != {most}"
    return f"not {least} <= {count} <= {most}" if least else f"{count} > {most}"


def _branch(branch: Branch, host: Shape, var: str, scope: Scope) -> If:
    test = (passes if branch.then else fails)(branch.test, var, scope)
    arms = filter(None, (branch.then, branch.otherwise))
    bodies = [printed(arm, host, var, scope) for arm in arms]
    return If(test, bodies[0], bodies[1]) if bodies[1:] else only_if(test, bodies[0])


def _cover(cover: Cover, host: Shape, var: str, scope: Scope) -> list[Statement]:
    indexes = f"range(len({var}))"
    sources = [var if isinstance(host, Record) else indexes] if cover.everything else []
    sources += [literal(list(cover.keys))] if cover.keys else []
    sources += [
        f"filter({scope.pattern(p, host)}.search, {var})" for p in cover.patterns
    ]
    sources += [f"range({cover.prefix})"] if cover.prefix else []
    sources += [
        f"i for i in {indexes} if {passes(shape, f'{var}[i]', scope)}"
        for shape in cover.contains
    ]
    statements: list[Statement] = [f"covered.update({source})" for source in sources]
    for shape, holds, more in cover.branches:
        test = (passes if holds else fails)(test_of(shape, host), var, scope)
        statements.append(If(test, _cover(more, host, var, scope)))
    return statements
