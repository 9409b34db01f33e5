"""`generate` and `check`: render the same files, then write them or compare them."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.read.concurrent_edits import remembering_files
from envelopegen.findings import (
    Finding,
    InputError,
    Result,
    bad_input,
    counted,
    display_path,
    place_at,
    suggestion,
)
from envelopegen.project.output.apply import (
    apply_differences,
    refuse_losses,
    removal_lines,
    to_remove,
    to_write,
)
from envelopegen.project.output.compare import Difference, compare
from envelopegen.project.output.conflicts import first_handwritten_line
from envelopegen.project.output.orphans import orphans
from envelopegen.project.output.stamps import read_output, stamped
from envelopegen.project.output.write import is_draft
from envelopegen.project.settings import BUILT_IN, Settings
from envelopegen.project.sources import (
    load_contracts,
    project_settings,
    without_collection,
)
from envelopegen.targets import Job, Rendered, renderer
from envelopegen.targets.templates import Templates
from envelopegen.text import progress
from envelopegen.workflows.undescribed import undescribed

_MESSAGES = {
    "missing": "This output is missing.",
    "stale": "This output is out of date.",
    "edited": "This output was edited by hand.",
    "foreign": "envelopegen did not write this file, and an output goes here.",
    "orphaned": "No contract produces this output any more.",
}
_DIFF_LINES = 12


class Outputs(NamedTuple):
    settings: Settings
    files: dict[Path, str]
    differences: list[Difference]
    findings: list[Finding]


def settings_for(
    sources: Sequence[Path], out: Path | None, targets: Sequence[str] = ()
) -> Settings:
    """The project's settings under a command line's. `--out` takes every target."""
    settings = project_settings(sources)
    if out is not None:
        settings = replace(settings, out=out, folders={})
    return _with_targets(settings, targets)


def _with_targets(settings: Settings, targets: Sequence[str]) -> Settings:
    if targets:
        settings = replace(settings, only={}, underlying=settings)
    return replace(settings, targets=tuple(dict.fromkeys(targets or settings.targets)))


def render(
    contracts: Sequence[Contract], settings: Settings
) -> tuple[dict[Path, str], list[Finding]]:
    """The stamped text of every output by its path, and the warnings."""
    templates = Templates(settings.templates)
    renderers = {target: renderer(target, settings) for target in settings.targets}
    files: dict[Path, str] = {}
    findings = list(templates.review([t.template for t in settings.custom.values()]))
    for contract in progress.through("Generating contracts", contracts):
        findings += contract.warnings
        for target in settings.targets_of(contract.name):
            try:
                rendered = renderers[target](contract, Job(target, settings, templates))
            except InputError as error:
                findings += error.findings
                continue
            findings += rendered.findings
            folder = settings.folder(target)
            findings += _add_stamped(files, folder, rendered, contract, target)
            findings += _leading_out(folder, rendered.files)
    if any(finding.severity == "error" for finding in findings):
        raise InputError(*findings)
    return files, findings


def _add_stamped(
    files: dict[Path, str],
    folder: Path,
    rendered: Rendered,
    contract: Contract,
    target: str,
) -> list[Finding]:
    """Add a target's files to `files`, and report those that cannot be written."""
    findings = []
    for name, body in rendered.files.items():
        path = folder / name
        try:
            if path in files:
                raise ValueError("another output has the same path")
            files[path] = stamped(
                PurePosixPath(name), body, contract.slug, target, with_path=True
            )
        except ValueError as error:
            message = f"This cannot be written: {error}."
            findings.append(Finding("bad-output", message, place_at(path)))
    return findings


