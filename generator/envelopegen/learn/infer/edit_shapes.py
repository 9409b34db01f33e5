"""Edits existing shapes to allow new keys, missing keys, new types and new values."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from envelopegen.contract.model.facts import meaning_key, type_of
from envelopegen.contract.model.shapes import Constants, Field, Shape
from envelopegen.contract.read.documents import written_at
from envelopegen.findings import Finding, Place
from envelopegen.learn.infer.definitions import (
    ONLY_EMPTY,
    ONLY_NULL,
    Definitions,
    ExistingDefinitions,
)
from envelopegen.learn.infer.objects import Object, json_types
from envelopegen.learn.infer.shapes import SeenShape, ShapeLearner, learn_shared_shapes
from envelopegen.learn.unsaved_contract import Edits, UnsavedContract
from envelopegen.learn.yaml_editor import Editor
from envelopegen.learn.yaml_writer import to_yaml
from envelopegen.runs.verify.inspection import Difference
from envelopegen.runtime import either, identity, spell
from envelopegen.text.words import slugs

_ONLY_NULL_AS_STORED = {"x-partial": True, "$comment": "only null was seen"}
"""As contracts have it that an earlier release drafted."""
_NEW_SHAPES = "inferred.yaml"
LearnShape = Callable[[ShapeLearner], SeenShape]


class ShapeEdits(Edits):
    def __init__(self, unsaved: UnsavedContract, findings: list[Finding]) -> None:
        super().__init__(unsaved, findings)
        self.filled: set[Place] = set()
        self.schemas: list[tuple[Place, LearnShape, Callable[[Object], object]]] = []
        """Edits that wait for a schema. All are learnt at once, so that they can share."""

    def allow(self, differences: Sequence[Difference]) -> None:
        """A broken format or invariant is left for the contract's author."""
        new_keys: dict[Shape, dict[str, list[Any]]] = defaultdict(dict)
        missing: dict[tuple[Shape, Field], None] = {}
        unlisted: dict[tuple[Shape, Any], None] = {}
        untyped: dict[Shape, list[Any]] = defaultdict(list)
        refused: dict[Place, list[Any]] = defaultdict(list)
        for kind, shape, value, path, field, _ in differences:
            if kind == "undocumented-key":
                new_keys[shape].setdefault(str(path[-1]), []).append(value)
            elif kind == "missing-key" and field:
                missing[shape, field] = None
            elif kind == "undocumented-value":
                unlisted[shape, value] = None
            elif kind == "untyped-value":
                untyped[shape].append(value)
            elif kind == "refused-value":
                refused[_place_to_widen(shape, field)].append(value)
        for record, values_by_key in new_keys.items():
            for key, seen in values_by_key.items():
                form = partial(_form, seen, record.names[0], key)
                add = partial(self._add_key, record, key)
                self.schemas.append((record.place, form, add))
        for record, field in missing:
            self._make_optional(record, field)
        for shape, value in unlisted:
            self._list(shape.place.at("x-extensible-enum"), value)
        for shape, seen in untyped.items():
            self._fill(shape, seen + refused.get(shape.place, []))
        for place, seen in refused.items():
            self._widen(place, seen)

    def _make_optional(self, record: Shape, field: Field) -> None:
        message = f"{spell(field.key)} is now optional."
        owners = record.place, _above(field.place, 2), _above(field.place, 1)
        lists = (
            owner.at(word) for owner in owners for word in ("required", "x-always")
        )
        for at in dict.fromkeys(lists):
            self.edit(at, Editor.remove, field.key, "now-optional", message)

    def _add_key(self, record: Shape, key: str, schema: Object) -> None:
        message = f"{spell(key)} is a new key, and optional."
        at = record.place.at("properties", key)
        self.edit(at, Editor.add, schema, "new-key", message)

    def _list(self, place: Place, value: Any) -> None:
        note = "new-value", f"{spell(value)} is a new member of this set."
        if isinstance(written_at(place), dict):
            self.edit(place.at(meaning_key(value)), Editor.add, "", *note)
        else:
            self.edit(place, Editor.append, value, *note)

    def _fill(self, shape: Shape, seen: list[Any]) -> None:
        """Give a type to what a draft had to leave without one."""
        written = written_at(shape.place)
        if written in (ONLY_NULL, _ONLY_NULL_AS_STORED) and any(
            value is not None for value in seen
        ):
            seen = [None, *seen]
        elif (before := _empty_values(written)) and any(seen):
            seen = before + seen
            if len(json_types(seen)) > 1:  # a new type deserves its warning
                return
        else:
            return
        key = str(shape.place.steps[-1])
        form = partial(_form, seen, "", key)

        def fill(schema: Object) -> None:
            message = "The type of this is now known."
            self.edit(shape.place, Editor.replace, schema, "new-type", message)

        self.schemas.append((shape.place, form, fill))
        self.filled.add(shape.place)

    def _widen(self, place: Place, seen: list[Any]) -> None:
        written = written_at(place)
        if not isinstance(written, dict) or place in self.filled:
            return
        types = written.get("type", [])
        types = [types] if isinstance(types, str) else types
        found = sorted(set(map(type_of, seen)), key=lambda name: (name == "null", name))
        wider = list(dict.fromkeys([*types, *found]))
        wider = [name for name in wider if name != "integer" or "number" not in wider]
        message = f"This may now be {either(found)}."
        # Null and fractions are easy to miss in a few runs. Another type may be a fault.
        usual = {"null", "number"} if "integer" in types else {"null"}
        rule = "new-type" if usual.issuperset(found) else "changed-type"
        other = {"type": _one_or_more(found)}
        if types and wider != types:
            self.edit(
                place.at("type"), Editor.replace, _one_or_more(wider), rule, message
            )
        if "enum" in written:
            kinds = {"null", *map(type_of, written["enum"])}
            members = {identity(v): v for v in seen if type_of(v) in kinds}
            for value in members.values():
                message = f"{spell(value)} is a new member of this set."
                self.edit(place.at("enum"), Editor.append, value, "new-value", message)
        elif "anyOf" in written:
            self.edit(place.at("anyOf"), Editor.append, other, rule, message)
        elif written.keys() == {"$ref"}:
            self.edit(place, Editor.replace, {"anyOf": [written, other]}, rule, message)

    def files(
        self, taken: set[str], reuse: ExistingDefinitions, *, values: bool
    ) -> dict[Path, str]:
        """The text of each changed file. `taken` holds the stems of those that exist."""
        folder = self.unsaved.folder.resolve()
        earlier = reuse.definitions_in(_NEW_SHAPES)
        file = (
            _NEW_SHAPES if earlier else slugs(["inferred"], taken)["inferred"] + ".yaml"
        )
        forms = learn_shared_shapes(
            lambda learner: [learn(learner) for _, learn, _ in self.schemas]
        )
        names = list(written_at(earlier)) if earlier else []
        definitions = Definitions(
            {file: forms}, file, values=values, inline=True, reuse=reuse, taken=names
        )
        for (place, _, edit), form in zip(self.schemas, forms, strict=True):
            user = os.path.relpath(place.file.path.resolve(), folder)
            edit(definitions.schema(form, Path(user).as_posix()))
        new = definitions.files().get(file)
        if new and earlier:
            for name, body in new["$defs"].items():
                self.edit(earlier.at(name), Editor.add, body)
        elif new:
            return {folder / file: to_yaml(new), **self.changed_files()}
        return self.changed_files()


def _form(seen: list[Any], holder: str, key: str, learner: ShapeLearner) -> SeenShape:
    return learner.form(seen, holder, key, key)


def _empty_values(written: Any) -> list[Any]:
    """The empty values behind a draft's note, such as "only empty lists were seen"."""
    for kind, note in ONLY_EMPTY.items():
        empty: Any = [] if kind == "array" else {}
        if written == {"type": kind, "$comment": note}:
            return [empty]
        if written == {"type": [kind, "null"], "$comment": note}:
            return [empty, None]
    return []


def _place_to_widen(shape: Shape, field: Field | None) -> Place:
    """At the key, so that other users of a definition keep theirs."""
    place = field.place if field else shape.place
    written = written_at(place)
    refers = isinstance(written, dict) and "$ref" in written
    return shape.place if refers and isinstance(shape, Constants) else place


def _one_or_more(types: Sequence[str]) -> str | list[str]:
    return types[0] if len(types) == 1 else list(types)


def _above(place: Place, levels: int) -> Place:
    return Place(place.file, place.steps[:-levels])
