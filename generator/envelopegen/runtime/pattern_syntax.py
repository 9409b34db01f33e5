"""The parts of a pattern that envelopegen has translated for `re`."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .unicode_patterns import compiled

UNBOUNDED = sys.maxsize
CATEGORY = re.compile(r"\\[pP]\{")
_TOKEN = re.compile(
    r"""(?P<reference>\(\?\((?P<group>\d+)\)\\\d+\))
    | (?P<opener>\((?:\?<?[:=!])?)
    | (?P<repeat>[*+?]|\{(?P<least>\d+)(?P<comma>,?)(?P<most>\d*)\})\??
    | \[(?:\\.|[^]\\])+\] | \\(?:x..|u.{4}|U.{8}|.) | .""",
    re.VERBOSE,
)
_COUNTS = {"*": (0, UNBOUNDED), "+": (1, UNBOUNDED), "?": (0, 1)}


class Character(NamedTuple):
    """One character: a literal or a class."""

    source: str


@dataclass(frozen=True, eq=False)
class Group:
    branches: tuple[tuple[Part, ...], ...]
    number: int = 0
    """0 unless a back reference needs the group's text."""


class Repeat(NamedTuple):
    body: Part
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class Assertion:
    """An anchor, a word boundary or a lookaround."""

    source: str
    inside: Group | None = None


@dataclass(frozen=True)
class Reference:
    number: int


Part: TypeAlias = Character | Group | Repeat | Assertion | Reference


def takes(source: str, character: str) -> bool:
    """Whether the source of a `Character` matches a character."""
    return compiled(source, character).match(character) is not None


def parse(pattern: str) -> Group:
    matches = list(_TOKEN.finditer(pattern))
    referenced = {int(match["group"]) for match in matches if match["reference"]}
    tokens = iter(matches)
    captures = 0

    def group(opener: str, start: int) -> Group | Assertion:
        nonlocal captures
        if opener == "(":
            captures += 1
        number = captures if opener == "(" and captures in referenced else 0
        branches: list[list[Part]] = [[]]
        end = start
        for token in tokens:
            parts, end = branches[-1], token.end()
            if token[0] == ")":
                break
            if token[0] == "|":
                branches.append([])
            elif token["opener"]:
                parts.append(group(token[0], token.start()))
            elif token["repeat"]:
                parts.append(Repeat(parts.pop(), *_counts(token)))
            elif token["reference"]:
                parts.append(Reference(int(token["group"])))
            elif token[0] in ("^", r"\Z", r"\b"):
                parts.append(Assertion(token[0]))
            else:
                parts.append(Character(token[0]))
        inside = Group(tuple(map(tuple, branches)), number)
        if opener.endswith(("=", "!")):
            return Assertion(pattern[start:end], inside)
        return inside

    whole = group("", 0)
    assert isinstance(whole, Group)
    return whole


def _counts(token: re.Match[str]) -> tuple[int, int]:
    if not token["least"]:
        return _COUNTS[token["repeat"]]
    least = int(token["least"])
    return least, int(token["most"] or UNBOUNDED) if token["comma"] else least


def within(part: Part) -> list[Part]:
    """The part and all that it holds."""
    inner: list[Part] = []
    if isinstance(part, Group):
        inner = [item for branch in part.branches for item in branch]
    elif isinstance(part, Repeat):
        inner = [part.body]
    elif isinstance(part, Assertion) and part.inside:
        inner = [part.inside]
    return [part, *(found for item in inner for found in within(item))]
