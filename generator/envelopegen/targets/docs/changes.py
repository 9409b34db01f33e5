"""The page of changes: what each release means for consumers, with breaks first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from envelopegen.contract.model.contract import (
    Contract,
    Owner,
    Release,
    ReleasedChange,
    by_command,
)
from envelopegen.targets.wording.words import (
    Destination,
    Joined,
    Phrase,
    Words,
    both,
    channel_name,
    joined,
    phrase,
)
from envelopegen.text.markdown import code, plain

_RULES = {
    "command_added": "command-added",
    "command_removed": "command-removed",
    "outcome_added": "outcome-added",
    "outcome_removed": "outcome-removed",
    "routing": "outcome-rerouted outcome-unreadable routing-changed",
    "exit": "exit-changed exit-narrowed",
    "status_added": "exit-code-added",
    "status_removed": "exit-code-removed",
    "framing": (
        "framing-changed framing-loosened framing-narrowed channel-changed "
        "file-renamed file-name-added stream-opened stream-closed"
    ),
    "key_added": "key-added key-added-to-closed-object",
    "key_removed": "key-removed",
    "optional": "key-made-optional",
    "required": "key-made-required",
    "type": "type-widened type-narrowed type-changed",
    "nullable": "made-nullable",
    "more": (
        "value-added known-value-added variant-added bound-loosened size-loosened "
        "pattern-loosened uniqueness-dropped condition-loosened constraint-loosened "
        "object-opened"
    ),
    "fewer": (
        "value-removed known-value-removed variant-removed null-removed "
        "bound-tightened size-tightened pattern-tightened uniqueness-added "
        "condition-tightened constraint-tightened object-closed"
    ),
}
"""The rules of `diff` that each phrase stands for."""
_PHRASE_OF = {rule: name for name, rules in _RULES.items() for rule in rules.split()}
_GROUPS = "breaking", "compatible", "python"


class ReleaseSection(NamedTuple):
    version: str
    anchor: str
    groups: Sequence[tuple[str, Words, Sequence[Words]]]
    """The anchor, heading and lines of each kind of change."""


class ChangesPage(NamedTuple):
    name: str
    releases: Sequence[ReleaseSection]


def page_name(contract: Contract) -> str:
    """No command's file has a hyphen in its name."""
    is_taken = any(c.slug.casefold() == "changes" for c in contract.commands)
    return "all-changes" if is_taken else "changes"


def changes_page(contract: Contract, has_python: bool) -> ChangesPage | None:
    if not contract.releases:
        return None
    return ChangesPage(
        page_name(contract),
        [_release(release, contract, has_python) for release in contract.releases],
    )


def _release(release: Release, contract: Contract, has_python: bool) -> ReleaseSection:
    anchor = "v-" + re.sub(r"[^\w.]", "-", release.version)
    lines: dict[str, dict[Words, None]] = {group: {} for group in _GROUPS}
    for change in release.changes:
        group = "breaking" if change.breaking else "compatible"
        if change.rule.startswith("python-"):
            group = "python"
        lines[group][_line(change, contract)] = None
    groups = [
        (f"{anchor}-{g}", Phrase(f"changes_{g}"), list(lines[g]))
        for g in _GROUPS
        if lines[g] and (has_python or g != "python")
    ]
    return ReleaseSection(plain(release.version), anchor, groups)


def _line(change: ReleasedChange, contract: Contract) -> Words:
    name = _PHRASE_OF.get(change.rule, "other")
    if change.rule == "value-added" and change.subject == contract.version_key:
        name = "version_key"
    subject: Words = code(change.subject) if change.subject else Phrase("whole_value")
    if name == "command_added":
        subject = _command(change.subject, contract)
    sentences = [
        phrase(f"changes_{name}", subject=subject),
        change.was and phrase("changes_was", words=code(change.was)),
        change.now and phrase("changes_now", words=code(change.now)),
    ]
    if change.announced is not None:
        notice = "changes_announced" if change.announced else "changes_unannounced"
        sentences.append(Phrase(notice))
    if change.also_in:
        commands = both(_command(other, contract) for other in change.also_in)
        sentences.append(phrase("changes_also_in", commands=commands))
    owners = [
        _owner(_command(c, contract), some)
        for c, some in by_command(change.owners).items()
    ]
    return joined(
        [
            "" if name.startswith("command_") else joined(owners, ", "),
            joined(sentences),
        ],
        ": ",
    )


def _command(name: str, contract: Contract) -> Words:
    command = contract.command(name)
    return Destination(code(name), command.slug) if command else code(name)


def _owner(command: Words, outcomes: Sequence[Owner]) -> Words:
    names = joined(map(_outcome, outcomes), ", ")
    return Joined((command, " (", names, ")"), "") if outcomes else command


def _outcome(owner: Owner) -> Words:
    if owner.channel == "stdout":
        return code(owner.outcome)
    channel = channel_name(owner.channel)
    return phrase("changes_channel", outcome=code(owner.outcome), channel=channel)
