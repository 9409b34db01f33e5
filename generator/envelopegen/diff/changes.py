"""Compares two contracts both ways, and makes one change of the gaps that an edit leaves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from envelopegen.diff.commands import Commands, Paired, paired
from envelopegen.diff.gaps import Gap, Witness
from envelopegen.diff.partners import Partners
from envelopegen.diff.promises import Promises
from envelopegen.diff.python_api import renames
from envelopegen.diff.routes import Walk
from envelopegen.diff.rules import RULES, Rule
from envelopegen.diff.values import Values
from envelopegen.diff.witnesses import Witnesses
from envelopegen.findings import Place
from envelopegen.model.contract import Contract
from envelopegen.model.search.sameness import Sameness
from envelopegen.model.search.solver import Solver

Verdict = Literal["safe", "breaks", "undecided"]
_VERDICTS: dict[str, Verdict] = {
    "promise": "safe",
    "refused": "breaks",
    "undecided": "undecided",
}
_LOSES_A_CLASS = ("variant-removed", "stream-closed")


@dataclass(frozen=True, kw_only=True)
class Change:
    rule: Rule
    path: str
    message: str
    place: Place | None
    """In the new contract."""
    commands: tuple[str, ...] = ()
    old_readers: Verdict = "safe"
    new_readers: Verdict = "safe"
    python_api: Verdict = "safe"
    witness: Witness | None = None
    old_output: Witness | None = None
    """Output under the old contract that a new reader refuses."""


def said(rule: str, subject: str, was: str = "", now: str = "") -> str:
    text = RULES[rule].message.format(subject=subject, was=was, now=now)
    return text[0].upper() + text[1:]


def changes(old: Contract, new: Contract) -> list[Change]:
    outcomes = [o for c in (*old.commands, *new.commands) for o in c.outcomes]
    sameness = Sameness(s for o in outcomes for s in (o.shape, o.when) if s)
    solver, partners = Solver(sameness), Partners(sameness)

    def gaps(
        reader: Contract, writer: Contract, pairs: Paired
    ) -> tuple[list[Gap], Walk]:
        exits = [*writer.exit_codes]
        exits += [code for command in writer.commands for code in command.exit_codes]
        witnesses = Witnesses(solver, exits)
        commands = Commands(reader, writer, solver, witnesses)
        found = list(commands.gaps(pairs))
        roots = list(commands.roots.values())
        values = Values(roots, sameness, solver, partners)
        found += witnesses.gaps(values, strict=reader is old)
        promises = Promises(roots, sameness, solver, partners)
        return [*found, *promises.gaps()], promises.walk

    pairs = paired(old, new)
    lost, walk = gaps(old, new, pairs)
    gained, _ = gaps(new, old, [(after, before) for before, after in pairs])
    renamed = {before.name: after.name for before, after in pairs}
    for gap in gained:
        gap.commands = [renamed.get(name, name) for name in gap.commands]
    forward, backward = _by_edit(lost), _by_edit(gained)
    return [
        *(_break(gap, backward.get(edit)) for edit, gap in forward.items()),
        *(_addition(gap) for edit, gap in backward.items() if edit not in forward),
        *_python(renames(old, new, pairs, walk)),
    ]


def _by_edit(gaps: Iterable[Gap]) -> dict[object, Gap]:
    """One gap for each edit: the one that proves most, with the commands of all."""
    groups: dict[object, list[Gap]] = {}
    for gap in gaps:
        groups.setdefault(gap.edit, []).append(gap)
    merged = {}
    for edit, group in groups.items():
        best = merged[edit] = max(group, key=_strength)
        best.commands = list(dict.fromkeys(c for gap in group for c in gap.commands))
        best.hint = next((gap.hint for gap in group if gap.hint), "")
    return merged


def _strength(gap: Gap) -> tuple[bool, bool, bool]:
    return bool(gap.witness), gap.proof == "refused", gap.proof == "undecided"


def _break(gap: Gap, reverse: Gap | None) -> Change:
    rule = gap.rule
    if reverse and rule in ("type-widened", "made-nullable"):
        rule = "type-changed"
    hint = gap.hint
    if reverse and rule == "value-added":
        hint = said("value-removed", "it", reverse.written)
    message = f"{said(rule, gap.subject, gap.read, gap.written)} {hint}".rstrip()
    undecided = gap.proof == "undecided"
    if undecided:
        message = f"{RULES['undecided'].message} It may be {rule}: {message}"
    return Change(
        rule=RULES["undecided" if undecided else rule],
        path=gap.path,
        message=message,
        place=gap.written_at,
        commands=tuple(gap.commands),
        old_readers="undecided" if undecided else "breaks",
        new_readers=_VERDICTS[reverse.proof] if reverse else "safe",
        python_api="breaks" if RULES[rule].python else "safe",
        witness=gap.witness,
        old_output=reverse.witness if reverse else None,
    )


def _addition(gap: Gap) -> Change:
    """A change that only shows when the new contract reads what the old one wrote."""
    rule = RULES[RULES[gap.rule].undone]
    if rule.kind == "breaking":  # it can break either way, but here it does not
        rule = RULES["routing-changed"]
    return Change(
        rule=rule,
        path=gap.path,
        message=said(rule.id, gap.subject, gap.written, gap.read),
        place=gap.read_at,
        commands=tuple(gap.commands),
        new_readers=_VERDICTS[gap.proof],
        python_api="breaks" if rule.id in _LOSES_A_CLASS else "safe",
        old_output=gap.witness,
    )


def _python(gaps: Iterable[Gap]) -> Iterator[Change]:
    for gap in _by_edit(gaps).values():
        yield Change(
            rule=RULES[gap.rule],
            path=gap.path,
            message=said(gap.rule, gap.subject, gap.read, gap.written),
            place=gap.written_at,
            commands=tuple(gap.commands),
            python_api="breaks",
        )
