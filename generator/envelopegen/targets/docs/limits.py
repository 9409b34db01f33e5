"""A sentence for each of a shape's constraints."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import Any

from envelopegen.contract.model.facts import size_of
from envelopegen.contract.model.shapes import (
    Array,
    Choice,
    Conditional,
    Constraint,
    Contains,
    KeyNames,
    Never,
    Not,
    Record,
    Scalar,
    Shape,
    Size,
    Unevaluated,
    Union,
)
from envelopegen.contract.read.documents import written_at
from envelopegen.findings import Place
from envelopegen.runtime.shapes import keys_only_required
from envelopegen.targets.docs.conditions import (
    Link,
    as_record,
    condition,
    holds,
    items_of,
    path_code,
    ruled_out,
    step,
)
from envelopegen.targets.docs.expectations import amount, expectation, limit_of
from envelopegen.targets.docs.presence import ALWAYS, DEPENDS, demands
from envelopegen.targets.docs.text import Joined, Phrase, Words, joined, phrase
from envelopegen.text.markdown import code, literal

_KEYWORDS = {
    "if": ("if", "then", "else"),
    "contains": ("contains", "minContains", "maxContains"),
    "not": ("not",),
    "anyOf": ("anyOf",),
    "oneOf": ("oneOf",),
    "unevaluatedProperties": ("unevaluatedProperties",),
    "unevaluatedItems": ("unevaluatedItems",),
}
"""The keywords that make a constraint, by the one that it is placed at."""


def limits(
    shape: Shape, link: Link, rows: Container[str] = (), shown: Mapping[str, Words] = {}
) -> list[Words]:
    """What a table already shows is left out: `rows` are its keys, and `shown` is what
    its "Present" column says of the keys that depend on a condition."""
    found: list[Words] = []
    for each in shape.constraints:
        if not _has_sentence(each, shape):
            found.append(_as_schema(each))
        elif isinstance(each, Conditional):
            found += _conditional(each, shape, shown, link)
        elif not (keys := ruled_out(each)):
            found += _limit(each, shape, link)
        elif unlisted := [path_code(step(k)) for k in keys if step(k) not in rows]:
            found.append(phrase("never_present", keys=joined(unlisted, ", ")))
    if isinstance(shape, Record) and isinstance(shape.rest, Never):
        found.append(
            Phrase("closed_object" if shape.fields or shape.patterns else "empty")
        )
    if isinstance(shape, Array) and isinstance(shape.items, Never):
        found += () if size_of(shape) and shape.prefix else _size(0, len(shape.prefix))
    if isinstance(shape, Union) and shape.exclusive:
        found.append(Phrase("exclusive"))
    return list(dict.fromkeys(found))


def _has_sentence(constraint: Constraint, shape: Shape) -> bool:
    """A denial or a count of items inside another condition cannot be read at one go."""
    if isinstance(constraint, Conditional):
        tests = [constraint.test, constraint.then, constraint.otherwise]
    elif isinstance(constraint, Not | Contains):
        tests = [constraint.shape]
    else:
        tests = [*constraint.shapes] if isinstance(constraint, Choice) else []
    subject = items_of(shape) if isinstance(constraint, Contains) else shape
    said = (condition(test, subject, lambda _: "link") for test in tests if test)
    return not (any(map(_is_tangled, said)) and _written_keywords(constraint))


def _is_tangled(words: Words) -> bool:
    if isinstance(words, Phrase):
        is_own = words.name in ("negated", "it_has_items", "key_has_items")
        return is_own or any(_is_tangled(inner) for _, inner in words.blanks)
    return isinstance(words, Joined) and any(map(_is_tangled, words.parts))


def _written_keywords(constraint: Constraint) -> dict[str, Any]:
    """The keywords that make a constraint, as the contract has them."""
    file, steps = constraint.place
    if steps[-2:-1] in (("dependentSchemas",), ("dependencies",)):
        return {"dependentSchemas": {steps[-1]: written_at(constraint.place)}}
    holder = written_at(Place(file, steps[:-1]))
    words = (
        _KEYWORDS.get(str(steps[-1]), ()) if steps and isinstance(holder, dict) else ()
    )
    return {word: holder[word] for word in words if word in holder}


def _as_schema(constraint: Constraint) -> Words:
    keywords = _written_keywords(constraint)
    return (
        phrase("fits_schema", schema=literal(keywords))
        if keywords
        else Phrase("further_conditions")
    )


def _limit(constraint: Constraint, shape: Shape, link: Link) -> Iterator[Words]:
    match constraint:
        case _ if limit := limit_of(constraint, code):
            yield phrase(limit[0], **limit[1])
        case Size(least=least, most=most):
            yield from _size(least, most)
        case Contains(shape=item, least=least, most=most):
            test = holds(item, items_of(shape), link)
            yield phrase("contains", condition=test, amount=amount(least, most))
        case KeyNames(shape=names):
            if isinstance(names, Scalar) and not names.format:
                text = joined(limits(names, link))
            else:
                text = expectation(names, None) or link(names)
            yield from [phrase("key_names", text=text)] if text else ()
        case Not(shape=other):
            if value := expectation(other, shape):
                yield phrase("never_value", value=value)
            else:
                yield phrase("ruled_out", condition=holds(other, shape, link))
        case Choice(shapes=shapes, exclusive=exclusive):
            each = [holds(other, shape, link) for other in shapes]
            name = "one_holds" if exclusive else "any_holds"
            yield phrase(name, conditions=joined(each, "; "))
        case Unevaluated(shape=Never()):
            yield Phrase("closed_by_conditions")
        case _:
            yield _as_schema(constraint)


def _size(least: int, most: int | None) -> Iterator[Words]:
    if least == most or most == 0:
        yield phrase("exact_length", length=str(most)) if most else Phrase("empty")
        return
    if least:
        is_one = least == 1
        yield (
            Phrase("not_empty") if is_one else phrase("least_length", length=str(least))
        )
    if most is not None:
        yield phrase("most_length", length=str(most))


def _conditional(
    constraint: Conditional, shape: Shape, shown: Mapping[str, Words], link: Link
) -> Iterator[Words]:
    for branch, is_met in (constraint.then, True), (constraint.otherwise, False):
        if branch is None or _shows_as_presence(branch, shape, shown):
            continue
        if isinstance(branch, Never):
            test = holds(constraint.test, shape, link)
            yield phrase("ruled_out" if is_met else "always_holds", condition=test)
        elif then := condition(branch, shape, link):
            test = holds(constraint.test, shape, link)
            name = "implies" if is_met else "implies_not"
            yield phrase(name, condition=test, consequence=then)


def _shows_as_presence(branch: Shape, shape: Shape, shown: Mapping[str, Words]) -> bool:
    record = as_record(branch)
    if not record or not isinstance(shape, Record):
        return False
    has_only_constraints = record.constraints and not record.fields
    only_forbids = has_only_constraints and all(map(ruled_out, record.constraints))
    if not (only_forbids or keys_only_required(record)):
        return False
    return all(
        shown.get(key, DEPENDS) != DEPENDS
        or (asked is ALWAYS and key in shape.fields and shape.fields[key].required)
        for key, asked in demands(record).items()
    )