def _leading_out(folder: Path, names: Iterable[str]) -> Iterator[Finding]:
    for parent in sorted({(folder / name).parent for name in names}):
        if not _real(parent).is_relative_to(_real(folder)):
            message = (
                f"This leads out of {display_path(folder)}, the folder of its target."
            )
            yield Finding("bad-output", message, place_at(parent))


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for `compare` to report."""
    return Path(os.path.realpath(path))


def outputs_of(
    contracts: Sequence[Contract], settings: Settings, *, are_all: bool
) -> Outputs:
    """`are_all` says that the project has no other contract, so other outputs are orphans."""
    if are_all:
        _refuse_unknown_contracts(contracts, settings)
    files, findings = render(contracts, settings)
    folders = _folders(settings.targets, settings)
    only = None if are_all else {contract.slug for contract in contracts}
    return Outputs(settings, files, compare(files, folders, only), findings)


def _folders(targets: Iterable[str], settings: Settings) -> list[tuple[str, Path]]:
    """A target that was moved by a setting may have left files in its usual folder."""
    return [
        (target, folder)
        for target in targets
        for folder in dict.fromkeys((settings.folder(target), settings.out / target))
    ]


def _refuse_unknown_contracts(
    contracts: Sequence[Contract], settings: Settings
) -> None:
    known = [contract.name for contract in contracts]
    for name in (name for names in settings.only.values() for name in names):
        if name not in known:
            message = f'The setting "only" names "{name}", which is no contract here.'
            raise bad_input("bad-setting", message + suggestion(name, known))


@remembering_files()
def generate(
    sources: Sequence[Path] = (),
    out: Path | None = None,
    targets: Sequence[str] = (),
    force: bool = False,
) -> Result:
    """Write the outputs that differ, and remove the orphans."""
    settings = settings_for(sources, out, targets)
    with without_collection():
        contracts = load_contracts(sources, settings)
        outputs = outputs_of(contracts, settings, are_all=not sources)
    if not force:
        refuse_losses(outputs.differences, _finding)
    return write_outputs(outputs)


def refuse_edited(outputs: Outputs) -> None:
    """For a command that has no --force for outputs."""
    advice = (
        "Nothing was written. Save what you need from it, and run "
        '"envelopegen generate --force".'
    )
    refuse_losses(outputs.differences, _finding, advice)


def write_outputs(outputs: Outputs) -> Result:
    settings, files, differences, findings = outputs
    apply_differences(differences, keep=[settings.out, *settings.folders.values()])
    written, removed = to_write(differences), to_remove(differences)
    # `check` lists each faulty translation. Here the share done of each language is enough.
    findings = [f for f in findings if not f.rule.endswith("-translation")]
    summary = f"Wrote {counted(len(written), 'file')}"
    summary += f", removed {len(removed)}" if removed else ""
    unchanged = len(files) - len(written)
    summary += f", left {unchanged:,} unchanged." if unchanged else "."
    data = {
        "written": [*map(display_path, written)],
        "removed": [*map(display_path, removed)],
        "unchanged": unchanged,
    }
    return Result(findings, "\n".join([*removal_lines(removed), summary]), data)


def check(
    sources: Sequence[Path] = (),
    out: Path | None = None,
    targets: Sequence[str] = (),
    *,
    descriptions: bool = False,
) -> Result:
    """Report all that `generate` would change or warn of, and write nothing."""
    settings = settings_for(sources, out, targets)
    with without_collection():
        contracts = load_contracts(sources, settings)
        outputs = outputs_of(contracts, settings, are_all=not sources)
    _, files, differences, findings = outputs
    findings = [
        replace(f, severity="error") if f.severity == "warning" else f for f in findings
    ]
    findings += map(_finding, differences)
    if descriptions:
        findings += [f for contract in contracts for f in undescribed(contract)]
    if not targets:
        findings += _unlisted_targets(contracts, settings, are_all=not sources)
    if not differences:
        errors = sum(finding.severity == "error" for finding in findings)
        rest = f", but {counted(errors, 'finding')} to mend" if errors else ""
        summary = f"{counted(len(files), 'output')} up to date{rest}."
        return Result(findings, summary, {"checked": len(files)})
    words = ["envelopegen", "generate", *map(str, sources)]
    words += ["--out", str(out)] if out else []
    words += [word for target in targets for word in ("--target", target)]
    if any(difference.precious for difference in differences):
        words.append("--force")
    summary = f"{counted(len(differences), 'output')} to mend. Run: {shlex.join(words)}"
    return Result(findings, summary, {"checked": len(files), "mend": shlex.join(words)})


def _unlisted_targets(
    contracts: Sequence[Contract], settings: Settings, *, are_all: bool
) -> Iterator[Finding]:
    """Name the outputs of each target that the settings leave out.

    `generate` leaves them alone, since someone may have asked for them with --target.
    """
    # A custom target that is gone from the settings is known only by its folder.
    in_out = (path.name for path in settings.out.glob("[!.]*") if path.is_dir())
    names = {*BUILT_IN, *settings.custom, *in_out} - {*settings.targets}
    only = None if are_all else {contract.slug for contract in contracts}
    for target, folder in _folders(sorted(names), settings):
        paths = [p for p in orphans(target, folder, (), only) if not is_draft(p.name)]
        if not paths:
            continue
        is_current = _are_current(paths, target, contracts, settings)
        state = "will not be kept up to date" if is_current else "are out of date"
        message = (
            f'The outputs of the target "{target}" in this folder {state}, since it is '
            'not among the "targets" of the settings. Add it there, or delete them.'
        )
        severity: Literal["warning", "error"] = "warning" if is_current else "error"
        yield Finding("unlisted-target", message, place_at(folder), severity)


def _are_current(
    paths: Iterable[Path],
    target: str,
    contracts: Sequence[Contract],
    settings: Settings,
) -> bool:
    """Whether a run with --target would leave these files as they are."""
    try:
        files, _ = render(contracts, _with_targets(settings, [target]))
    except InputError:
        return False
    return all(files.get(path) == read_output(path) for path in paths)


def _finding(difference: Difference) -> Finding:
    path, state, found, wanted, precious = difference
    message = _MESSAGES[state]
    if is_draft(path.name):
        message = "A run that was killed left this draft."
    elif precious and wanted is None:
        message += " It was edited by hand."
    elif state == "edited" and (own := first_handwritten_line(path, found, wanted)):
        message = "This output has a merge conflict, and text of yours outside it."
        return Finding("edited-output", message, place_at(path, own))
    has_diff = state in ("stale", "edited")
    line, diff = _short_diff(found, wanted) if has_diff and wanted else (1, "")
    details = {"diff": diff} if diff else {}
    return Finding(f"{state}-output", message, place_at(path, line), details=details)


def _short_diff(found: str, wanted: str) -> tuple[int, str]:
    """The first line that differs, and the start of a diff. The stamp is left out."""
    from difflib import unified_diff

    old, new = (
        [
            "" if "Generated by envelopegen from" in line else line
            for line in text.split("\n")
        ]
        for text in (found, wanted)
    )
    same = next(
        (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
        min(len(old), len(new)) - 1,
    )
    window = slice(max(same - 1, 0), same + 200)  # a whole diff can take quadratic time
    hunks = islice(unified_diff(old[window], new[window], n=1, lineterm=""), 3, None)
    lines = [
        "..." if line[0] == "@" else line[:160] for line in islice(hunks, _DIFF_LINES)
    ]
    return same + 1, "\n".join(lines)
