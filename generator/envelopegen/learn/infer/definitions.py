"""Writes JSON Schema for what was learnt, with a name and a file for each definition."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from envelopegen.learn.infer.objects import Object
from envelopegen.learn.infer.reuse import Reuse
from envelopegen.learn.infer.structure import Form, Node
from envelopegen.learn.infer.varying import looks_volatile
from envelopegen.runtime import RoundedFraction
from envelopegen.text.masking import MASK
from envelopegen.text.words import digest, settle, snake, words

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_VAGUE = {"data", "item", "value", "info", "payload", "body", "detail", "details"}
_ENDS = {"start", "end", "begin", "stop", "from", "to"}
ONLY_NULL = {"x-partial": True, "$comment": "only null was seen"}
ONLY_EMPTY = {
    "array": "only empty lists were seen",
    "object": "only empty objects were seen",
}
"""What a draft says where runs showed no type. Later runs may replace these."""
_MOST_VALUES = 12
_LONGEST_VALUE = 40


class Definitions:
    """`users` gives the forms that each file is for. What several use goes in `common`.

    With `inline`, only a shared or recursive record becomes a definition.
    """

    def __init__(
        self,
        users: Mapping[str, Sequence[Form]],
        common: str,
        *,
        values: bool,
        inline: bool = False,
        reuse: Reuse | None = None,
        taken: Collection[str] = (),
    ) -> None:
        self._values = values
        self._files: dict[Node, str] = {}
        self._existing = cache(reuse.definition_of if reuse else lambda _: None)
        for file, forms in users.items():
            for node in _reachable(forms, self._existing):
                self._files[node] = common if node in self._files else file
        if inline:
            self._files = {n: f for n, f in self._files.items() if len(n.names) > 1}
        self._names: dict[Node, str] = {}
        held: dict[str, list[Node]] = {}
        for node, file in self._files.items():
            held.setdefault(file, []).append(node)
        for nodes in held.values():
            self._names |= settle({node: _candidates(node) for node in nodes}, taken)

    def files(self) -> dict[str, Object]:
        found: dict[str, Object] = {}
        for node, file in self._files.items():
            definitions = found.setdefault(file, {"$defs": {}})["$defs"]
            definitions[self._names[node]] = self._body(node, file)
        return found

    def schema(self, form: Form, file: str) -> Object:
        """The schema of a form, as written in a file."""
        seen = set(map(type, form.scalars))
        seen |= {float} if RoundedFraction in seen else set()
        seen -= {int} if float in seen else set()
        types = [name for kind, name in _TYPES.items() if kind in seen]
        own: Object = {}
        if form.slots:
            types.append("array")
            own["prefixItems"] = [self.schema(slot, file) for slot in form.slots]
            own["minItems"] = len(form.slots)
        for name, keyword, inner in (
            ("array", "items", form.items),
            ("object", "additionalProperties", form.entries),
        ):
            if inner:
                types.append(name)
                schema = self.schema(inner, file)
                own |= {} if "x-partial" in schema else {keyword: schema}
        if not types and not form.node:
            return ONLY_NULL if seen else {"x-partial": True}
        if len(types) == 1 and form.empty and not form.node:
            own["$comment"] = ONLY_EMPTY[types[0]]
        if len(types) == 1 and looks_volatile(form.key, form.scalars):
            own["x-varies"] = True
        if self._values and types == ["string"] and (known := _known(form.scalars)):
            own["x-extensible-enum"] = known
        if type(None) in seen:
            types.append("null")
        plain = {"type": types[0] if len(types) == 1 else types, **own}
        if form.node is None:
            return plain
        named = self._use(form.node, file)
        return {"anyOf": [named, plain]} if types else named

    def _use(self, node: Node, file: str) -> Object:
        existing = self._existing(node)
        if not existing and node not in self._files:
            return self._body(node, file)
        home, name = existing or (self._files[node], self._names[node])
        path = posixpath.relpath(home, posixpath.dirname(file) or ".")
        return {"$ref": f"{'' if home == file else path}#/$defs/{name}"}

    def _body(self, node: Node, file: str) -> Object:
        if node.variants:
            variants = [self._use(variant, file) for variant in node.variants]
            return {"anyOf": variants + _unlisted(node)}
        kind = node.kind
        body: Object = {"type": "object"}
        if kind.required:
            body["required"] = [key for key in node.fields if key in kind.required]
        if node.fields:
            schemas = {key: self.schema(f, file) for key, f in node.fields.items()}
            tags = {key: {"const": tag} for key, tag in kind.tags.items()}
            body["properties"] = schemas | tags
        return body


def _unlisted(node: Node) -> list[Object]:
    """A last variant for the tags that were not seen, which keeps their set open."""
    first = node.variants[0].kind
    if not first.tags:
        return []
    [key] = first.tags
    seen = [variant.kind.tags[key] for variant in node.variants]
    title = f"Other {' '.join(words(node.names[0][1])[-3:])}".strip()
    tag = {"type": "string", "not": {"enum": seen}}
    keys = {"required": [key], "properties": {key: tag}}
    return [{"title": title, "type": "object", "x-partial": True, **keys}]


def _known(scalars: list[Any]) -> list[str]:
    """The values of a set of strings, if they are few, short and repeated."""
    uses = Counter(value for value in scalars if value is not None)
    few = len(uses) <= min(_MOST_VALUES, uses.total() / 2)
    short = all(0 < len(value) <= _LONGEST_VALUE for value in uses)
    return sorted(uses) if few and short and MASK not in "".join(uses) else []


def _reachable(
    forms: Sequence[Form], is_known: Callable[[Node], object]
) -> Iterator[Node]:
    seen: set[Node] = set()
    stack: list[Form | Node | None] = list(reversed(forms))
    while stack:
        match stack.pop():
            case Form() as form:
                stack += [form.node, form.entries, form.items, *reversed(form.slots)]
            case Node() as node if node not in seen and not is_known(node):
                seen.add(node)
                yield node
                stack += reversed([*node.variants, *node.fields.values()])


def _candidates(node: Node) -> Iterator[str]:
    """A shared node takes the plainest of its names: `location` before `end_location`."""
    uses = Counter(name for _, name in node.names)
    holder, name = node.names[0]
    if len(uses) > 1:
        ending = posixpath.commonprefix([snake(n).split("_")[::-1] for n in uses])
        plainest = min(uses, key=lambda n: n in _VAGUE)
        if _ENDS.issuperset(map(snake, uses)):
            plainest = "position"
        elif node.is_outcome and any(outer in uses for outer, _ in node.names):
            plainest = "node"  # of a tree, and not a "success" inside a "success"
        elif len(uses) > 2 and max(map(len, node.kind.objects)) == 1:
            plainest = " or ".join(list(node.kind.columns)[:2])
        name = " ".join(ending[::-1]) or plainest
    if not _VAGUE.issuperset(map(str.lower, words(name))):
        yield _camel(name)
    placed = name if name.startswith(f"{holder} ") else f"{holder} {name}"
    yield _camel(placed)
    keys = list(node.kind.columns)
    yield _camel(f"{placed} with {keys[0] if keys else 'nothing'}")
    yield _camel(f"{name} {digest(repr((node.names, keys)))}")


def _camel(name: str) -> str:
    joined = "".join(word[0].upper() + word[1:] for word in words(name)[-6:])
    return joined if joined[:1].isalpha() else f"Shape{joined}"
