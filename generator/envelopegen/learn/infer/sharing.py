"""Finds the places that hold the same thing, so that they share a definition."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from envelopegen.learn.infer.kinds import is_tag_name
from envelopegen.learn.infer.maps import is_map
from envelopegen.learn.infer.objects import Object, clash, ever, items_in, objects_in
from envelopegen.learn.infer.structure import Learner, Node

T = TypeVar("T")
_ROUNDS = 3
"""Sharing a node pools what it holds, which may then be like something else."""
_NEARLY_ALIKE = range(7, 50)
"""Records with this many keys are one shape if they differ only by one optional key."""
_TRIED = 8
"""How many groups of one outline a node is compared with, which keeps this linear."""


def learn(lesson: Callable[[Learner], T]) -> T:
    """Give a lesson to see which places hold the same thing, then again to share it."""
    learner = Learner()
    learnt = lesson(learner)
    for _ in range(_ROUNDS):
        groups = _grouped(learner.nodes)
        if len(groups) == len(learner.nodes):
            break
        shared = (g for g in groups if len(g) > 1 or g[0] in learner.shared)
        learner = Learner(map(_pooled, shared))
        learnt = lesson(learner)
    return learnt


def _pooled(group: list[Node]) -> list[Object]:
    return list({id(one): one for node in group for one in node.kind.objects}.values())


def _grouped(nodes: list[Node]) -> list[list[Node]]:
    groups: list[list[Node]] = []
    alike: dict[Hashable, list[list[Node]]] = {}
    for node in nodes:
        known = [alike.setdefault(outline, []) for outline in _outlines(node)]
        tried = (group for some in known for group in some[:_TRIED])
        if group := next((g for g in tried if _agree(g, node)), None):
            group.append(node)
        else:
            groups.append([node])
            for some in known:
                some.append(groups[-1])
    return groups


def _outlines(node: Node) -> Iterator[Hashable]:
    """Two nodes that share an outline may become one definition."""
    kinds = [variant.kind for variant in node.variants] or [node.kind]
    if all(len(kind.keys) == 1 for kind in kinds):
        # A wrapper such as {"text": ...} goes with a choice that has it as a variant.
        yield frozenset(max(kinds, key=lambda kind: len(kind.objects)).keys)
        return
    yield frozenset(node.kind.keys), frozenset(node.kind.required)
    keys = frozenset(node.kind.keys)
    is_plain = not (node.is_outcome or kinds[0].tags or node.variants)
    if is_plain and len(keys) in _NEARLY_ALIKE:
        yield keys
        yield from (keys - {key} for key in node.kind.columns)
    # Under one name, a place may have shown fewer of the optional keys, or of the tags.
    name = node.names[0][1]
    if kinds[0].tags:
        yield name, *kinds[0].tags
    elif len(node.kind.required) > 1 and not node.is_outcome:
        yield name, frozenset(node.kind.required)


def _agree(group: list[Node], node: Node) -> bool:
    for other in group[0], group[-1]:
        if not _nest(node.kind.keys, other.kind.keys) and node.kind.required:
            return False
        for key, ours in node.kind.columns.items():
            theirs = other.kind.columns.get(key, [])
            for a, b in (ours, theirs), (items_in(ours), items_in(theirs)):
                keys, others = ever(objects_in(a)), ever(objects_in(b))
                related = _nest(keys, others) or any(map(is_tag_name, keys & others))
                if clash(a, b) or not (related or is_map(objects_in(a + b), key)):
                    return False
    return True


def _nest(keys: set[str], others: set[str]) -> bool:
    return keys <= others or others <= keys
