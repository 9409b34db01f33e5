"""Prints a union's dispatch as the body of a function that takes `value`."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.contract.fitting import wording
from envelopegen.contract.model.facts import ALL_TYPES, types_of
from envelopegen.contract.model.shapes import Constants, Shape, Union
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.dispatch import (
    ByTag,
    Dispatch,
    Try,
    dispatch_of,
    only_variant,
    takes_as_it_is,
)
from envelopegen.targets.python.checks import checks
from envelopegen.targets.python.conditions import equals, passes
from envelopegen.targets.python.hints import ANY
from envelopegen.targets.python.scope import OBJECT, Scope
from envelopegen.targets.python.statements import If, Statement

_HAS_TYPE = {
    "object": "isinstance(value, dict)",
    "array": "isinstance(value, list)",
    "string": "type(value) is str",
    "number": "type(value) is int or isinstance(value, float)",
    "boolean": "type(value) is bool",
    "null": "value is None",
}
_LONGEST_CHAIN = 12
"""More tags than this are looked up in a table."""


class UnionReader:
    def __init__(self, union: Union, scope: Scope) -> None:
        self._union = union
        self._scope = scope
        self._hint = scope.returns(union)

    def body(self) -> list[Statement]:
        union, scope = self._union, self._scope
        by_type, expected = dispatch_of(union), wording.expected(union)
        body = checks(union, "value", scope)
        if list(by_type) == ["object"]:
            refusal = scope.refuse_if(f"not {_HAS_TYPE['object']}", expected, "value")
            return [*body, refusal, *self._printed(by_type["object"])]
        takes_every_type = types_of(union) == ALL_TYPES
        for json_type, dispatch in by_type.items():
            variant = only_variant(dispatch)
            if not (variant and takes_as_it_is(variant)):
                body.append(If(_HAS_TYPE[json_type], self._printed(dispatch)))
            elif not takes_every_type:
                body.append(If(_HAS_TYPE[json_type], ["return value"]))
        if takes_every_type:
            return [*body, self._return_cast("value")]
        return [*body, f"raise {scope.call('mismatch', literal(expected), 'value')}"]

    def _return_cast(self, expression: str) -> str:
        """Return an expression that type checkers know only as Any."""
        if self._hint in (ANY, OBJECT):
            return f"return {expression}"
        self._scope.imports.standard("cast")
        hint = literal(self._scope.hints.written(self._hint))
        return f"return cast({hint}, {expression})"

    def _printed(self, dispatch: Dispatch) -> list[Statement]:
        if isinstance(dispatch, Try):
            return [self._try(dispatch.variants)]
        if isinstance(dispatch, ByTag):
            return self._by_tag(dispatch)
        cases = [
            If(passes([*tests], "value", self._scope), [self._try([record])])
            for tests, record in dispatch.cases
        ]
        return [*cases, self._try(dispatch.otherwise.variants)]

    def _try(self, variants: Sequence[Shape]) -> str:
        scope, first = self._scope, variants[0]
        if len(variants) > 1:
            trial = "one_of" if self._union.exclusive else "any_of"
            readers = map(scope.reader, variants)
            return self._return_cast(scope.call(trial, "value", *readers))
        read = f"{scope.reader(first)}(value)"
        is_untyped = isinstance(first, Constants) or scope.returns(first) == ANY
        return self._return_cast(read) if is_untyped else f"return {read}"

    def _by_tag(self, dispatch: ByTag) -> list[Statement]:
        key, cases = literal(dispatch.key), dispatch.cases
        body: list[Statement] = [f"tag = value.get({key})"]
        if table := self._table(dispatch):
            test = f"type(tag) is str and tag in {table}"
            body.append(If(test, [f"return {table}[tag](value)"]))
            listed = f"list({table})"
        else:
            for value, case in cases:
                present = f" and {key} in value" if value is None else ""
                body.append(If(equals("tag", value) + present, self._printed(case)))
            listed = literal(tuple(value for value, _ in cases))
        if dispatch.otherwise:
            return body + self._printed(dispatch.otherwise)
        return [*body, f"raise {self._scope.call('wrong_tag', 'value', key, listed)}"]

    def _table(self, dispatch: ByTag) -> str | None:
        """The name of a dict from tags to readers, if there are many and each has one."""
        scope = self._scope
        variants = {
            value: variant
            for value, case in dispatch.cases
            if isinstance(value, str) and (variant := only_variant(case))
        }
        if not _LONGEST_CHAIN < len(variants) == len(dispatch.cases):
            return None
        words = f"{dispatch.key} {scope.plan.words_for(self._union)}"
        name = scope.new_name("by", words, constant=True)
        entries = ", ".join(
            f"{literal(t)}: {scope.reader(v)}" for t, v in variants.items()
        )
        reader = f"{scope.qualified('Reader')}[{scope.hints.written(self._hint)}]"
        scope.constants.append(f"{name}: dict[str, {reader}] = {{{entries}}}")
        return name
