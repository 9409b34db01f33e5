"""What `diff` says of the changes since the last release, and the version that they call for."""

from __future__ import annotations

from envelopegen.contract.model.contract import Contract
from envelopegen.diff import versions
from envelopegen.diff.comparison import Comparison, compare
from envelopegen.findings import counted


def changes_since(old: Contract, new: Contract) -> Comparison:
    """A waiver may well be for a later base, such as the main branch, so none is stale."""
    found = compare(old, new)
    return found._replace(
        notices=[n for n in found.notices if n.rule != "stale-waiver"]
    )


def has_breaks(comparison: Comparison) -> bool:
    """Whether any change needs a version that lets a break through."""
    return any(
        c.is_breaking and c.allowed_by in (None, "version") for c in comparison.changes
    )


def called_for(comparison: Comparison) -> str | None:
    if not comparison.changes or comparison.old_version is None:
        return None
    return versions.called_for(comparison.old_version, breaks=has_breaks(comparison))


def in_numbers(comparison: Comparison) -> str:
    breaks = sum(change.is_breaking for change in comparison.changes)
    since = f"since {comparison.old_version}"
    if not comparison.changes:
        return f"nothing that readers see has changed {since}"
    return f"{counted(len(comparison.changes), 'change')} {since}, {breaks or 'none'} breaking"
