"""Finds the secrets in JSON by their place: under a secret's key, or beside its name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from envelopegen.text.masking import in_text, json_tokens, names
from envelopegen.text.masking.formats import Span
from envelopegen.text.masking.in_text import in_arguments
from envelopegen.text.masking.json_tokens import Member
from envelopegen.text.masking.long_outputs import Cursor, Suspects
from envelopegen.text.masking.names import Secrecy
from envelopegen.text.words import snake

_NAME_KEY = re.compile(
    r"(.*_)?(name|key|id|label|field|header|option|param|parameter|property|setting"
    r"|var|variable)|k|n"
)
_VALUE_KEY = re.compile(r"(.*_)?(values?|val|default)|(string_)?data|v")
_NAME = re.compile(r"[\w./:@-]+( \w+){0,2}")
"""A sentence that ends in "password", such as a test's title, is no name."""
_FLAG = re.compile(r"(is_)?(concealed|masked|secret|secure|sensitive)")
"""A key that, when true, says that the value beside it is a secret."""
_TYPE = re.compile(r"(?i)concealed|password|secret|secure_?string|sensitive")
"""The same for the value of `type` or `kind`."""
_HINTS = ("concealed", "masked", "secure", "sensitive", *names.HINTS)
_OF_PACKAGES = re.compile(
    r"(.*_)?(dependencies|packages|requires|vulnerabilities)(_meta)?"
)
"""An object whose keys are the names of packages, such as `cookie` and `jsonwebtoken`."""
_LONG_INTEGER = re.compile(r"\d{4,}")
"""A shorter number is a count, as in `{"github_token": 2}`."""
_snake = lru_cache(maxsize=4096)(snake)


class Found(NamedTuple):
    """A key, string or number that holds a secret."""

    end: int
    text: str
    """Decoded."""
    spans: Sequence[Span]


def secrets_in(
    text: str, suspects: Iterable[tuple[int, int]] | None = None
) -> dict[int, Found]:
    """By where each token starts. `suspects` has at least every part that `is_label`."""
    if suspects is None:
        suspects = Suspects(may_hold_label, is_label).in_text(text)
    labels = [
        (start, end)
        for start, end in suspects
        if may_hold_label(json_tokens.unescaped(text[start:end]))
    ]
    found: dict[int, Found] = {}
    if not labels:
        return found
    text = json_tokens.without_colours(text)
    next_label = Cursor(labels, len(text)).next_from
    for key, members in json_tokens.containers(text, next_label):
        for member in members:
            if member.string and (spans := list(embedded(member.string))):
                found[member.start] = Found(member.end, member.string, spans)
        found.update(_in_command_line(members))
        for member, kind in _labelled(text, _snake(key), members):
            if kind != "plain":
                found.update(_inside(text, member, kind))
    return found


def may_hold_label(text: str) -> bool:
    lower = text.lower()
    return any(hint in lower for hint in _HINTS) or in_text.may_hold_login(text)


def is_label(word: str) -> bool:
    """Whether a key or string of one word can make a secret of another value."""
    if word.startswith("-") or names.secrecy(word) == "secret":
        return True
    is_flag = _FLAG.fullmatch(_snake(word)) or _TYPE.fullmatch(word)
    return bool(is_flag) or names.key_secrecy(word) != "plain"


def _labelled(
    text: str, above: str, members: list[Member]
) -> Iterator[tuple[Member, Secrecy]]:
    if members and members[0].key is None:
        if len(members) == 2 or "header" in above:  # names and values by turns
            for name, value in zip(members[::2], members[1::2], strict=False):
                yield value, _secrecy_of_name(name.string)
        return
    said: set[Secrecy] = {_says(text, member) for member in members}
    has_user = any(_snake(m.key or "") in ("user", "username") for m in members)
    for member in members:
        key = member.key or ""
        if not _OF_PACKAGES.fullmatch(above):
            yield member, (
                "secret" if key == "pass" and has_user else names.key_secrecy(key)
            )
        if said != {"plain"} and _VALUE_KEY.fullmatch(_snake(key)):
            yield member, "secret" if "secret" in said else "maybe"


def _says(text: str, member: Member) -> Secrecy:
    """What one member of an object says about the value beside it."""
    key = _snake(member.key or "")
    if member.string is None:
        is_flagged = _FLAG.fullmatch(key) and text.startswith("true", member.start)
        return "secret" if is_flagged else "plain"
    if key in ("type", "kind"):
        return "secret" if _TYPE.fullmatch(member.string) else "plain"
    return _secrecy_of_name(member.string) if _NAME_KEY.fullmatch(key) else "plain"


def _secrecy_of_name(name: str | None) -> Secrecy:
    if name and not name.startswith("-") and _NAME.fullmatch(name):
        return names.key_secrecy(name)
    return "plain"


def _in_command_line(members: list[Member]) -> Iterator[tuple[int, Found]]:
    items = [member for member in members if member.key is None]
    argv = [item.string or "" for item in items]
    if may_hold_label("\n".join(argv)):
        every = zip(items, argv, in_arguments(argv, is_input=False), strict=True)
        yield from ((m.start, Found(m.end, word, s)) for m, word, s in every if s)


def _inside(text: str, member: Member, kind: Secrecy) -> Iterator[tuple[int, Found]]:
    for start, end, token, value in json_tokens.scalars(text, member.start, member.end):
        if token == "key":
            is_secret = names.is_secret_itself(value)
        elif token == "number":
            is_secret = kind == "secret" and bool(_LONG_INTEGER.fullmatch(value))
        else:
            is_secret = bool(value) and (kind == "secret" or names.looks_random(value))
        if is_secret:
            yield start, Found(end, value, [Span(0, len(value))])


def embedded(text: str) -> Iterator[Span]:
    """The secrets of any JSON that is inside a string or a line of prose."""
    if '"' in text and may_hold_label(text):
        for start, found in secrets_in(text, [(0, len(text))]).items():
            if text[start] != '"':
                yield Span(start, found.end)
            elif "\\" in text[start : found.end]:
                yield Span(start + 1, found.end - 1)
            else:
                yield from (
                    Span(start + 1 + s.start, start + 1 + s.end) for s in found.spans
                )
