"""Whether each file on disk is envelopegen's, and whether it is edited.

The evidence is a stamp inside the file, or else a list of the files that were written:
a site's ledger, or a vendored package's record.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from envelopegen.contract.read import concurrent_edits
from envelopegen.findings import Finding, InputError, bad_input, place_at
from envelopegen.project.output.conflicts import is_plain_conflict
from envelopegen.project.output.orphans import orphans
from envelopegen.project.output.stamps import read_output, stamp_of
from envelopegen.project.output.write import abandoned_drafts, is_draft

_Standing = Literal["current", "stale", "edited", "foreign"]
_Judge = Callable[[Path, str, str | None], _Standing]
"""Takes a path, the text that was found there, and the text that is wanted, if any."""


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
    """Compare files that carry stamps.

    Orphans are looked for in each target's folder: those of `contracts`, or of any.
    """
    with _reading():
        _refuse_obstacles(wanted)
        unwanted = [o for each in folders for o in orphans(*each, wanted, contracts)]
        return list(_differences(wanted, unwanted, _by_stamp))


def compare_listed(
    wanted: Mapping[Path, str],
    before: Mapping[Path, str],
    after: Mapping[Path, str],
    matches: Callable[[Path, str], bool],
) -> list[Difference]:
    """Compare files whose digests are kept in a list.

    `before` has the digests of the files that were written, and `after` those of the
    wanted files. `matches` says whether the file at a path has a digest.
    """

    def by_list(path: Path, found: str, text: str | None) -> _Standing:
        if path in after and matches(path, after[path]):
            return "current"
        if path not in before:
            return "foreign"
        return "stale" if matches(path, before[path]) else "edited"

    with _reading():
        _refuse_obstacles(wanted)
        unwanted = [path for path in before if path not in wanted and path.is_file()]
        unwanted += abandoned_drafts(path.parent for path in (*wanted, *before))
        return list(_differences(wanted, unwanted, by_list))


def _by_stamp(path: Path, found: str, wanted: str | None) -> _Standing:
    if found == wanted:
        return "current"
    stamp = stamp_of(found)
    if stamp is None:
        return "foreign"
    is_unedited = stamp.intact or is_plain_conflict(path, found, wanted)
    return "stale" if is_unedited else "edited"


def _differences(
    wanted: Mapping[Path, str], unwanted: list[Path], judge: _Judge
) -> Iterator[Difference]:
    for path, text in wanted.items():
        try:
            found = read_output(path)
        except FileNotFoundError:
            yield Difference(path, "missing", "", text)
            continue
        concurrent_edits.remember(path, found)
        standing = judge(path, found, text)
        if standing != "current":
            precious = standing != "stale" and found != ""
            yield Difference(path, standing, found, text, precious)
    for path in dict.fromkeys(unwanted):
        with suppress(FileNotFoundError):  # another run has removed it
            if is_draft(path.name):
                yield Difference(path, "orphaned", "", None)
            else:
                found = read_output(path)
                concurrent_edits.remember(path, found)
                precious = judge(path, found, None) != "stale"
                yield Difference(path, "orphaned", found, None, precious)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"This output cannot be read: {error.strerror}."
        raise bad_input("in-the-way", message, place_at(Path(error.filename))) from None


def _refuse_obstacles(wanted: Collection[Path]) -> None:
    if obstacles := dict.fromkeys(filter(None, map(_obstacle, wanted))):
        raise InputError(*(Finding("in-the-way", m, place_at(p)) for p, m in obstacles))


def _obstacle(path: Path) -> tuple[Path, str] | None:
    """What not even `--force` replaces, and why."""
    if path.is_file():
        return None
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        return path, "This name cannot be written in this locale. Set PYTHONUTF8=1."
    if path.exists() and not path.is_file():  # another run may have just written it
        return path, "An output goes here, and this is not a file. Move it away."
    nearest = next(filter(os.path.lexists, path.parents), None)
    if nearest and not nearest.is_dir():
        return nearest, "Outputs go in here, and this is not a folder. Move it away."
    return None
