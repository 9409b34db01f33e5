"""Finds out which recorded command lines the user agrees to repeat."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from envelopegen.findings import printable

if TYPE_CHECKING:
    from envelopegen.learn.infer.scenarios import Consent

option = click.option(
    "--scenarios",
    is_flag=True,
    help="Draft a scenario for each recorded command line. verify, update and the "
    "generated tests will run it again. [default: ask at a terminal, or else draft none]",
)


def given(scenarios: bool, dry_run: bool) -> Consent:
    from envelopegen.learn.infer.scenarios import Consent

    streams = sys.stdin, sys.stdout, sys.stderr
    is_terminal = all(stream and stream.isatty() for stream in streams)
    as_json = click.get_current_context().obj["json"]
    may_ask = is_terminal and not (as_json or dry_run)
    return Consent(to_all=scenarios, ask=_ask if may_ask else None)


def _ask(line: str) -> bool:
    question = "Run this again in every verify, update and test run?"
    return click.confirm(f"  {printable(line)}\n{question}", default=False, err=True)
