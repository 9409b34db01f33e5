"""A model with aliases prints its keys in two ways, and nothing says which a tool uses.

`model_dump_json()` prints the fields' names, and with `by_alias=True` their aliases.
"""

from __future__ import annotations

import json
import re
from typing import Any

from envelopegen.contract.graphs import reachable

_REFERENCE = re.compile(r'(?<="#/\$defs/)[^"]+(?=")')


def with_both_spellings(
    by_alias: dict[str, Any], by_name: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """All the definitions, and the name of the twin of each one that prints in two ways."""
    users: dict[str, list[str]] = {}
    for name, body in by_name.items():
        for used in _REFERENCE.findall(json.dumps(body)):
            users.setdefault(used, []).append(name)
    differing = [name for name, body in by_name.items() if body != by_alias.get(name)]
    twins = {}
    for name in reachable(differing, lambda name: users.get(name, ())):
        twins[name] = f"{name}ByName"
        while twins[name] in by_alias:
            twins[name] += "_"
    definitions = dict(by_alias)
    for name, twin in twins.items():
        text = _REFERENCE.sub(
            lambda m: twins.get(m[0], m[0]), json.dumps(by_name[name])
        )
        definitions[twin] = json.loads(text)
    return dict(sorted(definitions.items())), twins
