"""Takes secrets, addresses and this machine out of a run, leaving all else as printed."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from envelopegen.masking import formats
from envelopegen.masking.addresses import replace_addresses
from envelopegen.masking.formats import Span
from envelopegen.masking.names import is_secret_entry, is_secret_key, looks_random
from envelopegen.masking.secrets import Secrets, in_arguments, replace_spans
from envelopegen.record import json_tokens
from envelopegen.record.json_tokens import Level
from envelopegen.record.machine import Folders, Names
from envelopegen.record.public_values import PublicValues
from envelopegen.record.stand_ins import StandIns
from envelopegen.record.suspects import Suspects, parts_with_at
from envelopegen.record.texts import Texts
from envelopegen.runtime import spell_path

Kind = Literal["secret", "address", "name", "path"]
_Change = tuple[str, tuple[Kind, ...]]
"""A text once scrubbed, and what was replaced in it."""
_LONG_TEXT = 20_000
_MOST_LEARNT = 100
"""Secrets that are found in an output, and then sought in the rest of it."""


class Style(NamedTuple):
    """How far scrubbing goes."""

    names: Literal["everywhere", "values", "nowhere"] = "everywhere"
    """Where the names of the user and the host are replaced."""
    keep_form: bool = False
    """See `StandIns`."""


class Scrubbed(NamedTuple):
    argv: list[str]
    texts: Texts
    replaced: Counter[tuple[Kind, str]]
    """How many values had something of each kind replaced, at each place."""
    name_stays: bool
    """Whether a value is still the user's or the host's name, for the contract's sake."""


@dataclass(frozen=True)
class Scrubber:
    secrets: Secrets
    folders: Folders
    masked_keys: Collection[str] = ()
    kept_keys: Collection[str] = ()
    public: PublicValues = field(default_factory=PublicValues)

    def run(self, argv: Sequence[str], texts: Texts, style: Style) -> Scrubbed:
        first = _Pass(self, self.secrets, style, argv, texts)
        scrubbed = first.run()
        learnt = self.secrets.including(first.learnt) if first.learnt else self.secrets
        new = learnt.spellings - self.secrets.spellings
        if any(secret in text for text in scrubbed.texts.every() for secret in new):
            return _Pass(self, learnt, style, argv, texts).run()
        return scrubbed

    def arguments(self, argv: Sequence[str], addresses: bool = True) -> list[str]:
        return _Pass(self, self.secrets, Style(), argv, Texts(""), addresses).run().argv


