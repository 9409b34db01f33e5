"""Walks over any graph. None recurses, since a chain of definitions can be any length."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Item = TypeVar("Item")


def reachable(
    roots: Iterable[Node], edges: Callable[[Node], Iterable[Node]]
) -> list[Node]:
    """The roots and all that they lead to, breadth first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        for other in edges(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def explored(
    roots: Iterable[Node], edges: Callable[[Node], list[Node]]
) -> dict[Node, list[Node]]:
    """What `reachable` finds, each with its edges."""
    found: dict[Node, list[Node]] = {}
    reachable(roots, lambda node: found.setdefault(node, edges(node)))
    return found


def components(
    roots: Iterable[Node], edges: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    """Group nodes that lead to each other (Tarjan). A group follows all that it needs."""
    groups: list[list[Node]] = []
    low: dict[Node, float] = {}
    open_nodes: list[Node] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        open_nodes.append(root)
        trail = [(root, 0, iter(edges(root)))]
        while trail:
            node, index, rest = trail[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(open_nodes)
                    trail.append((other, len(open_nodes), iter(edges(other))))
                    open_nodes.append(other)
                    break
                low[node] = min(low[node], low[other])
            else:
                trail.pop()
                if low[node] == index:
                    groups.append(open_nodes[index:])
                    del open_nodes[index:]
                    low.update(dict.fromkeys(groups[-1], float("inf")))
                else:
                    low[trail[-1][0]] = min(low[trail[-1][0]], low[node])
    return groups


def on_cycles(
    roots: Iterable[Node], edges: Callable[[Node], Iterable[Node]]
) -> set[Node]:
    """The nodes that lead back to themselves."""
    groups = components(roots, edges)
    return {node for g in groups for node in g if len(g) > 1 or node in edges(node)}


def reached_by(
    starts: Sequence[Iterable[Node]],
    groups: list[list[Node]],
    edges: Callable[[Node], Iterable[Node]],
) -> dict[Node, int]:
    """For each node, a bit for each list of starts that leads to it.

    `groups` are the graph's `components`. Those of nodes with no edge may be left out.
    """
    bits: dict[Node, int] = {}
    for index, nodes in enumerate(starts):
        for node in nodes:
            bits[node] = bits.get(node, 0) | 1 << index
    for group in reversed(groups):
        shared = 0
        for node in group:
            shared |= bits.get(node, 0)
        for node in group:
            for reached in (node, *edges(node)):
                bits[reached] = bits.get(reached, 0) | shared
    return bits


def picked(items: Sequence[Item], bits: int) -> Iterator[Item]:
    """The items whose bits are set, as `reached_by` sets them."""
    while bits:
        yield items[(bits & -bits).bit_length() - 1]
        bits &= bits - 1
