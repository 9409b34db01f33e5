"""A shape's description, notes and warnings, labelled with the variant that has them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.fitting.relations import decisive_tag
from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import (
    About,
    Anything,
    Array,
    Constants,
    Invariant,
    Not,
    Record,
    Shape,
    Union,
)
from envelopegen.runtime.shapes import is_bare
from envelopegen.targets.wording.conditions import type_name
from envelopegen.targets.wording.constraints import outcome_list, tag_condition
from envelopegen.targets.wording.words import (
    DASH,
    Joined,
    Phrase,
    Words,
    as_sentences,
    either,
    joined,
    phrase,
    prose,
)
from envelopegen.text.markdown import as_json, code, literal, plain

_LONGEST_EXAMPLE = 80
_OPENINGS = ("scoped", "in_case", "as_type", "each_item", "each_value")


def version_notes(about: About) -> list[Words]:
    """The sentences for `since` and `deprecated`."""
    found: list[Words] = []
    if about.since:
        found.append(phrase("since", version=plain(about.since)))
    if about.deprecated is not None:
        found.append(joined([Phrase("deprecated"), prose(about.deprecated)]))
    return found


def warnings(about: About) -> list[Words]:
    return [phrase("warning", text=prose(text)) for text in about.warnings]


def details(about: About) -> list[Words]:
    """All that is said but the description, a paragraph each."""
    return [*version_notes(about), *map(prose, about.notes), *warnings(about)]


def summary(about: About) -> list[Words]:
    return list(filter(None, [prose(about.description)]))


def said_of(about: About) -> list[Words]:
    return [*summary(about), *details(about)]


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


def of_outcomes(said: Iterable[tuple[Words, str]], total: int) -> list[Words]:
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
            words = within("in_case", words, condition=tag_condition(shapes, every))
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


class VariantLabels:
    """Labels sentences with the variant that they are about, such as "As string:"."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = {shape for shape in shapes if types_of(shape) - {"null"}}
        containers = [s for s in shapes if isinstance(s, Array | Record)]
        names: dict[Shape, Words | None] = (
            {s: type_name(s) for s in containers} if containers[1:] else {}
        )
        is_clear = all(names.values()) and len(set(names.values())) == len(names)
        self.names = names if is_clear else {}
        """The type of each array and map, if there are several and no two are alike."""
        self._types = Counter(kind for shape in shapes for kind in types_of(shape))

    def of(self, shape: Shape, said: list[Words]) -> list[Words]:
        if not said or isinstance(shape, Union) or self._shapes <= {shape}:
            return said
        if isinstance(shape, Anything):
            return [within("other_form", as_sentences(said, DASH))]
        if name := self.names.get(shape):
            kind = name
        elif isinstance(shape, Constants):
            kind = either(map(literal, shape.values))
        elif any(self._types[kind] > 1 for kind in types_of(shape)):
            return [within("one_form", as_sentences(said, DASH))]
        else:
            kind = max(types_of(shape), default="")
        return [of_type(words, kind) for words in said]

    def is_the_rest(self, shape: Shape) -> bool:
        """Whether a variant only rules out the type that another one has."""
        match shape:
            case Anything(constraints=(Not(shape=other),)) if is_bare(other):
                return all(self._types[kind] > 1 for kind in types_of(other))
        return False


def of_type(words: Words, kind: Words) -> Words:
    return within("as_type", words, type=kind)
