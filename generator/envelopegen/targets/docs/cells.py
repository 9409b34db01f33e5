"""Fills a row's type and meaning from the shapes that its key may have."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from envelopegen.contract.model.facts import (
    listed_values,
    meaning_key,
    size_of,
    type_of,
    types_of,
)
from envelopegen.contract.model.shapes import (
    NOTHING_SAID,
    About,
    Anything,
    Array,
    Constants,
    Record,
    Scalar,
    Shape,
    Union,
)
from envelopegen.runtime import identity
from envelopegen.runtime.shapes import is_free, leaves
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.remarks import VariantLabels, of_type
from envelopegen.targets.docs.tables import Row, Table, Tables, has_keys, says_something
from envelopegen.targets.wording.conditions import scalar_type
from envelopegen.targets.wording.constraints import limits
from envelopegen.targets.wording.words import (
    Joined,
    Phrase,
    Words,
    bracketed,
    either,
    joined,
    phrase,
    prose,
)
from envelopegen.text.markdown import literal

_SHOWN_AS_TYPE = 3


def type_words(values: Iterable[Any]) -> list[Words]:
    """For the "Type" column: up to three values as they are, and more by their types."""
    unique = list({identity(value): value for value in values}.values())
    if len(unique) == 2 and all(isinstance(value, bool) for value in unique):
        return ["boolean"]
    are_few = len(unique) <= _SHOWN_AS_TYPE
    return [literal(v) if are_few and v is not None else type_of(v) for v in unique]


@dataclass(slots=True)
class Values:
    """Gathers values from the shapes of one key."""

    members: dict[Hashable, Any] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)
    is_open: bool = False
    is_whole: bool = True
    """Whether the key has no other type besides."""
    unlisted: set[str] = field(default_factory=set)
    """The types of which any value may appear."""

    def add(self, shape: Shape) -> None:
        values = listed_values(shape)
        self.members |= {identity(value): value for value in values}
        self.meanings |= shape.about.meanings
        if isinstance(shape, Scalar) and shape.type != "null":
            self.is_open |= bool(values)
            self.is_whole = False
            self.unlisted |= types_of(shape)
        elif isinstance(shape, Anything) or isinstance(shape, Union) and shape.implicit:
            self.is_whole = False

    def pairs(self) -> list[tuple[str, Words]]:
        return [
            (literal(value), prose(self.meanings.get(meaning_key(value), "")))
            for value in self.members.values()
        ]

    def openness(self) -> Words:
        is_list = len(self.members) > _SHOWN_AS_TYPE
        is_mixed = any(type_of(v) in self.unlisted for v in self.members.values())
        if self.is_open or (is_list and is_mixed):
            return Phrase("open_set")
        return Phrase("closed_set") if is_list and self.is_whole else ""

    def lines(self) -> list[Words]:
        """For a table's cell. Values that its type already shows are not repeated."""
        pairs = self.pairs()
        if not (self.is_open or len(pairs) > _SHOWN_AS_TYPE):
            pairs = [pair for pair in pairs if pair[1]]
        lines: list[Words] = [Joined(pair, ": ") for pair in pairs if pair[1]]
        bare = [v for v, meaning in pairs if not meaning and v != literal(None)]
        return [*lines, joined(bare, ", "), self.openness()]


_DEEPEST = 2
"""How far "array of map of" goes before the rest is named and linked."""
_MOST_LEAVES = 8
_MOST_VALUES = 12


def fill(row: Row, shapes: Sequence[Shape], about: About, tables: Tables) -> Row:
    """`about` is what is said at the key."""
    shape = shapes[0]
    if about is not NOTHING_SAID:
        row.sentences.append(prose(about.description))
    is_plain = len(shapes) == 1 and not shape.invariants
    if is_plain and isinstance(shape, Scalar) and not shape.known:  # most keys are
        row.type = scalar_type(shape)
        if shape.constraints:
            row.limits += limits(shape, partial(tables.linked, row.links))
    else:
        _Cell(row, about, tables).fill(shapes)
    if about is not NOTHING_SAID:
        if row.step and len(shapes) == 1 and shape.defined and not row.children:
            # A description beside a `$ref` does not replace the definition's own.
            row.sentences.append(prose(shape.about.description))
        if about.partial and not row.children:
            row.type = _partial(row.type)
        row.limits += remarks.given_values(about, shape)
        row.lines += remarks.details(about)
    return row


def _partial(words: Words) -> Words:
    if isinstance(words, Phrase) and words.name in ("unknown_type", "partial_type"):
        return words
    return phrase("partial_type", type=words)


def _contents(shape: Array | Record) -> tuple[str, Shape]:
    return ("[]", shape.items) if isinstance(shape, Array) else (".*", shape.rest)


def _is_empty(shape: Shape) -> bool:
    size = size_of(shape)
    return size is not None and size.most == 0


def _is_silent(shape: Shape) -> bool:
    """Whether a shape says no more than its JSON type."""
    if shape.constraints or has_keys(shape) or listed_values(shape):
        return False
    if isinstance(shape, Record | Array):
        return is_free(_contents(shape)[1])
    return True


