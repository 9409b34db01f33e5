"""envelopegen from Python. Each function does what the command of its name does.

Paths and the project are found from the current folder. Findings come back in the `Result`,
bad input raises `InputError`, and nothing is printed.
"""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from envelopegen.findings import Finding, InputError, Result
from envelopegen.project.sources import project_settings
from envelopegen.workflows import generation

__all__ = [
    "Finding",
    "InputError",
    "Result",
    "check",
    "diff",
    "diff_against",
    "generate",
    "verify",
]

AnyPath = str | PathLike[str]
Paths = AnyPath | Iterable[AnyPath]
Names = str | Iterable[str]


def generate(
    sources: Paths = (),
    *,
    out: AnyPath | None = None,
    targets: Names = (),
    force: bool = False,
) -> Result:
    """Write the outputs that differ, and remove the orphans."""
    return generation.generate(_paths(sources), _path(out), _names(targets), force)


def check(
    sources: Paths = (),
    *,
    out: AnyPath | None = None,
    targets: Names = (),
    descriptions: bool = False,
) -> Result:
    """Report every output that has drifted, and write nothing."""
    return generation.check(
        _paths(sources), _path(out), _names(targets), descriptions=descriptions
    )


def verify(
    sources: Paths = (),
    *,
    captures: Paths = (),
    commands: Names = (),
    live: bool | None = None,
) -> Result:
    """Hold the program, or its recorded runs, to the contract.

    Without `captures` this starts the contract's program, unless `live` is false.
    """
    from envelopegen.runs.verify import verification

    request = verification.Request(
        sources=_paths(sources),
        captures=_paths(captures),
        commands=_names(commands),
        live=live,
    )
    return verification.verify(request)


def diff(old: AnyPath, new: AnyPath) -> Result:
    """Say which changes from one source to another break whom."""

    from envelopegen.diff import comparison, report

    found = comparison.compare_sources(
        Path(old), Path(new), project_settings([Path(new)])
    )
    return report.result_of([found])


def diff_against(ref: str, sources: Paths = ()) -> Result:
    """Compare the sources with their state at a git ref."""
    from envelopegen.diff import git_refs, report

    paths = _paths(sources)
    return report.result_of(
        git_refs.compare_with_ref(ref, paths, project_settings(paths))
    )


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [*map(Path, paths)]


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
