"""Prints the functions that check a JSON value against a shape."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from envelopegen.contract.model.facts import ALL_TYPES, size_of, types_of
from envelopegen.contract.model.shapes import (
    Array,
    Constants,
    Field,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.runtime.dispatch import ByTag, Dispatch, Try, dispatch_of
from envelopegen.runtime.shapes import TYPES, keys_only_required
from envelopegen.targets.typescript.constraints import (
    EACH_KEY,
    ConstraintChecks,
    each_index,
)
from envelopegen.targets.typescript.scope import (
    Scope,
    accepts_all,
    only_variant,
    plain_types,
    takes_as_it_is,
)
from envelopegen.targets.typescript.syntax import (
    Block,
    If,
    Statement,
    SwitchCase,
    exact,
    is_primitive,
    lines_of,
    literal,
    only_if,
    string,
)

_DECLARATIONS = {"item": "let item;", "fault": "let fault;"}
_MOST_FIELDS = 100
"""In one function. tsc refuses to analyse a very long function, and engines to optimise it."""
_MOST_CASES = 16
"""Up to this many keys, a `switch` is quicker than a set."""
_MOST_COMPARED = 4
"""More values than this are looked up in a set."""


class Function(NamedTuple):
    name: str
    body: str
    is_exported: bool = False


class Checkers:
    """Small shapes are checked in line. The others get a function from the scope."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._plan = scope, scope.plan
        self._parts: list[Function] = []
        """The functions that the current one is split into."""

    def functions(self) -> Iterator[Function]:
        scope = self._scope
        for shape in scope.unwritten():
            name = scope.checker(shape)
            is_shared = shape in self._plan.classes and not scope.module.command
            body = self._written(self._body(shape))
            if shape in self._plan.remembered:
                inner = scope.new_name(name, "afresh")
                self._parts.insert(0, Function(inner, body))
                body = self._written(
                    [f"return {scope.call('remembered', inner, 'value')};"]
                )
            yield Function(name, body, is_shared)
            yield from self._parts
            self._parts.clear()

    def _written(self, body: list[Statement]) -> str:
        variables = self._scope.variables
        declarations = [text for var, text in _DECLARATIONS.items() if var in variables]
        variables.clear()
        return "\n".join(lines_of([*declarations, *body]))

    def _body(self, shape: Shape) -> list[Statement]:
        if isinstance(shape, Union):
            return UnionChecker(shape, self._scope).body()
        if isinstance(shape, Constants):
            return [self._among(shape, "value", ""), FITS]
        if isinstance(shape, Record):
            return [*self._record(shape), FITS]
        if isinstance(shape, Array):
            return [*self._typed(shape, "value", ""), *self._items(shape), FITS]
        if isinstance(shape, Scalar):
            return [*self._typed(shape, "value", ""), FITS]
        return [*ConstraintChecks(shape, "value", "", self._scope).all(), FITS]

    def _type_check(self, shape: Shape, var: str, where: str, expected: str = "") -> If:
        json_type = shape.type if isinstance(shape, Scalar) else min(types_of(shape))
        test = type_test(json_type, var, self._scope, holds=False)
        expected = expected or TYPES.get(json_type, "an integer")
        return If(test, [self._scope.refusal(expected, var, where)])

    def _typed(
        self, shape: Shape, var: str, where: str, expected: str = ""
    ) -> list[Statement]:
        """Check a shape's one type, and then its constraints."""
        typed = self._type_check(shape, var, where, expected)
        if not shape.constraints:
            return [typed]
        return [typed, *ConstraintChecks(shape, var, where, self._scope).all()]

    def _among(self, shape: Constants, var: str, where: str) -> If:
        scope, values = self._scope, shape.values
        are_primitive = all(map(is_primitive, values))
        if are_primitive and 0 < len(values) <= _MOST_COMPARED:
            listed = literal(values)
            test = " && ".join(f"{var} !== {literal(value)}" for value in values)
        elif are_primitive:
            listed = scope.values(shape)
            test = f"!{listed}.has({var})"
        else:
            listed = scope.values(shape)
            test = f"!{scope.call('isAmong', listed, var)}"
        return If(test, [f"return {scope.call('notAmong', listed, var)}{where};"])

    def _item(self, shape: Shape, where: str, expected: str = "") -> list[Statement]:
        """Check the variable `item`, in line or by a call."""
        if isinstance(shape, Scalar) and shape not in self._plan.remembered:
            return self._typed(shape, "item", where, expected)
        if isinstance(shape, Constants):
            return [self._among(shape, "item", where)]
        if accepts_all(shape):
            return []
        if takes_as_it_is(shape):
            return [self._type_check(shape, "item", where, expected)]
        return self._scope.return_if_fault(f"{self._scope.checker(shape)}(item)", where)

    def _slot(self, shape: Shape, where: str) -> list[Statement]:
        """As `_item`, for a field or a place in a tuple. There a small union is in line too."""
        if not isinstance(shape, Union) or shape.constraints:
            return self._item(shape, where)
        scope, expected = self._scope, shape.expected()
        if plain := plain_types(shape):
            tests = (type_test(name, "item", scope, holds=False) for name in plain)
            return [If(" && ".join(tests), [scope.refusal(expected, "item", where)])]
        variant = shape.beside_null()
        if variant is None:
            return self._item(shape, where)
        body = self._item(variant, where, expected)
        return [only_if("item !== null", body)] if body else []

    def _set_item(self, source: str) -> str:
        self._scope.variables.add("item")
        return f"item = {source};"

    def _items(self, array: Array) -> list[Statement]:
        size = size_of(array)
        least, most = (size.least, size.most) if size else (0, None)
        body: list[Statement] = []
        for index, slot in enumerate(array.prefix):
            if statements := self._slot(slot, f".at({index})"):
                if index >= least:
                    statements = [only_if("item !== undefined", statements)]
                body += [self._set_item(f"value[{index}]"), *statements]
        has_more = most is None or most > len(array.prefix)
        if has_more and (statements := self._item(array.items, ".at(index)")):
            loop = each_index(len(array.prefix))
            body.append(Block(loop, [self._set_item("value[index]"), *statements]))
        return body

    def _record(self, record: Record) -> list[Statement]:
        scope = self._scope
        typed = self._type_check(record, "value", "")
        is_class = record in self._plan.classes
        if not is_class and (keys := keys_only_required(record)):
            return [
                typed,
                *ConstraintChecks(record, "value", "", scope).require_keys(keys),
            ]
        fields = self._fields(record)
        where = (
            f".within({scope.keys(record)})" if is_class and record.constraints else ""
        )
        checks, rest = ConstraintChecks(
            record, "value", where, scope
        ).all(), self._rest(record)
        return [typed, *fields, *(rest + checks if is_class else checks + rest)]

    def _fields(self, record: Record) -> list[Statement]:
        fields = record.in_order
        if len(fields) <= _MOST_FIELDS:
            return [line for field in fields for line in self._field(field, record)]
        scope, names = self._scope, []
        for start in range(0, len(fields), _MOST_FIELDS):
            group = fields[start : start + _MOST_FIELDS]
            if body := [line for field in group for line in self._field(field, record)]:
                names.append(
                    scope.new_name(scope.checker(record), f"from {group[0].key}")
                )
                self._parts.append(Function(names[-1], self._written([*body, FITS])))
        return [
            line for n in names for line in scope.return_if_fault(f"{n}(value)", "")
        ]

    def _field(self, field: Field, record: Record) -> list[Statement]:
        scope, shape = self._scope, field.shape
        if not field.required and _is_unchecked(shape):
            return []
        where = f".at({string(field.key)}, {scope.keys(record)})"
        body = self._slot(shape, where)
        if not field.required:
            body = [only_if("item !== undefined", body)]
        elif not body or not _refuses_undefined(shape):
            refusal = f"return {scope.call('missing')}{where};"
            body = [If("item === undefined", [refusal]), *body]
        return [self._set_item(scope.member("value", field.key)), *body]

    def _skipping_fields(self, record: Record) -> Statement:
        if len(record.fields) > _MOST_CASES:
            return If(f"{self._scope.keys(record)}.has(key)", ["continue;"])
        return Block(
            "switch (key)", [SwitchCase([*map(string, record.fields)], ["continue;"])]
        )

    def _rest(self, record: Record) -> list[Statement]:
        """Check the keys that are not fields."""
        if accepts_all(record.rest) and all(accepts_all(s) for _, s in record.patterns):
            return []
        scope = self._scope
        body: list[Statement] = []
        where = ".at(key)"
        if record.fields:
            body.append(self._skipping_fields(record))
            where = f".at(key, {scope.keys(record)})"
        if isinstance(record.rest, Never) and not record.patterns:
            refusal = scope.refusal(record.rest.expected(), "value[key]", where)
            return [Block(EACH_KEY, [*body, refusal])]
        body.append(self._set_item("value[key]"))
        for pattern, shape in reversed(record.patterns):
            if statements := self._item(shape, where):
                body.append(
                    only_if(f"{scope.pattern(pattern, record)}.test(key)", statements)
                )
        rest = self._item(record.rest, where)
        if rest and record.patterns:
            tests = (
                f"!{scope.pattern(p, record)}.test(key)" for p, _ in record.patterns
            )
            rest = [only_if(" && ".join(tests), rest)]
        return [Block(EACH_KEY, [*body, *rest])]


