"""Which invariants of one list another no longer promises."""

from __future__ import annotations

import json
import operator
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from envelopegen.contract.invariants.rules import Node, parsed
from envelopegen.contract.model.shapes import Invariant

_MIRRORED = {"lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte", "eq": "eq", "ne": "ne"}
_IMPLIED = {"lt": ("lte", "ne"), "gt": ("gte", "ne"), "eq": ("lte", "gte")}
_BEYOND = {"lt": operator.lt, "lte": operator.lt, "gt": operator.gt, "gte": operator.gt}


class _Clause(NamedTuple):
    comparison: str
    left: Hashable
    right: Hashable = None
    """A number, if it is written as one."""


def dropped(read: Sequence[Invariant], written: Sequence[Invariant]) -> list[Invariant]:
    """A promise with no rule is prose: it may be reworded, or be given a rule."""
    rules = {invariant.rule for invariant in written}
    lost = [i for i in read if i.rule is not None and i.rule not in rules]
    if lost:
        kept = [clause for rule in filter(None, rules) for clause in _clauses(rule)]
        lost = [i for i in lost if not _follows(str(i.rule), kept)]
    before, after = ({i.description for i in some} for some in (read, written))
    gone = [i for i in read if i.rule is None and i.description not in after]
    reworded = sum(i.rule is None and i.description not in before for i in written)
    return lost + gone[reworded:]


def _follows(rule: str, kept: list[_Clause]) -> bool:
    return all(any(_implies(k, wanted) for k in kept) for wanted in _clauses(rule))


def _clauses(rule: str) -> Iterator[_Clause]:
    """The parts that `&&` joins, with each comparison read from both of its sides."""
    nodes = [parsed(rule)]
    for node in nodes:
        if node["type"] == "and_expression":
            nodes += node["children"]
        elif node["type"] == "comparator":
            left, right = map(_operand, node["children"])
            yield _Clause(node["value"], left, right)
            yield _Clause(_MIRRORED[node["value"]], right, left)
        else:
            yield _Clause("true", _operand(node))


def _operand(node: Node) -> Hashable:
    if node["type"] == "literal" and type(node["value"]) in (int, float):
        number: float = node["value"]
        return number
    return json.dumps(node, sort_keys=True)


def _implies(given: _Clause, wanted: _Clause) -> bool:
    if isinstance(wanted.left, int | float) and isinstance(wanted.right, str):
        return _implies(given, _Clause(_MIRRORED[wanted.comparison], *wanted[:0:-1]))
    follows = (given.comparison, *_IMPLIED.get(given.comparison, ()))
    if given.left != wanted.left:
        return False
    if given.right == wanted.right:
        return wanted.comparison in follows
    return (
        isinstance(given.right, int | float)
        and isinstance(wanted.right, int | float)
        and wanted.comparison in _BEYOND
        and f"{wanted.comparison[:2]}e" in follows
        and bool(_BEYOND[wanted.comparison](given.right, wanted.right))
    )
