"""Gives a table its rows: one for each key, shared by the records that agree on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from envelopegen.markdown import code
from envelopegen.model.facts import (
    is_constant,
    is_free,
    listed_values,
    meaning_key,
    size_of,
    types_of,
)
from envelopegen.model.shapes import (
    NOTHING_SAID,
    About,
    Array,
    Field,
    Never,
    Record,
    Shape,
)
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.cells import fill
from envelopegen.targets.docs.conditions import Link, step
from envelopegen.targets.docs.limits import limits
from envelopegen.targets.docs.presence import (
    ALWAYS,
    NEVER,
    OPTIONAL,
    Case,
    Variants,
    dependent_keys,
    outcome_list,
    presences,
)
from envelopegen.targets.docs.tables import Row, Table, Tables, has_keys
from envelopegen.targets.docs.text import Phrase, Words, joined, phrase

_Dependent = dict[Shape, dict[str, Words]]
"""For each record, the presence of the keys that depend on a condition."""


def fill_tables(tables: Tables) -> None:
    """Fill every new table, and those that its rows lead to."""
    while tables.filled < len(tables.every):
        table = tables.every[tables.filled]
        tables.filled += 1
        link = partial(tables.linked, table.links)
        records = (case.shape for case in table.cases if isinstance(case.shape, Record))
        dependent: _Dependent = {r: dependent_keys(r, link) for r in records}
        table.rows = list(_rows(table, tables, dependent))
        keys = {row.step for row in table.rows}
        said = [(c, _promises(c.shape, link, keys, dependent)) for c in table.cases]
        table.promises = remarks.of_cases(said)


def _promises(
    shape: Shape, link: Link, keys: set[str], dependent: _Dependent
) -> list[Words]:
    if not has_keys(shape):
        return []  # its row has them
    sentences = limits(shape, link, keys, dependent.get(shape, {}))
    return [*map(remarks.promise, shape.invariants), *sentences]


def _rows(table: Table, tables: Tables, dependent: _Dependent) -> Iterator[Row]:
    records = [case for case in table.cases if isinstance(case.shape, Record)]
    yield from _keys(records, len(table.cases), tables, dependent)
    for shape, outcomes in table.cases:
        where = phrase("in", outcomes=outcome_list(outcomes)) if outcomes else ""
        if has_keys(shape):
            for path, presence, inner in _unnamed(shape):
                row = Row(path, joined([presence, where], ", "))
                yield fill(row, [Case(inner)], inner.about, tables)
        else:
            about = About(meanings=shape.about.meanings, partial=shape.about.partial)
            yield fill(Row("", where or ALWAYS), [Case(shape)], about, tables)


def _unnamed(shape: Shape) -> Iterator[tuple[str, Words, Shape]]:
    """The slots of a tuple, and the keys of a record that are not listed."""
    if isinstance(shape, Array):
        size = size_of(shape)
        least, most = (size.least, size.most) if size else (0, None)
        for index, slot in enumerate(shape.prefix[: most or None]):
            yield f"[{index}]", ALWAYS if index < least else OPTIONAL, slot
        has_more = most is None or most > len(shape.prefix)
        if has_more and _says_something(shape.items):
            yield "[]", Phrase("later_items"), shape.items
    elif isinstance(shape, Record):
        for pattern, value in shape.patterns:
            yield ".*", phrase("matching_keys", pattern=code(pattern.source)), value
        if _says_something(shape.rest):
            yield ".*", Phrase("other_keys"), shape.rest


def _says_something(shape: Shape) -> bool:
    is_silent = is_free(shape) and shape.about is NOTHING_SAID
    return not is_silent and not isinstance(shape, Never)


def _keys(
    records: Sequence[Case], total: int, tables: Tables, dependent: _Dependent
) -> Iterator[Row]:
    holders: dict[str, dict[int, tuple[Field, Words]]] = {}
    for index, (record, _) in enumerate(records):
        assert isinstance(record, Record)
        found = presences(record, dependent[record])
        for key in tables.orders.get(record, found):
            presence = found[key]
            if total == 1:
                field = record.fields[key]
                cases = [*map(Case, _shapes(field))]
                yield fill(Row(step(key), presence), cases, field.about, tables)
            elif presence != NEVER:
                holders.setdefault(key, {})[index] = record.fields[key], presence
    variants = Variants(records, total)
    is_named = len({case.outcomes for case in records}) == len(records)
    for key, held in holders.items():
        groups = _by_meaning(
            {index: field for index, (field, _) in held.items()}, is_named
        )
        for about, indexes in groups:
            own = {index: held[index][1] for index in indexes}
            row = Row(step(key), variants.presence(key, own, alone=len(groups) == 1))
            cases = [
                Case(shape, records[index].outcomes)
                for index in indexes
                for shape in _shapes(held[index][0])
            ]
            yield fill(row, cases, about, tables)


def _shapes(field: Field) -> Sequence[Shape]:
    """A key that only conditions describe has the shapes that they give it."""
    described = [shape for shape in field.conditional if not is_free(shape)]
    return described if described and is_free(field.shape) else (field.shape,)


def _by_meaning(
    fields: dict[int, Field], is_named: bool
) -> list[tuple[About, list[int]]]:
    """Records that say the same of a key share its row.

    They may differ in its type if each is an outcome, which the row can name.
    """
    groups: dict[object, list[int]] = {}
    is_tag = len(
        {f.about.description for f in fields.values()}
    ) > 1 and _each_has_own_value(fields)
    pairs = {pair for field in fields.values() for pair in field.about.meanings}
    is_disputed = len(dict(pairs)) < len(pairs)
    for index, field in fields.items():
        about = field.about
        said = about.notes, about.warnings, about.since, about.deprecated, about.partial
        values = is_disputed and about.meanings, repr(about.default)
        text = is_tag or about.description
        types = is_named or types_of(field.shape)
        groups.setdefault((text, said, values, types), []).append(index)
    found = []
    for indexes in groups.values():
        about = fields[indexes[0]].about
        if len(indexes) > 1 or is_tag:
            meanings: dict[str, str] = {}
            for field in map(fields.__getitem__, indexes):
                meanings |= field.about.meanings
                if is_tag:  # each description is the meaning of one value
                    value = meaning_key(listed_values(field.shape)[0])
                    meanings.setdefault(value, field.about.description)
            description = "" if is_tag else about.description
            about = about._replace(
                description=description, meanings=(*meanings.items(),)
            )
        found.append((about, indexes))
    return found


def _each_has_own_value(fields: dict[int, Field]) -> bool:
    shapes = (field.shape for field in fields.values())
    return len({meaning_key(s.values[0]) for s in shapes if is_constant(s)}) == len(
        fields
    )
