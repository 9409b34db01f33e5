"""Prints the code that reads a JSON value as a shape."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from envelopegen.contract.fitting import wording
from envelopegen.contract.model.facts import (
    has_only_rest,
    is_free,
    is_scalar,
    keys_only_required,
    types_of,
)
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Constants,
    Field,
    Record,
    Scalar,
    Shape,
    Union,
    Unique,
)
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.checks import RequireKeys, fields_in_order
from envelopegen.targets.plan.dispatch import (
    plain_types,
    takes_as_it_is,
    variant_beside_null,
)
from envelopegen.targets.plan.types import is_tuple
from envelopegen.targets.python.checks import checks, printed
from envelopegen.targets.python.conditions import differs, is_like_a_bool
from envelopegen.targets.python.scope import Scope, is_plain_scalar
from envelopegen.targets.python.statements import If, Statement, lines_of, only_if
from envelopegen.targets.python.unions import UnionReader

_LACKS_TYPE = {
    "number": "not isinstance({0}, float) and type({0}) is not int",
    "null": "{0} is not None",
    "boolean": "type({0}) is not bool",
    "string": "type({0}) is not str",
    "object": "not isinstance({0}, dict)",
    "array": "not isinstance({0}, list)",
}
_LONGEST_METHOD = 400
"""In lines. pyright refuses to analyse a `try` that is much longer."""


class InLine(NamedTuple):
    """Statements that check a variable, and an expression for the value that was read."""

    statements: Sequence[Statement]
    result: str


class Attribute(NamedTuple):
    name: str
    absent: str | None
    """What it holds if the key is absent. Nothing for a required key."""


class Readers:
    """Small shapes are read in line. The others get a function from the scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.plan = scope.plan
        self._type_check = cache(self._new_type_check)  # most keys need no more

    def _new_type_check(self, json_type: str, var: str, expected: str) -> If:
        if json_type == "integer":
            wanted = [literal(expected)] if expected else []
            convert = f"{var} = {self.scope.call('integer', var, *wanted)}"
            return If(f"type({var}) is not int", [convert])
        test = _LACKS_TYPE[json_type].format(var)
        return self.scope.refuse_if(test, expected or wording.TYPES[json_type], var)

    def _in_line(self, shape: Shape, var: str, expected: str = "") -> InLine | None:
        """Nothing if the shape is read by a call."""
        if isinstance(shape, Scalar) and shape not in self.plan.remembered:
            return InLine(self._scalar(shape, var, expected), var)
        if isinstance(shape, Constants):
            return self._constants(shape, var)
        if shape.constraints:
            return None
        if isinstance(shape, Anything):
            return InLine([], var)
        if takes_as_it_is(shape):
            return InLine([self._type_check(min(types_of(shape)), var, expected)], var)
        return self._small_union(shape, var) if isinstance(shape, Union) else None

    def _by_call(self, shape: Shape, source: str) -> str:
        """An expression that reads the value of another expression."""
        scope = self.scope
        if isinstance(shape, Array) and not shape.prefix and not is_free(shape.items):
            kinds = [type(constraint) for constraint in shape.constraints]
            if kinds in ([], [Unique]):
                return self._items(
                    shape, scope.call("unique", source) if kinds else source
                )
        if isinstance(shape, Record) and has_only_rest(shape):
            return scope.call("each_value", scope.reader(shape.rest), source)
        return f"{scope.reader(shape)}({source})"

    def _into(self, shape: Shape, var: str, expected: str = "") -> InLine:
        """Read a variable, in line or by a call whose result it then holds."""
        in_line = self._in_line(shape, var, expected)
        return in_line or InLine([f"{var} = {self._by_call(shape, var)}"], var)

    def _scalar(self, shape: Scalar, var: str, expected: str = "") -> list[Statement]:
        typed = self._type_check(shape.type, var, expected)
        return (
            [typed, *checks(shape, var, self.scope)] if shape.constraints else [typed]
        )

    def _constants(self, shape: Constants, var: str) -> InLine | None:
        values, spelt = shape.values, literal(shape.values[:12])
        # Python's `in` gives JSON's answer for these, with nothing to convert.
        are_comparable = all(v is None or isinstance(v, str) for v in values)
        if len(values) == 1 and is_scalar(values[0]):
            test, result = differs(var, values[0]), literal(values[0])
        elif 1 < len(values) < 12 and len(spelt) < 48 and are_comparable:
            test, result = f"{var} not in {spelt}", var
        else:
            return None
        refusal = f"raise {self.scope.call('not_among', spelt, var)}"
        return InLine([If(test, [refusal], has_or=is_like_a_bool(values[0]))], result)

    def _small_union(self, union: Union, var: str) -> InLine | None:
        """Read a union of plain types, or one type and null."""
        expected = wording.expected(union)
        if plain := plain_types(union):
            tests = (t.format(var) for name, t in _LACKS_TYPE.items() if name in plain)
            return InLine(
                [self.scope.refuse_if(" and ".join(tests), expected, var)], var
            )
        variant = variant_beside_null(union)
        if variant is None:
            return None
        body, result = self._into(variant, var, expected)
        if result != var:
            body = [*body, f"{var} = {result}"]
        return InLine([only_if(f"{var} is not None", body)] if body else [], var)

    def _items(self, array: Array, source: str) -> str:
        scope = self.scope
        if array.prefix:
            readers = map(scope.reader, (*array.prefix, array.items))
            return scope.call("by_position", source, *readers)
        if is_free(array.items):
            return source
        if is_plain_scalar(array.items, "string"):
            return scope.call("strings", source)
        return scope.call("each", scope.reader(array.items), source)

    def function(self, shape: Shape) -> list[str]:
        """The body of the function that takes `value`."""
        return lines_of(self._function(shape))

    def _function(self, shape: Shape) -> list[Statement]:
        scope = self.scope
        if isinstance(shape, Union):
            return UnionReader(shape, scope).body()
        if isinstance(shape, Scalar) and shape.type == "integer":
            convert = f"number = {scope.call('integer', 'value')}"
            return [convert, *checks(shape, "number", scope), "return number"]
        if isinstance(shape, Scalar):
            return [*self._scalar(shape, "value"), "return value"]
        if not isinstance(shape, Record | Array):
            return [*checks(shape, "value", scope), "return value"]
        body: list[Statement] = [self._type_check(min(types_of(shape)), "value", "")]
        if isinstance(shape, Array):
            body += checks(shape, "value", scope)
            if is_tuple(shape):
                return [*body, *self._tuple(shape)]
            return [*body, f"return {self._items(shape, 'value')}"]
        if keys := keys_only_required(shape):
            demands = printed(RequireKeys(keys), shape, "value", scope)
            return [*body, *demands, "return value"]
        known = literal(tuple(shape.fields))
        blocks = [self._field(f, "value", "item", None) for f in fields_in_order(shape)]
        body += self._guarded(blocks, 'key = ""', "key", known)
        body += checks(shape, "value", scope)
        return [*body, f"return {self._rest(shape, 'value', known) or 'value'}"]

    def _tuple(self, array: Array) -> list[str]:
        blocks, items = [], []
        for index, slot in enumerate(array.prefix):
            name = f"item_{index}"
            # A constant stays a literal: in a variable, type checkers would widen it.
            statements, result = self._into(slot, name)
            items.append(result)
            taken = f"{name} = value[index := {index}]"
            blocks.append(lines_of([taken, *statements], "    "))
        result = ", ".join(items) if len(items) > 1 else f"({items[0]},)"
        return [*self._guarded(blocks, "index = 0", "index"), f"return {result}"]

    def from_dict(
        self, record: Record, attributes: Mapping[str, Attribute]
    ) -> tuple[list[str], list[list[str]]]:
        """The body of `from_dict` and, for a wide record, of the methods that it calls."""
        scope = self.scope
        required = sum(field.required for field in record.fields.values())
        blocks = [
            self._field(field, "data", "value", attributes.get(field.key))
            for field in fields_in_order(record)
        ]
        groups, parts = _grouped(blocks), []
        body = lines_of([self._type_check("object", "data", "")])
        body.append(f"self = {scope.call('new', 'cls')}")
        count = str(required)
        if required < len(attributes) or len(groups) > 1:
            body.append(f"found = {required}")
            count = "found"
        if len(groups) > 1:
            for number, group in enumerate(groups, 1):
                guarded = self._guarded(group, 'key = ""', "key", "self._KEYS")
                parts.append([*guarded, "return found"])
                body.append(f"found = self.__read_{number}(data, found)")
        else:
            body += self._guarded(blocks, 'key = ""', "key", "cls._KEYS")
        end: list[Statement]
        if rest := self._rest(record, "data", "cls._KEYS"):
            end = [
                "self.extra = {}",
                If(f"len(data) != {count}", [f"self.extra = {rest}"]),
            ]
        else:
            rest = scope.call("unknown", "data", "cls._KEYS")
            end = [f"self.extra = {{}} if len(data) == {count} else {rest}"]
        body += lines_of(end)
        if record.constraints:
            whole = lines_of(checks(record, "data", scope), "    ")
            body += self._try(whole, scope.call("in_record", "error", "cls._KEYS"))
        return [*body, "return self"], parts

    def _field(
        self, field: Field, data: str, var: str, attribute: Attribute | None
    ) -> list[str]:
        """The lines that read one key, inside a `try`."""
        key = literal(field.key)
        source = f"{data}[key := {key}]"
        in_line = self._in_line(field.shape, var)
        body: list[Statement] = []
        if in_line is None:
            result = self._by_call(field.shape, source)
        elif in_line.statements:
            body, result = [f"{var} = {source}", *in_line.statements], in_line.result
        else:
            result = source
        if attribute:
            body.append(f"self.{attribute.name} = {result}")
        elif in_line is None:
            body.append(result)
        elif field.required and not body:
            body.append(self.scope.call("anything", source))
        if attribute and not field.required:
            absent = f"self.{attribute.name} = {attribute.absent}"
            body = [If(f"{key} in {data}", ["found += 1", *body], [absent])]
        elif body and not field.required:
            body = [If(f"{key} in {data}", body)]
        return lines_of(body, "    ")

    def _rest(self, record: Record, data: str, known: str) -> str:
        """An expression that reads the keys which are not fields, if they need reading."""
        scope = self.scope
        if record.patterns:
            pairs = [
                f"({scope.pattern(pattern, record)}.search, {scope.reader(shape)})"
                for pattern, shape in record.patterns
            ]
            rest = scope.reader(record.rest)
            return scope.call("by_pattern", data, known, rest, *pairs)
        if is_free(record.rest):
            return ""
        skipped = [known] if record.fields else []
        return scope.call("each_value", scope.reader(record.rest), data, *skipped)

    def _guarded(self, blocks: list[list[str]], start: str, *where: str) -> list[str]:
        """Run the blocks. An error's path gains the key or index that was being read."""
        lines = []
        for block in filter(None, blocks):
            lines += [*block, ""]
        if not lines:
            return []
        located = self.scope.call("located", "error", *where)
        return [start, *self._try(lines[:-1], located)]

    def _try(self, lines: list[str], error: str) -> list[str]:
        handler = f"except {self.scope.runtime('FAULTS')} as error:"
        return ["try:", *lines, handler, f"    raise {error} from None"]


def _grouped(blocks: list[list[str]]) -> list[list[list[str]]]:
    """Share the blocks out among methods that are not too long."""
    groups: list[list[list[str]]] = []
    room = 0
    for block in filter(None, blocks):
        if len(block) > room:
            groups.append([])
            room = _LONGEST_METHOD
        groups[-1].append(block)
        room -= len(block)
    return groups
