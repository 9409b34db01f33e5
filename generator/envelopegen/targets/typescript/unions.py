"""Prints a union's dispatch as the body of a function that takes `value`."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.contract.model.facts import ALL_TYPES, types_of
from envelopegen.contract.model.shapes import Shape, Union
from envelopegen.runtime.dispatch import ByTag, Dispatch, Try, dispatch_of
from envelopegen.targets.plan.dispatch import only_variant, takes_as_it_is
from envelopegen.targets.typescript.checks import Checks
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.statements import Block, Case, If, Statement
from envelopegen.targets.typescript.text import exact, literal, string

_GUARDS = {
    "number": "isNumber",
    "object": "isObject",
    "array": "isArray",
    "integer": "isInteger",
}
FITS = "return undefined;"


def type_test(json_type: str, var: str, scope: Scope, *, holds: bool) -> str:
    if json_type in _GUARDS:
        return ("" if holds else "!") + scope.call(_GUARDS[json_type], var)
    operator = "===" if holds else "!=="
    if json_type == "null":
        return f"{var} {operator} null"
    return f'typeof {var} {operator} "{json_type}"'


class UnionChecker:
    def __init__(self, union: Union, scope: Scope) -> None:
        self._union, self._scope = union, scope
        self._checks = Checks(union, "value", "", scope)

    def body(self) -> list[Statement]:
        union, scope = self._union, self._scope
        by_type, body = dispatch_of(union), self._checks.all()
        if list(by_type) == ["object"]:
            is_other = type_test("object", "value", scope, holds=False)
            guard = If(is_other, [self._refusal()])
            return [*body, guard, *self._printed(by_type["object"])]
        takes_every_type = types_of(union) == ALL_TYPES
        for json_type, dispatch in by_type.items():
            variant = only_variant(dispatch)
            is_taken = variant is not None and takes_as_it_is(variant)
            if not (is_taken and takes_every_type):
                test = type_test(json_type, "value", scope, holds=True)
                body.append(If(test, [FITS] if is_taken else self._printed(dispatch)))
        return [*body, FITS if takes_every_type else self._refusal()]

    def _refusal(self) -> str:
        return self._scope.refusal(self._union.expected(), "value", "")

    def _printed(self, dispatch: Dispatch) -> list[Statement]:
        if isinstance(dispatch, Try):
            return [self._try(dispatch.variants)]
        if isinstance(dispatch, ByTag):
            return self._by_tag(dispatch)
        cases = [
            If(self._checks.passes([*tests]), [self._try([record])])
            for tests, record in dispatch.cases
        ]
        return [*cases, self._try(dispatch.otherwise.variants)]

    def _try(self, variants: Sequence[Shape]) -> str:
        checkers = [self._scope.checker(variant) for variant in variants]
        if len(checkers) == 1:
            return f"return {checkers[0]}(value);"
        trial = "oneOf" if self._union.exclusive else "anyOf"
        listed = f"[{', '.join(checkers)}]"
        return f"return {self._scope.call(trial, 'value', listed)};"

    def _by_tag(self, dispatch: ByTag) -> list[Statement]:
        tag = self._scope.member("value", dispatch.key)
        cases: list[Case] = []
        for value, case in dispatch.cases.values():
            labels, body = [exact(value)], self._printed(case)
            if cases and cases[-1].body == body:
                labels = [*cases.pop().labels, *labels]
            cases.append(Case(labels, body))
        values = [value for value, _ in dispatch.cases.values()]
        switch = Block(f"switch ({self._scope.compared(tag, values)})", cases)
        if dispatch.otherwise:
            return [switch, *self._printed(dispatch.otherwise)]
        fault = self._scope.call("notAmong", literal(values), tag)
        return [switch, f"return {fault}.at({string(dispatch.key)});"]
