"""What a new contract is called, and where it goes."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from envelopegen.findings import bad_input, display_path
from envelopegen.project.settings import Settings
from envelopegen.project.sources import find_sources
from envelopegen.text.words import words


def contract_place(
    name: str | None, out: Path | None, settings: Settings
) -> tuple[str, Path]:
    """The name and folder. The default is the project's only contract, or a new one."""
    if name is None and out is None:
        found = [source for source in find_sources(settings) if source.is_dir()]
        out = found[0] if len(found) == 1 else None
    if name is None:
        name = (out or settings.root).resolve().name
        name = name if words(name) else "tool"
    if not words(name) or not name.isprintable():
        message = "--name needs a letter or a digit, and no control character."
        raise bad_input("usage", message)
    stem = name if re.fullmatch(r"\w[\w.-]*", name) else "-".join(words(name))
    return name, out or settings.root / "schemas" / stem


def next_step(folder: Path, settings: Settings) -> str:
    found = folder.resolve() in map(Path.resolve, find_sources(settings))
    source = "" if found else f" {shlex.quote(display_path(folder))}"
    return f"Next: envelopegen generate{source}"
