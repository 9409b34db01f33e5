"""The arguments and options that several commands take."""

from __future__ import annotations

from pathlib import Path

import click

PATH = click.Path(path_type=Path)


def _complete_target(
    ctx: click.Context, param: click.Parameter, typed: str
) -> list[str]:
    from envelopegen.settings import BUILT_IN

    return [target for target in BUILT_IN if target.startswith(typed)]


sources = click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=PATH)
out = click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    help="The folder of the outputs. [default: generated]",
)
targets = click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="NAME",
    shell_complete=_complete_target,
    help="Only this target: python, docs, tests, jsonschema, pydantic, typeddict or the "
    "project's own. Repeat it for more.",
)
# `main` looks for this itself, since even a usage error must be reported as JSON.
json = click.option(
    "--json", is_flag=True, expose_value=False, help="Print one JSON object."
)
