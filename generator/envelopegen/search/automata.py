"""A pattern as an automaton, which says what the rest of a string must be like.

Lookahead is exact: a thread carries it along as a duty. Lookbehind and backreferences
are only approximated, and the automaton then says that it is not `exact`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from envelopegen.patterns.pattern import Pattern
from envelopegen.runtime import _unicode

END = 0x110000
Characters = tuple[int, ...]
"""The code points at which a set starts and stops, in turn."""
Duties = frozenset[tuple["State", bool]]
State = frozenset[tuple[int, Duties]]
"""Threads: each is a node, and the lookaheads that must yet match or fail."""

WORD: Characters = (48, 58, 65, 91, 95, 96, 97, 123)
_CATEGORIES = {"DIGIT": (48, 58), "WORD": WORD, "SPACE": (9, 14, 32, 33)}
_NO_DUTIES: Duties = frozenset()
_ACCEPT = 0
MATCHED: State = frozenset({(_ACCEPT, _NO_DUTIES)})
FAILED: State = frozenset()
_NODES = 20_000


def has(characters: Characters, code: int) -> bool:
    return bisect_right(characters, code) % 2 == 1


def _inverse(characters: Characters) -> Characters:
    return tuple(sorted(set(characters) ^ {0, END}))


def _joined(sets: Iterable[Characters]) -> Characters:
    edges: list[int] = []
    runs = (run for s in sets for run in zip(s[::2], s[1::2], strict=True))
    for start, stop in sorted(runs):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], stop)
        else:
            edges += start, stop
    return tuple(edges)


def _characters(operation: str, argument: Any) -> Characters:
    match operation:
        case "LITERAL":
            return argument, argument + 1
        case "NOT_LITERAL":
            return _inverse((argument, argument + 1))
        case "ANY":
            return _inverse((10, 11))
        case "RANGE":
            return argument[0], argument[1] + 1
        case "CATEGORY":
            plain = _CATEGORIES[argument.name.rpartition("_")[2]]
            return _inverse(plain) if "_NOT_" in argument.name else plain
    members = [(member.name, value) for member, value in argument]
    joined = _joined(_characters(*m) for m in members if m[0] != "NEGATE")
    return _inverse(joined) if members[0][0] == "NEGATE" else joined


class Automaton:
    def __init__(self, pattern: Pattern) -> None:
        self.exact = True
        self.sets: set[Characters] = set()
        """Two characters that no set tells apart are alike to the pattern."""
        self._nodes: list[tuple[str, Any, int]] = [("accept", None, 0)]
        self._groups: dict[int, Any] = {}
        self._moves: dict[tuple[State, bool | None, int | None], State] = {}
        text = pattern.python
        if pattern.unicode:
            text = _unicode._compile(text, END).pattern
        # The parser of `re` itself, so that the two cannot read a pattern differently.
        parsed = import_module("re._parser").parse(text, re.ASCII)
        self._note_groups(parsed)
        skip = self._add("either", [self._sequence(parsed, _ACCEPT)])
        self._nodes[skip][1].append(self._add("take", (0, END), skip))
        self.start: State = frozenset({(skip, _NO_DUTIES)})

    def _note_groups(self, parsed: Any) -> None:
        for operation, argument in parsed:
            if operation.name == "SUBPATTERN":
                self._groups[argument[0]] = argument[3]
                self._note_groups(argument[3])

    def _add(self, kind: str, argument: Any, then: int = 0) -> int:
        self._nodes.append((kind, argument, then))
        return len(self._nodes) - 1

    def _sequence(self, items: Any, then: int) -> int:
        for operation, argument in reversed(list(items)):
            then = self._item(operation.name, argument, then)
        return then

    def _item(self, operation: str, argument: Any, then: int) -> int:
        match operation:
            case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                characters = _characters(operation, argument)
                self.sets.add(characters)
                return self._add("take", characters, then)
            case "BRANCH":
                starts = [self._sequence(branch, then) for branch in argument[1]]
                return self._add("either", starts)
            case "SUBPATTERN" if not argument[1] and not argument[2]:
                return self._sequence(argument[3], then)
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self._repeat(argument[0], argument[1], argument[2], then)
            case "AT" if argument.name != "AT_END":
                if "BOUNDARY" in argument.name:
                    self.sets.add(WORD)
                return self._add("at", argument.name, then)
            case "ASSERT" | "ASSERT_NOT" if argument[0] > 0:
                ahead = frozenset({(self._sequence(argument[1], _ACCEPT), _NO_DUTIES)})
                return self._add("ahead", (ahead, operation == "ASSERT"), then)
            case "FAILURE":
                return self._add("either", [])
        self.exact = False
        if operation.startswith("GROUPREF"):
            group = argument if operation == "GROUPREF" else argument[0]
            return self._sequence(self._groups.get(group, ()), then)
        return then

    def _repeat(self, least: int, most: int, items: Any, then: int) -> int:
        start = then
        if most > _NODES:
            self.exact &= str(most) == "MAXREPEAT"
            start = self._add("either", [then])
            self._nodes[start][1].append(self._sequence(items, start))
            most = least
        for left in range(min(most, _NODES), 0, -1):
            if len(self._nodes) > _NODES or least > _NODES:
                self.exact = False
                break
            start = self._sequence(items, start)
            if left > least:
                start = self._add("either", [then, start])
        return start

    def move(self, state: State, after_word: bool | None, code: int | None) -> State:
        """Take one character. `after_word` is None at the start, and `code` at the end."""
        key = state, after_word, code
        if key not in self._moves:
            self._moves[key] = self._move(state, after_word, code)
        return self._moves[key]

    def _move(self, state: State, after_word: bool | None, code: int | None) -> State:
        def carried(duties: Iterable[tuple[State, bool]]) -> Duties | None:
            moved = {(self.move(s, after_word, code), must) for s, must in duties}
            if (MATCHED, False) in moved or (FAILED, True) in moved:
                return None
            return frozenset(moved - {(MATCHED, True), (FAILED, False)})

        boundary = bool(after_word) != (code is not None and has(WORD, code))
        places = {
            "AT_BEGINNING": after_word is None,
            "AT_BEGINNING_STRING": after_word is None,
            "AT_END_STRING": code is None,
            "AT_BOUNDARY": boundary,
            "AT_NON_BOUNDARY": not boundary,
        }
        threads = [(node, carried(d) if d else d) for node, d in state]
        seen, waiting = set(), set()
        while threads:
            node, duties = thread = threads.pop()
            if duties is None or thread in seen:
                continue
            seen.add(thread)
            kind, argument, then = self._nodes[node]
            if kind == "either":
                threads += [(start, duties) for start in argument]
            elif kind == "take":
                if code is not None and has(argument, code):
                    waiting.add((then, duties))
            elif kind == "at":
                threads.append((then, duties if places[argument] else None))
            elif kind == "ahead":
                more = carried([argument])
                threads.append((then, None if more is None else duties | more))
            elif duties:
                waiting.add((_ACCEPT, duties))
            else:
                return MATCHED
        return frozenset(waiting)
