"""Takes this machine out of a run's text, and masks values, leaving all else as printed."""

from __future__ import annotations

import getpass
import json
import platform
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

MASK = "***"
Names = Literal["everywhere", "values", "nowhere"]
"""Where the names of the user and the host are replaced."""

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_NUMBER = r"-?\d[\d.eE+-]*+"
_WORD = r"true|false|null|NaN|-?Infinity"
_TOKEN = re.compile(
    rf"(?P<text>{_STRING})(?P<colon>\s*:)?|(?P<number>{_NUMBER})|[\[\]{{}}]|{_WORD}"
)
_JSON_LINE = re.compile(rf"(?:{_STRING}|{_NUMBER}|{_WORD}|[\s\[\]{{}},:])*+")
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|_(KEY|PASS|PAT)$",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_SECRET_LENGTH = 8
_ANONYMOUS = ("", "root", "user", "admin", "runner", "localhost")
"""Names that identify nobody, and are often ordinary words of an output."""
_SYSTEM = ("/", "/usr", "/usr/local")
_AFTER_ESCAPE = r"(?<=\\[nrt])"
_START = rf"(?:(?<![\w.-])|{_AFTER_ESCAPE})"
_END = r"(?![\w-]|\.\w)"


class Machine(NamedTuple):
    """What one run could know of this machine."""

    program: str
    """Its absolute path."""
    sandbox: Path | None
    variables: Mapping[str, str]
    """Those that it got from this process."""

    def places(self) -> Iterator[tuple[Path, str]]:
        """Each folder with what stands for it. The first mention wins."""
        if self.sandbox:
            yield self.sandbox, "/sandbox"
        with suppress(RuntimeError):
            yield Path.home(), "/home/user"
        yield Path.cwd(), "/project"
        for path in Path(self.program), Path(self.program).resolve():
            is_installed = path.parent.name in ("bin", "Scripts")
            yield path.parent.parent if is_installed else path.parent, "/program"
        yield Path(sys.base_prefix), "/python"

    def secrets(self) -> set[str]:
        found: set[str] = set()
        for name, value in self.variables.items():
            found.update(_URL_PASSWORD.findall(value))
            if _SECRET_NAME.search(name):
                found.add(value)
        return {secret for secret in found if len(secret) >= _SECRET_LENGTH}


def _spellings(text: str) -> set[str]:
    """As it stands in plain text, in JSON strings and in URLs."""
    escaped = {json.dumps(text, ensure_ascii=only)[1:-1] for only in (True, False)}
    slashed = {spelling.replace("/", "\\/") for spelling in escaped}
    quoted = {quote(text, safe, errors="replace") for safe in ("/", "")}
    return {text, *quoted, *escaped, *slashed}


def _names() -> dict[str, str]:
    host = platform.node()
    names = {host: "host", host.partition(".")[0]: "host"}
    with suppress(KeyError, OSError):
        names[getpass.getuser()] = "user"
    return {name: to for name, to in names.items() if name not in _ANONYMOUS}


class Scrubber:
    def __init__(
        self,
        machine: Machine,
        keys: Collection[str] = (),
        patterns: Sequence[re.Pattern[str]] = (),
    ) -> None:
        self._keys = keys
        self._patterns = patterns
        self._names = _names()
        self._secrets = machine.secrets()
        self._stand_ins: dict[str, str] = {}
        for path, stand_in in machine.places():
            for form in {str(path), str(path.resolve()), path.as_posix()} - {*_SYSTEM}:
                for spelling in _spellings(form):
                    self._stand_ins.setdefault(spelling, stand_in)
        choices = {
            # A short path such as /root may also be the end of a longer one.
            spelling: _START * (spelling.count("/") == 1) + re.escape(spelling) + _END
            for spelling in self._stand_ins
        }
        if sandbox := machine.sandbox:
            self._stand_ins[sandbox.name] = "sandbox"
            choices[sandbox.name] = re.escape(sandbox.name)
        for secret in self._secrets:
            choices |= {s: re.escape(s) for s in _spellings(secret)}
        longest_first = sorted(choices, key=len, reverse=True)
        self._machine = re.compile("|".join(choices[text] for text in longest_first))

    def words(self, text: str, names: bool = True) -> str:
        """Scrub an argument, some prose or what a JSON string holds."""
        text = self._machine.sub(lambda m: self._stand_ins.get(m[0], MASK), text)
        for pattern in self._patterns:
            text = pattern.sub(lambda match: match[0] and MASK, text)
        for name, stand_in in self._names.items() if names else ():
            if name in text:
                whole = rf"(?:(?<![^\W_])|{_AFTER_ESCAPE}){re.escape(name)}(?![^\W_])"
                text = re.sub(whole, stand_in, text)
        return text

    def output(self, stdout: str, names: Names) -> str:
        """Scrub JSON, prose, or a mix of the two. JSON keeps its layout and its types."""

        def scrubbed(token: re.Match[str]) -> str:
            if not token["text"]:
                return "0" if token[0] in self._secrets else token[0]
            reached = names == "everywhere" if token["colon"] else names != "nowhere"
            return self._string(token["text"], reached) + (token["colon"] or "")

        prose_too = names != "nowhere"
        return "".join(
            _TOKEN.sub(scrubbed, text) if is_json else self.words(text, prose_too)
            for is_json, text in _stretches(self._masked(stdout))
        )

    def _string(self, token: str, names: bool) -> str:
        text = _decoded(token)
        new = self.words(text, names)
        return token if new == text else json.dumps(new, ensure_ascii=token.isascii())

    def _masked(self, text: str) -> str:
        """Goes by tokens, so that it works on broken JSON too."""
        depth = 0
        masked_at: int | None = None  # the depth of the key whose value is being masked

        def masked(token: re.Match[str]) -> str:
            nonlocal depth, masked_at
            word = token[0]
            if token["colon"]:
                if masked_at is None and _decoded(token["text"]) in self._keys:
                    masked_at = depth
                return word
            depth += (word in ("[", "{")) - (word in ("]", "}"))
            if masked_at is None:
                return word
            if depth <= masked_at:
                masked_at = None
            return f'"{MASK}"' if token["text"] else "0" if token["number"] else word

        return _TOKEN.sub(masked, text) if self._keys else text


def _stretches(text: str) -> Iterator[tuple[bool, str]]:
    """Runs of lines that are JSON, and of lines that are prose."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    kinds = [(bool(_JSON_LINE.fullmatch(line)), line) for line in lines]
    openings = (is_json and line.lstrip()[:1] in ("{", "[") for is_json, line in kinds)
    if any(openings) or all(is_json for is_json, _ in kinds):
        for is_json, group in groupby(kinds, key=lambda kind: kind[0]):
            yield is_json, "".join(line for _, line in group)
    else:  # A number or a blank line among prose is prose.
        yield False, text


def _decoded(token: str) -> str:
    try:
        return str(json.loads(token, strict=False)) if "\\" in token else token[1:-1]
    except ValueError:
        return token[1:-1]
