"""`release`: sets the version, and stores what has changed since the last release."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from envelopegen.contract.lower.releases import CHANGES_FILE, text_of_releases
from envelopegen.contract.model.contract import Contract, Release
from envelopegen.diff import versions
from envelopegen.diff.comparison import Comparison
from envelopegen.diff.git_refs import contract_at
from envelopegen.diff.release_notes import release_notes
from envelopegen.diff.report import finding_of
from envelopegen.findings import Finding, Result, bad_input, counted, display_path
from envelopegen.learn.unsaved import Edits, UnsavedContract
from envelopegen.project.output.write import locked, write_files
from envelopegen.project.settings import Settings
from envelopegen.project.sources import load_contracts, project_settings
from envelopegen.runtime import spell
from envelopegen.workflows.generation import outputs_of, refuse_edited, write_outputs
from envelopegen.workflows.maintain.baseline import (
    baseline_file,
    baseline_in_git,
    is_shallow,
    stored_baseline,
)
from envelopegen.workflows.maintain.since import mark_what_is_new
from envelopegen.workflows.maintain.stored_changes import stored_changes
from envelopegen.workflows.maintain.verdict import changes_since, has_breaks, in_numbers

_VERSION = re.compile(r"\w[\w.+!-]*", re.ASCII)


def release(
    version: str,
    source: Path | None = None,
    against: str | None = None,
    *,
    allow_breaking: bool = False,
    dry_run: bool = False,
) -> Result:
    if not _VERSION.fullmatch(version):
        raise bad_input("usage", f"{spell(version)} is not a version, such as 1.4.0.")
    sources = [source] if source else []
    settings = project_settings(sources)
    contracts = load_contracts(sources, settings)
    contract = _only_folder(contracts)
    stored = stored_baseline(contract)
    if against:
        old: Contract | None = contract_at(against, contract, settings)
    else:
        old = stored or _baseline_in_git(contract, settings, version)
    comparison = changes_since(old or contract, contract)
    changes = comparison.changes
    data = {
        "name": contract.name,
        "old_version": old and old.version,
        "new_version": version,
        "breaking": any(c.is_breaking for c in changes),
    }
    unwritten = {"contracts": [data], "written": []}
    released = Release(version, stored_changes(changes, old or contract))
    earlier = _earlier_releases(contract, stored, released, settings)
    if problem := _too_low(earlier, comparison, version, allow_breaking):
        findings = [finding_of(change, contract.name) for change in changes]
        refusal = Finding("version-too-low", problem, contract.place.at("version"))
        return Result([*findings, refusal], "Nothing was written.", unwritten)

    unsaved = UnsavedContract(contract.source, settings, contract)
    edits = Edits(unsaved, [])
    edits.set(contract.place.at("version"), version)
    mark_what_is_new(edits, old or contract, changes, version)
    notes = text_of_releases([released, *earlier])
    unsaved.change({contract.source / CHANGES_FILE: notes} | edits.changed_files())
    baseline = baseline_file(unsaved.contract, settings, unsaved.files)
    outputs = outputs_of([unsaved.contract], settings, are_all=False)
    refuse_edited(outputs)
    what = in_numbers(comparison) if old else "the first release"
    summary = f"{contract.name} {version}: {what}."
    if dry_run:
        preview = release_notes([comparison._replace(new_version=version)])
        return Result([], f"{preview}\n\n{summary} Nothing was written.", unwritten)
    # The changes come first and the baseline last, so that an interruption shows.
    with locked(contract.source):
        write_files(unsaved.files)
        generated = write_outputs(outputs)
        write_files(baseline)
    written = [*map(display_path, unsaved.files | baseline), *generated.data["written"]]
    summary += f" Wrote {counted(len(written), 'file')}. Review and commit them."
    return Result(generated.findings, summary, unwritten | {"written": written})


def _only_folder(contracts: Sequence[Contract]) -> Contract:
    folders = [contract for contract in contracts if not contract.bare]
    if not folders:
        raise bad_input(
            "usage", "A bare schema has no version. Name a contract's folder."
        )
    if len(folders) > 1:
        names = ", ".join(display_path(contract.source) for contract in folders)
        raise bad_input(
            "usage", f"Name the contract to release, after the version: {names}."
        )
    return folders[0]


def _baseline_in_git(
    contract: Contract, settings: Settings, version: str
) -> Contract | None:
    if is_shallow(contract):
        message = (
            'A shallow clone does not show the last release. Run "git fetch --unshallow", '
            "or name it with --against."
        )
        raise bad_input("shallow-clone", message)
    return baseline_in_git(contract, settings, version)


def _earlier_releases(
    contract: Contract, stored: Contract | None, new: Release, settings: Settings
) -> Sequence[Release]:
    """The contract's releases, less an interrupted one that `new` is to finish."""
    if not contract.releases:
        return ()
    last, *others = contract.releases
    if stored and versions.is_later(str(stored.version), last.version):
        if last.version != new.version:
            message = (
                f"The release of {last.version} is not finished. Nothing was written. "
                f'First run "envelopegen release {last.version}" again.'
            )
            raise bad_input("unfinished-release", message, contract.place.at("version"))
        return others
    if last != new:
        return contract.releases
    # A first release may have no earlier baseline, or one that has its version already.
    if stored is None or stored.version != last.version:
        return others
    has_stale_outputs = outputs_of([contract], settings, are_all=False).differences
    return others if has_stale_outputs else contract.releases


def _too_low(
    earlier: Sequence[Release],
    comparison: Comparison,
    version: str,
    allow_breaking: bool,
) -> str:
    """Why the version will not do, or nothing."""
    old = str(comparison.old_version)
    breaks = has_breaks(comparison) and not allow_breaking
    if not (earlier or comparison.changes):
        return ""
    lowest = versions.called_for(old, breaks=breaks) if comparison.changes else None
    advice = f" The changes call for {lowest} or later." if lowest else ""
    is_taken = any(release.version == version for release in earlier)
    if is_taken or not versions.is_later(old, version):
        return f"{version} does not come after the last release, {old}.{advice}"
    if comparison.changes and not versions.is_enough(old, version, breaks=breaks):
        way_out = " To release it all the same, add --allow-breaking." if breaks else ""
        return f"{version} is too low for {in_numbers(comparison)}.{advice}{way_out}"
    return ""
