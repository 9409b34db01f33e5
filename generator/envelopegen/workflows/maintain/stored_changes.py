"""Turns `diff`'s changes into those that a release stores, in words that serve any language."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.releases import ReleasedChange
from envelopegen.diff.changes import Change
from envelopegen.diff.note_lines import note_lines
from envelopegen.diff.rules import RULES

_ARTICLE = re.compile(r"\ban? (?=string|integer|number|boolean|array|object)")


def stored_changes(
    changes: Iterable[Change], old: Contract
) -> tuple[ReleasedChange, ...]:
    lines = note_lines(_without_sentence(change, old) for change in changes)
    return tuple(
        ReleasedChange(
            change.rule.id, change.is_breaking, owners, *change.words, also_in
        )
        for change, owners, also_in in lines
    )


def _without_sentence(change: Change, old: Contract) -> Change:
    rule = change.rule
    if rule.id.startswith("outcome-") and _is_new_outcome(change, old):
        rule = RULES["outcome-added"]
    subject, was, now = change.words
    if subject == "the output":
        subject = ""
    subject = subject.removeprefix("`").removesuffix("`")

    def detail(text: str, blank: str) -> str:
        is_shown = blank in rule.message and rule.id != "outcome-rerouted"
        return _ARTICLE.sub("", text).replace("`", "").strip() if is_shown else ""

    words = subject, detail(was, "{was}"), detail(now, "{now}")
    # Changes with one message make one line.
    return replace(
        change,
        rule=rule,
        words=words,
        message=repr((rule.id, words)),
        new_readers="safe",
    )


def _is_new_outcome(change: Change, old: Contract) -> bool:
    before = filter(None, map(old.command, change.commands))
    names = {outcome.name for command in before for outcome in command.outcomes}
    return change.owner is not None and change.owner.outcome not in names
