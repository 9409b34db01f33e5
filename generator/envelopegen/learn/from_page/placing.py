"""Puts what a page says of each key on that key's shape, or on none."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.learn.from_page.outcomes import Draft, DraftOutcome
from envelopegen.learn.infer.objects import Object
from envelopegen.text.page.keys import ANY_KEY, KeyNote, says_optional
from envelopegen.text.page.loose_json import LooseValue
from envelopegen.text.page.reader import KeyList, Prose
from envelopegen.text.page.type_words import Type, read_type
from envelopegen.text.words import singular, snake

_MAP = re.compile(
    r"(?i)^(flat )?`\{\w+: \w+\}`|\b(keyed by|map(ping)? (of|from)|free-form|unknown keys)\b"
    r"|^per-|\be\.g\."
)
_VAGUE = {"the", "a", "an", "each", "object", "type", "field", "key", "schema", "shape"}


class Holder(NamedTuple):
    """The shape of an object, and the keys that lead to it."""

    schema: Object
    path: tuple[str, ...]


class Placer:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.unplaced: list[Prose] = []
        self.placed: list[Prose] = []
        self.type_names: dict[int, str] = {}
        """What the page calls a shape, by its id."""
        self._lists = draft.page.key_lists
        self._used: set[KeyList] = set()
        self._open: list[KeyList] = []
        """The lists that are being applied, since a type may hold itself."""

    def place_all(self) -> None:
        types = (_innermost(n.type) for keys in self._lists for n in keys.notes)
        referred = {self._list_of(type) for type in types}
        for keys in sorted(self._lists, key=lambda k: (k in referred, not k.commands)):
            if keys not in self._used:
                self._place_list(keys)
        for outcome in self._outcomes():
            for loose in (v for example in outcome.examples for v in example.values):
                if any(loose.value is value for value in outcome.values):
                    self._place_comments(outcome.schema, loose)
            for holder in self.holders([outcome.schema]):
                _open_if_keys_are_data(holder.schema)

    def _outcomes(self) -> list[DraftOutcome]:
        own = [o for command in self._draft.commands.values() for o in command.outcomes]
        return own + self._draft.shared

    def _objects(self, schema: Object) -> Iterator[Object]:
        """The objects that a shape is, or is a list of."""
        if "$ref" in schema:
            schema = self._draft.definitions[schema["$ref"].rpartition("/")[2]]
        if "object" in types_of(schema):
            yield schema
        for inner in (*schema.get("anyOf", ()), schema.get("items")):
            yield from self._objects(inner) if inner else ()

    def holders(self, schemas: Iterable[Object]) -> list[Holder]:
        """Every object, the outermost first."""
        found = {id(o): Holder(o, ()) for s in schemas for o in self._objects(s)}
        waiting = list(found.values())
        for schema, path in waiting:
            for key, inner in _members(schema).items():
                for one in self._objects(inner):
                    if id(one) not in found:
                        found[id(one)] = Holder(one, (*path, key))
                        waiting.append(found[id(one)])
        return waiting

    def _at(
        self, schema: Object, path: Sequence[str], *, of_example: bool = False
    ) -> list[Object]:
        """In the path of an example's value, any key may be that of a map's entry."""
        found = [schema]
        for key in path:
            members = [_members(one) for each in found for one in self._objects(each)]
            steps = [
                key if key in each or not of_example else ANY_KEY for each in members
            ]
            found = [
                each[step]
                for each, step in zip(members, steps, strict=True)
                if step in each
            ]
        return found

    def _list_of(self, type: Type) -> KeyList | None:
        wanted = _name_words(type.name)
        named = (
            k for k in self._lists if _name_words(k.title.split("\n")[0]) == wanted
        )
        return next(named, None) if wanted else None

    def _place_list(self, keys: KeyList) -> None:
        if self._describes_outcomes(keys):
            return
        outcomes = self._outcomes_near(keys)
        holders = self._holders_of(keys, outcomes)
        if not holders and keys.is_certain and not outcomes:
            # No example shows this output, so the list is all that is known of it.
            command = self._draft.command_for(keys.commands)
            command.outcomes.append(DraftOutcome("result", {"type": "object"}))
            holders = [Holder(command.outcomes[0].schema, ())]
        if not holders:
            self.unplaced += [_as_prose(note) for note in keys.notes]
        self._apply(keys, [holder.schema for holder in holders])

    def _describes_outcomes(self, keys: KeyList) -> bool:
        """A list of the kinds of record, such as "`tick`: once a second"."""
        tagged = [(tag, o) for o in self._outcomes() for tag in o.tags.values()]
        notes = {note.path[-1]: note for note in keys.notes}
        if keys.is_certain or 2 * len(notes.keys() & dict(tagged)) <= len(notes):
            return False
        for tag, outcome in tagged:
            if tag in notes:
                outcome.schema.setdefault("description", notes[tag].text)
        self.unplaced += [
            _as_prose(n) for tag, n in notes.items() if tag not in dict(tagged)
        ]
        return True

    def _outcomes_near(self, keys: KeyList) -> list[DraftOutcome]:
        every = self._outcomes()
        beside = [
            o for o in every if any(e.section is keys.section for e in o.examples)
        ]
        if beside or not keys.commands:
            return beside or every
        command = self._draft.commands.get(self._draft.name_of(keys.commands[0]))
        if command:
            return command.outcomes
        return [] if keys.section.named else every

    def _holders_of(self, keys: KeyList, outcomes: list[DraftOutcome]) -> list[Holder]:
        """The objects that a list is about: those that its title names, or that have its keys."""
        heading, _, lead = keys.title.partition("\n")
        named = {
            _name_words(name)
            for name in (heading, *re.findall(r"`(\w+)\W*`", keys.title))
        }
        named |= {
            _name_words(name) for name in re.findall(r"(?i)\b(?:each|the) (\w+)", lead)
        }
        paths = {note.path for note in keys.notes}

        def score(holder: Holder) -> float:
            shown = sum(bool(self._at(holder.schema, path)) for path in paths)
            has_keys = holder.schema.get("properties")
            is_named = holder.path and _name_words(holder.path[-1]) in named
            if is_named and (shown or (keys.is_certain and not has_keys)):
                return shown + 1.5
            is_own = keys.section.named and keys.is_certain and not holder.path
            if 2 * shown < len(paths) and not (is_own and shown):
                return 0
            return shown + (0.5 if not holder.path else 0)

        holders = self.holders(outcome.schema for outcome in outcomes)
        scores = list(map(score, holders))
        best = [h for h, s in zip(holders, scores, strict=True) if s == max(scores) > 0]
        is_beside = any(e.section is keys.section for o in outcomes for e in o.examples)
        if (
            not best
            and is_beside
            and keys.is_certain
            and not self._has_other_list(keys)
        ):
            return [holder for holder in holders if not holder.path]
        if best and not best[0].path:
            # One table often serves all the outcomes of its section.
            return [h for h in holders if not h.path] if is_beside else best
        best = [holder for holder in best if holder.path]
        if best and _name_words(best[0].path[-1]) in named:
            return [
                holder for holder in holders if holder.path[-1:] == best[0].path[-1:]
            ]
        key_sets = {frozenset(holder.schema.get("properties", ())) for holder in best}
        return best if len(key_sets) == 1 else []

    def _has_other_list(self, keys: KeyList) -> bool:
        return any(k.section is keys.section and k is not keys for k in self._lists)

    def _apply(self, keys: KeyList, holders: list[Object]) -> None:
        self._used.add(keys)
        self._open.append(keys)
        without_example = [h for h in holders if not h.get("properties")]
        for note in keys.notes if holders else ():
            owners = [h for h in holders if self._at(h, note.path)]
            if (
                not owners
                and len(note.path) == 1
                and (inner := self._inner_owner(keys, holders, note))
            ):
                owners = inner
            elif not owners:
                owners = [
                    h
                    for h in self._owners_of_new(keys, holders, note)
                    if self._add_key(h, note)
                ]
                for holder in owners:
                    if (
                        note.required
                        and len(note.path) == 1
                        and any(holder is h for h in without_example)
                    ):
                        holder.setdefault("required", []).append(note.path[0])
            if not [owner for owner in owners if self._describe(owner, note)]:
                self.unplaced.append(_as_prose(note))
        self._open.pop()

    def _inner_owner(
        self, keys: KeyList, holders: list[Object], note: KeyNote
    ) -> list[Object]:
        """A list without paths may name the keys of inner objects too."""
        if len(self._open) > 1 or any(len(other.path) > 1 for other in keys.notes):
            return []
        owners = [
            h for h in self.holders(holders) if note.path[0] in _members(h.schema)
        ]
        return [h.schema for h in owners] if len({h.path for h in owners}) == 1 else []

    def _owners_of_new(
        self, keys: KeyList, holders: list[Object], note: KeyNote
    ) -> list[Object]:
        """A key in no example goes with its parent, or with the others of its row."""
        near = [note.path[:1], *(n.path for n in keys.notes if n.line == note.line)]
        owners = [h for h in holders if any(self._at(h, path) for path in near)]
        if not owners and note.path[0] != ANY_KEY and len(note.path) > 1:
            inner = (h.schema for h in self.holders(holders))
            if any(note.path[0] in _members(schema) for schema in inner):
                return []  # Its path starts further in.
        return owners or holders

    def _add_key(self, holder: Object, note: KeyNote) -> bool:
        for key in note.path[:-1]:
            schema = _member(holder, key)
            if not types_of(schema) and schema.keys().isdisjoint(("anyOf", "$ref")):
                _widen(schema, ["array" if key in note.arrays else "object"])
            if "array" in types_of(schema) and "items" not in schema:
                schema["items"] = {"type": "object"}
                schema.pop("$comment", None)
            objects = list(self._objects(schema))
            if len(objects) != 1:
                return False
            holder = objects[0]
        added = _member(holder, note.path[-1])
        if note.path[-1] in note.arrays:
            _widen(added, ["array"])
        return True

    def _describe(self, holder: Object, note: KeyNote) -> bool:
        """Return whether the text found its place. A key keeps the first thing said of it."""
        is_placed = not note.text
        for parent in (
            o for s in self._at(holder, note.path[:-1]) for o in self._objects(s)
        ):
            key = note.path[-1]
            if (schema := _members(parent).get(key)) is None:
                continue
            if note.text:
                is_own = (
                    len(note.path) > 1
                    and schema.get("description", note.text) != note.text
                )
                if (
                    is_own
                ):  # what holds for this use of a type, beside what holds for all
                    schema["description"] += f"\n\n{note.text}"
                is_placed |= (
                    is_own or schema.setdefault("description", note.text) == note.text
                )
            self._give_type(schema, note.type)
            # An outcome that demands nothing would take the output of all the others.
            is_last = parent.get("required") == [key] and any(
                parent is o.schema for o in self._outcomes()
            )
            if note.required is False and not is_last:
                _make_optional(parent, key)
        if is_placed and note.text:
            self.placed.append(Prose(note.line, note.text))
        return is_placed

    def _give_type(self, schema: Object, type: Type) -> None:
        keys = self._list_of(type)
        if "const" not in schema and (keys or not type.name or types_of(schema)):
            _widen(schema, [*(["object"] if keys else []), *type.json])
        if type.items and "array" in types_of(schema) and "prefixItems" not in schema:
            items = schema.get("items", {"x-partial": True})
            self._give_type(items, type.items)
            if items != {"x-partial": True}:
                schema["items"] = items
                schema.pop("$comment", None)
        if keys and keys not in self._open:
            objects = list(self._objects(schema))
            self.type_names |= dict.fromkeys(map(id, objects), type.name)
            self._apply(keys, objects)

    def _place_comments(self, schema: Object, loose: LooseValue) -> None:
        for steps in loose.shortened:
            path = [step for step in steps if isinstance(step, str)]
            for shape in self._at(schema, path, of_example=True):
                for one in self._objects(shape):
                    one["x-partial"] = True
        for steps, written in loose.placeholders.items():
            *outer, key = [step for step in steps if isinstance(step, str)] or [""]
            for parent in (
                self._at(schema, outer, of_example=True) if key == steps[-1] else ()
            ):
                for one in self._objects(parent):
                    if "additionalProperties" not in one and "anyOf" not in parent:
                        self._give_type(_member(one, key), read_type(written))
        said: dict[tuple[str | int, ...] | None, list[Prose]] = {}
        for line, text, about in loose.comments:
            said.setdefault(about, []).append(Prose(line, text))
        self.unplaced += said.pop(None, [])
        for about, comments in said.items():
            *outer, key = [step for step in about or () if isinstance(step, str)]
            text = " ".join(comment.text for comment in comments)
            note = KeyNote(
                comments[0].line,
                (key,),
                text,
                required=False if says_optional(text) else None,
            )
            parents = self._at(schema, outer, of_example=True)
            if not [parent for parent in parents if self._describe(parent, note)]:
                self.unplaced += comments


def _open_if_keys_are_data(schema: Object) -> None:
    """Where the description speaks of a map, the keys of its example are only samples."""
    shapes = list(schema.get("properties", {}).values())
    is_described = any("description" in shape for shape in shapes)
    if shapes and not is_described and _MAP.search(schema.get("description", "")):
        for keyword in "required", "x-always":
            schema.pop(keyword, None)
        schema["x-partial"] = True


def types_of(schema: Object) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def _widen(schema: Object, types: Sequence[str]) -> None:
    """Allow what the page says, and still all that its examples show."""
    if (
        "$ref" in schema
        or "anyOf" in schema
        or not set(types) - {"null"}
        and not types_of(schema)
    ):
        return
    every = dict.fromkeys([*types_of(schema), *types, *schema.pop("x-seen", ())])
    if "number" in every:
        every.pop("integer", None)
    if "type" not in schema:
        schema.pop("x-partial", None)
    ordered = sorted(every, key=lambda type: type == "null")
    schema["type"] = ordered[0] if len(ordered) == 1 else ordered


def _make_optional(holder: Object, key: str) -> None:
    """A tag stays. Where it is said to be absent, that is another outcome."""
    if "const" in _members(holder)[key]:
        return
    for keyword in "required", "x-always":
        others = [other for other in holder.get(keyword, ()) if other != key]
        if others:
            holder[keyword] = others
        else:
            holder.pop(keyword, None)


def _members(schema: Object) -> dict[str, Object]:
    entries = schema.get("additionalProperties")
    return {**schema.get("properties", {}), **({ANY_KEY: entries} if entries else {})}


def _member(holder: Object, key: str) -> Object:
    """A key's shape. A new one has no type yet."""
    holder.pop("$comment", None)
    if key != ANY_KEY:
        holder = holder.setdefault("properties", {})
    member: Object = holder.setdefault(
        "additionalProperties" if key == ANY_KEY else key, {"x-partial": True}
    )
    return member


def _innermost(type: Type) -> Type:
    return _innermost(type.items) if type.items else type


def _name_words(name: str) -> tuple[str, ...]:
    """The same for "The reset credits object", `ResetCredit` and `reset_credits`."""
    return tuple(
        w for w in map(singular, snake(name).split("_")) if w and w not in _VAGUE
    )


def _as_prose(note: KeyNote) -> Prose:
    return Prose(note.line, f"{'.'.join(note.path)}: {note.text}")
