"""envelopegen record"""

from __future__ import annotations

from typing import Any

import click

from envelopegen.cli import options
from envelopegen.findings import Result


class _WithCommandLine(click.Command):
    """Keeps what follows `--` apart from the sources."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        if cut == len(args) - 1:
            ctx.fail("Give a command line after --.")
        argv = args[cut + 1 :]
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["argv"] = argv
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PROGRAM [ARG]...]"]


@click.command("record", cls=_WithCommandLine)
@options.sources
@options.commands
@options.scenarios
@options.programs
@options.jobs
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="The folder of the captures. [default: the contract's captures/]",
)
@click.option("--name", metavar="NAME", help="A name for a command line's capture.")
@click.option(
    "--file",
    "files",
    multiple=True,
    metavar="NAME",
    help="With no contract yet: a file that the program writes, and no argument names.",
)
@options.timeout
@click.option(
    "--mask",
    "mask_keys",
    multiple=True,
    metavar="KEY",
    help="Hide the value of each key of this name. Repeat it for more.",
)
@options.mask_text
@click.option(
    "--keep",
    "keep_keys",
    multiple=True,
    metavar="KEY",
    help="Save the value of each key of this name as printed. Repeat it for more.",
)
@click.option(
    "--force",
    is_flag=True,
    help="Replace a capture even with a faulty run, or another command line or outcome.",
)
@options.json
def command(**given: Any) -> Result:
    """Save runs of the program as captures: its scenarios, or the command line after --.

    Secrets, e-mail addresses and your paths, user name and host name are replaced. A
    capture is left alone if only values marked x-varies have changed.

    \b
    Examples:
      envelopegen record schemas/tally
      envelopegen record --command count --name big -- tally count --json big.txt
    """
    from envelopegen.runs.record.recording import Request, record

    if given["argv"] and (given["scenarios"] or given["programs"]):
        raise click.UsageError("A command line takes no --scenario or --program.")
    if given["name"] and not given["argv"]:
        raise click.UsageError("--name is for a command line, given after --.")
    return record(Request(**given))
