"""The sentences that go with a shape: what is said of it, and what constrains it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from envelopegen.model.conform import accepts
from envelopegen.model.shapes import (
    About,
    Bound,
    Choice,
    Conditional,
    Constraint,
    Invariant,
    KeyNames,
    Matches,
    MultipleOf,
    Never,
    Not,
    Record,
    Scalar,
    Shape,
    Size,
    Unique,
)
from envelopegen.targets.docs.conditions import (
    as_record,
    condition,
    only_required,
    ruled_out,
    simple_value,
)
from envelopegen.targets.docs.markdown import as_json, code, literal, plain
from envelopegen.targets.docs.presence import outcome_list
from envelopegen.targets.docs.speech import Phrase, Words, joined, phrase, prose

_BOUNDS = {">=": "at_least", ">": "more_than", "<=": "at_most", "<": "less_than"}
_FURTHER = Phrase("further_conditions")
_LONGEST_EXAMPLE = 80


def standing(about: About) -> list[Words]:
    """Since when it exists, and whether it is on its way out."""
    found: list[Words] = []
    if about.since:
        found.append(phrase("since", version=plain(about.since)))
    if about.deprecated is not None:
        found.append(joined([Phrase("deprecated"), prose(about.deprecated)]))
    return found


def warnings(about: About) -> list[Words]:
    return [phrase("warning", text=prose(text)) for text in about.warnings]


def asides(about: About) -> list[Words]:
    """All that is said but the description, a paragraph each."""
    return [*standing(about), *map(prose, about.notes), *warnings(about)]


def summary(about: About) -> list[Words]:
    partial = Phrase("partial") if about.partial else ""
    return list(filter(None, [prose(about.description), partial]))


def said_of(about: About) -> list[Words]:
    return [*summary(about), *asides(about)]


def scoped(words: Words, outcomes: Sequence[str]) -> Words:
    """Say that something holds only in some outcomes. A warning stays a warning."""
    if not outcomes:
        return words
    if isinstance(words, Phrase) and words.name == "warning":
        return phrase("warning", text=scoped(words.blanks[0][1], outcomes))
    return phrase("scoped", scope=outcome_list(outcomes), text=words)


def among(said: Iterable[tuple[Words, Sequence[str]]], total: int) -> list[Words]:
    """Say each thing once, with its outcomes unless all `total` holders have it."""
    holders: dict[Words, list[Sequence[str]]] = {}
    for words, outcomes in said:
        holders.setdefault(words, []).append(outcomes)
    return [
        scoped(words, [n for names in some for n in names] * (len(some) < total))
        for words, some in holders.items()
    ]


def given_values(about: About, shape: Shape) -> list[Words]:
    """The default and a short example."""
    found: list[Words] = [phrase("default", value=literal(v)) for v in about.default]
    for value, _ in about.examples[:1]:
        if len(as_json(value)) <= _LONGEST_EXAMPLE and accepts(shape, value):
            found.append(phrase("example", value=literal(value)))
    return found


def promise(invariant: Invariant) -> Words:
    rule = invariant.rule
    check = phrase("checked_as", rule=code(rule)) if rule else Phrase("not_checked")
    return joined([prose(invariant.description), check])


def limits(shape: Shape) -> list[Words]:
    """A sentence for each constraint, but those that a key's presence already shows."""
    found = [words for each in shape.constraints for words in _limit(each, shape)]
    if isinstance(shape, Record) and isinstance(shape.rest, Never):
        found.append(
            Phrase("closed_object" if shape.fields or shape.patterns else "empty")
        )
    return found


def _limit(constraint: Constraint, shape: Shape) -> Iterator[Words]:
    match constraint:
        case Bound(operator=operator, limit=limit):
            yield phrase(_BOUNDS[operator], limit=str(limit))
        case MultipleOf(step=step):
            yield phrase("multiple_of", step=str(step))
        case Size(least=least, most=most):
            yield from _size(least, most)
        case Matches(pattern=pattern):
            yield phrase("matches", pattern=code(pattern.source))
        case Unique():
            yield Phrase("unique")
        case KeyNames(shape=names):
            value = None if isinstance(names, Scalar) else simple_value(names)
            text = joined(limits(names)) if isinstance(names, Scalar) else value
            yield phrase("key_names", text=text) if text else _FURTHER
        case Not(shape=other) if not ruled_out(constraint):
            if value := simple_value(other):
                yield phrase("never_value", value=value)
            else:
                test = condition(other, shape)
                yield phrase("ruled_out", condition=test) if test else _FURTHER
        case Not():
            pass
        case Conditional():
            yield from _conditional(constraint, shape)
        case Choice(shapes=shapes, exclusive=exclusive):
            each = [condition(other, shape) or "" for other in shapes]
            name = "one_holds" if exclusive else "any_holds"
            yield phrase(name, conditions=joined(each, "; ")) if all(each) else _FURTHER
        case _:
            yield _FURTHER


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


def _conditional(constraint: Conditional, shape: Shape) -> Iterator[Words]:
    test = condition(constraint.test, shape)
    branches = {"implies": constraint.then, "implies_not": constraint.otherwise}
    for name, branch in branches.items():
        if branch is None or (test and _shows_as_presence(branch, shape)):
            continue
        then = condition(branch, shape)
        yield (
            phrase(name, condition=test, consequence=then)
            if test and then
            else _FURTHER
        )


def _shows_as_presence(branch: Shape, shape: Shape) -> bool:
    record = as_record(branch)
    if not record or not isinstance(shape, Record):
        return False
    if record.constraints:
        return not record.fields and all(map(ruled_out, record.constraints))
    return bool(keys := only_required(record)) and all(k in shape.fields for k in keys)
