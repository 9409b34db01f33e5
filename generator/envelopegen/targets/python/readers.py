"""The statements that read a JSON value as a shape."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from envelopegen.model import wording
from envelopegen.model.relations import is_free, types_of
from envelopegen.model.shapes import (
    Anything,
    Array,
    Constants,
    Field,
    JsonType,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
    Unique,
)
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.checks import checks, demands
from envelopegen.targets.python.conditions import (
    demanded_keys,
    differs,
    is_comparable,
    is_simple,
)
from envelopegen.targets.python.dispatch import Dispatch, takes_as_it_is
from envelopegen.targets.python.forms import is_tuple
from envelopegen.targets.python.scope import Lines, Scope, indent, indented, refuse_if

_OTHER_TYPE = {
    "null": "{0} is not None",
    "boolean": "type({0}) is not bool",
    "number": "not isinstance({0}, float) and type({0}) is not int",
    "string": "type({0}) is not str",
    "object": "not isinstance({0}, dict)",
    "array": "not isinstance({0}, list)",
}
_LONGEST_METHOD = 400
"""In lines. pyright refuses to analyse a `try` that is much longer."""


class Reading(NamedTuple):
    lines: Lines
    result: str
    """An expression for the value that was read."""
    raises: bool = False
    """Whether working out `result` is part of the check."""


class Attribute(NamedTuple):
    name: str
    absent: str | None


def _other_type(shape: Shape, var: str) -> str:
    kind = shape.type if isinstance(shape, Scalar) else min(types_of(shape))
    return _OTHER_TYPE[kind].format(var)


@cache
def _plain(kind: JsonType, var: str, expected: str) -> Reading:
    """Check a value's type. Most keys need no more."""
    if kind == "integer":
        wanted = f", {literal(expected)}" if expected else ""
        lines = [f"if type({var}) is not int:", f"    {var} = integer({var}{wanted})"]
    else:
        test = _OTHER_TYPE[kind].format(var)
        lines = refuse_if(test, expected or wording.TYPES[kind], var)
    return Reading(lines, var)


