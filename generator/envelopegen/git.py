"""Reads the files of a Git ref into a temporary folder. The work tree is left alone."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from envelopegen.findings import Finding, InputError, shown

_LINK = b"120000"


def git(folder: Path, *args: str, stdin: bytes = b"") -> bytes | None:
    """What a Git command prints, or nothing if it fails."""
    run = _run(folder, args, stdin)
    return None if run.returncode else run.stdout


def _run(
    folder: Path, args: Iterable[str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--literal-pathspecs", "-C", str(folder), *args]
    # A hook sets GIT_DIR, with which Git takes any folder for the top of the work tree.
    env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        return subprocess.run(
            command, input=stdin, capture_output=True, check=False, env=env
        )
    except FileNotFoundError:
        raise InputError(Finding("no-git", "Git is not on the PATH.")) from None


def _demand(folder: Path, *args: str, stdin: bytes = b"") -> bytes:
    run = _run(folder, args, stdin)
    if run.returncode:
        cause = " ".join(run.stderr.decode(errors="replace").split())
        message = f"Git cannot read {shown(folder)}: {cause.removeprefix('fatal: ')}"
        raise InputError(Finding("git-failed", message.rstrip(".") + "."))
    return run.stdout


def commit_of(ref: str, folder: Path) -> str:
    """The commit that a ref names, or an `InputError` that says how to get it."""
    asked = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
    if commit := git(folder, *asked):
        return commit.decode().strip()
    message = f'The repository has no commit "{ref}".'
    if _demand(folder, "rev-parse", "--is-shallow-repository").strip() == b"true":
        message += (
            ' This is a shallow clone: fetch the ref, or run "git fetch --unshallow".'
            ' With actions/checkout, set "fetch-depth: 0".'
        )
        raise InputError(Finding("shallow-clone", message))
    if git(folder, *asked[:-1], f"origin/{asked[-1]}"):
        message += f' Did you mean "origin/{ref}"?'
    raise InputError(Finding("unknown-ref", message))


class Snapshot:
    """A commit's files, each copied to the temporary folder when it is first asked for."""

    def __init__(self, ref: str, folder: Path, copy: Path) -> None:
        self.commit = commit_of(ref, folder)
        bare = _demand(folder, "rev-parse", "--is-bare-repository").strip() == b"true"
        top = b"" if bare else _demand(folder, "rev-parse", "--show-toplevel")
        self.top = (folder / os.fsdecode(top.removesuffix(b"\n"))).resolve()
        """The top of the work tree."""
        self.root = copy
        """What stands for `top` in the temporary folder."""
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
        names = [
            p.relative_to(self.root).as_posix()
            for p in real
            if p.is_relative_to(self.root)
        ]
        entries = self._entries("-r", names) if names else []
        links = self._copy(
            [e for e in entries if e[0] == _LINK or e[2].endswith(suffixes)]
        )
        self.fetch(links, suffixes)

    def _fetch_links_above(self, paths: list[Path]) -> None:
        """A path may lead through a link, which a listing of that path does not show."""
        steps = {step.as_posix() for path in paths for step in (path, *path.parents)}
        entries = self._entries("-t", sorted(steps - {"."}) or ["."])
        links = self._copy([e for e in entries if e[0] == _LINK and e[2] in steps])
        if links:
            self._fetch_links_above([link.relative_to(self.root) for link in links])

    def _entries(self, option: str, names: list[str]) -> list[tuple[bytes, bytes, str]]:
        """The mode, object and name of each file that is not yet copied."""
        listing = _demand(self.top, "ls-tree", option, "-z", self.commit, "--", *names)
        entries = []
        for line in listing.split(b"\0")[:-1]:
            details, _, name = line.partition(b"\t")
            mode, kind, digest = details.split()
            if kind == b"blob" and os.fsdecode(name) not in self._copied:
                entries.append((mode, digest, os.fsdecode(name)))
        return entries

    def _copy(self, entries: list[tuple[bytes, bytes, str]]) -> list[Path]:
        """Write the files, and return what the links among them point at."""
        asked = b"".join(digest + b"\n" for _, digest, _ in entries)
        data = _demand(self.top, "cat-file", "--batch", stdin=asked) if asked else b""
        targets, end = [], -1
        for mode, _, name in entries:
            start = data.index(b"\n", end + 1) + 1
            size = data[end + 1 : start].split()[-1]
            if not size.isdigit():
                message = f"The clone lacks the contents of {name}. Fetch them first."
                raise InputError(Finding("git-failed", message))
            end = start + int(size)
            self._copied.add(name)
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


@contextmanager
def snapshot(ref: str, folder: Path = Path()) -> Iterator[Snapshot]:
    """A ref of the repository that holds `folder`. The copy is removed on leaving.

    with snapshot("v1.0") as old:
        old.fetch([source := old.path(Path("schemas/tally"))])
    """
    with TemporaryDirectory(prefix="envelopegen-") as copy:
        yield Snapshot(ref, folder, Path(copy).resolve())
