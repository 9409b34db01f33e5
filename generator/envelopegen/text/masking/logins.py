"""Finds the passwords after `-u` and `-p`, whose names do not say what they hold."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from envelopegen.text.masking import names
from envelopegen.text.masking.formats import Span
from envelopegen.text.masking.vocabulary import continues_a_sentence, is_ordinary

OPTION = re.compile(r"(--[a-z][a-z0-9-]*(=.*)?|-\w?|--)(?!\S)")
"""A word that is the next option, and not a value that starts with a dash."""
_USER = re.compile(r"(--user(?:name)?|--proxy-user)(?:=|$)|-[uU]")
_DASH_P = re.compile(r"-p(?!ass(word|wd|phrase|in|out)?(=|$))")
_HINT = re.compile(r"-(?<![^\s\"']-)(?:[puU]|-user|-proxy-user)")
_SIGN_IN = re.compile(r"(.*/)?(log-?[io]n|sign-?in|auth|\w*pass)")
_PORTS = re.compile(r"([\d.]+:|\[[\da-f:]+\]:)?\d{1,5}([:,-]\d{1,5})*(/[a-z]+)?")
_NAME_OR_PATH = re.compile(
    r"[a-z]*|[A-Z_]+|[a-z\d]+([_.:@/-]+[a-z\d]+)+/?"  # a package, a plug-in, a version
    r"|([.~]*|\$\w+|\$\{\w+\})(/[\w.${}-]*)+"
    r"|[\w.:-]*=[\w./-]+"  # a property
)
_WORD = re.compile(r"""(?:'[^'\n]*+'|"(?:\\.|[^"\\\n])*+"|\\ |\S)++""")
_COMMAND = re.compile(r"(?:(?! (?:&&|\|\|?) ).)++")


def passwords(argv: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The index of each word that ends in a password, and where in the word that starts."""
    users = list(_values_of(_USER, argv))
    for index, start in users:
        user, colon, password = argv[index][start:].partition(":")
        is_other = (user + password).isdigit() or password.startswith("//")
        is_group = password == user and is_ordinary(user)
        if colon and not (is_other or is_group or names.is_placeholder(password)):
            yield index, len(argv[index]) - len(password)
    signs_in = bool(users) or any(map(_SIGN_IN.fullmatch, argv))
    for index, start in _values_of(_DASH_P, argv):
        if _is_password(argv[index][start:], signs_in, is_attached=start > 0):
            yield index, start


def _is_password(value: str, signs_in: bool, is_attached: bool) -> bool:
    """`-p` also gives a port, a package or a path, or is a switch before an operand.

    A line that names a user has a password or a port there. On any other line, the value
    is a password unless it is plainly one of the other things.
    """
    if names.is_placeholder(value):
        return False
    if _PORTS.fullmatch(value):
        return signs_in and is_attached and value.isdigit()
    return signs_in or not (_NAME_OR_PATH.fullmatch(value) or os.path.exists(value))


def _values_of(
    option: re.Pattern[str], argv: Sequence[str]
) -> Iterator[tuple[int, int]]:
    for index, word in enumerate(argv):
        if match := option.match(word):
            if match.end() < len(word):
                yield index, match.end()
            elif index + 1 < len(argv) and not OPTION.match(argv[index + 1]):
                yield index + 1, 0


def in_text(text: str) -> Iterator[Span]:
    """The same for the command lines that a text quotes."""
    if not may_be_in(text):
        return
    for command in _COMMAND.finditer(text):
        words = list(_WORD.finditer(text, *command.span()))
        if len(words) < 2:
            continue
        argv = [word[0] for word in words]
        bare = [_unquoted(word) for word in argv]
        for index, start in passwords(bare):
            if not continues_a_sentence(bare[index][start:]):
                first = words[index].start() + (bare[index] != argv[index])
                yield Span(first + start, first + len(bare[index]))
        for word, inner in zip(words, bare, strict=True):
            if inner != word[0]:  # as in: sh -c "..."
                first = word.start() + 1
                yield from (
                    Span(first + s.start, first + s.end) for s in in_text(inner)
                )


def _unquoted(word: str) -> str:
    is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "\"'"
    return word[1:-1] if is_quoted else word


def may_be_in(text: str) -> bool:
    return bool(_HINT.search(text))
