"""Writes a module's shapes as the data that the runtime's `shapes.js` describes."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from envelopegen.contract.graphs import components, explored
from envelopegen.contract.model.facts import conditions, neighbours
from envelopegen.contract.model.shapes import (
    Anything,
    Array,
    Bound,
    Choice,
    Conditional,
    Constants,
    Constraint,
    Contains,
    Cover,
    KeyNames,
    Matches,
    MultipleOf,
    Not,
    Record,
    Scalar,
    Shape,
    Size,
    Unevaluated,
    Union,
)
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.runtime import shapes as engine
from envelopegen.runtime.dispatch import ByTag, Dispatch, Try, dispatch_of
from envelopegen.runtime.errors import spell_choice
from envelopegen.runtime.shapes import condition, is_free, keys_only_required
from envelopegen.targets.plan.types import is_tuple
from envelopegen.targets.typescript.scope import Scope
from envelopegen.targets.typescript.syntax import (
    enclosed,
    exact,
    literal,
    regular_expression,
)

Members = dict[str, Any]
"""An object to write. A member that is None is left out."""


class Code(NamedTuple):
    text: str


class ByValue(NamedTuple):
    """A `Map`."""

    pairs: list[list[Any]]


class Declarations:
    """A shape that has a type's name, or several uses, gets a constant. Others are in line."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._plan = scope, scope.plan
        self._names = scope.shapes
        self._declared: set[Shape] = set()

    def statements(self) -> list[str]:
        """Each constant follows those that it uses, unless they use each other."""
        statements = []
        for shape in self._constants():
            is_shared = shape in self._plan.classes and not self._scope.module.command
            head = f"{'export ' if is_shared else ''}const {self._names[shape]} = "
            statements.append(self._object(self._members(shape), 0, head) + ";")
            self._declared.add(shape)
        return statements

    def _constants(self) -> list[Shape]:
        scope = self._scope

        def own_neighbours(shape: Shape) -> list[Shape]:
            return [part for part in neighbours(shape) if not scope.is_imported(part)]

        edges = explored(list(self._names), own_neighbours)
        uses = Counter(part for parts in edges.values() for part in parts)
        groups = components(edges, edges.__getitem__)
        for group in groups:
            for shape in group:
                is_reused = shape.defined or uses[shape] > 1
                is_small = not (shape.constraints or neighbours(shape))
                if shape in self._plan.names or (is_reused and not is_small):
                    scope.shape(shape)
                if len(group) > 1 or shape in edges[shape]:
                    # A getter must give the same objects each time.
                    for part in shape, *_in_lists(shape):
                        scope.shape(part)
        return [shape for group in groups for shape in group if shape in self._names]

    def _is_ahead(self, value: Any) -> bool:
        """Whether a member names a constant that does not exist yet."""
        if isinstance(value, list):
            return any(map(self._is_ahead, value))
        is_named = isinstance(value, Shape) and value in self._names
        return is_named and value not in self._declared

    def _object(self, members: Members, indent: int, head: str = "") -> str:
        written = [
            (
                f"get {key}() {{ return {self._value(value, indent + 2)}; }}"
                if self._is_ahead(value)
                else self._value(value, indent + 2, f"{key}: ")
            )
            for key, value in members.items()
            if value is not None
        ]
        return enclosed(head + "{", written, "}", indent) if written else head + "{}"

    def _value(self, value: Any, indent: int, head: str = "") -> str:
        if isinstance(value, Shape):
            if value in self._names or self._scope.is_imported(value):
                return head + self._scope.shape(value)
            value = self._members(value)
        if isinstance(value, dict):
            return self._object(value, indent, head)
        if isinstance(value, list):
            items = [self._value(item, indent + 2) for item in value]
            return enclosed(head + "[", items, "]", indent)
        if isinstance(value, ByValue):
            return self._value(value.pairs, indent, f"{head}new Map(") + ")"
        return head + (value.text if isinstance(value, Code) else literal(value))

    def _members(self, shape: Shape) -> Members:
        checks = [self._constraint(check, shape) for check in shape.constraints]
        rereads = shape in self._plan.remembered
        more = {"constraints": checks or None, "rereads": rereads or None}
        return self._type(shape) | more

    def _type(self, shape: Shape) -> Members:
        match shape:
            case Scalar():
                return {"type": shape.type}
            case Constants():
                values = [Code(literal(value)) for value in shape.values]
                return {"type": "constants", "values": values}
            case Array():
                return {
                    "type": "array",
                    "prefix": list(shape.prefix) or None,
                    "items": None if is_free(shape.items) else shape.items,
                    "isTuple": is_tuple(shape) or None,
                }
            case Record():
                return self._record(shape)
            case Union():
                return _union(shape)
        return {"type": "any" if isinstance(shape, Anything) else "never"}

    def _record(self, record: Record) -> Members:
        fields = [
            {"key": field.key, "required": field.required or None, "shape": field.shape}
            for field in record.in_order
        ]
        patterns = [
            {"pattern": self._pattern(pattern), "shape": shape}
            for pattern, shape in record.patterns
        ]
        return {
            "type": "object",
            "name": self._plan.names[record] if record in self._plan.classes else None,
            "fields": fields or None,
            "patterns": patterns or None,
            "rest": None if is_free(record.rest) else record.rest,
        }

    def _pattern(self, pattern: Pattern) -> Code:
        native = regular_expression(pattern)
        if pattern.slow_from is None:
            return Code(native)
        linear = self._scope.runtime("LinearPattern")
        return Code(f"/* @__PURE__ */ new {linear}({native}, {pattern.slow_from})")

    def _constraint(self, constraint: Constraint, host: Shape) -> Members:
        match constraint:
            case Conditional(test=test, then=then, otherwise=otherwise):
                branches = {"then": then, "otherwise": otherwise}
                words = condition(test) or None
                return {"check": "if", "test": test, "when": words, **branches}
            case Choice():
                return _choice(constraint, host)
            case KeyNames(shape=shape):
                return {"check": "keyNames", "shape": shape}
            case Unevaluated(cover=cover, shape=shape):
                members = {"cover": self._cover(cover), "shape": shape}
                return {"check": "unevaluated", **members}
        return self._simple(constraint) | {"expected": constraint.expected(host)}

    def _simple(self, constraint: Constraint) -> Members:
        match constraint:
            case Bound():
                return {"check": constraint.operator, "limit": constraint.limit}
            case MultipleOf():
                return {"check": "multiple", "step": constraint.step}
            case Size(least=least, most=most):
                return {"check": "size", "least": least, "most": most}
            case Contains(shape=shape, least=least, most=most):
                count = {"least": least, "most": most}
                return {"check": "contains", "shape": shape, **count}
            case Matches():
                return {
                    "check": "matches",
                    "pattern": self._pattern(constraint.pattern),
                }
            case Not():
                return {"check": "not", "shape": constraint.shape}
        return {"check": "unique"}

    def _cover(self, cover: Cover) -> Members:
        members = {
            "everything": cover.everything,
            "keys": list(cover.keys),
            "patterns": list(map(self._pattern, cover.patterns)),
            "prefix": cover.prefix,
            "contains": list(cover.contains),
            "branches": [
                {"test": test, "passes": passes, "cover": self._cover(more)}
                for test, passes, more in cover.branches
            ],
        }
        return {key: value for key, value in members.items() if value}


