"""Respells a pydantic field's pattern as ECMA-262 that passes every string it passes.

Pydantic matches with Rust's `regex` or Python's `re`, where `\\w` and `\\d` cover Unicode.
The field's own engine is asked which ASCII characters each class has. Beyond ASCII a class
is widened, since its members there change with each version of Unicode.
"""

from __future__ import annotations

import re
from itertools import groupby
from typing import Literal

from pydantic_core import SchemaError, SchemaValidator, core_schema

from envelopegen.contract.patterns.backtracking import backtracks_without_end
from envelopegen.contract.patterns.translation import PatternError, translate

Engine = Literal["rust-regex", "python-re"]

_TOKEN = re.compile(
    r"""\(\?(?P<flags>[a-zA-Z-]+)(?P<scope>[:)])
    | (?P<comment>\(\?\#[^)]*\)) | \(\?P=(?P<name>\w+)\) | (?P<reference>\\[1-9][0-9]*)
    | (?P<opener>\((?:\?(?:[:=!]|<[=!]|P?<\w+>))?)
    | (?P<repeat>[*+?]|\{(?:[0-9]+|[0-9]*,[0-9]*)\})
    | \\[pPxuUN]\{[^}]*\} | \\(?:[pP].|x..|u.{4}|U.{8}|0[0-7]{0,2}|.) | .""",
    re.VERBOSE | re.DOTALL,
)
_ASCII = [chr(code) for code in range(0x80)]
_FOLDED = "İıſ\u212a"
"""The characters beyond ASCII that are another case of an ASCII letter."""
_SHORTHAND = re.compile(r"\\[dDwWsSpP]|\[:")
_NAMES_MORE = re.compile(r"[^\x00-\x7f]|\\[pPuUN]|\\x[^0-7]|\\[23]")
"""A class like this may have members that no sample would show."""
_OR_NOT_ASCII = r"|[^\x00-\x7f]"


_IGNORED = {
    "python-re": re.compile(r"(?:[ \t-\r]|#.*)+"),
    "rust-regex": re.compile(r"(?:\s|#.*)+"),
}
"""What the flag `x` passes over."""
_LINE_ANCHORS = {"^": r"(?<![^\n])", "$": r"(?![^\n])"}


def _lacks(piece: str) -> PatternError:
    return PatternError(f"ECMA-262 has nothing like {piece}")


def respelt(pattern: str, engine: Engine, flags: str) -> str:
    """`flags` are inline ones, such as "i". Raises if ECMA-262 cannot say the same."""
    source = f"(?{flags}){pattern}" if flags else pattern
    try:
        widened = _Respeller(engine, widen=True)
        written = widened.write(source)
        if not (_is_slow(written) or widened.must_be_exact):
            return written
        # Wider classes would overlap, or would make a negative lookaround refuse more.
        exact = _Respeller(engine, widen=False)
        for_ascii = exact.write(source)
        if _is_slow(for_ascii) and not widened.must_be_exact:
            return written
        return for_ascii + _OR_NOT_ASCII if exact.is_unicode else for_ascii
    except PatternError as error:
        raise PatternError(
            f'the pattern "{pattern}" cannot be kept, since {error}. Rewrite it, or give '
            "its field a schema with pydantic's WithJsonSchema"
        ) from None


def _is_slow(source: str) -> bool:
    return backtracks_without_end(translate(source).python)


