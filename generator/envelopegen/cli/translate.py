"""envelopegen translate"""

from __future__ import annotations

from pathlib import Path

import click

from envelopegen.cli import options
from envelopegen.findings import Result


@click.command("translate")
@options.sources
@options.json
def command(sources: tuple[Path, ...]) -> Result:
    """Bring the .po files up to date with the contract, and show the share done.

    Each of a contract's languages has a file in its locales folder. New texts are added,
    a changed text keeps its translation and is marked fuzzy, and nothing is thrown away.

    \b
    Example:
      envelopegen translate schemas/tally
    """
    from envelopegen.targets.translations.update import translate

    return translate(sources)
