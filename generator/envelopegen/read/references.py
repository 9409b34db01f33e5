"""Follows `$ref` through a contract's files. It never reaches the network."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, unquote_to_bytes

from envelopegen.findings import Finding, InputError, Place, shown, suggestion
from envelopegen.read import limits
from envelopegen.read.dialects import Parser, join
from envelopegen.read.documents import Document
from envelopegen.read.keywords import LATEST
from envelopegen.read.schema import Schema, Scope
from envelopegen.runtime._errors import spell

_LOCAL = "file:///"


class _Unresolved(Exception):
    def __init__(self, rule: str, cause: str) -> None:
        self.rule, self.cause = rule, cause


class Library:
    """The schemas of one contract.

    References may reach the files under `roots`, and those that `uris` maps a URI, or
    the start of one, to.
    """

    def __init__(
        self, roots: Sequence[Path], uris: Mapping[str, Path], findings: list[Finding]
    ) -> None:
        self.roots = [path.resolve() for path in (*roots, *uris.values())]
        self.uris = uris
        self.parser = Parser(findings)
        self.files: dict[Path, tuple[Schema, Any] | None] = {}
        """By real path. Nothing for a file that could not be read."""
        self._targets: dict[tuple[Schema, str], Schema] = {}

    def add_file(self, document: Document, draft: int = LATEST) -> Schema:
        uri = _uri(document.path)
        schema = self._add(
            document.value, document.place, Scope(uri, draft), document.path.stem
        )
        self.files[document.path.resolve()] = schema, document.value
        return schema

    def add_inline(self, value: Any, place: Place, name: str) -> Schema:
        """Add a schema written inside contract.yaml. In it, "#" is that schema."""
        uri = f"{_uri(place.file.path)}?{quote(repr(place.steps))}"
        return self._add(value, place, Scope(uri, LATEST), name)

    def _add(self, value: Any, place: Place, scope: Scope, name: str) -> Schema:
        schema = Schema(place, scope, key=name)
        self.parser.identified[scope.base] = schema, value
        return self.parser.parse(value, schema)

    def link(self) -> None:
        """Give every reference its target, and refuse those that go round in a circle."""
        references = self.parser.references
        waiting = []
        for reference in references:  # which grows as files are read
            try:
                self._link(*reference)
            except _Unresolved:
                waiting.append(reference)  # a file read later may hold its `$id`
        for schema, word, text in waiting:
            try:
                self._link(schema, word, text)
            except _Unresolved as error:
                message = f"{spell(text)} {error.cause}"
                self.parser.error(error.rule, message, schema.place.at(word))
        for schema, word, text in references:
            anchor = text.partition("#")[2]
            if word != "$ref" and self.parser.dynamic_anchors.get(anchor, 0) > 1:
                message = f"{word} is supported only where one schema has its anchor. Use $ref."
                self.parser.error("unsupported", message, schema.place.at(word))
        lengths: dict[Schema, int] = {}
        for schema, _, _ in references:
            self._chain(schema, lengths, [])

    def _link(self, schema: Schema, word: str, text: str) -> None:
        uri, _, fragment = join(schema.scope.base, text).partition("#")
        found = self.parser.identified.get(uri) or self._file(uri, text, schema)
        if found is None:
            return
        fragment = unquote(fragment)
        if fragment.startswith("/"):
            if (found[0], fragment) not in self._targets:
                self._targets[found[0], fragment] = self._pointed(*found, fragment)
            target = self._targets[found[0], fragment]
        elif not fragment:
            target = found[0]
        elif anchored := self.parser.identified.get(
            f"{found[0].scope.base}#{fragment}"
        ):
            target = anchored[0]
        else:
            raise _Unresolved(
                "dangling-ref", 'names no anchor. A path starts with "#/".'
            )
        if word == "$ref":
            schema.rules[word] = target
        else:
            schema.rules["allOf"] = [*schema.rules.get("allOf", ()), target]

    def _file(self, uri: str, text: str, schema: Schema) -> tuple[Schema, Any] | None:
        path = self._path(uri, text.partition("#")[0], schema)
        try:
            real = path.resolve()
            exists = real.is_file()
        except (OSError, ValueError, RuntimeError):
            raise _Unresolved("dangling-ref", "is not a usable path.") from None
        if real in self.files:
            return self.files[real]
        if not any(real.is_relative_to(root) for root in self.roots):
            cause = (
                f'leaves {shown(self.roots[0])}. To allow a folder, list it in "roots".'
            )
            raise _Unresolved("outside-ref", cause)
        if not exists:
            beside = os.listdir(real.parent) if real.parent.is_dir() else []
            raise _Unresolved(
                "dangling-ref", f"names no file.{suggestion(real.name, sorted(beside))}"
            )
        self.files[real] = None
        try:
            self.add_file(Document(path), schema.scope.draft)
        except InputError as error:
            self.parser.findings.extend(error.findings)
        return self.files[real]

    def _path(self, uri: str, written: str, schema: Schema) -> Path:
        for start in sorted(self.uris, key=len, reverse=True):
            if uri == start or (start.endswith("/") and uri.startswith(start)):
                return self.uris[start] / _file_name(uri.removeprefix(start))
        if uri.startswith(_LOCAL):
            return Path(
                _file_name(uri.removeprefix(_LOCAL if os.name == "nt" else "file://"))
            )
        # A relative reference under a web `$id` means the file that is published beside it.
        beside = schema.place.file.path.parent / _file_name(written)
        if ":" not in written and os.path.isfile(beside):
            return beside
        cause = (
            'is remote, and nothing is downloaded. Save it, and map it in "references".'
        )
        raise _Unresolved("remote-ref", cause)

    def _pointed(self, root: Schema, value: Any, pointer: str) -> Schema:
        steps = list(root.place.steps)
        for token in pointer.split("/")[1:]:
            step: Any = token.replace("~1", "/").replace("~0", "~")
            if isinstance(value, list) and step in map(str, range(len(value))):
                step = int(step)
            elif not isinstance(value, dict) or step not in value:
                hint = (
                    suggestion(step, value)
                    if isinstance(value, dict) and len(value) < 1000
                    else ""
                )
                raise _Unresolved(
                    "dangling-ref", f"leads nowhere: there is no {spell(step)}.{hint}"
                )
            value = value[step]
            steps.append(step)
        place = Place(root.place.file, tuple(steps))
        if place in self.parser.parsed:
            return self.parser.parsed[place]
        return self.parser.parse(
            value, Schema(place, root.scope, root, "$defs", str(steps[-1]))
        )

    def _chain(
        self, schema: Schema, lengths: dict[Schema, int], trail: list[Schema]
    ) -> int:
        """How many schemas follow from this one without a step into the value."""
        if schema in lengths:
            return lengths[schema]
        if schema in trail:
            last = next(s for s in reversed(trail) if "$ref" in s.rules or s is schema)
            message = (
                "This reference leads back to itself without entering a key or an item."
            )
            self.parser.error("circular-ref", message, last.place.at("$ref"))
            return 0
        length = 0
        if len(trail) <= limits.CHAIN:
            trail.append(schema)
            negated = [schema.rules["not"]] if "not" in schema.rules else []
            for inner in (*schema.conjuncts(), *schema.branches(), *negated):
                length = max(length, 1 + self._chain(inner, lengths, trail))
            trail.pop()
        if length + len(trail) > limits.CHAIN:
            message = (
                f"More than {limits.CHAIN} schemas lead one to the next from here."
            )
            raise InputError(Finding("too-deep", message, (trail or [schema])[0].place))
        lengths[schema] = length
        return length


def _file_name(quoted: str) -> str:
    return os.fsdecode(unquote_to_bytes(quoted.encode("utf-8", "replace")))


def _uri(path: Path) -> str:
    return Path(os.path.abspath(path)).as_uri()
