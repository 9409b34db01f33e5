"""Finds the secrets in a command line, or in a list of `NAME=value`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from envelopegen.text.masking import labels, logins, names
from envelopegen.text.masking.formats import Span
from envelopegen.text.masking.vocabulary import is_ordinary

SCHEME = re.compile(r"(?i)(basic|bearer|digest|negotiate|token) +")
_OPTION = re.compile(r"--?[A-Za-z][\w-]*")
_PAIR = re.compile(r"(?:--?[\w-]+=)??(?P<name>[\w.-]+)(?P<sign>=|: +)(?=.)", re.DOTALL)


def in_arguments(argv: Sequence[str], is_input: bool = True) -> list[list[Span]]:
    """For each argument, the secrets that their place gives away, however short.

    Unless it `is_input`, this is some list in an output, and may be no command line.
    """
    found: list[list[Span]] = [[] for _ in argv]
    for index, start in logins.passwords(argv):
        found[index].append(Span(start, len(argv[index])))
    for index, word in enumerate(argv):
        verb, before = ["", "", *argv[max(index - 2, 0) : index]][-2:]
        # As in: config set password VALUE
        is_name = (
            verb == "set" and names.secrecy(before) == "secret" and "=" not in before
        )
        is_option = _OPTION.fullmatch(before) and not found[index - 1]
        if (is_name or is_option) and not logins.OPTION.match(word):
            found[index] += _value_of(before, word, 0)
        pair = _PAIR.match(word)
        if pair and (is_input or _is_assignment(pair["name"], pair["sign"])):
            found[index] += _value_of(pair["name"], word, pair.end())
        if is_input:
            found[index] += labels.labelled(word, is_input=True)
    return found


def is_value_of(options: Collection[str], argv: Sequence[str], index: int) -> bool:
    """Whether a word follows one of these options, or is one with its value attached."""
    word, before = argv[index], argv[index - 1] if index else ""
    spellings = before, word.partition("=")[0], word[:2]
    return any(option.startswith("-") and option in options for option in spellings)


def _is_assignment(name: str, sign: str) -> bool:
    """A message may have a colon too, but a header's name has a dash."""
    if sign == "=":
        return name.startswith("-") or names.key_secrecy(name) == "secret"
    return "-" in name and names.key_secrecy(name) == "secret"


def _value_of(name: str, word: str, start: int) -> list[Span]:
    if names.secrecy(name) == "plain":
        return []
    if not names.is_password(name):
        if scheme := SCHEME.match(word, start):
            start = scheme.end()
        if word[start:] in ("0", "1") or is_ordinary(word[start:]):
            return []  # a setting, as in: --auth none
    return [Span(start, len(word))] if names.holds_secret(name, word[start:]) else []
