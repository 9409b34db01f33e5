"""Picks a union's variant: by JSON type, then by tag, then by which keys are present.

Each step only rules out variants that cannot fit, so trying the ones that are left, the
last resort, always gives the verdict that trying them all would.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from envelopegen.model import wording
from envelopegen.model.conform import shapes_of_key
from envelopegen.model.relations import ALL_TYPES, is_bare, is_free, tags, types_of
from envelopegen.model.shapes import (
    Constants,
    Never,
    Record,
    Scalar,
    Shape,
    Union,
    leaves,
)
from envelopegen.runtime._values import identity
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.checks import checks
from envelopegen.targets.python.conditions import equals, is_simple
from envelopegen.targets.python.scope import Lines, Scope, indented, refuse_if

_TESTS = {
    "object": "isinstance(value, dict)",
    "array": "isinstance(value, list)",
    "string": "type(value) is str",
    "number": "type(value) is int or isinstance(value, float)",
    "boolean": "type(value) is bool",
    "null": "value is None",
}
_CHAIN = 12
"""More tags than this are looked up in a table."""
_UNTAGGED = 2
_BY_PRESENCE = 5


def takes_as_it_is(shape: Shape) -> bool:
    """Whether a value of the right JSON type is the result. An integer may come as 1.0."""
    if isinstance(shape, Scalar) and shape.type == "integer":
        return False
    return is_bare(shape) or is_free(shape)


class Dispatch:
    def __init__(self, union: Union, scope: Scope) -> None:
        self.union = union
        self.scope = scope
        self.hint = scope.returns(union)

    def body(self) -> Lines:
        union = self.union
        by_type: dict[str, list[Shape]] = {kind: [] for kind in _TESTS}
        for variant in union.variants:
            for name in {"number" if t == "integer" else t for t in types_of(variant)}:
                by_type[name].append(variant)
        by_type = {kind: variants for kind, variants in by_type.items() if variants}
        lines = checks(union, "value", self.scope)
        expected = wording.expected(union)
        if list(by_type) == ["object"]:
            lines += refuse_if(f"not {_TESTS['object']}", expected, "value")
            return lines + self._objects(by_type["object"], ())
        complete = types_of(union) == ALL_TYPES
        for kind, variants in by_type.items():
            if len(variants) > 1 or not takes_as_it_is(variants[0]):
                chosen = (
                    self._objects(variants, ())
                    if kind == "object"
                    else self._try(variants)
                )
            elif complete:
                continue
            else:
                chosen = ["return value"]
            lines += [f"if {_TESTS[kind]}:", *indented(chosen)]
        if complete:
            return [*lines, self._trusted("value")]
        return [*lines, f"raise mismatch({literal(expected)}, value)"]

    def _trusted(self, expression: str) -> str:
        """Return an expression that type checkers know only as Any."""
        if self.hint in ("Any", "object"):
            return f"return {expression}"
        return f"return cast({literal(self.hint)}, {expression})"

    def _try(self, variants: Sequence[Shape]) -> Lines:
        readers = ", ".join(map(self.scope.reader, variants))
        if len(variants) > 1:
            trial = "one_of" if self.union.exclusive else "any_of"
            return [self._trusted(f"{trial}(value, {readers})")]
        if (
            isinstance(variants[0], Constants)
            or self.scope.returns(variants[0]) == "Any"
        ):
            return [self._trusted(f"{readers}(value)")]
        return [f"return {readers}(value)"]

    def _objects(self, variants: Sequence[Shape], used: tuple[str, ...]) -> Lines:
        if len(variants) == 1:
            return self._try(variants)
        key = _best_tag(variants, used) if len(used) < 3 else None
        if key is None:
            return self._by_presence(variants) + self._try(variants)
        groups: dict[object, tuple[Any, list[Shape]]] = {}
        untagged = [variant for variant in variants if _fixed(variant, key) is None]
        for variant in variants:
            for value in _fixed(variant, key) or ():
                groups.setdefault(identity(value), (value, []))[1].append(variant)
        lines = [f"tag = value.get({literal(key)})"]
        if (
            not untagged
            and len(groups) > _CHAIN
            and all(isinstance(v, str) and len(g) == 1 for v, g in groups.values())
        ):
            table = self.scope.new_name(
                "by", f"{key} {self.scope.words_for(self.union)}", constant=True
            )
            entries = ", ".join(
                f"{literal(v)}: {self.scope.reader(g[0])}" for v, g in groups.values()
            )
            self.scope.constants.append(
                f"{table}: dict[str, _runtime.Reader[{self.hint}]] = {{{entries}}}"
            )
            lines += [
                f"if type(tag) is str and tag in {table}:",
                f"    return {table}[tag](value)",
            ]
            listed = f"list({table})"
        else:
            for value, group in groups.values():
                present = f" and {literal(key)} in value" if value is None else ""
                rivals = group if self.union.exclusive else dict.fromkeys(group)
                chosen = self._objects([*rivals, *untagged], (*used, key))
                lines += [f"if {equals('tag', value)}{present}:", *indented(chosen)]
            listed = literal(tuple(value for value, _ in groups.values()))
        if others := [variant for variant in variants if tags(variant, key) is None]:
            return lines + self._objects(others, (*used, key))
        return [*lines, f"raise wrong_tag(value, {literal(key)}, {listed})"]

    def _by_presence(self, variants: Sequence[Shape]) -> Lines:
        records = [variant for variant in variants if isinstance(variant, Record)]
        if len(records) < len(variants) or len(records) > _BY_PRESENCE:
            return []
        lines: Lines = []
        for index, record in enumerate(records):
            others = records[:index] + records[index + 1 :]
            clauses = [_rules_out(other, record) for other in others]
            if all(clauses):
                # Without a key of its own, the output may be another variant, damaged.
                own = next(
                    (
                        k
                        for k in _required(record)
                        if all(k not in o.fields for o in others)
                    ),
                    None,
                )
                clauses[:0] = [] if own is None else [f"{literal(own)} in value"]
                lines += [
                    f"if {' and '.join(dict.fromkeys(clauses))}:",
                    *indented(self._try([record])),
                ]
        return lines


def _required(record: Record) -> list[str]:
    return [key for key, field in record.fields.items() if field.required]


def _rules_out(other: Record, record: Record) -> str:
    """A test that `other` cannot fit, which a value of `record` is likely to pass."""
    for key in _required(record):
        if any(isinstance(shape, Never) for shape in shapes_of_key(other, key)):
            return f"{literal(key)} in value"
    missing = sorted(_required(other), key=lambda key: key in record.fields)
    own = set(_required(record))
    return next(
        (f"{literal(key)} not in value" for key in missing if key not in own), ""
    )


def _fixed(variant: Shape, key: str) -> list[Any] | None:
    """The values that a key may have if it is present, where they are few and simple."""
    values: dict[object, Any] = {}
    for leaf in leaves(variant):
        if "object" in types_of(leaf):
            field = leaf.fields.get(key) if isinstance(leaf, Record) else None
            if not field or not isinstance(field.shape, Constants):
                return None
            values |= {identity(value): value for value in field.shape.values}
    return list(values.values()) if all(map(is_simple, values.values())) else None


def _best_tag(variants: Sequence[Shape], used: tuple[str, ...]) -> str | None:
    """The key whose fixed values leave the fewest variants to choose from."""
    sample = [
        leaf
        for v in variants[: _UNTAGGED + 1]
        for leaf in leaves(v)
        if isinstance(leaf, Record)
    ]
    keys = {
        k: None
        for r in sample
        for k, f in r.fields.items()
        if isinstance(f.shape, Constants) and k not in used
    }
    best, fewest = None, len(variants)
    for key in keys:
        each = [_fixed(variant, key) for variant in variants]
        counts: dict[object, int] = {}
        for value in (identity(value) for values in each for value in values or ()):
            counts[value] = counts.get(value, 0) + 1
        untagged = each.count(None)
        left = max(counts.values(), default=len(variants)) + untagged
        if untagged <= _UNTAGGED and left < fewest and len(counts) <= 4 * len(variants):
            best, fewest = key, left
    return best
