"""envelopegen infer"""

from __future__ import annotations

from typing import Any

import click

from envelopegen.cli import consent, options
from envelopegen.findings import Result


@click.command("infer")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=options.PATH)
@options.contract_name
@options.contract_folder
@click.option("--command", metavar="NAME", help="The command that printed plain files.")
@click.option("--exit", type=int, metavar="N", help="The exit status of plain files.")
@click.option(
    "--framing",
    type=click.Choice(["document", "ndjson", "concatenated"]),
    help="For a stream whose runs each printed one line. [default: as found]",
)
@click.option(
    "--values", is_flag=True, help="Copy examples and sets of strings into the draft."
)
@consent.option
@options.dry_run
@options.json
def command(scenarios: bool, **given: Any) -> Result:
    """Draft a contract from a tool's real output.

    A PATH is a capture, a file of JSON or NDJSON output, a folder of them, or - for
    stdin. If the contract exists, only what the output adds is written into it.

    \b
    Example:
      tally count --json a.txt | envelopegen infer - --name tally --command count
    """
    from envelopegen.learn.infer.inference import infer

    return infer(consent=consent.given(scenarios, given["dry_run"]), **given)
