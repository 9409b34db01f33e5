"""Loads a draft before it is written, so that no command leaves a broken contract."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from envelopegen.findings import Finding, InputError, spot
from envelopegen.lower.contract import load
from envelopegen.model.contract import Contract
from envelopegen.output.write import write_files
from envelopegen.settings import Settings


def load_draft(
    folder: Path,
    files: Mapping[Path, str],
    settings: Settings,
    before: Contract | None = None,
) -> Contract:
    """Load the contract as it would be with these files, from a copy."""
    with TemporaryDirectory() as scratch:

        def copy(path: Path) -> Path:
            return Path(scratch, *path.resolve().parts[1:])

        for command in before.commands if before else ():
            for scenario in command.scenarios:
                for fixtures in scenario.copy:
                    copy(fixtures).mkdir(parents=True, exist_ok=True)
        for path in before.files if before else ():
            copy(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy(path))
        for link in filter(Path.is_symlink, folder.rglob("*")):
            copy(link.parent).mkdir(parents=True, exist_ok=True)
            (copy(link.parent) / link.name).symlink_to(copy(link))
        write_files({copy(path): text for path, text in files.items()})
        roots = list(map(copy, settings.roots))
        try:
            return load(copy(folder), roots, settings.references)
        except InputError as error:
            raise InputError(*(_refusal(f, folder) for f in error.findings)) from None


def _refusal(fault: Finding, folder: Path) -> Finding:
    """The file is never written, so the fault is placed by its keys and not by a line."""
    steps = "/".join(map(str, fault.place.steps)) if fault.place else ""
    where = f" at {steps}" if steps else ""
    lead = f"Nothing was written, since the contract would not load{where}"
    return Finding("bad-draft", f"{lead}: {fault.message}", spot(folder))