class _Respeller:
    def __init__(self, engine: Engine, widen: bool) -> None:
        self._engine = engine
        self._widen = widen
        self._flags: list[list[str]] = [[]]
        """The flags that each open group has set."""
        self.is_unicode = False
        """Whether what is written is exact only for ASCII text."""
        self.must_be_exact = False

    def write(self, source: str) -> str:
        written, at = "", 0
        while token := _TOKEN.match(source, at):
            if self._is_set("x") and (gap := _IGNORED[self._engine].match(source, at)):
                at = gap.end()
                continue
            text = self._class_at(source, at) if token[0] == "[" else token[0]
            written += self._piece(token, text)
            at += len(text)
        return written

    def _is_set(self, flag: str) -> bool:
        """The latest group of flags that names it decides, as "i" or as "-i"."""
        naming = [flags for group in self._flags for flags in group if flag in flags]
        return bool(naming) and flag in naming[-1].partition("-")[0]

    def _piece(self, token: re.Match[str], text: str) -> str:
        if token["comment"]:
            return ""
        if token["flags"]:
            if token["scope"] == ")":
                self._flags[-1].append(token["flags"])
                return ""
            self._flags.append([token["flags"]])
            return "(?:"
        if token["opener"]:
            self._flags.append([])
            self.must_be_exact |= text.endswith("!")
            return text.replace("?P<", "?<")
        if token["name"] or token["reference"]:
            if self._is_set("i"):
                raise _lacks("a back reference that ignores case")
            return rf"\k<{token['name']}>" if token["name"] else f"(?:{text})"
        if token["repeat"]:
            return text.replace("{,", "{0,")
        if text == "{" and self._engine == "rust-regex":
            raise _lacks("a count with spaces in it")
        if text == ")":
            self._flags.pop()
        if text in (r"\b", r"\B"):
            self.is_unicode = self.must_be_exact = True
        if text in _LINE_ANCHORS and self._is_set("m"):
            if self._is_set("R"):
                raise _lacks(f'"{text}" under the flags m and R')
            return _LINE_ANCHORS[text]
        if text in (")", "|", "^", r"\b", r"\B"):
            return text
        if text == "$" and self._engine == "python-re":
            return r"\n?$"
        anchors = {"$": "$", r"\z": "$", r"\Z": "$", r"\A": "^"}
        return anchors.get(text) or self._one_character(text)

    def _class_at(self, source: str, start: int) -> str:
        """The engines nest and close classes differently, so each is asked where one ends."""
        for end in re.compile(r"\]").finditer(source, start):
            if self._validator(source[start : end.end()]):
                return source[start : end.end()]
        raise _lacks(f'the class in "{source[start:]}"')

    def _validator(self, atom: str) -> SchemaValidator | None:
        for flags in reversed([flags for group in self._flags for flags in group]):
            atom = f"(?{flags}:{atom})"
        schema = core_schema.str_schema(pattern=f"^{atom}", regex_engine=self._engine)
        try:
            return SchemaValidator(schema)
        except SchemaError:
            return None

    def _one_character(self, atom: str) -> str:
        validator = self._validator(atom)
        is_word_edge = atom in (r"\<", r"\>") and self._engine == "rust-regex"
        if validator is None or is_word_edge:
            raise _lacks(f'"{atom}"')
        takes = validator.isinstance_python
        members = list(filter(takes, _ASCII))
        folded = "".join(filter(takes, _FOLDED))
        names_more = _NAMES_MORE.search(atom)
        is_plain = not (_SHORTHAND.search(atom) or (names_more and any(self._flags)))
        if is_plain and _reads_alike(atom, [*members, *folded]):
            return atom
        if atom == "." and takes("\r"):
            return r"[\s\S]" if takes("\n") else r"[^\n]"
        if names_more or takes("é") or takes("€"):
            beyond = r"\x80-\u{10ffff}"
        elif takes("\u0660"):  # the first digit beyond ASCII
            beyond = r"\u0660-\u{10ffff}"
        else:
            beyond = r"\s\x85" if takes("\u2003") else ""
        if not beyond:
            return f"[{_ranges(members)}{folded}]"
        self.is_unicode = True
        if not self._widen:
            return f"[{_ranges(members)}]"
        if beyond.startswith(r"\x80") and len(members) > 0x60:
            return f"[^{_ranges(sorted(set(_ASCII) - set(members)))}]"
        return f"[{_ranges(members)}{beyond}]"


def _reads_alike(atom: str, members: list[str]) -> bool:
    try:
        pattern = translate(f"^{atom}$")
    except PatternError:
        return False
    return list(filter(pattern.matches, [*_ASCII, *_FOLDED])) == members


def _ranges(members: list[str]) -> str:
    written = ""
    for _, pairs in groupby(enumerate(members), lambda pair: ord(pair[1]) - pair[0]):
        run = [_escaped(member) for _, member in pairs]
        written += f"{run[0]}-{run[-1]}" if len(run) > 2 else "".join(run)
    return written


def _escaped(member: str) -> str:
    if member in "\\[]^-":
        return "\\" + member
    return member if member.isprintable() else f"\\x{ord(member):02x}"
