"""Words to name a shape by, from where it is written and never from order."""

from __future__ import annotations

from collections import Counter

from envelopegen.contract.lower.intersections import Atoms
from envelopegen.contract.model.facts import meaning_key
from envelopegen.contract.read.schema import Schema
from envelopegen.text.words import singular

Marks = dict[tuple[str, ...], str]
"""What may set a branch of a union apart, such as a tag, with the words that name it."""
_TITLE_WORDS = 4
"""A longer title is a sentence, not a name."""
_LONGEST = 64
_MEMBERS = {
    "items": "item",
    "unevaluatedItems": "item",
    "additionalProperties": "value",
    "unevaluatedProperties": "value",
    "patternProperties": "value",
}


def is_definition(schema: Schema) -> bool:
    return schema.parent is None or schema.keyword == "$defs"


class Names:
    def __init__(self, atoms: Atoms) -> None:
        self._atoms = atoms
        self._names: dict[Schema, tuple[str, ...]] = {}
        self._labels: dict[Schema, str] = {}

    def of_all(self, heads: tuple[Schema, ...]) -> tuple[str, ...]:
        """Name an intersection after its last part, which is the most particular."""
        names = self.of(heads[-1])
        if len(heads) > 1 and is_definition(heads[-1]):
            return tuple(f"{self.of(heads[0])[0]} {name}" for name in names)
        return (
            (*names, f"{self.of(heads[0])[0]} {names[0]}") if len(heads) > 1 else names
        )

    def of(self, schema: Schema) -> tuple[str, ...]:
        if schema not in self._names:
            names = self._by_place(schema)
            title = schema.notes.get("title", "")
            if 0 < len(title.split()) <= _TITLE_WORDS and self._deserves_title(schema):
                names = (title, *names)
            if schema.notes.get("x-python-name", "")[:1].isupper():
                names = (schema.notes["x-python-name"], *names)
            self._names[schema] = tuple(map(_shortened, names))
        return self._names[schema]

    def _deserves_title(self, schema: Schema) -> bool:
        # pydantic titles every key after itself, which would name nothing.
        return schema.keyword != "properties" or "properties" in schema.rules

    def _by_place(self, schema: Schema) -> tuple[str, ...]:
        keyword, key = schema.keyword, schema.key
        if schema.parent is None or (keyword == "$defs" and not schema.parent.parent):
            steps = schema.place.steps
            in_command = len(steps) > 1 and steps[0] == "commands"
            return (
                str(key),
                f"{steps[1] if in_command else schema.place.file.path.stem} {key}",
            )
        parents = self.of(schema.parent)
        if keyword == "$defs":
            return str(key), f"{parents[0]} {key}"
        if keyword == "allOf":
            return parents
        if keyword in _MEMBERS:
            one = singular(parents[0])
            member = f"{parents[0]} {_MEMBERS[keyword]}"
            return (member,) if one == parents[0] else (one, member)
        if keyword in ("anyOf", "oneOf"):
            label = self._label(schema)
        elif isinstance(key, int):
            label = f"item {key + 1}"
        else:
            label = key if keyword == "properties" else f"{keyword} {key}"
        return tuple(f"{parent} {label}".strip() for parent in parents[:2])

    def _label(self, branch: Schema) -> str:
        """What sets a branch apart from its siblings: a tag, or else a key."""
        if branch not in self._labels:
            assert branch.parent
            branches = branch.parent.rules[branch.keyword]
            objects = _labels({other: self._object_marks(other) for other in branches})
            tuples = _labels({other: self._tuple_marks(other) for other in branches})
            self._labels |= {b: objects[b] or tuples[b] for b in branches}
        return self._labels[branch]

    def _tuple_marks(self, branch: Schema) -> Marks:
        tags: Marks = {}
        for atom in self._atoms.of([branch]):
            for index, schema in enumerate(atom.rules.get("prefixItems", ())):
                tags |= self._tags(f"item {index + 1}", schema)
        return tags

    def _tags(self, key: str, schema: Schema) -> Marks:
        """The one value that a key's schema allows, if it has just one."""
        tags: Marks = {}
        for rules in (inner.rules for inner in self._atoms.of([schema])):
            values = [rules["const"]] if "const" in rules else rules.get("enum", [])
            if len(values) == 1:
                tag = meaning_key(values[0])
                named = isinstance(values[0], str) and tag[:1].isalpha()
                tags["tag", key, tag] = tag if named else f"{key} {tag}"
        return tags

    def _object_marks(self, branch: Schema) -> Marks:
        tags: Marks = {}
        required, declared = [], []
        for atom in self._atoms.of([branch]):
            required += atom.rules.get("required", [])
            for key, schema in atom.rules.get("properties", {}).items():
                declared.append(key)
                tags |= self._tags(key, schema)
        tags |= {("required", key): key for key in sorted(required)}
        tags |= {("declared", key): key for key in sorted(declared)}
        return tags


def _labels(marks: dict[Schema, Marks]) -> dict[Schema, str]:
    """The first mark of each branch that no other has. A branch with no rival needs none."""
    if sum(map(bool, marks.values())) < 2:
        return dict.fromkeys(marks, "")
    uses = Counter(mark for some in marks.values() for mark in some)
    return {
        branch: next((words for mark, words in some.items() if uses[mark] == 1), "")
        for branch, some in marks.items()
    }


def _shortened(name: str) -> str:
    while len(name) > _LONGEST and " " in name:
        name = name.partition(" ")[2]
    return name
