"""envelopegen generate"""

from __future__ import annotations

from pathlib import Path

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("generate")
@options.sources
@options.out
@options.targets
@click.option("--force", is_flag=True, help="Replace files that were edited by hand.")
@options.json
def command(
    sources: tuple[Path, ...], out: Path | None, targets: tuple[str, ...], force: bool
) -> Result:
    """Write the models, pages, tests and schemas.

    A SOURCE is a folder with a contract.yaml, or a JSON Schema file. With none, the
    sources are schemas/*/.

    \b
    Example:
      envelopegen generate report.schema.json --target python
    """
    from envelopegen.generation import generate

    return generate(sources, out, targets, force)
