"""Prints a command's result, for people or as one JSON object."""

from __future__ import annotations

import json
import os
import re
import sys

import click

from envelopegen.cli.annotations import annotation
from envelopegen.findings import Finding, Result, printable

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
        envelope = {"schema_version": SCHEMA_VERSION, "ok": result.ok}
        text = json.dumps({**envelope, "findings": findings, **result.data}, indent=2)
        # The same JSON, with nothing in it that a CI runner takes for a command.
        click.echo(re.sub(r"##(?=(vso)?\[)", r"#\\u0023", text))
        return
    lines = [] if result.show == "summary only" else list(map(_styled, result.findings))
    if result.show == "annotations too":
        lines += map(annotation, result.findings)
    if result.summary:
        lines += map(printable, result.summary.split("\n"))
    if lines:
        say("\n".join(lines), error=failed)


def say(text: str, *, error: bool = False) -> None:
    """Print for people, in whatever the terminal's encoding can hold."""
    encoding = (sys.stderr if error else sys.stdout).encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    click.echo(text, err=error, color=False if os.environ.get("NO_COLOR") else None)


def _styled(finding: Finding) -> str:
    """One line, and under it its explanation or the diff of a file."""
    label = f"{finding.severity}[{finding.rule}]"
    text = str(finding).replace(
        label, click.style(label, _COLOURS[finding.severity], bold=True), 1
    )
    for line in finding.explanation:
        text += "\n    " + printable(line)
    for line in finding.details.get("diff", "").splitlines():
        text += "\n    " + click.style(printable(line), _COLOURS.get(line[:1]))
    return text