class _Pass:
    def __init__(
        self,
        scrubber: Scrubber,
        secrets: Secrets,
        style: Style,
        argv: Sequence[str],
        texts: Texts,
        addresses: bool = True,
    ) -> None:
        self._scrubber, self._secrets, self._style = scrubber, secrets, style
        self._argv, self._addresses = argv, addresses
        self._replaced: Counter[tuple[Kind, str]] = Counter()
        stdout, stderr, *files = map(self._masked_under_keys, texts.every())
        self._texts = Texts(stdout, stderr, dict(zip(texts.files, files, strict=True)))
        self._names = Names()
        self._name_stays = False
        self._strings: dict[str, _Change] = {}
        self._keys: dict[str, _Change] = {}
        self._places: dict[tuple[str | None, ...], str] = {}
        self.learnt: set[str] = set()
        parts = (part for text in self._texts.every() for part in parts_with_at(text))
        with_addresses = [*argv, *map(json_tokens.unescaped, parts)]
        self._stand_ins = StandIns("\n".join(with_addresses), style.keep_form)

    def run(self) -> Scrubbed:
        argv, (stdout, stderr, written) = self._arguments(), self._texts
        stdout, stderr = self._output(stdout, ""), self._output(stderr, " of stderr")
        files = {}
        for name, text in written.items():
            name = self._text(name, self._style.names != "nowhere")[0]
            files[name] = self._output(text, f" of {name}")
        texts = Texts(stdout, stderr, files)
        return Scrubbed(argv, texts, self._replaced, self._name_stays)

    def _masked_under_keys(self, text: str) -> str:
        text, keys = json_tokens.mask_under(text, self._scrubber.masked_keys)
        self._replaced.update(("secret", spell_path([key])) for key in keys)
        return text

    def _arguments(self) -> list[str]:
        argv: list[str] = []
        for word, spans in zip(self._argv, in_arguments(self._argv), strict=True):
            hidden = replace_spans(word, spans and spans + self._secrets.spans(word))
            option = argv[-1] if argv and argv[-1].startswith("-") else ""
            new, kinds = self._text(hidden, self._style.names != "nowhere", option)
            if hidden != word and "secret" not in kinds:
                kinds = (*kinds, "secret")
            for kind in kinds:
                self._replaced[kind, f"argv[{len(argv)}]"] += 1
            argv.append(new)
        return argv

    def _output(self, text: str, of_channel: str) -> str:
        """JSON keeps its layout and its types, and its keys stay distinct."""
        kept = self._scrubber.kept_keys
        edits: list[tuple[int, int, str, str, str, Level]] = []
        next_suspect = self._suspects_in(text)
        if next_suspect and next_suspect(0) == len(text):
            return text
        for start, end, kind, old, level in json_tokens.pieces(text, next_suspect):
            is_harmless = next_suspect and next_suspect(start) >= end
            if is_harmless and not is_secret_key(level.key):
                continue
            if kind == "number":
                if old not in self._secrets.values:
                    continue
                change: _Change = "0", ("secret",)
            elif kind == "string":
                change = self._string(old, level.key)
            elif kind == "key":
                change = self._key(old, level.parent.key if level.parent else "")
            else:
                change = self._text(old, self._style.names != "nowhere")
            if change[1] and not (kept and any(k in kept for k in level.path())):
                edits.append((start, end, kind, old, change[0], level))
                place = "the text" if kind == "prose" else self._place(level)
                for replaced in change[1]:
                    self._replaced[replaced, place + of_channel] += 1
        if not edits:
            return text
        pieces: list[str] = []
        reached = 0
        keys = _DistinctKeys()
        for start, end, kind, old, new, level in edits:
            if kind == "key":
                new = keys.rename(level, old, new)
            if kind in ("key", "string"):
                new = json.dumps(new, ensure_ascii=text[start:end].isascii())
            pieces += text[reached:start], new
            reached = end
        return "".join(pieces) + text[reached:]

    def _suspects_in(self, text: str) -> Callable[[int], int] | None:
        """For a long text, what gives the next position that may need scrubbing."""

        def may_change(some: str) -> bool:
            return (
                self._scrubber.folders.may_be_in(some)
                or any(name in some for name in self._names.all)
                or "%40" in some
                or self._secrets.may_be_in(some)
            )

        def changes_alone(word: str) -> bool:
            is_private = (
                word in self._names.all
                or is_secret_key(word)
                or self._secrets.has_part_in(word)
            )
            return is_private or bool(self._text(word, True)[1])

        if len(text) <= _LONG_TEXT or self._secrets.has_patterns:
            return None
        return Suspects(text, may_change, changes_alone).next_from

    def _string(self, text: str, key: str) -> _Change:
        is_name = text in self._names.all
        if not (is_name or is_secret_key(key)) and text in self._strings:
            return self._strings[text]
        names = self._style.names != "nowhere"
        if text in self._scrubber.public.values:
            self._name_stays |= is_name and self._names.replace(text, key) != text
            change: _Change = text, ()
        elif is_secret_key(key) and is_secret_entry(key, text):
            spans = [Span(0, len(text)), *formats.tokens(text)]
            return self._without_secrets(text, spans), ("secret",)
        else:
            change = self._text(text, names, key)
        self._strings[text] = change
        return change

    def _key(self, key: str, above: str) -> _Change:
        if key not in self._keys or key in self._names.all:
            is_documented = key in self._scrubber.public.keys
            names = self._style.names == "everywhere"
            self._keys[key] = (
                (key, ()) if is_documented else self._text(key, names, above)
            )
        return self._keys[key]

    def _text(self, text: str, names: bool, key: str = "") -> _Change:
        kinds: tuple[Kind, ...] = ()
        if (new := self._scrubber.folders.replace(text)) != text:
            text, kinds = new, ("path",)
        spans = self._secrets.spans(text)
        if spans and (new := self._without_secrets(text, spans)) != text:
            text, kinds = new, (*kinds, "secret")
        if self._addresses and (new := replace_addresses(text, self._address)) != text:
            text, kinds = new, (*kinds, "address")
        if names and (new := self._names.replace(text, key)) != text:
            text, kinds = new, (*kinds, "name")
        return text, kinds

    def _without_secrets(self, text: str, spans: list[Span]) -> str:
        for start, end, prefix in spans:
            is_new = not prefix and len(self.learnt) < _MOST_LEARNT
            if is_new and looks_random(text[start:end]):
                self.learnt.add(text[start:end])
        return replace_spans(text, spans, self._stand_ins.secret)

    def _address(self, address: str) -> str:
        is_login = address.rpartition("@")[2] == self._names.host
        if is_login and address.partition("@")[0] in self._names.all:
            return address  # It becomes user@host.
        return self._stand_ins.address(address)

    def _place(self, level: Level) -> str:
        """A path such as `files[].owner`, with its keys scrubbed too."""
        path = tuple(level.path())
        if path not in self._places:
            steps = (0 if key is None else self._key(key, "")[0] for key in path)
            self._places[path] = spell_path(steps).replace("[0]", "[]") or "the top"
        return self._places[path]


class _DistinctKeys:
    """Adds a number to a scrubbed key if its object has that key already."""

    def __init__(self) -> None:
        self._taken: dict[Level, set[str]] = {}
        self._numbers: Counter[tuple[Level, str]] = Counter()
        self._given: dict[tuple[Level, str], str] = {}

    def rename(self, level: Level, old: str, new: str) -> str:
        if level not in self._taken:
            self._taken[level] = set(level.keys)
        while (level, old) not in self._given:
            self._numbers[level, new] += 1
            number = self._numbers[level, new]
            key = new if number == 1 else f"{new}-{number}"
            if key not in self._taken[level]:
                self._taken[level].add(key)
                self._given[level, old] = key
        return self._given[level, old]
