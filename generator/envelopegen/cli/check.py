"""envelopegen check"""

from __future__ import annotations

from pathlib import Path

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("check")
@options.sources
@options.out
@options.targets
@click.option(
    "--descriptions",
    is_flag=True,
    help="Also fail on each command, outcome and key that has no description.",
)
@options.json
def command(
    sources: tuple[Path, ...],
    out: Path | None,
    targets: tuple[str, ...],
    descriptions: bool,
) -> Result:
    """Report every output that has drifted from its contract, and write nothing.

    It also fails on a missing or stale translation, and on all that generate warns of.

    \b
    Example:
      envelopegen check schemas/tally
    """
    from envelopegen.workflows.generation import check

    return check(sources, out, targets, descriptions=descriptions)
