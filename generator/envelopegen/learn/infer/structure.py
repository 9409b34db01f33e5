"""Learns the structure of the values seen at one place: arrays, tuples, maps and records."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from envelopegen.learn.infer.kinds import Kind, marks, split
from envelopegen.learn.infer.maps import is_map
from envelopegen.learn.infer.objects import Object, families, items_in, objects_in
from envelopegen.learn.infer.recursion import with_descendants
from envelopegen.text.words import singular

_DEEPEST = 40
"""Values nested deeper than this, without recurring, are left undescribed."""
LONGEST_TUPLE = 6


@dataclass(eq=False)
class Form:
    """Every JSON type that was seen at a place. With none, nothing is known."""

    scalars: list[Any] = field(default_factory=list)
    """The values that are neither arrays nor objects."""
    key: str = ""
    """The key that the values stand directly under."""
    items: Form | None = None
    empty: bool = False
    """Whether there were arrays or objects, but never anything in them."""
    slots: list[Form] = field(default_factory=list)
    """In place of `items`, for a tuple."""
    entries: Form | None = None
    """The values of a map."""
    node: Node | None = None


@dataclass(eq=False)
class Node:
    """Something that gets a name: a record, or a choice of records."""

    kind: Kind
    names: list[tuple[str, str]] = field(default_factory=list)
    """The parent's name and this node's name, at each place that uses it."""
    fields: dict[str, Form] = field(default_factory=dict)
    variants: list[Node] = field(default_factory=list)
    is_outcome: bool = False


class Learner:
    """`groups` are objects from several places, each to be learnt as one node."""

    def __init__(self, groups: Iterable[list[Object]] = ()) -> None:
        self.nodes: list[Node] = []
        self._node_of: dict[int, Node] = {}
        self.shared = {Node(Kind(group)): None for group in groups}
        for node in self.shared:
            self._node_of |= dict.fromkeys(map(id, node.kind.objects), node)

    def form(
        self, values: list[Any], holder: str, name: str, key: str = "", depth: int = 0
    ) -> Form:
        """`key` is the key that the values stand directly under."""
        if depth > _DEEPEST:
            return Form()
        form = Form(
            [v for v in values if type(v) is not dict and type(v) is not list], key
        )
        member = singular(name)
        if member == name and not name.endswith(" item"):
            member += " item"
        if arrays := [value for value in values if type(value) is list]:
            if _are_tuples(arrays):
                form.slots = [
                    self.form(list(slot), holder, member, depth=depth + 1)
                    for slot in zip(*arrays, strict=True)
                ]
            else:
                form.items = self.form(items_in(arrays), holder, member, "", depth + 1)
        objects = objects_in(values)
        form.empty = bool(arrays or objects) and not any(arrays + objects)
        if objects:
            if self._common_node(objects) is None and is_map(objects, key):
                entries = [value for one in objects for value in one.values()]
                form.entries = self.form(entries, holder, member, depth=depth + 1)
            else:
                form.node = self._node(objects, holder, name, depth)
        return form

    def record(self, kind: Kind, holder: str, name: str, *, alone: bool) -> Node:
        """Learn an outcome's objects, which are already known to be of one kind.

        Merging with other objects loosens a shape, so only a lone outcome may merge.
        """
        if alone and not kind.tags:
            node = self._node(kind.objects, holder, name, 0, divisible=False)
        else:
            node = self._filled(Node(kind, [(holder, name)]), 0)
        node.is_outcome = True
        return node

    def _common_node(self, objects: list[Object]) -> Node | None:
        node = self._node_of.get(id(objects[0]))
        is_common = node and all(self._node_of.get(id(one)) is node for one in objects)
        return node if is_common else None

    def _node(
        self,
        objects: list[Object],
        holder: str,
        name: str,
        depth: int,
        divisible: bool = True,
    ) -> Node:
        node = self._common_node(objects) or Node(Kind(objects))
        learnt = bool(node.names)
        node.names.append((holder, name))
        if learnt:
            return node
        pool = with_descendants(node.kind.objects)
        if len(pool) > len(node.kind.objects):
            node.kind, divisible = Kind(pool), True
            self._node_of |= dict.fromkeys(map(id, pool), node)
        self.nodes.append(node)
        kinds = split(pool) if divisible else [node.kind]
        if len(kinds) == 1:
            return self._filled(node, depth)
        for kind, mark in zip(kinds, marks(kinds), strict=True):
            wrapper = len(kind.keys) == 1 and not kind.tags
            label = mark if wrapper and mark else f"{mark or 'plain'} {name}"
            variant = Node(kind, [(name, label)])
            node.variants.append(self._filled(variant, depth))
        return node

    def _filled(self, node: Node, depth: int) -> Node:
        name = node.names[0][1]
        for key, values in node.kind.columns.items():
            node.fields[key] = self.form(values, name, key, key, depth + 1)
        return node


def _are_tuples(arrays: list[list[Any]]) -> bool:
    """Whether the arrays have one length, and a type that goes by position."""
    lengths = set(map(len, arrays))
    if len(arrays) < 2 or len(lengths) > 1 or not 1 < max(lengths) <= LONGEST_TUPLE:
        return False
    slots = [families(slot) for slot in zip(*arrays, strict=True)]
    return all(len(slot) < 2 for slot in slots) and len(set().union(*slots)) > 1
