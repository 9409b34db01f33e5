"""Reads the files of a Git ref into a temporary folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from envelopegen.findings import Finding, bad_input
from envelopegen.project.git.commands import commit_of, demand, git, printed_path

_LINK, _SUBMODULE = b"120000", b"160000"
_OWN_FOLDER = "--work-tree=."
"""The repository of a submodule that was removed names a work tree that is gone."""
_ABOUT_MISSING_FILES = ("dangling-ref", "bad-source", "unreadable")
_CLONE_SUBMODULES = (
    "Submodules are not fetched: clone the repository with --recurse-submodules, and "
    "name that folder."
)
_UPDATE_SUBMODULES = (
    'Run "git submodule update --init --recursive", and fetch that commit in the '
    "submodule."
)


class _Tree(NamedTuple):
    """A commit of the repository, or of one of its submodules."""

    folder: Path
    """Where Git is run: a work tree, or the folder of a repository."""
    commit: str
    prefix: PurePosixPath
    """Its place in the outermost repository."""

    def read(self, *args: str, stdin: bytes = b"") -> bytes:
        return demand(self.folder, _OWN_FOLDER, *args, stdin=stdin)


class _Entry(NamedTuple):
    mode: bytes
    digest: str
    name: str
    """From the top of the outermost repository."""


class Snapshot:
    """A commit's files, each copied to the temporary folder when it is first asked for.

    A submodule's files are those of the commit that is recorded for it.
    """

    def __init__(self, ref: str, folder: Path, copy: Path) -> None:
        self.commit = commit_of(ref, folder)
        bare = demand(folder, "rev-parse", "--is-bare-repository").strip() == b"true"
        top = b"" if bare else demand(folder, "rev-parse", "--show-toplevel")
        self.top = (folder / printed_path(top)).resolve()
        """The top of the work tree."""
        self.root = copy
        """What stands for `top` in the temporary folder."""
        self.submodules: dict[Path, Finding | None] = {}
        """Each submodule that was met, in the copy, and why it cannot be read, if so."""
        self._submodule_advice = _CLONE_SUBMODULES if bare else _UPDATE_SUBMODULES
        self._trees = [_Tree(self.top, self.commit, PurePosixPath())]
        self._copied: set[str] = set()

    def path(self, path: Path) -> Path:
        """Where a path of the work tree is in the copy. One outside it is left as it is."""
        for absolute in Path(os.path.abspath(path)), path.resolve():
            if absolute.is_relative_to(self.top):
                return self.root / absolute.relative_to(self.top)
        return path

    def fetch(self, paths: Iterable[Path], suffixes: tuple[str, ...] = ("",)) -> None:
        """Copy these files and folders of the copy, if the commit has them."""
        wanted = [
            inside.relative_to(self.root)
            for inside in (Path(os.path.abspath(path)) for path in paths)
            if inside.is_relative_to(self.root)
        ]
        if not wanted:
            return
        self._fetch_links_above(wanted)
        real = ((self.root / path).resolve() for path in wanted)
        inside = (path for path in real if path.is_relative_to(self.root))
        names = [path.relative_to(self.root).as_posix() for path in inside]
        links = []
        for tree in self._trees:  # which grows as submodules are met
            entries = self._entries(tree, "-r", names)
            wanted_entries = [
                e
                for e in entries
                if e.mode in (_LINK, _SUBMODULE) or e.name.endswith(suffixes)
            ]
            links += self._copy(tree, wanted_entries)
        self.fetch(links, suffixes)

    def explained(self, findings: Sequence[Finding]) -> list[Finding]:
        """Findings about the copy, after the submodules that may hold a file they miss."""
        missed = [str(f) for f in findings if f.rule in _ABOUT_MISSING_FILES]
        unread = {path: why for path, why in self.submodules.items() if why and missed}
        named = [
            why
            for path, why in unread.items()
            if any(f"{path.name}/" in m for m in missed)
        ]
        return [*(named or unread.values()), *findings]

    def _fetch_links_above(self, paths: list[Path]) -> None:
        """A path may lead through a link or a submodule, which its listing does not show."""
        steps = {step.as_posix() for path in paths for step in (path, *path.parents)}
        links = []
        for tree in self._trees:  # which grows as submodules are met
            entries = self._entries(tree, "-t", sorted(steps - {"."}))
            above = [
                e for e in entries if e.mode in (_LINK, _SUBMODULE) and e.name in steps
            ]
            links += self._copy(tree, above)
        if links:
            self._fetch_links_above([link.relative_to(self.root) for link in links])

    def _entries(self, tree: _Tree, option: str, names: list[str]) -> list[_Entry]:
        """The files and submodules of a tree, under these names, that are not yet copied."""
        inside = set()
        for path in map(PurePosixPath, names):
            if path.is_relative_to(tree.prefix):
                inside.add(str(path.relative_to(tree.prefix)))
            elif tree.prefix.is_relative_to(path):
                inside.add(".")
        if not inside:
            return []
        listing = tree.read("ls-tree", option, "-z", tree.commit, "--", *sorted(inside))
        entries = []
        for line in listing.split(b"\0")[:-1]:
            details, _, own_name = line.partition(b"\t")
            mode, kind, digest = details.split()
            name = str(tree.prefix / os.fsdecode(own_name))
            if kind != b"tree" and name not in self._copied:
                entries.append(_Entry(mode, digest.decode(), name))
        return entries

    def _copy(self, tree: _Tree, entries: list[_Entry]) -> list[Path]:
        """Write the files, and return what the links among them point at."""
        files = [entry for entry in entries if entry.mode != _SUBMODULE]
        for entry in entries:
            self._copied.add(entry.name)
            if entry.mode == _SUBMODULE:
                self._open_submodule(tree, entry)
        asked = "".join(f"{entry.digest}\n" for entry in files).encode()
        data = tree.read("cat-file", "--batch", stdin=asked) if asked else b""
        targets, end = [], -1
        for mode, _, name in files:
            start = data.index(b"\n", end + 1) + 1
            size = data[end + 1 : start].split()[-1]
            if not size.isdigit():
                message = f"The clone lacks the contents of {name}. Fetch them first."
                raise bad_input("git-failed", message)
            end = start + int(size)
            path = self.root / name
            if not path.resolve().is_relative_to(self.root):
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if mode != _LINK:
                path.write_bytes(data[start:end])
                continue
            target = Path(os.path.abspath(path.parent / os.fsdecode(data[start:end])))
            if target.is_relative_to(self.root) and target != path:
                path.symlink_to(target)
                targets.append(target)
        return targets

    def _open_submodule(self, parent: _Tree, entry: _Entry) -> None:
        prefix = PurePosixPath(entry.name)
        path = str(prefix.relative_to(parent.prefix))
        for folder in _clones_of_submodule(parent, path):
            asked = _OWN_FOLDER, "cat-file", "-t", entry.digest
            if git(folder, *asked) == b"commit\n":
                self._trees.append(_Tree(folder, entry.digest, prefix))
                self.submodules[self.root / prefix] = None
                return
        message = (
            f"The submodule {entry.name} cannot be read, since its commit "
            f"{entry.digest} is not here. {self._submodule_advice}"
        )
        self.submodules[self.root / prefix] = Finding("missing-submodule", message)


def _clones_of_submodule(parent: _Tree, path: str) -> Iterator[Path]:
    """Its work tree, and the repository that Git keeps even after it is moved or removed."""
    if (parent.folder / path / ".git").exists():
        yield parent.folder / path
    listed = f"--blob={parent.commit}:.gitmodules", "--get-regexp", r"\.path$"
    settings = git(parent.folder, _OWN_FOLDER, "config", "-z", *listed) or b""
    for setting in os.fsdecode(settings).split("\0"):
        key, _, value = setting.partition("\n")
        name = key.removeprefix("submodule.").removesuffix(".path")
        if value != path:
            continue
        for option in "--git-dir", "--git-common-dir":
            git_folder = printed_path(parent.read("rev-parse", option))
            modules = parent.folder / git_folder / "modules"
            clone = (modules / name).resolve()
            if clone.is_relative_to(modules.resolve()) and clone.is_dir():
                yield clone


@contextmanager
def snapshot(ref: str, folder: Path = Path()) -> Iterator[Snapshot]:
    """A ref of the repository that holds `folder`. The copy is removed on leaving.

    with snapshot("v1.0") as old:
        old.fetch([source := old.path(Path("schemas/tally"))])
    """
    with TemporaryDirectory(prefix="envelopegen-") as copy:
        yield Snapshot(ref, folder, Path(copy).resolve())
