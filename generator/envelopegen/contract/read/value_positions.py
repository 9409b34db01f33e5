"""A YAML or JSON file as a tree that knows where the text of each value stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from envelopegen.contract.read import yaml_syntax, yaml_values
from envelopegen.findings import Steps

_KINDS = {
    yaml.ScalarEvent: "scalar",
    yaml.AliasEvent: "alias",
    yaml.SequenceStartEvent: "sequence",
    yaml.MappingStartEvent: "mapping",
}


@dataclass(eq=False)
class Node:
    event: Any
    kind: str
    start: int
    """Where its text starts, with its anchor and its tag."""
    end: int
    children: list[Node] = field(default_factory=list)
    """For a mapping, keys and values by turns."""
    target: Node | None = None
    """What an alias stands for."""
    in_brackets: bool = False
    is_closed: bool = False
    """Whether it ends with a bracket of its own, which the mapping in `[a: b]` does not."""
    indent: int = 0
    """The column of the keys or dashes of a block."""

    @property
    def resolved(self) -> Node:
        return self.target or self

    @property
    def anchor(self) -> str | None:
        return None if self.target else self.event.anchor

    @property
    def text(self) -> str:
        """A scalar as a key would be read."""
        return getattr(self.resolved.event, "value", "")

    @property
    def value(self) -> Any:
        return yaml_values.scalar(self.event)

    @cached_property
    def entries(self) -> dict[str, tuple[Node, Node]]:
        pairs = zip(self.children[::2], self.children[1::2], strict=True)
        return {key.text: (key, value) for key, value in pairs}

    @property
    def last_part(self) -> Node:
        """The innermost node whose text ends where this node's does."""
        if self.children and not self.is_closed:
            return self.children[-1].last_part
        return self

    def find(
        self, steps: Steps, *, into_aliases: bool = True
    ) -> tuple[list[Node], Steps]:
        """The nodes on the way that exist, from this one, and the steps that are left."""
        trail = [self]
        for index, step in enumerate(steps):
            holder = trail[-1].resolved if into_aliases else trail[-1]
            if holder.kind == "sequence" and step in range(len(holder.children)):
                trail.append(holder.children[int(step)])
            elif holder.kind == "mapping" and step in holder.entries:
                trail.append(holder.entries[str(step)][1])
            else:
                return trail, steps[index:]
        return trail, ()

    def position(self, steps: Steps) -> tuple[int, int]:
        trail, _ = self.find(steps, into_aliases=False)
        node = trail[-1]
        if len(trail) > 1 and trail[-2].kind == "mapping":
            node, _ = trail[-2].entries[str(steps[len(trail) - 2])]
        return node.event.start_mark.line + 1, node.event.start_mark.column + 1

    def holds_anchor(self) -> bool:
        return bool(self.anchor) or any(child.holds_anchor() for child in self.children)


def compose(text: str, path: Path) -> Node:
    """The tree of the first document that holds a collection, or else of the last."""
    return yaml_syntax.parse(text, path, lambda events: _tree(events, text))


def _tree(events: Iterator[Any], text: str) -> Node:
    anchors: dict[str, Node] = {}
    documents = Node(None, "sequence", 0, 0)
    open_nodes = [documents]
    skipped = int(text.startswith("\ufeff"))
    for event in events:
        start, end = event.start_mark.index + skipped, event.end_mark.index + skipped
        if isinstance(event, yaml.CollectionEndEvent):
            node = open_nodes.pop()
            node.end, node.is_closed = end, node.in_brackets and start < end
        elif kind := _KINDS.get(type(event)):
            node = Node(event, kind, start, end)
            open_nodes[-1].children.append(node)
            if kind == "alias":
                node.target = anchors.get(event.anchor)
            elif event.anchor:
                anchors[event.anchor] = node
            if isinstance(event, yaml.CollectionStartEvent):
                node.in_brackets = bool(event.flow_style)
                # The event ends at the first key or dash, or after a dash under its key.
                mark: Any = event.end_mark
                node.indent = mark.column - (1 if text[end - 1 : end] == "-" else 0)
                open_nodes.append(node)
    collections = (node for node in documents.children if node.kind != "scalar")
    return next(collections, documents.children[-1])
