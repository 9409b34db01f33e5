"""Decides which changes fail: by the version, the waivers and the unstable commands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from envelopegen.diff import versions
from envelopegen.diff.changes import Change, changes, said
from envelopegen.diff.commands import paired
from envelopegen.diff.rules import RULES
from envelopegen.findings import Finding, Result, counted, suggestion
from envelopegen.model.contract import Contract

_SEVERITIES = ("error", "warning", "note")


def diff_contracts(old: Contract | None, new: Contract | None) -> Result:
    """Every change between two versions of a contract. Nothing stands for no contract."""
    contract = new or old
    if contract is None:
        return Result()
    if old and new:
        findings = list(_judged(old, new))
    else:
        rule = RULES["contract-added" if new else "contract-removed"]
        change = Change(
            rule=rule,
            path=contract.name,
            message=said(rule.id, f"`{contract.name}`"),
            place=new.place if new else None,
            commands=tuple(command.name for command in contract.commands),
            old_readers="safe" if new else "breaks",
            python_api="safe" if new else "breaks",
        )
        findings = [_finding(change, contract, {})]
    findings.sort(key=lambda finding: _SEVERITIES.index(finding.severity))
    entry = {
        "name": contract.name,
        "old_version": old and old.version,
        "new_version": new and new.version,
        "breaking": any(finding.details.get("breaking") for finding in findings),
    }
    summary = f"{contract.name}: {_summary(findings, old, new)}"
    return Result(findings, summary, {"contracts": [entry]})


def joined(results: Sequence[Result]) -> Result:
    findings = [finding for result in results for finding in result.findings]
    entries = [entry for result in results for entry in result.data["contracts"]]
    summary = "\n".join(result.summary for result in results)
    return Result(findings, summary, {"contracts": entries})


def _judged(old: Contract, new: Contract) -> Iterator[Finding]:
    details = {"contract": new.name}
    unstable = {command.name for command in old.commands if command.unstable}
    for before, after in paired(old, new):
        if before.unstable or after.unstable:
            unstable |= {before.name, after.name}
        if after.unstable and not before.unstable:
            message = said("command-made-unstable", f"`{after.name}`")
            place = after.place.at("unstable")
            yield Finding("command-made-unstable", message, place, "warning", details)
    if versions.fell(old.version, new.version):
        message = said("version-lowered", new.name, str(old.version), str(new.version))
        place = new.place.at("version")
        yield Finding("version-lowered", message, place, "warning", details)
    version_allows = versions.allows_breaks(old.version, new.version)
    waivers = {(waiver.rule, waiver.path): waiver for waiver in new.waivers}
    breaks: dict[str, set[str]] = {}
    for change in changes(old, new):
        excuse = {}
        if change.old_readers != "safe":
            breaks.setdefault(change.rule.id, set()).add(change.path)
            if waiver := waivers.get((change.rule.id, change.path)):
                excuse = {"allowed_by": "waiver", "reason": waiver.reason}
            elif change.commands and unstable.issuperset(change.commands):
                excuse = {"allowed_by": "unstable"}
            elif version_allows:
                excuse = {"allowed_by": "version"}
        yield _finding(change, new, excuse)
    for waiver in new.waivers:
        paths = breaks.get(waiver.rule, set())
        if waiver.path not in paths:
            message = said("stale-waiver", f"`{waiver.path}`", waiver.rule)
            if waiver.rule in RULES:
                message += suggestion(waiver.path, sorted(paths)[:100])
            else:
                message += suggestion(waiver.rule, RULES)
            yield Finding("stale-waiver", message, waiver.place, details=details)


def _finding(change: Change, contract: Contract, excuse: dict[str, str]) -> Finding:
    breaking = change.old_readers != "safe"
    details: dict[str, Any] = {
        "contract": contract.name,
        "path": change.path,
        "commands": list(change.commands),
        "breaking": breaking,
        "old_readers": change.old_readers,
        "new_readers": change.new_readers,
        "python_api": change.python_api,
        **excuse,
    }
    shown = {}
    if change.witness:
        shown["witness" if change.witness.is_refused else "misread"] = change.witness
    if change.old_output and change.old_output.is_refused:
        shown["old_output"] = change.old_output
    for key, output in shown.items():
        details[key] = output.value
        if output.exit is not None:
            details[f"{key}_exit"] = output.exit
    severity: Literal["error", "warning", "note"] = "note"
    if breaking or change.rule.kind == "python":
        severity = "error" if breaking and not excuse else "warning"
    return Finding(change.rule.id, change.message, change.place, severity, details)


def _summary(
    findings: list[Finding], old: Contract | None, new: Contract | None
) -> str:
    listed = [finding for finding in findings if "breaking" in finding.details]
    breaks = [finding for finding in listed if finding.details["breaking"]]
    failing = sum(finding.severity == "error" for finding in breaks)
    if not listed:
        return "nothing that readers see has changed."
    text = f"{counted(len(listed), 'change')}, "
    if not breaks:
        return text + "none breaking."
    text += f"{len(breaks):,} breaking"
    if failing < len(breaks):
        text += f", {len(breaks) - failing:,} of those allowed"
    if failing and old and new and old.version is not None and new.version is not None:
        return f"{text}. {versions.advice(old.version, new.version)}"
    return text + "."
