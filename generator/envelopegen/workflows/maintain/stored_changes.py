"""Turns `diff`'s changes into those that a release stores, in words that serve any language."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from envelopegen.contract.model.contract import Contract, ReleasedChange
from envelopegen.diff.changes import Change
from envelopegen.diff.gaps import (
    stored_form,
)
from envelopegen.diff.release_notes import note_lines
from envelopegen.diff.rules import RULES


def stored_changes(
    changes: Iterable[Change], old: Contract
) -> tuple[ReleasedChange, ...]:
    lines = note_lines(_as_stored(change, old) for change in changes)
    return tuple(
        ReleasedChange(
            change.rule.id, change.is_breaking, owners, *_words(change), also_in
        )
        for change, owners, also_in in lines
    )


def _as_stored(change: Change, old: Contract) -> Change:
    if change.rule.id.startswith("outcome-") and _is_new_outcome(change, old):
        change = replace(change, rule=RULES["outcome-added"])
    # Changes with one message make one line.
    message = repr((change.rule.id, _words(change)))
    return replace(change, message=message, new_readers="safe")


def _words(change: Change) -> tuple[str, str, str]:
    subject, was, now = change.words
    return (
        subject,
        stored_form(was).strip() if "was" in change.rule.sides else "",
        stored_form(now).strip() if "now" in change.rule.sides else "",
    )


def _is_new_outcome(change: Change, old: Contract) -> bool:
    before = filter(None, map(old.command, change.commands))
    names = {outcome.name for command in before for outcome in command.outcomes}
    return change.owner is not None and change.owner.outcome not in names
