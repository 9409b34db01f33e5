"""The sentences that go with a shape: what is said of it, and of which variant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from envelopegen.judge.faults import accepts
from envelopegen.markdown import as_json, code, literal, plain
from envelopegen.model.facts import fixed_values
from envelopegen.model.shapes import About, Invariant, Shape
from envelopegen.plan.tags import decisive_tag
from envelopegen.targets.docs.conditions import key_is, step
from envelopegen.targets.docs.presence import Case, outcome_list
from envelopegen.targets.docs.text import (
    DASH,
    Phrase,
    Words,
    as_sentences,
    joined,
    phrase,
    prose,
)

_LONGEST_EXAMPLE = 80
_OPENINGS = ("scoped", "in_case", "as_type", "each_item", "each_value")


def standing(about: About) -> list[Words]:
    """The sentences for `since` and `deprecated`."""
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


def within(name: str, words: Words, **blanks: Words) -> Words:
    """Put words in a phrase that says what they are about. A warning stays a warning."""
    if isinstance(words, Phrase) and words.name == "warning":
        return phrase("warning", text=within(name, words.blanks[0][1], **blanks))
    return phrase(name, text=words, **blanks)


def scoped(words: Words, outcomes: Sequence[str]) -> Words:
    """Say that something holds only in some outcomes."""
    return within("scoped", words, scope=outcome_list(outcomes)) if outcomes else words


def inside(words: Words, path: str) -> Words:
    """Say that something holds of each item or value, such as those at "[].*"."""
    for start in range(len(path) - 2, -1, -2):
        words = within("each_item" if path[start] == "[" else "each_value", words)
    return words


def among(said: Iterable[tuple[Words, Sequence[str]]], total: int) -> list[Words]:
    """Say each thing once, with its outcomes unless all `total` holders have it."""
    holders: dict[Words, dict[tuple[str, ...], None]] = {}
    for words, outcomes in said:
        holders.setdefault(words, {})[tuple(outcomes)] = None
    return [
        scoped(words, [*chain(*some)]) if len(some) < total else words
        for words, some in holders.items()
    ]


def of_cases(said: Sequence[tuple[Case, Sequence[Words]]]) -> list[Words]:
    """Say each thing once, with the outcomes or tags of the records that it is true of."""
    by_outcome: dict[tuple[str, ...], list[tuple[Shape, Sequence[Words]]]] = {}
    for case, some in said:
        by_outcome.setdefault(case.outcomes, []).append((case.shape, some))
    each = [(w, names) for names, some in by_outcome.items() for w in of_variants(some)]
    return among(each, len(by_outcome))


def of_variants(said: Sequence[tuple[Shape, Sequence[Words]]]) -> list[Words]:
    """Say each thing once, with its variants' tags unless all of them have it."""
    holders: dict[Words, dict[Shape, None]] = {}
    for shape, some in said:
        for words in some:
            holders.setdefault(words, {})[shape] = None
    tag = decisive_tag([shape for shape, _ in said]) if holders and said[1:] else None
    found = []
    for words, shapes in holders.items():
        if len(shapes) < len(said) and tag is not None:
            values = [
                value for shape in shapes for value in fixed_values(shape, tag) or ()
            ]
            words = within("in_case", words, condition=key_is(step(tag), values))
        elif len(shapes) < len(said):
            words = within("one_form", words)
        found.append(words)
    return found


def run_together(paragraphs: Iterable[Words]) -> list[Words]:
    """Join neighbouring paragraphs that have the same opening, such as "In `event`:"."""

    def opening(words: Words) -> object:
        if isinstance(words, Phrase) and words.blanks and words.name in _OPENINGS:
            return words._replace(blanks=words.blanks[1:])
        return object()

    found: list[Words] = []
    for start, some in groupby(paragraphs, opening):
        if isinstance(start, Phrase):
            texts = [words.blanks[0][1] for words in some if isinstance(words, Phrase)]
            text = as_sentences(run_together(texts), DASH)
            found.append(phrase(start.name, text=text, **dict(start.blanks)))
        else:
            found += some
    return found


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
