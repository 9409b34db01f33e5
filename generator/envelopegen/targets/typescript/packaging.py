"""Makes a package of the modules: adds the runtime, and what other tools need to be told."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path, PurePosixPath

from envelopegen.contract.graphs import reachable
from envelopegen.targets.python.runtime_files import GITATTRIBUTES

_RUNTIME = Path(__file__).with_name("runtime")
_IMPORT_OF_RUNTIME = re.compile(r' from "\./_runtime/(\w+\.js)";$', re.MULTILINE)
_IMPORT_IN_RUNTIME = re.compile(r' from "\./(\w+\.js)";$', re.MULTILINE)


def packaged(modules: dict[str, str]) -> dict[str, str]:
    """Every file of the package, by its path in the folder."""
    imported = _IMPORT_OF_RUNTIME.findall("".join(modules.values()))
    needed = reachable(imported, lambda name: _IMPORT_IN_RUNTIME.findall(_read(name)))
    runtime = {f"_runtime/{name}": _read(name) for name in sorted(needed)}
    scripts = modules | runtime | {"_runtime/public.d.ts": _read("public.d.ts")}
    return {
        ".gitattributes": GITATTRIBUTES,
        "package.json": '{\n  "type": "module"\n}\n',
        **{name: _directives(name, scripts) + text for name, text in scripts.items()},
    }


def _directives(name: str, scripts: dict[str, str]) -> str:
    lines = ["/* eslint-disable */"]
    if name.endswith(".js"):
        lines.append("// @ts-nocheck")
    declarations = PurePosixPath(name).with_suffix(".d.ts")
    if str(declarations) in scripts:
        # Deno does not look beside a module for its types.
        lines.append(f'// @ts-self-types="./{declarations.name}"')
    return "".join(f"{line}\n" for line in lines)


@cache
def _read(name: str) -> str:
    return (_RUNTIME / name).read_text("utf-8")
