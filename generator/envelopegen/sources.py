"""Finds a run's sources and loads them, with all their errors reported together."""

from __future__ import annotations

import gc
import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from envelopegen.findings import Finding, InputError, bad_input, shown
from envelopegen.lower.contract import load
from envelopegen.model.contract import Contract
from envelopegen.settings import FILES, Settings, load_settings


def find_sources(settings: Settings) -> list[Path]:
    """The sources of a run that names none."""
    found: list[Path] = []
    for pattern in settings.sources:
        matches = sorted(glob.glob(pattern, root_dir=settings.root, recursive=True))
        # A plain path that is missing is kept, to be reported.
        for match in matches if glob.escape(pattern) != pattern else [pattern]:
            path = settings.root / match
            is_contract = not path.is_dir() or any(path.glob("contract.*"))
            if is_contract or match == pattern:
                found.append(path)
    return found


def _project_above(root: Path) -> Path | None:
    """The nearest folder above that has contracts, unless this one has settings."""
    folder = root.absolute()
    if (folder / FILES[0]).exists():
        return None
    for parent in folder.parents:
        with suppress(InputError, OSError):
            if find_sources(load_settings(parent)):
                return parent
    return None


def load_contracts(sources: Iterable[Path], settings: Settings) -> list[Contract]:
    """Load the sources given or, with none, those of the settings."""
    paths = {
        os.path.realpath(path): path for path in list(sources) or find_sources(settings)
    }
    if not paths:
        advice = 'Name a source, or start one with "envelopegen init".'
        if above := _project_above(settings.root):
            advice = f"This folder is inside a project. Run envelopegen in {above}."
        searched = ", ".join(settings.sources) or "the settings"
        message = f"No contract is in {searched}. {advice}"
        raise bad_input("no-sources", message)
    contracts: dict[str, Contract] = {}
    errors: list[Finding] = []
    for path in paths.values():
        try:
            contract = load(path, settings.roots, settings.references)
        except InputError as error:
            errors += error.findings
            continue
        first = contracts.setdefault(contract.slug.casefold(), contract)
        if first is not contract:
            message = (
                f'{shown(first.source)} is also named "{contract.slug}" in the outputs.'
            )
            errors.append(Finding("duplicate-name", message, contract.place.at("name")))
    if errors:
        raise InputError(*errors)
    return list(contracts.values())


@contextmanager
def without_collection() -> Iterator[None]:
    """Lowering makes many objects and frees few, so looking for cycles only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if not gc.get_freeze_count():  # or the next allocation would scan them all
                gc.freeze()
                gc.unfreeze()
            gc.enable()
