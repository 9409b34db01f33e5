"""The sentences that go with a shape: what is said of it, and of which variant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.fitting.tags import decisive_tag
from envelopegen.contract.model.shapes import About, Invariant, Shape
from envelopegen.targets.docs.presence import outcome_list, picking
from envelopegen.targets.docs.text import (
    DASH,
    Joined,
    Phrase,
    Words,
    as_sentences,
    joined,
    phrase,
    prose,
)
from envelopegen.text.markdown import as_json, code, literal, plain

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
    return list(filter(None, [prose(about.description)]))


def said_of(about: About) -> list[Words]:
    return [*summary(about), *asides(about)]


def within(name: str, words: Words, **blanks: Words) -> Words:
    """Put words in a phrase that says what they are about. A warning stays a warning."""
    if isinstance(words, Phrase) and words.name == "warning":
        return phrase("warning", text=within(name, words.blanks[0][1], **blanks))
    return phrase(name, text=words, **blanks)


def inside(words: Words, path: str) -> Words:
    """Say that something holds of each item or value, such as those at "[].*"."""
    for start in range(len(path) - 2, -1, -2):
        words = within("each_item" if path[start] == "[" else "each_value", words)
    return words


def among(said: Iterable[tuple[Words, str]], total: int) -> list[Words]:
    """Say each thing once, with its outcomes unless all `total` of them have it."""
    holders: dict[Words, list[str]] = {}
    for words, outcome in said:
        holders.setdefault(words, []).append(outcome)
    return [
        (
            within("scoped", words, scope=outcome_list(some))
            if len(some) < total
            else words
        )
        for words, some in holders.items()
    ]


def of_variants(said: Sequence[tuple[Shape, Sequence[Words]]]) -> list[Words]:
    """Say each thing once, with its variants' tags unless all of them have it."""
    holders: dict[Words, dict[Shape, None]] = {}
    for shape, some in said:
        for words in some:
            holders.setdefault(words, {})[shape] = None
    every = [shape for shape, _ in said]
    tag = decisive_tag(every) if holders and said[1:] else None
    found = []
    for words, shapes in holders.items():
        if len(shapes) < len(said) and tag is not None:
            words = within("in_case", words, condition=picking(shapes, every))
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
    """Its rule is folded away, unless there is nothing else to show."""
    said = prose(invariant.description)
    if not invariant.rule:
        return joined([said, Phrase("not_checked")])
    if not said:
        return phrase("checked_as", rule=code(invariant.rule))
    fold = (
        "<details><summary>",
        Phrase("rule"),
        "</summary>",
        code(invariant.rule),
        "</details>",
    )
    return joined([said, Joined(fold, "")])
