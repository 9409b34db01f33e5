"""YAML text as JSON values, by the YAML 1.2 core schema, with anchors and merge keys.

Values are built from the parser's events, since its own composer recurses without limit
and resolves scalars as YAML 1.1 does, where `no` is false and `2027-01-01` a date.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from envelopegen.findings import Finding, InputError, Place, Steps, spot
from envelopegen.read import limits
from envelopegen.runtime._errors import spell

_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_ODD_SPACE = re.compile("(?:^ *|:)\xa0")
_CORE = "tag:yaml.org,2002:"
_CORE_TAGS = {
    _CORE + name for name in ("str", "int", "float", "bool", "null", "map", "seq")
}


def _events(text: str) -> Iterator[Any]:
    return yaml.parse(text, Loader=yaml.CBaseLoader)


def load(text: str, path: Path) -> Any:
    try:
        return _Builder(text, path).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        cause = " ".join(filter(None, (error.problem, error.context)))
        lines = text.split("\n")[max(line - 2, 0) : line]
        if "\t" in lines[-1][:column]:
            cause = "it cannot be indented with tabs"
        elif any(map(_ODD_SPACE.search, lines)):
            cause = "a no-break space stands here or on the line above"
        place = spot(path, line, column)
    except yaml.reader.ReaderError as error:
        cause = "it cannot hold control characters"
        place = spot(path, text.encode().count(b"\n", 0, error.position) + 1)
    raise InputError(Finding("syntax", f"This is not valid YAML: {cause}.", place))


class _Builder:
    def __init__(self, text: str, path: Path) -> None:
        self.events = _events(text)
        self.path = path
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self.size = self.aliased = self.deepest = 0
        self.duplicates: list[Finding] = []

    def place(self, event: Any) -> Place:
        return spot(self.path, event.start_mark.line + 1, event.start_mark.column + 1)

    def refuse(self, message: str, event: Any, rule: str = "syntax") -> InputError:
        return InputError(*self.duplicates, Finding(rule, message, self.place(event)))

    def document(self) -> Any:
        values: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), 0)
                if value is not None and values:
                    raise self.refuse("A second YAML document starts here.", event)
                values += [] if value is None else [value]
        if self.duplicates:
            raise InputError(*self.duplicates)
        if not values:
            raise InputError(
                Finding("empty-file", "The file is empty.", spot(self.path))
            )
        return values[0]

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event, depth)
        if event.tag and event.tag != "!" and event.tag not in _CORE_TAGS:
            raise self.refuse(f"JSON has no value with the tag {event.tag}.", event)
        start, deepest = self.size, self.deepest
        self.size += 1
        self.deepest = depth
        value: Any
        if kind is yaml.ScalarEvent:
            value = self.scalar(event)
            self.size += len(event.value) // limits.CHARACTERS_PER_VALUE
        elif depth >= limits.DEPTH:
            raise limits.too_deep(self.place(event))
        elif kind is yaml.MappingStartEvent:
            value = self.mapping(depth + 1)
        else:
            value = []
            while type(item := next(self.events)) is not yaml.SequenceEndEvent:
                value.append(self.value(item, depth + 1))
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - start, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            message = f"The alias *{event.anchor} has no finished anchor before it."
            raise self.refuse(message, event)
        value, size, height = self.anchors[event.anchor]
        self.size += size
        self.aliased += size
        self.deepest = max(self.deepest, depth + height)
        if self.aliased > limits.ALIASED_VALUES:
            message = f"Aliases expand to more than {limits.ALIASED_VALUES:,} values. Use $ref."
            raise self.refuse(message, event, "too-large")
        if self.deepest > limits.DEPTH:
            raise limits.too_deep(self.place(event))
        return value

    def mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        own: set[str] = set()
        while type(event := next(self.events)) is not yaml.MappingEndEvent:
            is_scalar = type(event) is yaml.ScalarEvent
            is_plain = is_scalar and not event.anchor
            key = event.value if is_plain else self.value(event, depth)
            if not isinstance(key, str):
                raise self.refuse("A key must be a string. Quote it.", event)
            value = self.value(next(self.events), depth)
            if key == "<<" and is_scalar and not event.style:
                for merged in value if isinstance(value, list) else [value]:
                    if not isinstance(merged, dict):
                        raise self.refuse("Only mappings can be merged.", event)
                    found |= {k: v for k, v in merged.items() if k not in found}
                continue
            if key in own:
                message = f"The key {spell(key)} is given twice."
                self.duplicates.append(
                    Finding("duplicate-key", message, self.place(event))
                )
            own.add(key)
            found[key] = value
        return found

    def scalar(self, event: Any) -> Any:
        text: str = event.value
        if event.tag in ("!", _CORE + "str") or (event.style and not event.tag):
            return text
        if text in _WORDS:
            return _WORDS[text]
        number = _NUMBER.fullmatch(text)
        if not number:
            return text
        if number.lastgroup in ("decimal", "based") and len(text) < 3000:
            return int(text, 10 if number.lastgroup == "decimal" else 0)
        if number.lastgroup == "float" and math.isfinite(float(text)):
            return float(text)
        raise self.refuse(f"{text[:30]} is not a number that JSON can hold.", event)


def positions(text: str) -> dict[Steps, tuple[int, int]]:
    found: dict[Steps, tuple[int, int]] = {}
    steps: list[Any] = []  # None in a mapping that waits for its next key
    for event in _events(text):
        if isinstance(event, yaml.CollectionEndEvent):
            steps.pop()
        elif isinstance(event, yaml.NodeEvent):
            is_key = bool(steps) and steps[-1] is None
            if is_key:
                steps[-1] = getattr(event, "value", "")
            mark: Any = event.start_mark
            found.setdefault(tuple(steps), (mark.line + 1, mark.column + 1))
            if isinstance(event, yaml.CollectionStartEvent):
                steps.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                continue
            if is_key:
                continue
        if steps:
            steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
    return found
