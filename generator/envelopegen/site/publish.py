"""Puts a built site into its folder, where it changes only the files that it wrote."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from envelopegen.findings import Finding, InputError, spot
from envelopegen.output.write import remove_files, write_files
from envelopegen.read.documents import Document

_LEDGER = ".envelopegen-site.json"
"""The digest of each file that the last build wrote."""


def _digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read_ledger(path: Path) -> dict[str, set[str]]:
    ledger = Document(path).value if path.exists() else {}
    if not isinstance(ledger, dict):
        message = "This is not the list of a site's files. Remove it, and add --force."
        raise InputError(Finding("in-the-way", message, spot(path)))
    return {name: set(str(digests).split()) for name, digests in ledger.items()}


def _write_ledger(folder: Path, ledger: Mapping[str, set[str]]) -> None:
    digests = {name: " ".join(sorted(some)) for name, some in ledger.items()}
    write_files({folder / _LEDGER: json.dumps(digests, indent=0) + "\n"})


def publish(
    files: Mapping[str, str], folder: Path, force: bool
) -> tuple[list[Path], list[Path]]:
    """Return the files that were written, and those that were removed."""
    before = _read_ledger(folder / _LEDGER)
    after = {
        name: {_digest(text.encode("utf-8", "backslashreplace"))}
        for name, text in sorted(files.items())
    }
    written: dict[Path, str] = {}
    removed: list[Path] = []
    in_the_way: list[Finding] = []
    root = folder.resolve()
    for name in after | before:
        path = folder / name
        is_inside = path.resolve().is_relative_to(root)
        found = _digest(path.read_bytes()) if is_inside and path.is_file() else None
        is_ours = found in before.get(name, ())
        if name not in after:
            removed += [path] * is_ours
        elif not is_inside or path.is_dir():
            message = (
                "A file of the site goes here, and this is a folder or leads outside."
            )
            in_the_way.append(Finding("in-the-way", message, spot(path)))
        elif found is None or (found not in after[name] and (is_ours or force)):
            written[path] = files[name]
        elif found not in after[name]:
            message = (
                "A file of the site goes here, and this one is not as envelopegen left it. "
                "Nothing was written. Choose another --site, or add --force."
            )
            in_the_way.append(Finding("in-the-way", message, spot(path)))
    if in_the_way:
        raise InputError(*in_the_way)
    if written:
        # Should the run be cut short, the next knows both the old and the new as its own.
        _write_ledger(
            folder, {n: {*before.get(n, ()), *after.get(n, ())} for n in after | before}
        )
    write_files(written)
    remove_files(removed, keep=[folder])
    if written or after != before:
        _write_ledger(folder, after)
    return list(written), removed
