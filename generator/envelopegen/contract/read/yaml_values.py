"""YAML text as JSON values, by the YAML 1.2 core schema, with anchors and merge keys.

Values are built from the parser's events, since its own composer recurses without limit
and resolves scalars as YAML 1.1 does, where `no` is false and `2027-01-01` a date.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from envelopegen.contract.read import limits, yaml_syntax
from envelopegen.findings import Finding, InputError, Place, bad_input, place_at
from envelopegen.runtime import describe, read_decimal, spell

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
_CORE = "tag:yaml.org,2002:"
_TYPES_BY_TAG: dict[str, tuple[type, ...]] = {
    "!": (str, dict, list),
    _CORE + "str": (str,),
    _CORE + "int": (int,),
    _CORE + "float": (float, int),
    _CORE + "bool": (bool,),
    _CORE + "null": (type(None),),
    _CORE + "map": (dict,),
    _CORE + "seq": (list,),
}


def load(text: str, path: Path) -> Any:
    return yaml_syntax.parse(text, path, lambda e: _Builder(e, path).document())


def scalar(event: Any) -> Any:
    """The value of a scalar. A number that JSON cannot hold is a `ValueError`."""
    text: str = event.value
    if event.tag in ("!", _CORE + "str") or (event.style and not event.tag):
        return text
    if text in _WORDS:
        return _WORDS[text]
    number = None if text[0].isalpha() else _NUMBER.fullmatch(text)
    if not number:
        return text
    if number.lastgroup in ("decimal", "based") and len(text) < 3000:
        return int(text, 10 if number.lastgroup == "decimal" else 0)
    if number.lastgroup == "float":
        return read_decimal(text)
    raise ValueError(text)


class _Builder:
    def __init__(self, events: Iterator[Any], path: Path) -> None:
        self.events = events
        self.path = path
        self.anchors: dict[str, tuple[Any, int, int] | None] = {}
        """Each one's value, size and height, or nothing until its value has ended."""
        self.size = self.aliased = self.deepest = 0
        self.duplicates: list[Finding] = []

    def place(self, event: Any) -> Place:
        return place_at(
            self.path, event.start_mark.line + 1, event.start_mark.column + 1
        )

    def refuse(self, message: str, event: Any, rule: str = "syntax") -> InputError:
        return InputError(*self.duplicates, Finding(rule, message, self.place(event)))

    def document(self) -> Any:
        values: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), 0)
                if value is not None and values:
                    message = (
                        "A second YAML document starts here. Give it its own file."
                    )
                    raise self.refuse(message, event)
                if value is not None:
                    values.append(value)
        if self.duplicates:
            raise InputError(*self.duplicates)
        if not values:
            raise bad_input("empty-file", "The file is empty.", place_at(self.path))
        return values[0]

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event, depth)
        if kind is yaml.ScalarEvent and not (event.anchor or event.tag):  # most values
            self.size += 1 + len(event.value) // limits.CHARACTERS_PER_VALUE
            self.deepest = max(self.deepest, depth)
            return self.scalar(event)
        if event.anchor:
            self.anchors[event.anchor] = None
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
        if event.tag:
            self.check_tag(event, value)
        # An anchor of the same name inside the value is the later one, and stays.
        if event.anchor and self.anchors[event.anchor] is None:
            self.anchors[event.anchor] = value, self.size - start, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value

    def check_tag(self, event: Any, value: Any) -> None:
        tag = event.tag.replace(_CORE, "!!")
        if event.tag not in _TYPES_BY_TAG:
            message = (
                f"JSON has no value with the tag {tag}. Remove it, or quote the text."
            )
            raise self.refuse(message, event)
        if type(value) not in _TYPES_BY_TAG[event.tag]:
            message = f"The tag {tag} does not fit {describe(value)}. Remove the tag."
            raise self.refuse(message, event)

    def alias(self, event: Any, depth: int) -> Any:
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            message = (
                f"The alias *{event.anchor} has no finished anchor before it. "
                'Quote text that starts with "*", and use $ref for recursion.'
            )
            raise self.refuse(message, event)
        value, size, height = anchored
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
            is_usual = is_scalar and event.value and not (event.anchor or event.tag)
            key = event.value if is_usual else self.key(event, depth)
            value = self.value(next(self.events), depth)
            if key == "<<" and is_scalar and _merges(event):
                found |= self.merged(value, found, own, event)
                continue
            if key in own:
                message = f"The key {spell(key)} is given twice."
                self.duplicates.append(
                    Finding("duplicate-key", message, self.place(event))
                )
            own.add(key)
            found[key] = value
        return found

    def key(self, event: Any, depth: int) -> str:
        is_scalar = type(event) is yaml.ScalarEvent
        if is_scalar and not (event.value or event.style or event.tag):
            message = 'A key is missing. Write one, or quote the "?" or ":".'
            raise self.refuse(message, event)
        if is_scalar and event.tag == _CORE + "merge":
            return "<<"
        value = self.value(event, depth)
        key = event.value if is_scalar else value
        if not isinstance(key, str):
            raise self.refuse("A key must be a string. Quote it.", event)
        return key

    def merged(
        self, value: Any, found: dict[str, Any], own: set[str], event: Any
    ) -> dict[str, Any]:
        """What a `<<` adds to the keys that a mapping has so far."""
        added: dict[str, Any] = {}
        sources = value if isinstance(value, list) else [value]
        for source in sources:
            if not isinstance(source, dict):
                message = (
                    'Only mappings can be merged. For a key, write "<<" in quotes.'
                )
                raise self.refuse(message, event)
            added |= {k: v for k, v in source.items() if k not in added}
        if any(found[k] != added[k] for k in added.keys() & found.keys() - own):
            # Parsers disagree on which of the two wins.
            message = 'The key "<<" is given twice. Write "<<: [*first, *second]".'
            raise self.refuse(message, event, "duplicate-key")
        return {k: v for k, v in added.items() if k not in found}

    def scalar(self, event: Any) -> Any:
        try:
            return scalar(event)
        except ValueError:
            message = (
                f"{event.value[:30]} is not a number that JSON can hold. "
                "If it is text, quote it."
            )
            raise self.refuse(message, event) from None


def _merges(key: Any) -> bool:
    return bool(key.tag == _CORE + "merge" or not (key.style or key.tag))