class _Cell:
    def __init__(self, row: Row, about: About, tables: Tables) -> None:
        self.row, self.about, self.tables = row, about, tables
        self.values = Values()
        self.details = remarks.details(about)
        self.link = partial(tables.linked, row.links)

    def fill(self, shapes: Sequence[Shape]) -> None:
        self.row.type = self._type(shapes, "", 0)
        if self.values.members:
            self.values.meanings |= self.about.meanings
            self.row.lines[:0] = self.values.lines()

    def _type(self, shapes: Sequence[Shape], path: str, depth: int) -> Words:
        options: list[Words] = []
        fixed: list[Any] = []
        keyed: list[Shape] = []
        unions: list[Shape] = []
        inner: dict[tuple[str, Words | None], list[Shape]] = {}
        said: list[Words] = []
        for top in dict.fromkeys(shapes):
            opened = list(self._with_variants(top, depth))
            labels = VariantLabels(
                [s for s, apart in opened if apart or not isinstance(s, Union)]
            )
            for shape, is_apart in opened:
                if is_apart:
                    options.append(self._child(path, self.tables.apart(shape)))
                    self.values.is_whole = False
                    continue
                if has_keys(shape):
                    keyed.append(shape)
                    continue
                is_described = not depth if shape is top else shape.about == top.about
                some = self._note(shape, path, is_described)
                if labels.is_the_rest(shape):
                    options.append(Phrase("other_type"))
                else:
                    some += limits(shape, self.link)
                    if isinstance(shape, Array | Record):
                        kind = _contents(shape)[0], labels.names.get(shape)
                        inner.setdefault(kind, []).append(shape)
                    elif isinstance(shape, Constants):
                        fixed += shape.values
                    else:
                        unions += [shape] if isinstance(shape, Union) else []
                        options.append(self._simple(shape))
                said += labels.of(shape, some)
        if depth:
            self.row.lines += [
                remarks.inside(words, path) for words in dict.fromkeys(said)
            ]
        else:
            self.row.limits += remarks.run_together(dict.fromkeys(said))
        nested = self.tables.nested(keyed, unions) if keyed else []
        containers = [self._child(path, table) for table in nested]
        for (step, name), alike in inner.items():
            start = len(self.row.lines)
            containers.append(self._container(step, alike, path, depth))
            if name and not depth:
                added = self.row.lines[start:]
                self.row.lines[start:] = [of_type(words, name) for words in added]
        self.values.is_whole &= not (fixed and containers)
        options = [*containers, *filter(None, options), *type_words(fixed)]
        options.sort(key=lambda words: words in ("null", Phrase("other_type")))
        if nested and len(set(options) - {"null", Phrase("other_type")}) > 1:
            self.row.mixed.add(path)
        if len(set(options)) > 1:  # "array of string or null" could mean two things
            options = [bracketed(words, ("array_of", "map_of")) for words in options]
        return either(options) or Phrase("no_type")

    def _with_variants(self, shape: Shape, depth: int) -> Iterator[tuple[Shape, bool]]:
        """A shape and the variants of its unions, and whether each is described elsewhere."""
        waiting, seen = [shape], {shape}
        while waiting:
            each = waiting.pop()
            is_subject = each is shape and not depth and not self.row.step
            is_apart = not is_subject and _stands_apart(each, depth)
            yield each, is_apart
            if isinstance(each, Union) and not is_apart:
                fresh = [v for v in each.variants if v not in seen]
                seen.update(fresh)
                waiting += [
                    v for v in fresh[::-1] if not (each.implicit and _is_silent(v))
                ]

    def _child(self, path: str, table: Table) -> Words:
        table.uses += 1
        self.row.children.append((path, table))
        is_partial = any(shape.about.partial for shape in table.shapes) or (
            self.about.partial and not path
        )
        return _partial(table) if is_partial else table

    def _container(
        self, step: str, holders: list[Shape], path: str, depth: int
    ) -> Words:
        is_array = step == "[]"
        shapes = [
            _contents(h)[1]
            for h in holders
            if isinstance(h, Array | Record) and not _is_empty(h)
        ]
        words: Words = "array" if is_array else "object"
        if any(map(says_something, shapes)):
            inner = bracketed(self._type(shapes, path + step, depth + 1))
            words = phrase("array_of" if is_array else "map_of", type=inner)
        is_partial = any(holder.about.partial for holder in holders)
        return _partial(words) if is_partial else words

    def _simple(self, shape: Shape) -> Words:
        if isinstance(shape, Scalar):
            return scalar_type(shape)
        if isinstance(shape, Anything):
            is_unknown = shape.about.partial or self.about.partial
            return Phrase("unknown_type" if is_unknown else "any_type")
        is_implicit = isinstance(shape, Union) and shape.implicit
        return Phrase("other_type") if is_implicit else ""

    def _note(self, shape: Shape, path: str, is_described: bool) -> list[Words]:
        """The sentences about a shape that its key or union has not already given."""
        self.values.add(shape)
        self.row.promises += [(path, remarks.promise(i)) for i in shape.invariants]
        about = shape.about
        if about is NOTHING_SAID or is_described:
            return []
        told = (self.about.description, *(meaning for _, meaning in about.meanings))
        said = [] if about.description in told else [prose(about.description)]
        said += [words for words in remarks.details(about) if words not in self.details]
        return list(filter(None, said))


def _stands_apart(shape: Shape, depth: int) -> bool:
    if isinstance(shape, Union):
        variants = leaves(shape) if shape.defined else ()
        if len(variants) > _MOST_LEAVES:
            return True
        types = [variant for variant in variants if types_of(variant) != {"null"}]
        is_explained = any(variant.about.meanings for variant in types)
        return bool(shape.about.description) and len(types) > 1 and is_explained
    if isinstance(shape, Record | Array):
        return depth >= _DEEPEST and not has_keys(shape) and not _is_silent(shape)
    return shape.defined and len(listed_values(shape)) > _MOST_VALUES