class Readers:
    """Small shapes are read in line. The others get a function from the scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.plan = scope.plan

    def read(self, shape: Shape, var: str, expected: str = "") -> Reading:
        if isinstance(shape, Scalar) and shape not in self.plan.remembered:
            return self._scalar(shape, var, expected)
        if isinstance(shape, Constants):
            return self._constants(shape, var)
        if isinstance(shape, Array) and not shape.prefix and not is_free(shape.items):
            kinds = [type(constraint) for constraint in shape.constraints]
            if kinds in ([], [Unique]):
                return Reading(
                    [], self._items(shape, f"unique({var})" if kinds else var), True
                )
        if not shape.constraints:
            if isinstance(shape, Anything):
                return Reading([], var)
            if takes_as_it_is(shape):
                return Reading(
                    refuse_if(
                        _other_type(shape, var),
                        expected or wording.expected(shape),
                        var,
                    ),
                    var,
                )
            if isinstance(shape, Record) and not shape.fields and not shape.patterns:
                return Reading(
                    [], f"each_value({self.scope.reader(shape.rest)}, {var})", True
                )
            if isinstance(shape, Union) and (reading := self._small_union(shape, var)):
                return reading
        return Reading([], f"{self.scope.reader(shape)}({var})", True)

    def _scalar(self, shape: Scalar, var: str, expected: str = "") -> Reading:
        typed = _plain(shape.type, var, expected)
        if not shape.constraints:
            return typed
        return Reading(typed.lines + checks(shape, var, self.scope), var)

    def _constants(self, shape: Constants, var: str) -> Reading:
        values, spelt = shape.values, literal(shape.values[:12])
        if len(values) == 1 and is_simple(values[0]):
            test, result = differs(var, values[0]), literal(values[0])
        elif 1 < len(values) < 12 and len(spelt) < 48 and is_comparable(values):
            test, result = f"{var} not in {spelt}", var
        else:
            return Reading([], f"{self.scope.reader(shape)}({var})", True)
        return Reading([f"if {test}:", f"    raise not_among({spelt}, {var})"], result)

    def _small_union(self, union: Union, var: str) -> Reading | None:
        """Read a union of plain types, or one type and null."""
        variants = union.variants
        if union.exclusive:
            return None
        expected = wording.expected(union)
        if len(variants) < 4 and all(
            isinstance(v, Scalar) and takes_as_it_is(v) for v in variants
        ):
            tests = sorted(
                {_other_type(v, var) for v in variants},
                key=lambda t: (t[:5] == "type(", t),
            )
            return Reading(refuse_if(" and ".join(tests), expected, var), var)
        others = [
            v for v in variants if types_of(v) != {"null"} or not takes_as_it_is(v)
        ]
        if len(others) != 1 or isinstance(others[0], Union):
            return None
        lines, result, _ = self.read(others[0], var, expected)
        lines = lines if result == var else [*lines, f"{var} = {result}"]
        if len(lines) == 2 and lines[0].startswith("if ") and " or " not in lines[0]:
            return Reading([f"if {var} is not None and {lines[0][3:]}", lines[1]], var)
        return Reading(
            [f"if {var} is not None:", *indented(lines)] if lines else [], var
        )

    def _items(self, array: Array, var: str) -> str:
        if array.prefix:
            readers = ", ".join(map(self.scope.reader, (*array.prefix, array.items)))
            return f"by_position({var}, {readers})"
        reader = self.scope.reader(array.items)
        return {"string": f"strings({var})", "anything": var}.get(
            reader, f"each({reader}, {var})"
        )

    def function(self, shape: Shape) -> Lines:
        """The body of the function that takes `value`."""
        if isinstance(shape, Union):
            return Dispatch(shape, self.scope).body()
        if isinstance(shape, Scalar) and shape.type == "integer":
            return [
                "number = integer(value)",
                *checks(shape, "number", self.scope),
                "return number",
            ]
        if isinstance(shape, Scalar):
            return [*self._scalar(shape, "value").lines, "return value"]
        if not isinstance(shape, Record | Array):
            return [*checks(shape, "value", self.scope), "return value"]
        lines = refuse_if(_other_type(shape, "value"), wording.expected(shape), "value")
        if isinstance(shape, Array):
            lines += checks(shape, "value", self.scope)
            return lines + (
                self._tuple(shape)
                if is_tuple(shape)
                else [f"return {self._items(shape, 'value')}"]
            )
        known = literal(tuple(shape.fields))
        if keys := demanded_keys(shape):
            return [*lines, *demands(keys, "value"), "return value"]
        blocks = [
            self._field(field, "value", "item", None) for field in _tags_first(shape)
        ]
        lines += _guarded(filter(None, blocks), 'key = ""', f"key, {known}")
        lines += checks(shape, "value", self.scope)
        return [*lines, f"return {self._rest(shape, 'value', known) or 'value'}"]

    def _tuple(self, array: Array) -> Lines:
        blocks, items = [], []
        for index, slot in enumerate(array.prefix):
            name = f"item_{index}"
            lines, result, raises = self.read(slot, name)
            # A constant stays a literal: in a variable, type checkers would widen it.
            items.append(name if raises else result)
            stored = [f"{name} = {result}"] if raises else []
            taken = f"{name} = value[index := {index}]"
            blocks.append("\n".join([taken, *lines, *stored]))
        return [
            *_guarded(blocks, "index = 0", "index"),
            f"return {', '.join(items)}" if items[1:] else f"return ({items[0]},)",
        ]

    def from_dict(
        self, record: Record, attributes: Mapping[str, Attribute]
    ) -> tuple[Lines, list[Lines]]:
        """The body of `from_dict` and, for a wide record, of the methods that it calls."""
        required = sum(field.required for field in record.fields.values())
        count = "found" if required < len(attributes) else str(required)
        start = [*_plain("object", "data", "an object").lines, "self = new(cls)"]
        blocks = [
            self._field(f, "data", "value", attributes.get(f.key))
            for f in _tags_first(record)
        ]
        groups, parts = _grouped(blocks), []
        if groups[1:]:
            count = "found"
            for group in groups:
                part = _guarded(group, 'key = ""', "key, self._KEYS")
                self.scope.mentions.add(part[-1])
                parts.append([*part, "return found"])
            guarded = [
                f"found = self.__read_{n + 1}(data, found)" for n in range(len(parts))
            ]
        else:
            guarded = _guarded(blocks, 'key = ""', "key, cls._KEYS")
        start += [f"found = {required}"] if count == "found" else []
        if rest := self._rest(record, "data", "cls._KEYS"):
            end = [
                f"self.extra = {{}}\nif len(data) != {count}:\n    self.extra = {rest}"
            ]
        else:
            rest = "unknown(data, cls._KEYS)"
            end = [f"self.extra = {{}} if len(data) == {count} else {rest}"]
        end += checks(record, "data", self.scope)
        self.scope.mentions.update(start, guarded[-1:], end)
        return [*start, *guarded, *end, "return self"], parts

    def _field(
        self, field: Field, data: str, var: str, attribute: Attribute | None
    ) -> str:
        key = literal(field.key)
        source = f"{data}[key := {key}]"
        lines, result, raises = self.read(field.shape, var)
        self.scope.mentions.update(lines, (result,))
        if lines:
            lines = [f"{var} = {source}", *lines]
        else:
            result = source.join(result.rsplit(var, 1)) if raises else source
        if attribute:
            lines.append(f"self.{attribute.name} = {result}")
        elif raises or (field.required and not lines):
            lines.append(result if raises else f"anything({source})")
        block = "\n".join(lines)
        if field.required or not block:
            return block
        if not attribute:
            return f"if {key} in {data}:\n{indent(block)}"
        otherwise = f"else:\n    self.{attribute.name} = {attribute.absent}"
        return f"if {key} in {data}:\n    found += 1\n{indent(block)}\n{otherwise}"

    def _rest(self, record: Record, data: str, known: str) -> str:
        """An expression that reads the keys which are not fields, if they need reading."""
        if record.patterns:
            pairs = ", ".join(
                f"({self.scope.pattern(pattern, record)}.search, {self.scope.reader(shape)})"
                for pattern, shape in record.patterns
            )
            return f"by_pattern({data}, {known}, {self.scope.reader(record.rest)}, {pairs})"
        if is_free(record.rest):
            return ""
        skipped = f", {known}" if record.fields else ""
        return f"each_value({self.scope.reader(record.rest)}, {data}{skipped})"


def has_attribute(field: Field) -> bool:
    return field.required or not isinstance(field.shape, Never)


def _tags_first(record: Record) -> list[Field]:
    """A wrong tag is the likeliest cause of any other fault, so it is the one to report."""
    fields = record.fields.values()
    tags = [f for f in fields if type(f.shape) is Constants and not f.shape.values[1:2]]
    return list(dict.fromkeys((*tags, *fields)) if tags else fields)


def _grouped(blocks: Iterable[str]) -> list[Lines]:
    groups: list[Lines] = []
    room = 0
    for block in filter(None, blocks):
        length = block.count("\n") + 1
        if length > room:
            groups.append([])
            room = _LONGEST_METHOD
        groups[-1].append(block)
        room -= length
    return groups


def _guarded(blocks: Iterable[str], start: str, where: str) -> Lines:
    """Run the blocks, adding to the path of any error the key or index that was being read."""
    if not (body := "\n\n".join(map(indent, blocks))):
        return []
    handler = f"except FAULTS as error:\n    raise located(error, {where}) from None"
    return [start, "try:", body, handler]
