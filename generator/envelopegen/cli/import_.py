"""envelopegen import"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("import")
@click.argument("models", metavar="PAGE.md | MODEL...", nargs=-1, required=True)
@options.contract_name
@options.contract_folder
@click.option("--check", is_flag=True, help="Write nothing, and report any drift.")
@click.option("--force", is_flag=True, help="Replace shapes that were edited by hand.")
@options.json
def command(**given: Any) -> Result:
    """Draft a contract from a Markdown page, or from a Python tool's models.

    A MODEL is a dataclass, TypedDict or pydantic model, as package.module:Class or
    file.py:Class. Its module is imported, and so run.

    \b
    Examples:
      envelopegen import docs/json-output.md --name tally
      envelopegen import tally.report:Counted --name tally
    """
    paths = list(map(Path, given["models"]))
    if any(path.suffix.lower() in (".md", ".mdx", ".markdown") for path in paths):
        from envelopegen.learn.from_page.importing import import_page

        if len(paths) > 1 or given["check"] or given["force"]:
            raise click.UsageError("Import one page, without --check or --force.")
        return import_page(paths[0], given["name"], given["out"])

    from envelopegen.learn.from_python.importing import import_models

    return import_models(**given)
