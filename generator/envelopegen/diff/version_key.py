"""Holds a contract to its `version_key`: a break must raise the version that is printed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from envelopegen.contract.model.contract import Contract, Outcome, stated_versions
from envelopegen.diff import versions
from envelopegen.diff.changes import Change, rule_message
from envelopegen.findings import Finding, counted
from envelopegen.runtime import spell_choice
from envelopegen.runtime.readers import VersionValue

NOT_RAISED = "version-key-not-raised"


def broken_promises(
    old: Contract, new: Contract, changes: Iterable[Change]
) -> Iterator[Finding]:
    """The promise binds if either contract makes it, so dropping it excuses nothing."""
    old_key = old.version_key or new.version_key
    new_key = new.version_key or old.version_key
    if not (old_key and new_key):
        return
    place = new.place.at("version_key")
    if not new.version_key:
        message = rule_message("version-key-dropped", old_key)
        yield Finding("version-key-dropped", message, place, "warning")
    unmarked: dict[str, dict[str, None]] = {}
    """For each version that has not risen, the paths of the breaks that it hides."""
    for change in (change for change in changes if change.needs_new_version):
        for before, after in _outcomes_reached(old, new, change, old_key):
            was, now = stated_versions(before, old_key), stated_versions(after, new_key)
            if was and not has_risen(was, now):
                unmarked.setdefault(spell_choice(was), {})[change.path] = None
    for version, paths in unmarked.items():
        first, *others = paths
        where = f"{first} and {counted(len(others), 'other path')}" if others else first
        yield Finding(
            NOT_RAISED, rule_message(NOT_RAISED, new_key, version, where), place
        )


def _outcomes_reached(
    old: Contract, new: Contract, change: Change, key: str
) -> Iterator[tuple[Sequence[Outcome], Sequence[Outcome]]]:
    """For each command of a change, the old and new outcomes whose version speaks for it.

    A tool may number each output by itself. So that is the changed outcome if it states a
    version, or else its command, or the whole contract for a command that is gone.
    """
    for name in change.commands:
        after = new.command(name)
        names = after.names if after else (name,)
        before = next(filter(None, map(old.command, names)), None)
        if before is None or not stated_versions(before.outcomes, key):
            continue
        if after is None:
            yield old.outcomes, new.outcomes
            continue
        changed = change.owner and change.owner.outcome
        was = [outcome for outcome in before.outcomes if outcome.name == changed]
        now = [outcome for outcome in after.outcomes if outcome.name == changed]
        if now and stated_versions(was, key):
            yield was, now
        else:
            yield before.outcomes, after.outcomes


def has_risen(was: Sequence[VersionValue], now: Sequence[VersionValue]) -> bool:
    return any(all(_is_later(old, new) for old in was) for new in now)


def _is_later(old: VersionValue, new: VersionValue) -> bool:
    if isinstance(old, str) or isinstance(new, str):
        return versions.is_later(str(old), str(new))
    return new > old
