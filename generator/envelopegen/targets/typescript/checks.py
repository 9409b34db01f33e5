"""Prints the plan's checks as statements, and its tests as expressions."""

from __future__ import annotations

from envelopegen.contract.model.shapes import (
    Array,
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
from envelopegen.runtime.dispatch import HasKey
from envelopegen.targets.plan.checks import (
    Branch,
    Check,
    KeyIs,
    Limit,
    MustFit,
    RequireKeys,
    RequireSomeKey,
    RuleOut,
    Test,
    checks_of,
    test_of,
)
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.statements import Block, If, Statement, only_if
from envelopegen.targets.typescript.text import exact, literal, string

EACH_KEY = "for (const key in value)"


def each_index(start: int = 0) -> str:
    return f"for (let index = {start}; index < value.length; index++)"


class Checks:
    """The value in `var` already has the type of `host`. An object or array is in `value`.

    `where` is the calls that place a fault in its parent.
    """

    def __init__(self, host: Shape, var: str, where: str, scope: Scope) -> None:
        self._host, self._var, self._where, self._scope = host, var, where, scope

    def all(self) -> list[Statement]:
        checks = checks_of(self._host, self._scope.plan)
        return [statement for check in checks for statement in self.printed(check)]

    def printed(self, check: Check) -> list[Statement]:
        scope, var, where = self._scope, self._var, self._where
        match check:
            case Limit(constraint, expected):
                tests = self._breaches(constraint)
                refusal = scope.refusal(expected, var, where)
                return [If(" || ".join(tests), [refusal], has_or=len(tests) > 1)]
            case RuleOut(test, expected):
                return [If(self.passes(test), [scope.refusal(expected, var, where)])]
            case RequireKeys(keys, reason):
                fault = scope.call("missing", *([string(reason)] if reason else []))
                return [
                    If(
                        self._key_test(HasKey(key, present=False)),
                        [f"return {fault}.at({string(key)}){where};"],
                    )
                    for key in keys
                ]
            case RequireSomeKey(keys, only_one):
                how_many = string("exactly one" if only_one else "at least one")
                call = scope.call("someKey", var, how_many, literal(keys))
                return scope.passing_on(call, where)
            case MustFit(shape, reason):
                given = f".given({string(reason)})" if reason else ""
                return scope.passing_on(f"{scope.checker(shape)}({var})", given + where)
            case Branch():
                return [self._branch(check)]
            case Unique():
                refusal = scope.refusal("no repeated items", var, where)
                return [If(f"!{scope.call('isUnique', var)}", [refusal])]
            case KeyNames():
                call = f"{scope.checker(check.shape)}(key)"
                return [Block(EACH_KEY, scope.passing_on(call, f".inKey(key){where}"))]
        assert isinstance(check, Unevaluated)
        return [self._unevaluated(check)]

    def passes(self, test: Test) -> str:
        """An expression that can stand before an `&&`."""
        if isinstance(test, Shape):
            return f"!{self._scope.checker(test)}({self._var})"
        return " && ".join(map(self._key_test, test))

    def _fails(self, test: Test) -> str:
        if isinstance(test, Shape):
            return f"{self._scope.checker(test)}({self._var})"
        if len(test) == 1 and isinstance(test[0], HasKey):
            return self._key_test(HasKey(test[0].key, not test[0].present))
        return f"!({self.passes(test)})"

    def _key_test(self, test: HasKey | KeyIs) -> str:
        found = self._scope.member(self._var, test.key)
        if isinstance(test, HasKey):
            return f"{found} {'!==' if test.present else '==='} undefined"
        values = ["undefined"] if test.passes_if_absent else []
        values += map(exact, test.values)
        found = self._scope.compared(found, test.values)
        either = " || ".join(f"{found} === {value}" for value in values)
        return f"({either})" if len(values) > 1 else either

    def _breaches(self, constraint: Constraint) -> list[str]:
        """Tests, any of which means that the constraint is broken."""
        scope, var = self._scope, self._var
        match constraint:
            case Bound(limit=limit):
                number, edge = (
                    scope.compared(n, [limit]) for n in (var, literal(limit))
                )
                edge = literal(limit) if isinstance(limit, int) else edge
                return [f"{number} {constraint.opposite} {edge}"]
            case MultipleOf(step=step):
                return [f"!{scope.call('isMultiple', var, literal(step))}"]
            case Size(least=least, most=most):
                return _outside(self._length(constraint), least, most)
            case Matches(pattern=pattern):
                return [f"!{scope.pattern(pattern, self._host)}.test({var})"]
        assert isinstance(constraint, Contains)
        fits = f"(each) => !{scope.checker(constraint.shape)}(each)"
        least, most = constraint.least, constraint.most
        if (least, most) == (1, None):
            return [f"!{var}.some({fits})"]
        return _outside(f"{var}.filter({fits}).length", least, most)

    def _length(self, size: Size) -> str:
        if isinstance(self._host, Record):
            return f"Object.keys({self._var}).length"
        if isinstance(self._host, Array) or (size.least, size.most) == (1, None):
            return f"{self._var}.length"
        return self._scope.call("characterCount", self._var)

    def _branch(self, branch: Branch) -> If:
        test = (self.passes if branch.then else self._fails)(branch.test)
        bodies = [self.printed(arm) for arm in (branch.then, branch.otherwise) if arm]
        return (
            If(test, bodies[0], bodies[1]) if bodies[1:] else only_if(test, bodies[0])
        )

    def _unevaluated(self, check: Unevaluated) -> Block:
        is_record = isinstance(self._host, Record)
        loop, step = (EACH_KEY, "key") if is_record else (each_index(), "index")
        call = f"{self._scope.checker(check.shape)}(value[{step}])"
        outside = [
            If(f"covered.has({step})", ["continue;"]),
            *self._scope.passing_on(call, f".at({step}){self._where}"),
        ]
        declaration = (
            f"const covered = new Set<{'string' if is_record else 'number'}>();"
        )
        cover = self._cover(check.cover, loop, step)
        return Block("", [declaration, *cover, Block(loop, outside)])

    def _cover(self, cover: Cover, loop: str, step: str) -> list[Statement]:
        scope = self._scope
        statements: list[Statement] = [f"covered.add({string(k)});" for k in cover.keys]
        tests = [f"{scope.pattern(p, self._host)}.test(key)" for p in cover.patterns]
        tests += [f"index < {cover.prefix}"] if cover.prefix else []
        tests += [f"!{scope.checker(shape)}(value[index])" for shape in cover.contains]
        add = f"covered.add({step});"
        if cover.everything:
            statements.append(Block(loop, [add]))
        if tests:
            statements.append(Block(loop, [If(" || ".join(tests), [add])]))
        for shape, holds, more in cover.branches:
            test = (self.passes if holds else self._fails)(test_of(shape, self._host))
            statements.append(If(test, self._cover(more, loop, step)))
        return statements


def _outside(count: str, least: int, most: int | None) -> list[str]:
    if least == most:
        return [f"{count} !== {least}"]
    tests = [f"{count} < {least}"] if least or most is None else []
    return tests if most is None else [*tests, f"{count} > {most}"]
