"""Holds a project's contracts against those of a Git ref."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path, PurePath

from envelopegen.contract.lower.contract import is_source
from envelopegen.contract.model.contract import Contract
from envelopegen.diff.comparison import Comparison, added, compare, removed
from envelopegen.findings import InputError, bad_input, display_path
from envelopegen.project.git.commands import repository_for
from envelopegen.project.git.files_at_ref import Snapshot, snapshot
from envelopegen.project.settings import Settings, load_settings
from envelopegen.project.sources import find_sources, load_contracts, without_collection

_SCHEMA_FILES = (".json", ".yaml", ".yml")


@without_collection()
def compare_with_ref(
    ref: str, sources: Sequence[Path], settings: Settings
) -> list[Comparison]:
    """With no sources, compare every contract, so that a removed one is noticed."""
    with _old_and_new(ref, sources, settings) as (old, new, base):
        return list(_comparisons(old, new, base, whole=not sources))


def contract_at(ref: str, contract: Contract, settings: Settings) -> Contract | None:
    with _old_and_new(ref, [contract.source], settings) as (old, _, base):
        source = base.path(contract.source)
        return next(
            (c for c in old if c.name == contract.name or c.source == source), None
        )


@contextmanager
def _old_and_new(
    ref: str, sources: Sequence[Path], settings: Settings
) -> Iterator[tuple[list[Contract], list[Contract], Snapshot]]:
    given = load_contracts(sources, settings) if sources else []
    folder = repository_for(sources[0].parent) if sources else settings.root
    with snapshot(ref, folder) as base:
        for source in sources:
            if base.path(source) is source:
                where = f"the repository at {display_path(base.top)}"
                raise bad_input("usage", f"{display_path(source)} is not in {where}.")
        with _named_after(ref, base):
            earlier = _settings_at(base, settings)
            was = [] if sources else _sources_at(base, earlier)
        _refuse_empty_submodules(base, was)
        is_empty = bool(was) and not find_sources(settings)
        new = given if given or is_empty else load_contracts(sources, settings)
        with _named_after(ref, base):
            if sources:
                here = [base.path(contract.source) for contract in new]
                base.fetch(here)
                was = [path for path in here if is_source(path)]
                _refuse_unread_submodules(
                    base, lambda at: any(p.is_relative_to(at) for p in here)
                )
                if len(was) < len(here):  # it may have moved
                    was += _sources_at(base, earlier)
            base.fetch(was)
            base.fetch((path.parent for path in was if path.is_file()), _SCHEMA_FILES)
            old = load_contracts(was, earlier) if was else []
        yield old, new, base


def _comparisons(
    old: list[Contract], new: list[Contract], base: Snapshot, *, whole: bool
) -> Iterator[Comparison]:
    by_name = {contract.name: contract for contract in old}
    names = {contract.name for contract in new}
    renamed = {c.source: c for c in old if c.name not in names}
    for contract in new:
        source = base.path(contract.source)
        before = by_name.get(contract.name) or renamed.pop(source, None)
        yield compare(before, contract) if before else added(contract)
    if whole:
        yield from map(removed, renamed.values())


def _settings_at(base: Snapshot, settings: Settings) -> Settings:
    """The ref's own settings, with the folders that they let references reach."""
    root = base.path(settings.root)
    if root is not settings.root:
        base.fetch([root / "envelopegen.toml", root / "pyproject.toml"])
        then = load_settings(root)
        settings = replace(
            then,
            roots=tuple(_either_tree(base, path) for path in then.roots),
            references={u: _either_tree(base, p) for u, p in then.references.items()},
        )
    base.fetch([*settings.roots, *settings.references.values()])
    return settings


def _either_tree(base: Snapshot, path: Path) -> Path:
    """What lies outside the repository has no history, so it is read as it is today."""
    if not path.is_relative_to(base.root):
        return base.path(path)
    return base.path(base.top / path.relative_to(base.root))


def _sources_at(base: Snapshot, settings: Settings) -> list[Path]:
    stems = (re.sub(r"[^/]*[*?\[].*", "", pattern) for pattern in settings.sources)
    base.fetch((settings.root / stem for stem in stems), _SCHEMA_FILES)
    if not settings.root.is_relative_to(base.root):
        return []
    patterns = [
        PurePath(os.path.normpath(Path(glob.escape(str(settings.root)), s)))
        for s in settings.sources
    ]
    _refuse_unread_submodules(
        base, lambda at: any(_may_match_in(at, p) for p in patterns)
    )
    return list(filter(is_source, find_sources(settings)))


def _may_match_in(folder: Path, pattern: PurePath) -> bool:
    """Whether a glob could match the folder, or anything in it."""
    for name, part in zip(folder.parts, pattern.parts, strict=False):
        if part == "**":
            return True
        if not fnmatch(name, part):
            return False
    return len(folder.parts) <= len(pattern.parts)


def _refuse_unread_submodules(
    base: Snapshot, may_hold_source: Callable[[Path], bool]
) -> None:
    """Otherwise a contract in an unread submodule would be reported as new."""
    unread = [why for at, why in base.submodules.items() if why and may_hold_source(at)]
    if unread:
        raise InputError(*unread)


def _refuse_empty_submodules(base: Snapshot, sources: list[Path]) -> None:
    """Otherwise a contract in a submodule that is not checked out would seem removed."""
    for submodule in base.submodules:
        today = base.top / submodule.relative_to(base.root)
        holds_source = any(source.is_relative_to(submodule) for source in sources)
        if holds_source and today.is_dir() and not any(today.iterdir()):
            message = (
                f"The submodule {display_path(today)} is not checked out. "
                'Run "git submodule update --init --recursive".'
            )
            raise bad_input("missing-submodule", message)


@contextmanager
def _named_after(ref: str, base: Snapshot) -> Iterator[None]:
    """Say "main:schemas/a.yaml" for a file of the temporary copy."""
    try:
        yield
    except InputError as error:
        findings = []
        for finding in base.explained(error.findings):
            where = f"{finding.place}: " if finding.place else ""
            text = (where + finding.message).replace(
                f"{display_path(base.root)}/", f"{ref}:"
            )
            findings.append(replace(finding, message=text, place=None))
        raise InputError(*findings) from None
