"""Gives a table its rows: one for each key, shared by the records that agree on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from envelopegen.model.relations import is_free
from envelopegen.model.shapes import (
    NOTHING_SAID,
    About,
    Array,
    Constants,
    Field,
    Never,
    Record,
    Shape,
    Size,
)
from envelopegen.targets.docs.cells import fill
from envelopegen.targets.docs.conditions import step
from envelopegen.targets.docs.markdown import code
from envelopegen.targets.docs.presence import (
    ALWAYS,
    NEVER,
    OPTIONAL,
    Case,
    Variants,
    outcome_list,
    presences,
)
from envelopegen.targets.docs.speech import Phrase, Words, joined, phrase
from envelopegen.targets.docs.tables import Row, Table, Tables, has_keys
from envelopegen.targets.docs.values import listed, meaning_key


def fill_tables(tables: Tables) -> None:
    """Fill every table, and those that its rows lead to."""
    for table in tables.every:
        table.rows = list(_rows(table, tables))


def _rows(table: Table, tables: Tables) -> Iterator[Row]:
    records = [case for case in table.cases if isinstance(case.shape, Record)]
    yield from _keys(records, len(table.cases), tables)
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
        sizes = [size for size in shape.constraints if isinstance(size, Size)]
        least, most = (sizes[0].least, sizes[0].most) if sizes else (0, None)
        for index, slot in enumerate(shape.prefix):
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


def _keys(records: Sequence[Case], total: int, tables: Tables) -> Iterator[Row]:
    holders: dict[str, dict[int, tuple[Field, Words]]] = {}
    for index, (record, _) in enumerate(records):
        assert isinstance(record, Record)
        for key, presence in presences(record).items():
            if total == 1:
                field = record.fields[key]
                cases = [*map(Case, _shapes(field))]
                yield fill(Row(step(key), presence), cases, field.about, tables)
            elif presence != NEVER:
                holders.setdefault(key, {})[index] = record.fields[key], presence
    variants = Variants(records, total)
    for key, held in holders.items():
        groups = _by_meaning({index: field for index, (field, _) in held.items()})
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


def _by_meaning(fields: dict[int, Field]) -> list[tuple[About, list[int]]]:
    """Records that say the same of a key share its row."""
    groups: dict[object, list[int]] = {}
    meanings: dict[str, str] = {}
    is_tag = len({f.about.description for f in fields.values()}) > 1 and _is_tag(fields)
    for index, field in fields.items():
        about = field.about
        meanings |= about.meanings
        if is_tag:  # each description is the meaning of one value
            meanings.setdefault(meaning_key(listed(field.shape)[0]), about.description)
        said = about.notes, about.warnings, about.since, about.deprecated, about.partial
        groups.setdefault((is_tag or about.description, said), []).append(index)
    found = []
    every = tuple(meanings.items())
    for indexes in groups.values():
        about = fields[indexes[0]].about
        if len(indexes) > 1 or is_tag:
            description = "" if is_tag else about.description
            about = about._replace(description=description, meanings=every)
        found.append((about, indexes))
    return found


def _is_tag(fields: dict[int, Field]) -> bool:
    shapes = [field.shape for field in fields.values()]
    fixed = [
        s.values for s in shapes if isinstance(s, Constants) and len(s.values) == 1
    ]
    return len({meaning_key(values[0]) for values in fixed}) == len(shapes)
