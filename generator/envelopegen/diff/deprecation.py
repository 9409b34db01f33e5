"""Tells a removal that the old contract announced from one that comes without notice."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from envelopegen.contract.model.contract import Command, Contract, Outcome
from envelopegen.contract.model.facts import fields_within
from envelopegen.contract.model.shapes import Field
from envelopegen.diff.gaps import Gap
from envelopegen.findings import Place

_REMOVALS = ("key-removed", "outcome-removed", "command-removed")


class Deprecations:
    def __init__(self, old: Contract) -> None:
        self._old = old

    def announced(self, gap: Gap) -> bool | None:
        """Whether what a gap removes was deprecated. None if it is no removal."""
        if gap.rule not in _REMOVALS or gap.proof == "undecided":
            return None
        return self._is_deprecated.get(gap.read_at, False)

    @cached_property
    def _is_deprecated(self) -> dict[Place, bool]:
        old = self._old
        definitions = [shape for c in old.commands for shape in c.definitions]
        fields = fields_within([*old.outcome_shapes, *definitions])
        removable: Iterable[Command | Outcome | Field]
        removable = (*old.commands, *old.outcomes, *fields)
        found: dict[Place, bool] = {}
        for each in removable:
            # Records that extend one base share its keys, and each must give notice.
            is_marked = each.about.deprecated is not None
            found[each.place] = found.get(each.place, True) and is_marked
        return found
