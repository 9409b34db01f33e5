"""Edits YAML and JSON as text, so that comments, order and layout stay as they are."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import yaml

from envelopegen.adopt.tidy import one_line, to_yaml
from envelopegen.findings import Steps


class Editor:
    """Gathers edits to one file. An edit returns whether it found its place."""

    def __init__(self, path: Path) -> None:
        saved = path.read_bytes().decode("utf-8")
        self._mark = "\ufeff" * saved.startswith("\ufeff")
        self._text = saved.removeprefix("\ufeff")
        self._newline = "\r\n" if "\r\n" in saved else "\n"
        self._is_json = path.suffix.lower() == ".json"
        # JSON may be indented with tabs, which YAML may not.
        source = self._text.replace("\t", " ") if self._is_json else self._text
        documents = yaml.compose_all(source, Loader=yaml.BaseLoader)
        self._root = next(node for node in documents if node.value)
        self._keys: dict[yaml.Node, dict[str, yaml.Node]] = {}
        self._added: dict[yaml.Node, dict[str, Any]] = {}
        self._lists: dict[yaml.Node, list[Any]] = {}
        self._replaced: dict[yaml.Node, tuple[int, int, str]] = {}

    def add(self, steps: Steps, value: Any) -> bool:
        """Add a key, with any of the mappings that lead to it."""
        node, rest = self._find(steps)
        if not rest or not isinstance(node, yaml.MappingNode):
            return False
        if len(rest) > 1 and "<<" in self._children(node):
            return False  # a new key would hide a merged one
        added = self._added.setdefault(node, {})
        for step in rest[:-1]:
            added = added.setdefault(str(step), {})
        added[str(rest[-1])] = value
        return True

    def replace(self, steps: Steps, value: Any) -> bool:
        node, rest = self._find(steps)
        if rest:
            return False
        start, text = node.start_mark.index, self._spell(value)
        parent, _ = self._find(steps[:-1])
        if isinstance(parent, yaml.MappingNode) and not parent.flow_style:
            key = next(key for key, _ in parent.value if key.value == steps[-1])
            start = key.start_mark.index
            text = to_yaml({key.value: value}, key.start_mark.column).strip()
        self._replaced[node] = start, self._end(node), text
        return True

    def append(self, steps: Steps, value: Any) -> bool:
        node, rest = self._find(steps)
        found = not rest and isinstance(node, yaml.SequenceNode)
        if found:
            self._lists.setdefault(node, list(node.value)).append(value)
        return found

    def remove(self, steps: Steps, word: str) -> bool:
        node, rest = self._find(steps)
        if rest or not isinstance(node, yaml.SequenceNode):
            return False
        items = self._lists.get(node, list(node.value))
        kept = [item for item in items if getattr(item, "value", item) != word]
        if len(kept) < len(items):
            self._lists[node] = kept
        return any(item.value == word for item in node.value)

    def text(self) -> str:
        splices = list(self._replaced.values())
        # Where two collections end together, what the inner one gains comes first.
        grown = [*self._lists, *self._added]
        for node in sorted(grown, key=lambda node: -node.start_mark.index):
            if node in self._lists:
                splices += self._relisted(node, self._lists[node])
            else:
                splices.append(self._extended(node, self._added[node]))
        parts, done = [self._mark], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[0]):
            parts += [self._text[done:start], new.replace("\n", self._newline)]
            done = max(done, end)
        return "".join([*parts, self._text[done:]])

    def _children(self, node: yaml.Node) -> dict[str, yaml.Node]:
        if node not in self._keys:
            self._keys[node] = {key.value: value for key, value in node.value}
        return self._keys[node]

    def _find(self, steps: Steps) -> tuple[Any, Steps]:
        """The last node on the way that exists, and the steps that are left."""
        node = self._root
        for index, step in enumerate(steps):
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
            elif isinstance(node, yaml.MappingNode) and step in self._children(node):
                node = self._children(node)[str(step)]
            else:
                return node, steps[index:]
        return node, ()

    def _spell(self, value: Any) -> str:
        return json.dumps(value) if self._is_json else one_line(value)

    def _end(self, node: Any) -> int:
        """Where a node's own text ends, short of the comments and blank lines after it."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            last = node.value[-1]
            key, value = last if isinstance(last, tuple) else (node, last)
            if value.start_mark.index < key.start_mark.index:  # an alias
                return self._trimmed(key.end_mark.index)
            node = value
        return self._trimmed(node.end_mark.index)

    def _trimmed(self, end: int) -> int:
        while self._text[end - 1].isspace():
            end -= 1
        return end

    def _line_end(self, index: int) -> int:
        end = self._text.find(self._newline, index)
        return len(self._text) if end < 0 else end

    def _margin(self, index: int) -> str:
        return self._text[self._text.rfind("\n", 0, index) + 1 : index]

    def _in_flow(self, node: Any, first: Any, new: list[str]) -> tuple[int, int, str]:
        """Add entries to a collection in brackets, on lines of their own if it has those."""
        if first is None:
            at = node.end_mark.index - 1
            return at, at, ", ".join(new)
        margin = self._margin(first.start_mark.index)
        gap = f",\n{margin}" if not margin.strip() else ", "
        last = node.value[-1]
        at = self._end(last[1] if isinstance(last, tuple) else last)
        return at, at, "".join(gap + entry for entry in new)

    def _extended(self, node: Any, added: dict[str, Any]) -> tuple[int, int, str]:
        first: Any = node.value[0][0] if node.value else None
        if node.flow_style:
            pairs = [f"{self._spell(k)}: {self._spell(v)}" for k, v in added.items()]
            return self._in_flow(node, first, pairs)
        at = self._line_end(self._end(node))
        return at, at, "\n" + to_yaml(added, first.start_mark.column).rstrip("\n")

    def _relisted(self, node: Any, items: list[Any]) -> list[tuple[int, int, str]]:
        kept = [item for item in items if isinstance(item, yaml.Node)]
        new = [self._spell(item) for item in items if not isinstance(item, yaml.Node)]
        old = node.value
        if old and not kept:
            none = "[]" if node.flow_style else "  []"
            return [(node.start_mark.index, self._end(node), none)]
        splices = []
        for index, item in enumerate(old):
            start, end = item.start_mark.index, item.end_mark.index
            if item in kept:
                continue
            if not node.flow_style:
                start -= len(self._margin(start)) + len(self._newline)
                if not self._text[end : self._line_end(end)].strip():
                    splices.append((start, self._line_end(end), ""))
                else:  # its comment stays
                    dash = self._text.index("-", start)
                    splices.append((dash, self._text.index("#", end), ""))
            elif start < kept[-1].start_mark.index:
                splices.append((start, old[index + 1].start_mark.index, ""))
            else:
                splices.append((old[index - 1].end_mark.index, end, ""))
        if new and node.flow_style:
            splices.append(self._in_flow(node, old[0] if old else None, new))
        elif new:
            at = self._line_end(self._end(node))
            margin = self._margin(old[0].start_mark.index)
            splices.append((at, at, "".join(f"\n{margin}{item}" for item in new)))
        return splices
