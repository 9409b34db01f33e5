"""How the files on disk differ from those rendered. Both `generate` and `check` use this."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from envelopegen.findings import Finding, InputError, spot
from envelopegen.output.stamps import has_conflict, read_output, stamp_of
from envelopegen.output.write import DRAFT

_NOT_SEARCHED = ("__pycache__", "node_modules")


class Difference(NamedTuple):
    path: Path
    state: Literal["missing", "stale", "edited", "foreign", "orphaned"]
    found: str
    wanted: str | None
    """Nothing for an orphan."""
    precious: bool = False
    """Whether the file holds something that envelopegen did not write."""


def compare(
    wanted: Mapping[Path, str],
    folders: Collection[tuple[str, Path]],
    contracts: Collection[str] | None,
) -> list[Difference]:
    """Orphans are looked for in each target's folder: those of `contracts`, or of any."""
    try:
        if obstacles := dict.fromkeys(filter(None, map(_obstacle, wanted))):
            raise InputError(*(Finding("in-the-way", m, spot(p)) for p, m in obstacles))
        differences = [
            d for path, text in wanted.items() if (d := _difference(path, text))
        ]
        orphans = {
            o.path: o
            for folder in folders
            for o in _orphans(*folder, wanted, contracts)
        }
    except OSError as error:
        message = f"This output cannot be read: {error.strerror}."
        raise InputError(
            Finding("in-the-way", message, spot(Path(error.filename)))
        ) from None
    return differences + list(orphans.values())


def _obstacle(path: Path) -> tuple[Path, str] | None:
    """What not even `--force` replaces, and why."""
    if path.is_file():
        return None
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        return path, "This name cannot be written in this locale. Set PYTHONUTF8=1."
    if path.exists():
        return path, "An output goes here, and this is not a file. Move it away."
    nearest = next(filter(os.path.lexists, path.parents), None)
    if nearest and not nearest.is_dir():
        return nearest, "Outputs go in here, and this is not a folder. Move it away."
    return None


def _difference(path: Path, wanted: str) -> Difference | None:
    try:
        found = read_output(path)
    except FileNotFoundError:
        return Difference(path, "missing", "", wanted)
    if found == wanted:
        return None
    stamp = stamp_of(found)
    if stamp is None:
        return Difference(path, "foreign", found, wanted, precious=bool(found))
    if stamp.intact or has_conflict(found):
        return Difference(path, "stale", found, wanted)
    return Difference(path, "edited", found, wanted, precious=True)


def _orphans(
    target: str,
    folder: Path,
    wanted: Collection[Path],
    contracts: Collection[str] | None,
) -> Iterator[Difference]:
    kept = {str(path).casefold(): path for path in wanted}
    for parent, children, names in os.walk(folder):
        children[:] = sorted(
            c for c in children if c[0] != "." and c not in _NOT_SEARCHED
        )
        for path in (Path(parent, name) for name in sorted(names)):
            if path in wanted or path.is_symlink() or not path.is_file():
                continue
            twin = kept.get(str(path).casefold())
            if twin and twin.exists() and twin.samefile(path):
                continue
            found = read_output(path, only_stamped=True)
            stamp = stamp_of(found)
            if (
                stamp
                and stamp.target == target
                and (contracts is None or stamp.contract in contracts)
            ):
                ours = stamp.intact or has_conflict(found) or DRAFT.fullmatch(path.name)
                yield Difference(path, "orphaned", found, None, precious=not ours)