def _in_lists(shape: Shape) -> list[Shape]:
    listed = shape.prefix if isinstance(shape, Array) else ()
    listed = shape.variants if isinstance(shape, Union) else listed
    return [*listed, *conditions(shape)]


def _choice(choice: Choice, host: Shape) -> Members:
    only = choice.shapes[0] if len(choice.shapes) == 1 else None
    members = {"check": "choice", "shape": only or _union(choice.union)}
    each = [keys_only_required(shape) for shape in choice.shapes]
    if not isinstance(host, Record) or any(len(keys) != 1 for keys in each):
        return members
    keys = [key for (key,) in each]
    how_many = "exactly" if choice.exclusive else "at least"
    expected = f"{how_many} one of the keys {spell_choice(keys)}"
    return members | {"keys": keys, "expected": expected}


def _union(union: engine.Union) -> Members:
    indexes = {variant: index for index, variant in enumerate(union.variants)}

    def written(step: Dispatch) -> Any:
        if isinstance(step, Try):
            return [indexes[variant] for variant in step.variants]
        otherwise = step.otherwise and written(step.otherwise)
        if isinstance(step, ByTag):
            cases = [[Code(exact(v)), written(case)] for v, case in step.cases.values()]
            return {"tag": step.key, "cases": ByValue(cases), "otherwise": otherwise}
        for tests, record in reversed(step.cases):
            otherwise = {
                "has": [key for key, present in tests if present] or None,
                "lacks": [key for key, present in tests if not present] or None,
                "variant": indexes[record],
                "otherwise": otherwise,
            }
        return otherwise

    of_objects = dispatch_of(union).get("object")
    dispatch = written(of_objects) if of_objects else None
    return {
        "type": "union",
        "variants": list(union.variants),
        "exclusive": union.exclusive or None,
        "dispatch": dispatch if isinstance(dispatch, dict) else None,
    }
