"""Describes each outcome and shape of a contract once, and knows where."""

from __future__ import annotations

from collections.abc import Sequence

from envelopegen.graphs import reachable
from envelopegen.markdown import code
from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.model.facts import listed_values
from envelopegen.model.shapes import Shape, Union, leaves
from envelopegen.model.walks import parts
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.examples import Listing, outcome_examples, shape_examples
from envelopegen.targets.docs.key_order import key_orders
from envelopegen.targets.docs.outcomes import description
from envelopegen.targets.docs.placement import Flat, Placement
from envelopegen.targets.docs.presence import Case
from envelopegen.targets.docs.rows import fill_tables
from envelopegen.targets.docs.tables import (
    Table,
    Tables,
    distinct,
    has_keys,
    is_small_tagged,
)
from envelopegen.targets.docs.text import Destination, Words, prose
from envelopegen.targets.docs.values import Values
from envelopegen.targets.docs.views import Section
from envelopegen.words import slugs

OVERVIEW = "index"


def outcome_places(
    outcomes: Sequence[Outcome], page: str
) -> dict[Outcome, Destination]:
    anchors = slugs(outcome.name for outcome in outcomes)
    return {
        o: Destination(code(o.name), page, f"outcome-{anchors[o.name]}")
        for o in outcomes
    }


def _variants(shape: Shape) -> Sequence[Shape]:
    is_opened = isinstance(shape, Union) and is_small_tagged(leaves(shape))
    return leaves(shape) if is_opened else (shape,)


def said_of_shape(outcome: Outcome) -> list[Words]:
    """What is said of an outcome's whole value, and is not in the table of outcomes."""
    if not outcome.shape:
        return []
    variants = [(v, remarks.said_of(v.about)) for v in _variants(outcome.shape)]
    said = remarks.said_of(outcome.shape.about) + remarks.of_variants(variants)
    return [w for w in dict.fromkeys(said) if w != prose(description(outcome))]


class Sections:
    def __init__(self, contract: Contract) -> None:
        self._tables = Tables(
            key_orders(o for c in contract.commands for o in c.all_outcomes)
        )
        self._examples: dict[tuple[Outcome, bool], list[Listing]] = {}
        self.shared_places = outcome_places(contract.shared, OVERVIEW)
        self._shared = {
            outcome: self._root([outcome], OVERVIEW, place.anchor)
            for outcome, place in self.shared_places.items()
        }
        self.roots = {
            c.slug: self._root(
                [o for o in c.all_outcomes if not o.shared], c.slug, "keys"
            )
            for c in contract.commands
        }
        """The table of each command's own outcomes."""
        fill_tables(self._tables)
        definitions = {
            c.slug: [self._tables.of([Case(shape)]) for shape in self._untold(c)]
            for c in contract.commands
        }
        fill_tables(self._tables)
        roots = {page: [table] if table else [] for page, table in self.roots.items()}
        roots[OVERVIEW] = list(filter(None, self._shared.values()))
        unused = {p: [t for t in ts if not t.uses] for p, ts in definitions.items()}
        self._placement = Placement(roots, unused)

    def _untold(self, command: Command) -> list[Shape]:
        """The definitions of a bare schema that its tables do not already describe."""
        if not command.definitions:
            return []
        tables = self._tables.every
        shown = {case.shape for table in tables for case in table.cases}
        rows = (row for table in tables for row in table.rows)
        said = {"", *(words for row in rows for words in row.sentences + row.limits)}
        used = reachable(filter(None, (o.shape for o in command.outcomes)), parts)
        shown.update(s for s in used if prose(s.about.description) in said)
        return [shape for shape in command.definitions if shape not in shown]

    def _root(
        self, outcomes: Sequence[Outcome], page: str, anchor: str
    ) -> Table | None:
        cases = distinct(
            Case(variant, (outcome.name,))
            for outcome in outcomes
            if outcome.shape
            for variant in _variants(outcome.shape)
        )
        if not cases:
            return None
        table = self._tables.of(cases)
        if not table.page:
            table.page, table.anchor = page, anchor
        return table

    def flat(self, table: Table | None) -> Flat:
        return self._placement.flat[table] if table else Flat()

    def examples(self, outcome: Outcome, one_line: bool) -> list[Listing]:
        if (outcome, one_line) not in self._examples:
            self._examples[outcome, one_line] = outcome_examples(outcome, one_line)
        return self._examples[outcome, one_line]

    def of_shared(self, outcome: Outcome) -> Section:
        flat = self.flat(self._shared[outcome])
        said = [*remarks.asides(outcome.about), *said_of_shape(outcome)]
        return Section(
            self.shared_places[outcome],
            [prose(description(outcome)), *said],
            self.examples(outcome, one_line=False),
            keys=flat.lines,
            promises=[*map(remarks.promise, outcome.invariants), *flat.promises],
        )

    def of_shapes(self, page: str) -> list[Section]:
        return list(map(self._of_shape, self._placement.sections.get(page, ())))

    def _of_shape(self, table: Table) -> Section:
        shape, flat = table.subject, self.flat(table)
        said: list[Words] = remarks.said_of(shape.about)
        if len(table.cases) > 1:
            is_own = any(case.shape is shape for case in table.cases)
            each = [(case, remarks.said_of(case.shape.about)) for case in table.cases]
            said = ([] if is_own else said) + remarks.of_cases(each)
        section = Section(
            table, [*dict.fromkeys(said)], shape_examples(shape), promises=flat.promises
        )
        if has_keys(shape) or not listed_values(shape):
            return section._replace(keys=flat.lines)
        values = Values()
        values.add(shape)
        more = filter(None, [*table.rows[0].limits, values.openness()])
        return section._replace(paragraphs=[*said, *more], values=values.pairs())
