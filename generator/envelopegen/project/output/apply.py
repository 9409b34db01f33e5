"""Acts on the differences: stops rather than lose a person's work, or writes and removes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from envelopegen.findings import Finding, InputError, display_path
from envelopegen.project.output.compare import Difference
from envelopegen.project.output.write import clear_drafts, is_draft, replace_files

_ADVICE = "Nothing was written. Save what you need from it, and add --force."


def refuse_losses(
    differences: Iterable[Difference],
    worded: Callable[[Difference], Finding],
    advice: str = _ADVICE,
) -> None:
    if losses := [worded(d) for d in differences if d.precious]:
        raise InputError(*(replace(f, message=f"{f.message} {advice}") for f in losses))


def to_write(differences: Iterable[Difference]) -> dict[Path, str]:
    return {d.path: d.wanted for d in differences if d.wanted is not None}


def to_remove(differences: Iterable[Difference]) -> list[Path]:
    return [d.path for d in differences if d.wanted is None]


def apply_differences(
    differences: Collection[Difference], keep: Collection[Path]
) -> None:
    """The folders to `keep` stay even if they are emptied."""
    written = to_write(differences)
    # The search for orphans leaves out hidden folders, where a custom target may write.
    clear_drafts(path.parent for path in written)
    replace_files(written, to_remove(differences), keep)


def removal_lines(removed: Collection[Path], verb: str = "Removed") -> list[str]:
    """A line that names each file, and one for all the drafts in a folder."""
    folders = dict.fromkeys(path.parent for path in removed if is_draft(path.name))
    return [
        *(
            f"{verb} {display_path(path)}"
            for path in removed
            if not is_draft(path.name)
        ),
        *(
            f"{verb} the drafts that a killed run left in {display_path(f)}"
            for f in folders
        ),
    ]
