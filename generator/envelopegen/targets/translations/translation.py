"""One language of a contract: its translations, and what is missing or stale in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import envelopegen_templates
from envelopegen.contract.model.contract import Contract
from envelopegen.findings import Finding, place_at
from envelopegen.targets.translations import po
from envelopegen.targets.translations.phrases import PHRASES
from envelopegen.targets.translations.prose import Use, prose_of

OWN = "envelopegen"
"""The context of envelopegen's own phrases in a .po file."""
_SHIPPED = Path(envelopegen_templates.__file__).parent / "locales"
_MOST_USES = 4
_FIXED = re.compile(
    r"(?<![`\\])(`+)(?!`)(?s:.+?)(?<!`)\1(?!`)"  # code
    r"|(?<=\]\()[^\s)]+|(?<=\]: )\S+|https?://[!#-'*-;=?-Z^_a-~]*[A-Za-z0-9/]"  # links
)
_PLACEHOLDER = re.compile(r"\{[a-z]+\}")


def base_language(language: str) -> str:
    return re.split("[-_]", language)[0].lower()


def _spelt(language: str) -> str:
    """The web writes pt-BR, and gettext pt_BR."""
    return language.replace("_", "-").lower()


def _file_of(language: str, folder: Path) -> Path:
    exact = folder / f"{language}.po"
    alike = (
        p for p in sorted(folder.glob("*.po")) if _spelt(p.stem) == _spelt(language)
    )
    return exact if exact.exists() else next(alike, exact)


@cache
def _shipped_phrases(language: str) -> Mapping[po.Key, po.Entry]:
    path = _SHIPPED / f"{language}.po"
    return po.read(path).entries if path.exists() else {}


def translations_of(contract: Contract) -> list[Translation]:
    prose = prose_of(contract) if len(contract.languages) > 1 else {}
    first, *others = contract.languages
    return [
        Translation(contract, first, {}),
        *(Translation(contract, o, prose) for o in others),
    ]


def language_names(translations: Sequence[Translation]) -> dict[str, str]:
    """What each language calls itself, or its tag where that is unknown or taken."""
    names = {t.language: t.phrase(PHRASES["language_name"]) for t in translations}
    every = list(names.values())
    return {
        tag: name if name and every.count(name) == 1 else tag
        for tag, name in names.items()
    }


class Translation:
    def __init__(
        self, contract: Contract, language: str, prose: Mapping[str, list[Use]]
    ) -> None:
        """`prose` is what needs translating: nothing, in the contract's own language."""
        self.contract, self.language, self.prose = contract, language, prose
        self.path = _file_of(language, contract.source / "locales")
        exists = not contract.bare and self.path.exists()
        self.file = po.read(self.path) if exists else po.blank(language)
        self._shipped = _shipped_phrases(base_language(language))

    @cached_property
    def entries(self) -> dict[po.Key, po.Entry]:
        """The entries as `translate` would leave them."""
        wanted = [
            po.Entry(text, uses=tuple(dict.fromkeys(map(str, uses)))[:_MOST_USES])
            for text, uses in self.prose.items()
        ]
        provided = self._shipped or base_language(self.language) == "en"
        for name, phrase in PHRASES.items():
            own = self.file.entries.get((OWN, phrase))
            is_used = self.contract.releases or not name.startswith("changes_")
            if (is_used and not provided) or (own and own.text and not own.obsolete):
                use = f"envelopegen's pages: {name.replace('_', ' ')}"
                wanted.append(po.Entry(phrase, context=OWN, uses=(use,)))
        return po.merge(wanted, self.file.entries)

    @cached_property
    def _current(self) -> dict[po.Key, str]:
        return {
            key: entry.text.strip()
            for key, entry in self.entries.items()
            if not entry.obsolete and not _fault(entry)
        }

    def text(self, source: str) -> str | None:
        """A piece of prose in this language, unless its translation is missing or faulty."""
        return self._current.get(("", source)) if self.prose else source

    def phrase(self, english: str) -> str | None:
        """One of envelopegen's own phrases in this language, unless it is missing or faulty."""
        if (OWN, english) in self.entries and not self.entries[OWN, english].obsolete:
            return self._current.get((OWN, english))
        return self._shipped["", english].text if self._shipped else english

    @property
    def done(self) -> int:
        return len(self._current)

    @property
    def total(self) -> int:
        return sum(not entry.obsolete for entry in self.entries.values())

    @property
    def in_progress(self) -> bool:
        return _spelt(self.language) in map(_spelt, self.contract.in_progress)

    @property
    def is_machine_made(self) -> bool:
        return (
            "x-machine-translated:yes" in re.sub(r'[\s"]', "", self.file.header).lower()
        )

    def progress(self) -> str:
        share = 100 * self.done // self.total if self.total else 100
        state = ", in progress" if self.in_progress else ""
        return (
            f"{self.contract.name} ({self.language}): {self.done:,} of {self.total:,} "
            f"translated ({share}%){state}."
        )

    def shortfall(self) -> list[Finding]:
        """A note of the share done, unless that is all of it."""
        details = {"language": self.language, "done": self.done, "total": self.total}
        place = place_at(self.path)
        note = Finding("translation-share", self.progress(), place, "note", details)
        return [note] if self.done < self.total else []

    def faults(self) -> Iterator[Finding]:
        """Each text that has no current translation."""
        for key, entry in self.entries.items():
            if entry.obsolete or key in self._current:
                continue
            rule, words = _fault(entry) or ("", "")
            if key in self.file.entries or entry.context:
                place = place_at(self.path, entry.line or 1)
            else:
                place = self.prose[entry.source][0].place
                words += ' Run "envelopegen translate".'
            short = " ".join(entry.source.split())
            short = short if len(short) < 60 else f"{short[:57]}..."
            message = f'The {self.language} translation of "{short}" {words}'
            details = {"language": self.language, "source": entry.source}
            yield Finding(rule, message, place, "warning", details)


def _fault(entry: po.Entry) -> tuple[str, str] | None:
    """The rule that an entry breaks, and the end of a sentence about it."""
    if not entry.text.strip():
        return "missing-translation", "is missing."
    if entry.fuzzy:
        return "stale-translation", "is stale, and must be reviewed."
    wanted, found = (_fixed(text, entry.context) for text in (entry.source, entry.text))
    if wanted.keys() == found.keys():
        return None
    faults = [f"lacks {part}" for part in wanted if part not in found]
    faults += [f"adds {part}" for part in found if part not in wanted]
    return "altered-translation", f"{' and '.join(faults)}."


def _fixed(text: str, context: str) -> dict[str, None]:
    """What a translation must carry over as it is: code, links and placeholders."""
    if context != OWN and "`" not in text and "]" not in text and "://" not in text:
        return {}
    parts = [" ".join(match[0].split()) for match in _FIXED.finditer(text)]
    return dict.fromkeys(parts + (_PLACEHOLDER.findall(text) if context == OWN else []))
