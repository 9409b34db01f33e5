"""A result of `diff` for people: in a terminal, and as a section of release notes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from envelopegen.findings import Finding, Result

_ALLOWED = {
    "version": "the version rose",
    "unstable": "the command is unstable",
    "waiver": "waived",
}
_VERDICTS = {
    "old_readers": "old readers",
    "new_readers": "new readers of old output",
    "python_api": "Python API",
}
_COMMANDS, _WIDTH = 6, 400
_CODE = re.compile(r"(`` .+? ``|`[^`]+`)")
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$@#]")


def explained(finding: Finding) -> Finding:
    """The finding with its path, commands, verdicts and witness under the message."""
    lines = _particulars(finding.details) if "breaking" in finding.details else ()
    return replace(finding, message="\n    ".join((finding.message, *lines)))


def _particulars(details: Mapping[str, Any]) -> Iterator[str]:
    commands = details["commands"]
    more = f" and {len(commands) - _COMMANDS} more" if commands[_COMMANDS:] else ""
    several = f", in {', '.join(commands[:_COMMANDS])}{more}"
    plain = commands in ([details["contract"]], details["path"].split("/")[:1])
    yield f"at {details['path']}{'' if plain else several}"
    for verdict, label in ("breaks", "breaks"), ("undecided", "may break"):
        if whom := [name for key, name in _VERDICTS.items() if details[key] == verdict]:
            yield f"{label}: {', '.join(whom)}"
    for key in details.keys() & {"witness", "misread"}:
        text = json.dumps(details[key])
        text = text if len(text) < _WIDTH else f"{text[:_WIDTH]}... (whole in --json)"
        code = details.get(f"{key}_exit")
        yield f"{key}: {text}" if code is None else f"{key} (exit {code}): {text}"
    if "allowed_by" in details:
        yield f"allowed: {_why_allowed(details)}"


def _why_allowed(details: Mapping[str, Any]) -> str:
    reason = " ".join(details.get("reason", "").split())
    return _ALLOWED[details["allowed_by"]] + (f": {reason}" if reason else "")


def release_notes(result: Result) -> str:
    blocks = []
    for contract in result.data["contracts"]:
        title = " ".join(filter(None, (contract["name"], contract["new_version"])))
        sections: dict[str, list[str]] = {
            "Breaking changes": [],
            "Compatible changes": [],
            "Python models": [],
        }
        for finding in result.findings:
            details = finding.details
            if details["contract"] == contract["name"] and "breaking" in details:
                section = "Breaking" if details["breaking"] else "Compatible"
                python = finding.rule.startswith("python-")
                heading = "Python models" if python else f"{section} changes"
                sections[heading].append(_bullet(finding))
        blocks.append(f"## JSON output of {_escaped(title)}")
        for heading, bullets in sections.items():
            blocks += [f"### {heading}", "\n".join(bullets)] if bullets else []
        if not any(sections.values()):
            blocks.append("No changes.")
    return "\n\n".join(blocks)


def _bullet(finding: Finding) -> str:
    details = finding.details
    commands = details["commands"]
    names_itself = finding.rule.startswith(("command-", "contract-"))
    named = commands != [details["contract"]] and not names_itself
    text = finding.message
    if named:
        text = f"{', '.join(f'`{name}`' for name in commands)}: {text}"
    if details["new_readers"] == "breaks" and not details["breaking"]:
        text += " New readers may refuse older output."
    if details.get("allowed_by", "version") != "version":
        text += f" ({_why_allowed(details).rstrip('.')})"
    return f"- {_escaped(text)}"


def _escaped(text: str) -> str:
    """Code spans stay, and all else is shown as typed."""
    parts = _CODE.split(" ".join(text.split()))
    parts[::2] = [_MARKUP.sub(r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts)
