"""Makes a package of the modules: adds the runtime, and what other tools need to be told."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path, PurePosixPath

from envelopegen.contract.graphs import reachable
from envelopegen.targets.python.runtime_files import GITATTRIBUTES

_RUNTIME = Path(__file__).with_name("runtime")
_IMPORT_OF_RUNTIME = re.compile(r' from "\./_runtime/(\w+\.js)";$', re.MULTILINE)
_IMPORT_IN_RUNTIME = re.compile(r' from "\./(\w+\.js)";$', re.MULTILINE)

_PACKAGE = {
    "type": "module",
    "sideEffects": False,
    # Prettier takes the nearest settings. These leave alone each file without `@format`,
    # and the parser is named because that of JSON does not look for the pragma.
    "prettier": {"requirePragma": True, "parser": "babel"},
}
# Where ESLint 9 checks types, a file that no tsconfig.json covers is an error.
_TSCONFIG = {
    "compilerOptions": {
        "allowJs": True,
        "module": "nodenext",
        "noEmit": True,
        "strict": True,
    }
}
_BIOME_CONFIG = {"root": False, "files": {"includes": ["!**"]}}
_ESLINT_CONFIG = """\
// ESLint 10 takes the nearest settings. These check nothing. `ignores` would give a warning for
// each file that is named on the command line, as a commit hook names them.
const processor = { preprocess: () => [], postprocess: () => [] };
export default [{ files: ["**/*.{js,ts,json}"], processor }];
"""
_FOR_ALL_FILES = """\
/* eslint-disable */
/* eslint max-lines: ["error", 3] -- It always fails, so the line above is never unused. */
// deno-fmt-ignore-file
// deno-lint-ignore-file
"""


def packaged(modules: dict[str, str]) -> dict[str, str]:
    """Every file of the package, by its path in the folder."""
    imported = _IMPORT_OF_RUNTIME.findall("".join(modules.values()))
    needed = reachable(imported, lambda name: _IMPORT_IN_RUNTIME.findall(_read(name)))
    runtime = {f"_runtime/{name}": _read(name) for name in sorted(needed)}
    scripts = modules | runtime | {"_runtime/public.d.ts": _read("public.d.ts")}
    return {
        ".gitattributes": GITATTRIBUTES,
        "package.json": json.dumps(_PACKAGE, indent=2) + "\n",
        "tsconfig.json": json.dumps(_TSCONFIG, indent=2) + "\n",
        "biome.jsonc": json.dumps(_BIOME_CONFIG, indent=2) + "\n",
        "eslint.config.js": _FOR_ALL_FILES + _ESLINT_CONFIG,
        **{name: _directives(name, scripts) + text for name, text in scripts.items()},
    }


def _directives(name: str, scripts: dict[str, str]) -> str:
    comments = _FOR_ALL_FILES
    if name.endswith(".js"):
        comments += "// @ts-nocheck\n"
    declarations = PurePosixPath(name).with_suffix(".d.ts")
    if str(declarations) in scripts:
        # Deno does not look beside a module for its types.
        comments += f'// @ts-self-types="./{declarations.name}"\n'
    return comments


@cache
def _read(name: str) -> str:
    return (_RUNTIME / name).read_text("utf-8")
