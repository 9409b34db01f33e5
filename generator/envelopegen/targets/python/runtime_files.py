"""The files of the runtime that a package needs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from envelopegen import runtime
from envelopegen.contract.graphs import reachable

GITATTRIBUTES = """\
# GitHub and GitLab fold the runtime away in a pull request, and show the models.
**/_runtime/** linguist-generated gitlab-generated
_runtime.py linguist-generated gitlab-generated
"""
_IMPORT = re.compile(r"^ *from \.(\w*) import (.*)", re.MULTILINE)


def runtime_files(modules: Iterable[str]) -> dict[str, str]:
    """The text of these modules and of all that they import, by file name."""
    needed = reachable(["__init__", *modules], _imported_by)
    return {f"{name}.py": _text(name) for name in sorted(needed)}


@cache
def _text(module: str) -> str:
    return Path(runtime.__file__).with_name(f"{module}.py").read_text("utf-8")


def _imported_by(module: str) -> list[str]:
    found = _IMPORT.findall(_text(module))
    return [name for source, names in found for name in (source or names).split(", ")]
