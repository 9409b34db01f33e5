"""The files of the runtime that a package needs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from envelopegen.contract.graphs import reachable

_FOLDER = Path(__file__).with_name("runtime")
_IMPORT = re.compile(r' from "\./(\w+)\.ts";$', re.MULTILINE)


def runtime_files(modules: Iterable[str]) -> dict[str, str]:
    """The text of these modules and of all that they import, by file name."""
    needed = reachable(list(modules), lambda name: _IMPORT.findall(_text(name)))
    return {
        f"{name}.ts": f"/* eslint-disable */\n{_text(name)}" for name in sorted(needed)
    }


@cache
def _text(module: str) -> str:
    return (_FOLDER / f"{module}.ts").read_text("utf-8")
