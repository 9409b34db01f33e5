"""Changes as a section of release notes, in Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

from envelopegen.contract.model.contract import Owner, by_command
from envelopegen.diff.changes import Change
from envelopegen.diff.comparison import Comparison
from envelopegen.diff.report import why_allowed

_HEADINGS = ("Breaking changes", "Compatible changes", "Python models")
_CODE_OR_MARKUP = re.compile(r"(`+)[^`].*?(?<!`)\1(?!`)|([\\`*_\[\]<>&~|$@#])")


class NoteLine(NamedTuple):
    change: Change
    """The first of the changes that say the same."""
    owners: tuple[Owner, ...]
    also_in: tuple[str, ...]
    """Other commands that print the same shape, perhaps under another path."""


def note_lines(changes: Iterable[Change]) -> list[NoteLine]:
    """Gather the changes that say the same, so that no line repeats."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        verdict = (
            change.is_breaking,
            change.new_readers,
            change.allowed_by,
            change.reason,
        )
        groups.setdefault((change.message, verdict), []).append(change)
    lines = []
    for group in groups.values():
        owners = dict.fromkeys(
            owner for change in group for owner in _owners_of(change)
        )
        named = {owner.command for owner in owners}
        others = dict.fromkeys(
            c for change in group for c in change.commands if c not in named
        )
        lines.append(NoteLine(group[0], tuple(owners), tuple(others)))
    return lines


def _owners_of(change: Change) -> list[Owner]:
    owner = change.owner
    if owner and owner.command != "*":
        return [owner]
    return [(owner or Owner(""))._replace(command=name) for name in change.commands]


def release_notes(comparisons: Sequence[Comparison]) -> str:
    blocks = []
    for name, _, version, changes, _ in comparisons:
        title = f"{name} {version}" if version else name
        blocks.append(f"## JSON output of {_escaped(title)}")
        ordered = note_lines(sorted(changes, key=lambda change: not change.fails))
        for heading in _HEADINGS:
            lines = [line for line in ordered if _heading(line.change) == heading]
            if bullets := [_bullet(line, name) for line in lines]:
                blocks += [f"### {heading}", "\n".join(bullets)]
        if not changes:
            blocks.append("No changes.")
    return "\n\n".join(blocks)


def _heading(change: Change) -> str:
    if change.rule.kind == "python":
        return "Python models"
    return "Breaking changes" if change.is_breaking else "Compatible changes"


def _owner(command: str, outcomes: Sequence[Owner]) -> str:
    names = [
        f"`{o.outcome}`" + ("" if o.channel == "stdout" else f" in {o.channel}")
        for o in outcomes
    ]
    return f"`{command}` ({', '.join(names)})" if names else f"`{command}`"


def _bullet(line: NoteLine, contract: str) -> str:
    change, text = line.change, line.change.message
    names_itself = change.rule.id.startswith(("command-", "contract-"))
    if line.owners not in ((), (Owner(contract),)) and not names_itself:
        owners = starmap(_owner, by_command(line.owners).items())
        text = f"{', '.join(owners)}: {text}"
    if line.also_in:
        commands = ", ".join(f"`{name}`" for name in line.also_in)
        text += f" The same shape is in {commands}."
    if change.new_readers == "breaks" and not change.is_breaking:
        text += " New readers may refuse older output."
    if change.allowed_by not in (None, "version"):
        text += f" ({why_allowed(change).rstrip('.')})"
    return f"- {_escaped(text)}"


def _escaped(text: str) -> str:
    """Code spans stay, and all else is shown as typed."""
    line = " ".join(text.split())
    return _CODE_OR_MARKUP.sub(lambda m: f"\\{m[2]}" if m[2] else m[0], line)