def _is_unchecked(shape: Shape) -> bool:
    if isinstance(shape, Union) and not shape.constraints:
        shape = shape.beside_null() or shape
    return accepts_all(shape)


def _refuses_undefined(shape: Shape) -> bool:
    """Whether its check starts with the type, and so reports a missing key as missing."""
    if isinstance(shape, Scalar | Constants | Record | Array):
        return True
    return not shape.constraints and types_of(shape) != ALL_TYPES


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
    """Prints a union's dispatch as the body of a function that takes `value`."""

    def __init__(self, union: Union, scope: Scope) -> None:
        self._union, self._scope = union, scope
        self._checks = ConstraintChecks(union, "value", "", scope)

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
        cases: list[SwitchCase] = []
        for value, case in dispatch.cases.values():
            labels, body = [exact(value)], self._printed(case)
            if cases and cases[-1].body == body:
                labels = [*cases.pop().labels, *labels]
            cases.append(SwitchCase(labels, body))
        values = [value for value, _ in dispatch.cases.values()]
        switch = Block(f"switch ({self._scope.compared(tag, values)})", cases)
        if dispatch.otherwise:
            return [switch, *self._printed(dispatch.otherwise)]
        fault = self._scope.call("notAmong", literal(values), tag)
        return [switch, f"return {fault}.at({string(dispatch.key)});"]
