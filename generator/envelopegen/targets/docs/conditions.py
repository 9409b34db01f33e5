"""Puts tests on an object in words: "`ok` is `false` and `error` is present"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from envelopegen.model.relations import is_free
from envelopegen.model.shapes import (
    Anything,
    Choice,
    Constants,
    Field,
    Never,
    Not,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.targets.docs.markdown import as_json, code, literal
from envelopegen.targets.docs.speech import Words, both, bracketed, either, phrase

_DEEPEST = 3
_MOST_PARTS = 8
"""A test with more keys, values or branches is too long for a sentence."""


def step(key: str) -> str:
    """How a path goes on to a key."""
    is_plain = key.strip("$@").replace("-", "_").isidentifier()
    return f".{key}" if is_plain else f"[{as_json(key)}]"


def path_code(path: str) -> str:
    return code(path.removeprefix("."))


def key_is(path: str, values: Iterable[Any]) -> Words:
    return phrase("key_is", key=path_code(path), value=either(map(literal, values)))


def key_present(path: str) -> Words:
    return phrase("key_present", key=path_code(path))


def as_record(shape: Shape | None) -> Record | None:
    """What a shape says of objects, if it says nothing of other types."""
    if isinstance(shape, Union) and shape.implicit:
        shape = shape.variants[0]
    return shape if isinstance(shape, Record) else None


def only_required(shape: Shape | None) -> list[str]:
    """The keys of a test that asks for nothing but their presence."""
    record = as_record(shape)
    if not record or record.constraints or record.patterns or not is_free(record.rest):
        return []
    fields = record.fields.values()
    return [*record.fields] * all(f.required and is_free(f.shape) for f in fields)


def ruled_out(constraint: object) -> list[str]:
    """The keys that a constraint forbids, if that is all that it does."""
    if not isinstance(constraint, Not):
        return []
    tests: Sequence[Shape] = [constraint.shape]
    inner = as_record(constraint.shape) or constraint.shape
    if len(inner.constraints) == 1 and not getattr(inner, "fields", None):
        choice = inner.constraints[0]
        if isinstance(choice, Choice) and not choice.exclusive:
            tests = choice.shapes
    each = [only_required(test) for test in tests]
    return [keys[0] for keys in each] if all(len(k) == 1 for k in each) else []


def forbidden_keys(record: Record) -> set[str]:
    never = {k for k, field in record.fields.items() if isinstance(field.shape, Never)}
    return never.union(*map(ruled_out, record.constraints))


def condition(
    test: Shape, subject: Shape | None, path: str = "", depth: int = _DEEPEST
) -> Words | None:
    """Say what a test asks of a subject, or nothing if a sentence cannot say all of it."""
    record = as_record(test)
    if not depth or len(test.constraints) > _MOST_PARTS:
        return None
    if record and (
        record.patterns or not is_free(record.rest) or len(record.fields) > _MOST_PARTS
    ):
        return None
    if not record and not isinstance(test, Anything):
        return None
    known = subject.fields if isinstance(subject, Record) else {}
    clauses: list[Words | None] = [
        _clause(field, known.get(key), path + step(key), depth)
        for key, field in (record.fields.items() if record else ())
    ]
    for constraint in (record or test).constraints:
        if keys := ruled_out(constraint):
            clauses += [_key_absent(path + step(key)) for key in keys]
        elif isinstance(constraint, Choice) and len(constraint.shapes) <= _MOST_PARTS:
            each = [condition(s, subject, path, depth - 1) for s in constraint.shapes]
            said = [bracketed(words) for words in each if words]
            is_said = len(said) == len(each) and not constraint.exclusive
            clauses.append(either(said) if is_said else None)
        else:
            return None
    if None in clauses:
        return None
    parts = [clause for clause in clauses if clause]
    return both(map(bracketed, parts)) if len(parts) > 1 else both(parts)


def _key_absent(path: str) -> Words:
    return phrase("key_absent", key=path_code(path))


def _clause(field: Field, known: Field | None, path: str, depth: int) -> Words | None:
    shape = field.shape
    words: Words | None
    if is_free(shape):
        return key_present(path) if field.required else ""
    if isinstance(shape, Never):
        return _key_absent(path)
    if value := simple_value(shape):
        words = phrase("key_is", key=path_code(path), value=value)
    elif isinstance(shape, Anything) and len(shape.constraints) == 1:
        other = shape.constraints[0]
        value = simple_value(other.shape) if isinstance(other, Not) else None
        words = value and phrase("key_is_not", key=path_code(path), value=value)
    else:
        words = (
            condition(shape, known.shape if known else None, path, depth - 1) or None
        )
    is_sure = field.required or (known and known.required)
    return either([words, _key_absent(path)]) if words and not is_sure else words


def simple_value(shape: Shape) -> Words | None:
    """Name a few fixed values, or a type with no constraint."""
    if isinstance(shape, Constants) and 0 < len(shape.values) <= _MOST_PARTS:
        return either(map(literal, shape.values))
    if isinstance(shape, Scalar) and not shape.constraints:
        return code("null") if shape.type == "null" else shape.type
    return None
