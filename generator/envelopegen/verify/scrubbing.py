"""Takes this machine out of a run's text, and masks values, leaving all else as printed."""

from __future__ import annotations

import getpass
import json
import os
import platform
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

MASK = "***"
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_TOKEN = re.compile(
    rf"(?P<text>{_STRING})(?P<colon>\s*:)?|[\[\]{{}}]|-?\d[\d.eE+-]*|true|false|null"
)
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY", re.IGNORECASE
)
_SECRET_LENGTH = 8
_ANONYMOUS = ("", "root", "user", "admin", "runner", "localhost")
"""Names that identify nobody, and are often ordinary words of an output."""
_SYSTEM = ("/", "/usr", "/usr/local")
_START = r"(?:(?<![\w.-])|(?<=\\[nrt]))"
_END = r"(?![\w-]|\.\w)"


def _spellings(text: str) -> set[str]:
    """As it stands in plain text, in JSON strings and in URLs."""
    escaped = {json.dumps(text, ensure_ascii=only)[1:-1] for only in (True, False)}
    slashed = {spelling.replace("/", "\\/") for spelling in escaped}
    return {text, quote(text, errors="replace"), *escaped, *slashed}


def _places(program: str, sandbox: Path | None) -> Iterator[tuple[Path, str]]:
    """Each folder of this machine with what stands for it. The first mention wins."""
    if sandbox:
        yield sandbox, "/sandbox"
    with suppress(RuntimeError):
        yield Path.home(), "/home/user"
    yield Path.cwd(), "/project"
    for path in Path(program), Path(program).resolve():
        folder = path.parent
        yield folder.parent if folder.name in ("bin", "Scripts") else folder, "/program"
    yield Path(sys.base_prefix), "/python"


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


class Scrubber:
    """For one run of a program, which is given by its absolute path."""

    def __init__(
        self,
        program: str,
        sandbox: Path | None,
        keys: Collection[str] = (),
        patterns: Sequence[re.Pattern[str]] = (),
    ) -> None:
        self._keys = keys
        self._patterns = patterns
        self._stand_ins: dict[str, str] = {}
        for path, stand_in in _places(program, sandbox):
            for form in {str(path), str(path.resolve()), path.as_posix()} - {*_SYSTEM}:
                for spelling in _spellings(form):
                    self._stand_ins.setdefault(spelling, stand_in)
        choices = {
            # A short path such as /root may also be the end of a longer one.
            spelling: _START * (spelling.count("/") == 1) + re.escape(spelling) + _END
            for spelling in self._stand_ins
        }
        if sandbox:
            self._stand_ins[sandbox.name] = "sandbox"
            choices[sandbox.name] = re.escape(sandbox.name)
        for name, value in os.environ.items():
            if _SECRET_NAME.search(name) and len(value) >= _SECRET_LENGTH:
                choices |= {s: re.escape(s) for s in _spellings(value)}
        longest_first = sorted(choices, key=len, reverse=True)
        self._machine = re.compile("|".join(choices[text] for text in longest_first))
        user, host = _user(), platform.node()
        names = {user: "user", host: "host", host.partition(".")[0]: "host"}
        self._names = {n: to for n, to in names.items() if n not in _ANONYMOUS}

    def __call__(self, text: str, *, names: bool = True) -> str:
        """With `names`, the user's and the host's go too, wherever they are not keys."""
        text = self._machine.sub(lambda m: self._stand_ins.get(m[0], MASK), text)
        parts: list[str] = []
        end = depth = 0
        masked_at: int | None = None  # the depth of the key whose value is being masked
        for token in _TOKEN.finditer(text):
            word = token[0]
            if token["colon"]:
                if masked_at is None and _decoded(token["text"]) in self._keys:
                    masked_at = depth
                word = self._string(token["text"], False) + token["colon"]
            elif word in "[]{}":
                depth += 1 if word in "[{" else -1
            elif masked_at is not None and not word.isalpha():
                word = f'"{MASK}"' if token["text"] else "0"
            elif token["text"]:
                word = self._string(word, names)
            else:
                word = ""  # It may be part of a word of prose, so it stays with that.
            if not token["colon"] and masked_at is not None and depth <= masked_at:
                masked_at = None
            if word:
                parts += self._prose(text[end : token.start()], names), word
                end = token.end()
        return "".join(parts) + self._prose(text[end:], names)

    def _string(self, token: str, names: bool) -> str:
        text = _decoded(token)
        scrubbed = self._words(text, names)
        return (
            token
            if scrubbed == text
            else json.dumps(scrubbed, ensure_ascii=token.isascii())
        )

    def _prose(self, text: str, names: bool) -> str:
        is_json = not re.sub(r"true|false|null|[\s,\d.eE+-]", "", text)
        return text if is_json else self._words(text, names)

    def _words(self, text: str, names: bool) -> str:
        for pattern in self._patterns:
            text = pattern.sub(lambda match: match[0] and MASK, text)
        for name, stand_in in self._names.items() if names else ():
            if name in text:
                text = re.sub(
                    rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", stand_in, text
                )
        return text


def _decoded(token: str) -> str:
    try:
        return str(json.loads(token, strict=False)) if "\\" in token else token[1:-1]
    except ValueError:
        return token[1:-1]
