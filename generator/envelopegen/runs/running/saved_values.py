"""The values that setup steps save from their output, for later arguments and variables."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from envelopegen.contract.invariants import rules
from envelopegen.runs.running.processes import RunFailed
from envelopegen.runtime import spell
from envelopegen.runtime.concatenated import Concatenated


def saved_from(stdout: bytes, paths: Mapping[str, str], subject: str) -> dict[str, str]:
    """Each path is tried on every JSON value of the output, and its last result counts."""
    pieces = Concatenated(prose=True).whole(stdout.decode(errors="replace"))
    values = [value for value, _, _ in pieces if isinstance(value, dict | list)]
    saved = {}
    for name, path in paths.items():
        results = (rules.result_of(rules.parsed(path), value) for value in values[::-1])
        found = next((r for r in results if isinstance(r, str | int | float)), None)
        if found is None:
            message = (
                f"{subject} printed no string, number or boolean at {spell(path)}."
            )
            raise RunFailed("setup-failed", message)
        saved[name] = found if isinstance(found, str) else json.dumps(found)
    return saved


def filled_in(word: str, saved: Mapping[str, str]) -> str:
    """A `${name}` that no step has saved stays as it is."""
    return re.sub(r"\$\{(\w+)\}", lambda match: saved.get(match[1], match[0]), word)
