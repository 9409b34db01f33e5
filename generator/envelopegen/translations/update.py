"""`translate`: writes each language's .po file, where its content has to change."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from envelopegen.findings import Result, counted, shown
from envelopegen.output.write import clear_drafts, write_files
from envelopegen.settings import load_settings
from envelopegen.sources import load_contracts
from envelopegen.translations import po
from envelopegen.translations.mirror import Mirror, mirrors_of


def translate(sources: Sequence[Path] = ()) -> Result:
    contracts = load_contracts(sources, load_settings())
    mirrors = [m for contract in contracts for m in mirrors_of(contract) if m.entries]
    changed = {
        mirror.path: po.text_of(
            mirror.file._replace(
                header=mirror.file.header or po.blank(mirror.language).header,
                entries=mirror.entries,
            )
        )
        for mirror in mirrors
        if _has_changed(mirror)
    }
    clear_drafts(mirror.path.resolve().parent for mirror in mirrors)
    write_files(changed)
    lines = [mirror.progress() for mirror in mirrors]
    lines.append(
        f"Wrote {counted(len(changed), 'file')}."
        if mirrors
        else "Nothing to translate. List more languages under `languages` in contract.yaml."
    )
    languages = [
        {
            "contract": mirror.contract.name,
            "language": mirror.language,
            "file": shown(mirror.path),
            "done": mirror.done,
            "total": mirror.total,
        }
        for mirror in mirrors
    ]
    data = {"written": [*map(shown, changed)], "languages": languages}
    return Result((), "\n".join(lines), data)


def _has_changed(mirror: Mirror) -> bool:
    """An editor's order and wrapping, of texts or of comments, is no change."""

    def content(entry: po.Entry) -> po.Entry:
        return entry._replace(line=0, uses=("".join("".join(entry.uses).split()),))

    old, new = (
        {key: content(entry) for key, entry in entries.items()}
        for entries in (mirror.file.entries, mirror.entries)
    )
    return old != new
