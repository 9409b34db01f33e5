"""Prints a command's result, for people or as one JSON object."""

from __future__ import annotations

import json
import os
import sys

import click

from envelopegen.findings import Finding, Result

SCHEMA_VERSION = 1
_COLOURS = {
    "error": "red",
    "warning": "yellow",
    "note": "cyan",
    "+": "green",
    "-": "red",
}


def emit(result: Result, *, as_json: bool, failed: bool = False) -> None:
    if as_json:
        findings = [finding.to_json() for finding in result.findings]
        envelope = {
            "schema_version": SCHEMA_VERSION,
            "ok": result.ok,
            "findings": findings,
        }
        click.echo(json.dumps({**envelope, **result.data}, indent=2))
        return
    lines = [*map(_styled, result.findings), *filter(None, [result.summary])]
    if lines:
        say("\n".join(lines), error=failed)


def say(text: str, *, error: bool = False) -> None:
    """Print for people, in whatever the terminal's encoding can hold."""
    encoding = (sys.stderr if error else sys.stdout).encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    click.echo(text, err=error, color=False if os.environ.get("NO_COLOR") else None)


def _styled(finding: Finding) -> str:
    label = f"{finding.severity}[{finding.rule}]"
    text = str(finding).replace(
        label, click.style(label, _COLOURS[finding.severity], bold=True), 1
    )
    for line in finding.details.get("diff", "").splitlines():
        text += "\n    " + click.style(line, _COLOURS.get(line[:1]))
    return text
