"""envelopegen init"""

from __future__ import annotations

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("init")
@click.option("--name", metavar="NAME", help="The tool's name. [default: the folder's]")
@click.option(
    "--install-from",
    metavar="WHERE",
    help="The git URL or path that CI installs envelopegen from. "
    "[default: where this copy came from]",
)
@options.json
def command(name: str | None, install_from: str | None) -> Result:
    """Start a project: a small working contract, the settings and a CI workflow.

    No file that exists is changed.

    \b
    Example:
      envelopegen init --name tally && envelopegen generate
    """
    from envelopegen.learn.init import init

    return init(name, install_from)
