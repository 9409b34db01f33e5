"""Tells the program's own vocabulary from its user's data, for `--values`."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from envelopegen.text.words import snake

_VOCABULARY_KEY = re.compile(
    r"(.*_)?(type|kind|status|state|severity|level|mode|format|category|result|outcome"
    r"|action|op|operation|event|phase|priority|confidence|visibility|encoding|unit)"
)
_WORD = re.compile(r"[^\W\d_][\w-]{0,39}")
_MOST_VALUES = 12


def string_set(key: str, scalars: list[Any]) -> list[str]:
    """The words that a key chooses from, or none.

    A name, a path or a message repeats too, so the key must say that it classifies.
    """
    uses = Counter(value for value in scalars if value is not None)
    are_few = len(uses) <= min(_MOST_VALUES, uses.total() / 2)
    are_words = are_few and all(map(_WORD.fullmatch, uses))
    return sorted(uses) if are_words and _VOCABULARY_KEY.fullmatch(snake(key)) else []
