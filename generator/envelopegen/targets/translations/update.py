"""`translate`: writes each language's .po file, where its content has to change."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from envelopegen.findings import Result, counted, display_path
from envelopegen.project.output.write import clear_drafts, write_files
from envelopegen.project.sources import load_contracts, project_settings
from envelopegen.targets.translations import po
from envelopegen.targets.translations.translation import Translation, translations_of


def translate(sources: Sequence[Path] = ()) -> Result:
    contracts = load_contracts(sources, project_settings(sources))
    translations = [
        t for contract in contracts for t in translations_of(contract) if t.entries
    ]
    changed = {
        translation.path: po.text_of(
            translation.file._replace(
                header=translation.file.header or po.blank(translation.language).header,
                entries=translation.entries,
            )
        )
        for translation in translations
        if _has_changed(translation)
    }
    clear_drafts(translation.path.resolve().parent for translation in translations)
    write_files(changed)
    lines = [translation.progress() for translation in translations]
    lines.append(
        f"Wrote {counted(len(changed), 'file')}."
        if translations
        else "Nothing to translate. List more languages under `languages` in contract.yaml."
    )
    languages = [
        {
            "contract": translation.contract.name,
            "language": translation.language,
            "file": display_path(translation.path),
            "done": translation.done,
            "total": translation.total,
        }
        for translation in translations
    ]
    data = {"written": [*map(display_path, changed)], "languages": languages}
    return Result((), "\n".join(lines), data)


def _has_changed(translation: Translation) -> bool:
    """An editor's order and wrapping, of texts or of comments, is no change."""

    def content(entry: po.Entry) -> po.Entry:
        return entry._replace(line=0, uses=("".join("".join(entry.uses).split()),))

    old, new = (
        {key: content(entry) for key, entry in entries.items()}
        for entries in (translation.file.entries, translation.entries)
    )
    return old != new
