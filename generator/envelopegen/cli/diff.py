"""envelopegen diff"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@dataclass(frozen=True)
class _Text(Result):
    """Only its summary is printed, but it exits as its findings would have."""

    passed: bool = True

    @property
    def ok(self) -> bool:
        return self.passed


@click.command("diff")
@click.argument("sources", metavar="OLD NEW | [SOURCE]...", nargs=-1, type=options.PATH)
@click.option(
    "--against", metavar="GITREF", help="Compare the sources with their state at a ref."
)
@click.option("--github", is_flag=True, help="Print GitHub annotations too.")
@click.option("--markdown", is_flag=True, help="Print a section for release notes.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    sources: tuple[Path, ...],
    against: str | None,
    github: bool,
    markdown: bool,
    as_json: bool,
) -> Result:
    """Say which changes to a contract break whom, with output that proves it.

    A break fails unless the major version rose (under 1.0, the minor), it is waived, or
    its command is unstable.

    \b
    Examples:
      envelopegen diff --against origin/main
      envelopegen diff old/tally.json new/tally.json
    """
    if against is None and len(sources) != 2:
        raise click.UsageError("Give OLD and NEW, or --against GITREF.")
    if as_json + github + markdown > 1:
        raise click.UsageError("Give only one of --json, --github and --markdown.")
    from envelopegen.cli.annotations import github_annotations
    from envelopegen.diff import diff_contracts, layout
    from envelopegen.generation import without_collection
    from envelopegen.settings import load_settings
    from envelopegen.sources import load_contracts

    settings = load_settings()
    with without_collection():
        if against is None:
            old, new = (load_contracts([source], settings)[0] for source in sources)
            result = diff_contracts(old, new)
        else:
            from envelopegen.diff.history import diff_against

            result = diff_against(against, sources, settings)
    if as_json:
        return result
    if markdown:
        return _Text(summary=layout.release_notes(result), passed=result.ok)
    findings = [layout.explained(finding) for finding in result.findings]
    annotations = github_annotations(findings) if github else ""
    summary = "\n".join(filter(None, (annotations, result.summary)))
    return replace(result, findings=findings, summary=summary)
