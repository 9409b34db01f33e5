"""envelopegen import"""

from __future__ import annotations

from typing import Any

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("import")
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@options.contract_name
@options.contract_folder
@click.option("--check", is_flag=True, help="Write nothing, and report any drift.")
@click.option("--force", is_flag=True, help="Replace shapes that were edited by hand.")
@options.json
def command(**given: Any) -> Result:
    """Make shapes from a Python tool's dataclasses, TypedDicts or pydantic models.

    A MODEL is package.module:Class or file.py:Class. Its module is imported, and so run.

    \b
    Example:
      envelopegen import tally.report:Counted --name tally
    """
    from envelopegen.learn.from_python.importing import import_models

    return import_models(**given)
