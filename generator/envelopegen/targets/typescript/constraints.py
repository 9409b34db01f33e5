"""Prints the statements that check a shape's constraints, such as bounds and conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from envelopegen.contract.model.facts import is_scalar
from envelopegen.contract.model.shapes import (
    Array,
    Bound,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Contains,
    Cover,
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
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.syntax import (
    Block,
    If,
    Statement,
    exact,
    literal,
    only_if,
    string,
)

EACH_KEY = "for (const key in value)"


_MOST_KEY_TESTS = 4
_MOST_VALUES = 8


class KeyIs(NamedTuple):
    """The key has one of the values: a single scalar, or a few strings."""

    key: str
    values: tuple[Any, ...]
    passes_if_absent: bool


Test: TypeAlias = list[HasKey | KeyIs] | Shape
"""Tests of an object's keys, which must all hold, or a shape that the value must fit."""


def each_index(start: int = 0) -> str:
    return f"for (let index = {start}; index < value.length; index++)"


class ConstraintChecks:
    """The value in `var` already has the type of `host`. An object or array is in `value`.

    `where` is the calls that place a fault in its parent.
    """

    def __init__(self, host: Shape, var: str, where: str, scope: Scope) -> None:
        self._host, self._var, self._where, self._scope = host, var, where, scope

    def all(self) -> list[Statement]:
        return [line for each in self._host.constraints for line in self._check(each)]

    def _check(self, constraint: Constraint) -> list[Statement]:
        scope, host, var, where = self._scope, self._host, self._var, self._where
        match constraint:
            case Bound() | MultipleOf() | Size() | Matches() | Contains():
                tests = self._breaches(constraint)
                refusal = scope.refusal(constraint.expected(host), var, where)
                return [If(" || ".join(tests), [refusal], has_or=len(tests) > 1)]
            case Not(shape=shape):
                test = self.passes(_test_of(shape, host))
                return [
                    If(test, [scope.refusal(constraint.expected(host), var, where)])
                ]
            case Conditional():
                return [self._conditional(constraint)]
            case Choice():
                return self._choice(constraint)
            case Unique():
                refusal = scope.refusal("no repeated items", var, where)
                return [If(f"!{scope.call('isUnique', var)}", [refusal])]
            case KeyNames(shape=shape):
                call = f"{scope.checker(shape)}(key)"
                return [
                    Block(EACH_KEY, scope.return_if_fault(call, f".inKey(key){where}"))
                ]
        assert isinstance(constraint, Unevaluated)
        return [self._unevaluated(constraint)]

    def require_keys(self, keys: Sequence[str], reason: str = "") -> list[Statement]:
        """`reason` ends the message: " when ok is false"."""
        fault = self._scope.call("missing", *([string(reason)] if reason else []))
        return [
            If(
                self._key_test(HasKey(key, present=False)),
                [f"return {fault}.at({string(key)}){self._where};"],
            )
            for key in keys
        ]

    def _must_fit(self, shape: Shape, reason: str = "") -> list[Statement]:
        call = f"{self._scope.checker(shape)}({self._var})"
        given = f".given({string(reason)})" if reason else ""
        return self._scope.return_if_fault(call, given + self._where)

    def _conditional(self, conditional: Conditional) -> If:
        test = _test_of(conditional.test, self._host)
        expression = self.passes(test) if conditional.then else self._fails(test)
        bodies = []
        for shape, is_met in (conditional.then, True), (conditional.otherwise, False):
            reason = conditional.because(is_met)
            if isinstance(self._host, Record) and (keys := keys_only_required(shape)):
                bodies.append(self.require_keys(keys, reason))
            elif shape:
                bodies.append(self._must_fit(shape, reason))
        if len(bodies) == 1:
            return only_if(expression, bodies[0])
        return If(expression, bodies[0], bodies[1])

    def _choice(self, choice: Choice) -> list[Statement]:
        scope = self._scope
        each = [keys_only_required(shape) for shape in choice.shapes]
        if isinstance(self._host, Record) and all(len(keys) == 1 for keys in each):
            how_many = string("exactly one" if choice.exclusive else "at least one")
            listed = literal([keys[0] for keys in each])
            call = scope.call("someKey", self._var, how_many, listed)
            return scope.return_if_fault(call, self._where)
        if len(choice.shapes) == 1:
            return self._must_fit(choice.shapes[0])
        union = Union(
            place=choice.place, variants=choice.shapes, exclusive=choice.exclusive
        )
        union.names = (f"{scope.plan.words_for(self._host)} variants",)
        return self._must_fit(union)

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

    def _unevaluated(self, check: Unevaluated) -> Block:
        is_record = isinstance(self._host, Record)
        loop, step = (EACH_KEY, "key") if is_record else (each_index(), "index")
        call = f"{self._scope.checker(check.shape)}(value[{step}])"
        outside = [
            If(f"covered.has({step})", ["continue;"]),
            *self._scope.return_if_fault(call, f".at({step}){self._where}"),
        ]
        declaration = "const covered = new Set();"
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
            test = (self.passes if holds else self._fails)(_test_of(shape, self._host))
            statements.append(If(test, self._cover(more, loop, step)))
        return statements


def _test_of(shape: Shape, host: Shape) -> Test:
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


def _outside(count: str, least: int, most: int | None) -> list[str]:
    if least == most:
        return [f"{count} !== {least}"]
    tests = [f"{count} < {least}"] if least or most is None else []
    return tests if most is None else [*tests, f"{count} > {most}"]
