"""Edits YAML and JSON as text, so that comments, order and layout stay as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from envelopegen.contract.read.value_positions import Node, compose
from envelopegen.findings import InputError, Steps, bad_input, place_at
from envelopegen.learn.yaml_writer import as_item, one_line, to_yaml

_LINE_END = re.compile(r"\r\n?|\n")
_KEEPS_LINE_FEED = re.compile(r"[|>][1-9]?(?=\s)")

Splice = tuple[int, int, str]
"""The start and end of some text, and what takes its place."""


class Editor:
    """Gathers edits to one file. An edit returns whether it found its place.

    An edit inside an alias goes to its anchor, as one inside a `$ref` goes to its target.
    """

    def __init__(self, path: Path, saved: str) -> None:
        self._path = path
        self._mark = "\ufeff" if saved.startswith("\ufeff") else ""
        self._text = saved.removeprefix("\ufeff")
        newline = _LINE_END.search(saved)
        self._newline = newline[0] if newline else "\n"
        self._is_json = path.suffix.lower() == ".json"
        self._root = compose(self._text, path)
        self._added: dict[Node, dict[str, Any]] = {}
        self._lists: dict[Node, list[Any]] = {}
        self._replaced: dict[Node, tuple[Any, Splice]] = {}
        self._deleted: dict[Node, set[str]] = {}

    def add(self, steps: Steps, value: Any) -> bool:
        """Add a key, with any of the mappings that lead to it."""
        node, rest = self._find(steps)
        node = node.resolved
        if not rest or node.kind != "mapping":
            return False
        if len(rest) > 1 and "<<" in node.entries:
            return False  # a new key would hide a merged one
        added = self._added.setdefault(node, {})
        for step in rest[:-1]:
            added = added.setdefault(str(step), {})
        added[str(rest[-1])] = value
        return True

    def replace(self, steps: Steps, value: Any) -> bool:
        node, rest = self._find(steps)
        if rest or any(child.holds_anchor() for child in node.children):
            return False
        parent = self._find(steps[:-1])[0].resolved
        start, text = node.start, self._spell(value)
        if node.anchor:
            text = f"&{node.anchor} {text}"
        if not steps and not self._is_json:
            text = to_yaml(value).strip()
        elif parent.kind == "sequence" and not (parent.in_brackets or node.anchor):
            text = as_item(value, parent.indent).removeprefix("- ")
        elif parent.kind == "mapping" and not parent.in_brackets:
            key, _ = parent.entries[str(steps[-1])]
            if not self._margin(key.start).rstrip().endswith("?"):
                start, text = key.end, f": {text}"
                if not node.anchor:  # a long value gets a block
                    entry = to_yaml({key.text: value}, parent.indent).strip()
                    text = entry.removeprefix(one_line(key.text))
                if key.kind == "alias":
                    text = f" {text}"
        self._replaced[node] = value, (start, self._end(node), text)
        return True

    def replace_alone(self, steps: Steps, value: Any) -> bool:
        """Replace a value unless it has an anchor, whose aliases would change with it."""
        return not self._find(steps)[0].anchor and self.replace(steps, value)

    def delete(self, steps: Steps, key: str) -> bool:
        """Take a key out of a mapping."""
        node, rest = self._find(steps)
        if rest or node.kind != "mapping" or key not in node.entries:
            return False
        if node.entries[key][1].holds_anchor():
            return False
        self._deleted.setdefault(node, set()).add(key)
        return True

    def append(self, steps: Steps, value: Any) -> bool:
        node, rest = self._find(steps)
        node = node.resolved
        found = not rest and node.kind == "sequence"
        if found:
            self._lists.setdefault(node, list(node.children)).append(value)
        return found

    def remove(self, steps: Steps, word: str) -> bool:
        node, rest = self._find(steps)
        node = node.resolved
        if rest or node.kind != "sequence":
            return False
        scalars = (item for item in node.children if item.resolved.kind == "scalar")
        written = [item for item in scalars if item.text == word]
        if any(item.anchor for item in written):
            return False
        items = self._lists.get(node, list(node.children))
        kept = [item for item in items if item != word and item not in written]
        if len(kept) < len(items):
            self._lists[node] = kept
        return bool(written)

    def text(self) -> str:
        """The edited file, once it is seen to read back with the edits and no others."""
        text = self._spliced()
        with suppress(InputError):
            if self._edited(compose(text, self._path)) == self._edited(self._root):
                return self._mark + text
        message = (
            "This file cannot be edited in place without changing something else in it, "
            "so nothing was written. Make the change by hand."
        )
        raise bad_input("cannot-edit", message, place_at(self._path))

    def _edited(self, node: Any) -> Any:
        """The value that a node should have, with an alias as its name."""
        if not isinstance(node, Node):
            return node
        if node in self._replaced:
            return self._replaced[node][0]
        if node.kind == "sequence":
            return list(map(self._edited, self._lists.get(node, node.children)))
        if node.kind == "mapping":
            kept = {
                key: self._edited(item)
                for key, (_, item) in node.entries.items()
                if key not in self._deleted.get(node, ())
            }
            return kept | self._added.get(node, {})
        return ("*", node.event.anchor) if node.kind == "alias" else node.value

    def _spliced(self) -> str:
        splices = [splice for _, splice in self._replaced.values()]
        for node, keys in self._deleted.items():
            splices += self._without_keys(node, keys)
        # Where two collections end together, what the inner one gains comes first.
        for node in sorted([*self._lists, *self._added], key=lambda node: -node.start):
            if node in self._lists:
                splices += self._relisted(node, self._lists[node])
            else:
                splices.append(self._extended(node, self._added[node]))
        if any(start == len(self._text) for start, _, _ in splices):
            splices += self._ended_without_line_feed()
        parts, done = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[0]):
            parts += [self._text[done:start], new.replace("\n", self._newline)]
            done = max(done, end)
        return "".join([*parts, self._text[done:]])

    def _ended_without_line_feed(self) -> list[Splice]:
        """Keep a block of text at the very end from gaining the line feed after it."""
        last = self._root.last_part
        header = _KEEPS_LINE_FEED.match(self._text, last.start)
        if not header or last in self._replaced:
            return []
        return [(header.end(), header.end(), "-")]

    def _find(self, steps: Steps) -> tuple[Node, Steps]:
        trail, rest = self._root.find(steps)
        return trail[-1], rest

    def _spell(self, value: Any) -> str:
        return json.dumps(value) if self._is_json else one_line(value)

    def _end(self, node: Node) -> int:
        """Where a node's own text ends, short of the comments and blank lines after it."""
        node = node.last_part
        if node.kind != "scalar" or node.event.style not in ("|", ">"):
            return node.end
        # The last lines of a block of text are part of it, if they are in its value.
        end = node.start + len(self._text[node.start : node.end].rstrip(" \t\r\n"))
        blank = node.text[len(node.text.rstrip(" \t\n")) :].removesuffix("\n")
        end = self._line_end(end)
        for _ in range(blank.count("\n")):
            end = self._line_end(end + len(self._newline))
        return end

    def _line_end(self, index: int) -> int:
        end = _LINE_END.search(self._text, index)
        return end.start() if end else len(self._text)

    def _margin(self, index: int) -> str:
        return self._text[self._text.rfind(self._newline[-1], 0, index) + 1 : index]

    def _follows_blank_line(self, index: int) -> bool:
        return self._text[:index].rstrip(" ").endswith(2 * self._newline)

    def _in_brackets(self, node: Node, new: list[str]) -> Splice:
        """Add entries to a collection in brackets, on lines of their own if it has those."""
        if not node.children:
            return node.end - 1, node.end - 1, ", ".join(new)
        margin = self._margin(node.children[0].start)
        gap = f",\n{margin}" if not margin.strip() else ", "
        at = self._end(node.children[-1])
        return at, at, "".join(gap + entry for entry in new)

    def _extended(self, node: Node, added: dict[str, Any]) -> Splice:
        if not node.in_brackets:
            at = self._line_end(self._end(node))
            keys = [key.start for key, _ in node.entries.values()]
            is_spaced = len(keys) > 1 and self._follows_blank_line(keys[-1])
            gap = "\n\n" if is_spaced else "\n"
            entries = (
                to_yaml({k: v}, node.indent).rstrip("\n") for k, v in added.items()
            )
            return at, at, "".join(gap + entry for entry in entries)
        pairs = [f"{self._spell(k)}: {self._spell(v)}" for k, v in added.items()]
        return self._in_brackets(node, pairs)

    def _relisted(self, node: Node, items: list[Any]) -> list[Splice]:
        old = node.children
        kept = [item for item in items if isinstance(item, Node)]
        added = [item for item in items if not isinstance(item, Node)]
        new = list(map(self._spell, added))
        if old and not kept:
            text = f"[{', '.join(new)}]"
            if node.anchor:
                text = f"&{node.anchor} {text}"
            elif not node.in_brackets:
                text = f"  {text}"  # dashes may stand under their key, and brackets not
            return [(node.start, self._end(node), text)]
        splices = []
        for index, item in enumerate(old):
            if item in kept:
                continue
            if not node.in_brackets:
                splices.append(self._without_line(item))
            elif item.start < kept[-1].start:
                splices.append((item.start, old[index + 1].start, ""))
            else:
                splices.append((old[index - 1].end, item.end, ""))
        if new and node.in_brackets:
            splices.append(self._in_brackets(node, new))
        elif new:
            at = self._line_end(self._end(node))
            lines = (f"\n{' ' * node.indent}{as_item(v, node.indent)}" for v in added)
            splices.append((at, at, "".join(lines)))
        return splices

    def _without_keys(self, node: Node, keys: set[str]) -> Iterator[Splice]:
        """An entry takes with it the gap up to the next, or else the gap before it."""
        spans = [(key.start, self._end(item)) for key, item in node.entries.values()]
        if not node.in_brackets:  # A comment goes with its line.
            spans = [(start, self._line_end(end)) for start, end in spans]
        kept = [index for index, key in enumerate(node.entries) if key not in keys]
        if not kept:
            yield node.start, self._end(node), "{}"
            return
        for index, (start, end) in enumerate(spans):
            if index in kept:
                continue
            if index < kept[-1]:
                gap = self._text[end : spans[index + 1][0]]
                yield start, end + len(gap.partition("#")[0]), ""
            else:
                yield spans[index - 1][1], end, ""

    def _without_line(self, item: Node) -> Splice:
        """Remove an item of a list with dashes. Its comment stays."""
        dash, end = self._text.rindex("-", 0, item.start), self._end(item)
        if self._text[end : self._line_end(end)].strip():
            return dash, self._text.index("#", end), ""
        above = self._text[: dash - len(self._margin(dash))]
        start = len(above.removesuffix("\n").removesuffix("\r"))
        return start, self._line_end(end), ""
