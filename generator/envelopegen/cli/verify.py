"""envelopegen verify"""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from envelopegen.cli import options
from envelopegen.findings import Result

scenarios = click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="NAME",
    help="Only this scenario, as NAME or COMMAND/NAME. Repeat it for more.",
)
programs = click.option(
    "--program",
    "programs",
    multiple=True,
    metavar="[NAME=]PATH",
    help="Where the contract's program is. Give NAME if there are several.",
)
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Scenarios to run at once. [default: one for each processor, and at least 2]",
)
commands = click.option(
    "--command",
    "commands",
    multiple=True,
    metavar="NAME",
    help="Only this command of the contract. Repeat it for more.",
)


@click.command("verify")
@options.sources
@click.option(
    "--captures",
    multiple=True,
    type=options.PATH,
    metavar="PATH",
    help="Read this capture, or this folder of them, and run nothing. Repeat it for more.",
)
@click.option(
    "--live/--no-live",
    default=None,
    help="Only the scenarios, or only the contracts' own captures. [default: both]",
)
@click.option("--stdin", is_flag=True, help="Check one output, which is piped in.")
@click.option("--exit", type=int, metavar="STATUS", help="That output's exit status.")
@commands
@scenarios
@programs
@jobs
@click.option("--coverage", "list_unseen", is_flag=True, help="List what no run shows.")
@click.option(
    "--min-coverage",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Fail if the runs show less of the contract.",
)
@click.option("--junit", type=options.PATH, metavar="FILE", help="Write JUnit XML too.")
@click.option("--github", is_flag=True, help="Print GitHub annotations too.")
@options.json
def command(stdin: bool, github: bool, junit: Path | None, **given: Any) -> Result:
    """Hold the program, or its recorded runs, to the contract.

    It runs each scenario in a fresh folder, and reads each of the contract's captures.

    \b
    Examples:
      envelopegen verify schemas/tally --program target/debug/tally
      tally count --json a.txt | envelopegen verify --stdin --command count --exit 0
    """
    from envelopegen.verify.verification import Request, verify

    stdin = stdin or given["exit"] is not None
    if stdin and (given["captures"] or given["scenarios"] or given["live"] is not None):
        raise click.UsageError("A piped output goes with no scenario or capture.")
    if stdin and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Pipe the program's output in.")
    if given["scenarios"] and given["live"] is False:
        raise click.UsageError("--no-live runs no scenario.")
    stdout = sys.stdin.buffer if stdin else None
    result = verify(Request(stdout=stdout, junit=junit, **given))
    if github and result.findings:
        from envelopegen.cli.annotations import github_annotations

        annotations = github_annotations(result.findings)
        return replace(result, summary=f"{annotations}\n{result.summary}")
    return result
