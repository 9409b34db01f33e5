"""Finds a definition that a contract already has, for objects that are seen at a new place."""

from __future__ import annotations

from envelopegen.contract.fitting.judge import Judge
from envelopegen.contract.graphs import reachable
from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.facts import neighbours
from envelopegen.contract.model.shapes import Record
from envelopegen.findings import Place
from envelopegen.learn.infer.structure import Node
from envelopegen.text.words import snake

_KEYS_TO_BE_SURE = 3
"""With fewer required keys than this, the name must be the same too."""


class Reuse:
    def __init__(self, contract: Contract) -> None:
        self._folder = contract.source.resolve()
        outcomes = contract.outcome_shapes
        self._defined = [
            s
            for s in reachable(outcomes, neighbours)
            if self._file_of(s.place) and s.place.steps[:-1] == ("$defs",)
        ]
        # Loosening an outcome's own shape for another use could make it take other runs.
        whole = set(outcomes)
        self._records = [
            s for s in self._defined if isinstance(s, Record) and s not in whole
        ]

    def _file_of(self, place: Place) -> str:
        path = place.file.path.resolve()
        if not path.is_relative_to(self._folder):
            return ""
        return path.relative_to(self._folder).as_posix()

    def definitions_in(self, file: str) -> Place | None:
        places = (s.place for s in self._defined if self._file_of(s.place) == file)
        return next((Place(place.file, ("$defs",)) for place in places), None)

    def definition_of(self, node: Node) -> tuple[str, str] | None:
        """The file and name of a definition that has the node's keys, and allows its objects."""
        kind, names = node.kind, {snake(name) for _, name in node.names}
        if node.is_outcome or kind.tags:
            return None
        for record in self._records:
            name = str(record.place.steps[-1])
            required = {key for key, field in record.fields.items() if field.required}
            fewest = 1 if snake(name) in names else _KEYS_TO_BE_SURE
            is_telling = len(required) >= fewest
            has_keys = required <= kind.required and kind.keys <= record.fields.keys()
            if (
                is_telling
                and has_keys
                and name.isidentifier()
                and all(Judge().accepts(record, one) for one in kind.objects)
            ):
                return self._file_of(record.place), name
        return None
