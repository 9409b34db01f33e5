"""What a new contract is called, and where it goes."""

from __future__ import annotations

import shlex
from pathlib import Path

from envelopegen.findings import Finding, InputError, shown
from envelopegen.lower.contract import MANIFESTS
from envelopegen.model.words import words
from envelopegen.settings import Settings
from envelopegen.sources import find_sources


def contract_place(name: str | None, out: Path | None) -> tuple[str, Path]:
    """With no name, the contract is named after its folder, or else after the project's."""
    if name is None:
        name = (out or Path()).resolve().name
        name = name if words(name) else "tool"
    if not words(name) or not name.isprintable():
        message = "--name needs a letter or a digit, and no control character."
        raise InputError(Finding("usage", message))
    return name, out or Path("schemas", "-".join(words(name)).lower())


def has_contract(folder: Path) -> bool:
    return any((folder / name).exists() for name in MANIFESTS)


def next_step(folder: Path, settings: Settings) -> str:
    found = folder.resolve() in map(Path.resolve, find_sources(settings))
    source = "" if found else f" {shlex.quote(shown(folder))}"
    return f"Next: envelopegen generate{source}"
