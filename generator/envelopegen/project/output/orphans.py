"""Finds the outputs that nothing produces any more. A user's copy of an output is none."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from envelopegen.project.output.stamps import Stamp, path_digest, read_output, stamp_of
from envelopegen.project.output.write import abandoned_drafts, is_draft
from envelopegen.text.words import words

_NOT_SEARCHED = ("__pycache__", "node_modules")
_PACKAGE = (
    r"{contract}_output/(?:_readers/)?(?:_runtime/)?"
    r"(?:py\.typed|_\w+\.py|(?P<command>\w+)\.py)"
)
_LANGUAGE = r"[A-Za-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
_PATHS_OF_FIRST_RELEASE = {
    **dict.fromkeys(("python", "pydantic", "typeddict"), _PACKAGE),
    "docs": _LANGUAGE
    + r"/{contract}/(?:llms\.txt|index\.md|shapes\.md|(?P<command>\w+)\.md)",
    "jsonschema": r"{contract}/(?P<command>\w+)\.json",
    "tests": r"test_{contract}_contract\.py",
}
"""Where 0.1.0 put each target's files. Its stamps have no digest of the path."""


def orphans(
    target: str,
    folder: Path,
    wanted: Collection[Path],
    contracts: Collection[str] | None,
) -> list[Path]:
    """The orphans of `contracts`, or of any, and the drafts that killed runs left."""
    paths = list(_unwanted_files(folder, wanted))
    found = abandoned_drafts(path.parent for path in paths if is_draft(path.name))
    stamps = {
        path: stamp
        for path in paths
        if not is_draft(path.name)
        and (stamp := _stamp_in(path))
        and stamp.target == target
        and (contracts is None or stamp.contract in contracts)
    }
    originals: dict[str, list[Path]] = {}
    if any(stamp.path_digest is None for stamp in stamps.values()):
        for path in wanted:
            if stamp := _stamp_in(path):
                originals.setdefault(stamp.text_digest, []).append(path)
    for path, stamp in stamps.items():
        name = path.relative_to(folder).as_posix()
        if stamp.path_digest:
            is_copy = stamp.path_digest != path_digest(name)
        else:
            same_text = originals.get(stamp.text_digest, [])
            is_copy = _is_copy_from_first_release(path, name, stamp, same_text)
        if not is_copy:
            found.append(path)
    return found


def _unwanted_files(folder: Path, wanted: Collection[Path]) -> Iterator[Path]:
    kept = {str(path).casefold(): path for path in wanted}
    for parent, children, names in os.walk(folder):
        children[:] = sorted(
            c for c in children if c[0] != "." and c not in _NOT_SEARCHED
        )
        for path in (Path(parent, name) for name in sorted(names)):
            if path in wanted or path.is_symlink() or not path.is_file():
                continue
            twin = kept.get(str(path).casefold())
            if not (twin and twin.exists() and twin.samefile(path)):
                yield path


def _stamp_in(path: Path) -> Stamp | None:
    with suppress(FileNotFoundError):
        return stamp_of(read_output(path, only_stamped=True))
    return None


def _is_copy_from_first_release(
    path: Path, name: str, stamp: Stamp, same_text: list[Path]
) -> bool:
    """`same_text` has the outputs that carry the same stamp."""
    layout = _PATHS_OF_FIRST_RELEASE.get(stamp.target)
    if layout is None:  # a custom target may write anywhere
        return bool(same_text)
    match = re.fullmatch(layout.replace("{contract}", re.escape(stamp.contract)), name)
    # Untranslated pages can be the same in two languages, so only neighbours count.
    if not match or any(other.parent == path.parent for other in same_text):
        return True
    command = match.groupdict().get("command")
    return command is not None and not _mentions(read_output(path), command)


def _mentions(text: str, slug: str) -> bool:
    """The file of a command names that command: count_old.py would say "count old"."""
    stem = re.sub(r"^x(?=\d)|_[0-9a-f]{8}$", "", slug)  # what `slug` may add to a name
    name = r"[\W_]*".join(map(re.escape, words(stem)))
    return re.search(rf"(?<![^\W_]){name}(?![^\W_])", text, re.IGNORECASE) is not None
