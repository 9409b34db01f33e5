"""envelopegen site"""

from __future__ import annotations

from pathlib import Path

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("site")
@options.sources
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="Put the site in DIR/site."
)
@click.option(
    "--site",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="The folder of the site. [default: site]",
)
@click.option("--force", is_flag=True, help="Replace files that are in the way.")
@options.json
def command(
    sources: tuple[Path, ...], out: Path | None, folder: Path | None, force: bool
) -> Result:
    """Build the HTML site, with search, every language and the JSON Schemas.

    It needs no network, works under any path, and leaves other files in its folder alone.

    \b
    Example:
      envelopegen site --site public
    """
    from envelopegen.workflows.site.build import build_site

    return build_site(sources, folder or (out and out / "site"), force)
