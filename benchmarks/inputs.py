"""Seeded schemas of any size, in several shapes, and outputs of footman and Hum."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

Schema = dict[str, Any]
_WORDS = [
    "path",
    "size",
    "state",
    "owner",
    "count",
    "started",
    "digest",
    "label",
    "host",
    "port",
    "level",
    "reason",
    "branch",
    "cursor",
]


def _reference(index: int) -> Schema:
    return {"$ref": f"#/$defs/Shape{index}"}


def _record(random: Random, others: range, width: int = 8) -> Schema:
    kinds: list[Schema] = [
        {"type": "string"},
        {"type": "string"},
        {"type": "integer", "minimum": 0},
        {"type": "number"},
        {"type": "boolean"},
        {"type": ["string", "null"]},
        {"enum": random.sample(_WORDS, 3)},
        {"type": "array", "items": {"type": "string"}},
    ]
    if others:
        kinds += [
            _reference(random.choice(others)),
            {"type": "array", "items": _reference(random.choice(others))},
        ]
    keys = [
        f"{random.choice(_WORDS)}_{random.choice(_WORDS)}{n // 8 or ''}"
        for n in range(width)
    ]
    properties = {
        key: {**random.choice(kinds), "description": f"The {key} of this."}
        for key in keys
    }
    required = [key for key in properties if random.random() < 0.6]
    return {
        "type": "object",
        "description": "A report.",
        "properties": properties,
        "required": required,
    }


def _schema(shapes: list[Schema], root: Schema | None = None) -> Schema:
    every = {f"shape{index}": _reference(index) for index in range(len(shapes))}
    definitions = {f"Shape{index}": shape for index, shape in enumerate(shapes)}
    return {**(root or {"type": "object", "properties": every}), "$defs": definitions}


def usual(count: int) -> Schema:
    """Records of eight described keys, some of which refer to earlier records."""
    random = Random(count)
    return _schema([_record(random, range(index)) for index in range(count)])


def deep(count: int) -> Schema:
    """Each record leads to the next, and the last to the first."""
    random = Random(count)
    shapes = [_record(random, range(0)) for _ in range(count)]
    for index, shape in enumerate(shapes):
        shape["properties"]["next"] = _reference((index + 1) % count)
    return _schema(shapes, _reference(0))


def wide(count: int) -> Schema:
    """One record with as many keys as the others have in all."""
    return _record(Random(count), range(0), count * 8)


def unions(count: int) -> Schema:
    """One tagged union of all the records, each with an untagged one inside."""
    random = Random(count)
    shapes = [_record(random, range(0), 6) for _ in range(count)]
    for index, shape in enumerate(shapes):
        choice = {"anyOf": [_reference(random.randrange(count)) for _ in range(3)]}
        shape["properties"] |= {"kind": {"const": f"kind{index}"}, "detail": choice}
        shape["required"].append("kind")
    return _schema(shapes, {"oneOf": [_reference(index) for index in range(count)]})


def long_names(count: int) -> Schema:
    """The usual records, with keys of about sixty characters."""
    schema = usual(count)
    for index, shape in enumerate(schema["$defs"].values()):
        suffix = f"_as_the_tool_saw_it_at_the_start_of_run_{index}"
        shape["properties"] = {
            key + suffix: value for key, value in shape["properties"].items()
        }
        shape["required"] = [key + suffix for key in shape["required"]]
    return schema


SHAPES: dict[str, Callable[[int], Schema]] = {
    make.__name__: make for make in (usual, deep, wide, unions, long_names)
}


def report(rows: int) -> dict[str, Any]:
    items: list[dict[str, Any]] = []
    for n in range(rows // 2):
        common = {"address": f"check/lint#{n}", "code": 0, "duration_ms": n * 1.375}
        task = {
            "task": "lint",
            "ok": True,
            "state": "ok",
            "cancelled": False,
            "output": "done\n",
        }
        step = {
            "command": f"ruff check part{n}",
            "at_ms": 0.25,
            "stdout": "All clear\n",
            "stderr": "",
        }
        items.append(
            {
                **task,
                **common,
                "error": None,
                "thread": "worker-1",
                "thread_id": 4000 + n,
            }
        )
        items.append(
            {
                **step,
                **common,
                "audit": [["body", step["command"], 0]],
                "failed_at": None,
            }
        )
    return {"schema": 1, "total_ms": 5412.7, "items": items}


def history(count: int) -> list[dict[str, Any]]:
    kinds: list[dict[str, Any]] = [
        {"kind": "operation", "event": "run", "origin": "cli", "outcome": "success"},
        {"kind": "lifecycle", "event": "exit", "exit_code": 0, "log_cursor": 7},
    ]
    head = {
        "schema_version": 1,
        "type": "event",
        "time": "2027-01-01T10:00:00.123456789Z",
    }
    events = [
        {
            **head,
            "cursor": n,
            "name": "web",
            **kinds[n % 2],
            "operation_id": f"{n:032x}",
        }
        for n in range(count - 1)
    ]
    last = {
        "type": "metadata",
        "next_cursor": count,
        "truncated": False,
        "has_more": False,
    }
    return [*events, {"schema_version": 1, **last}]
