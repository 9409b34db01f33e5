"""Runs and compiles generated TypeScript. Each function starts one process for many cases."""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ENGINES = {
    "node": ["node", "--no-warnings"],
    "node20": ["node20"],
    "deno": ["deno", "run", "--allow-all"],
    "bun": ["bun", "run"],
}
STRICTEST = """
    --noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess
    --noPropertyAccessFromIndexSignature --noImplicitReturns
    --noUnusedLocals --noUnusedParameters --noFallthroughCasesInSwitch --erasableSyntaxOnly
    --verbatimModuleSyntax --target es2022 --module preserve
"""


@functools.cache
def _has(tool):
    if tool == "node" and shutil.which("node"):
        argv = ["node", "-p", "Boolean(process.features.typescript)"]
        return subprocess.check_output(argv, text=True).strip() == "true"
    return bool(shutil.which(tool))


def require(tool):
    if not _has(tool) and not os.environ.get("ENVELOPEGEN_REQUIRE_TOOLS"):
        pytest.skip("needs Node 22.18 or later" if tool == "node" else f"needs {tool}")


def run(*argv, cwd=None):
    done = subprocess.run(
        argv, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300, check=False
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[:5000]
    return done.stdout


def read_runs(runs, engine="node", flags=()):
    """Each run has `package`, `stdout` and the options of `parse`. Bytes may stand for text.

    With `chunkSize` it goes through `stream`. A result has `read` or `error`.
    """
    require(engine)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "runs.json")
        path.write_text(
            json.dumps(runs, default=lambda v: [*v] if type(v) is bytes else str(v))
        )
        run(*ENGINES[engine], *flags, Path(__file__).with_name("driver.mjs"), path)
        return json.loads(Path(f"{path}.results").read_bytes())


def read_both_ways(runs):
    """The fast path, and the interpreter alone, must give the same results."""
    results = read_runs(runs)
    assert read_runs(runs, flags=["--disallow-code-generation-from-strings"]) == results
    return results


def run_script(path):
    """What a script prints, as JSON."""
    require("node")
    return json.loads(run(*ENGINES["node"], path, cwd=path.parent))


def compile_strictly(*files, for_node=True):
    """Without `for_node`, only a browser's globals are declared."""
    require("tsc")
    types = []
    if for_node:
        packages = Path(shutil.which("tsc")).parent.parent
        types = ["--types", "node", "--typeRoots", packages / "@types"]
    with tempfile.TemporaryDirectory() as empty:
        run("tsc", *STRICTEST.split(), *types, *files, cwd=empty)


def check_javascript(*files):
    """Holds the files to the types in their JSDoc."""
    compile_strictly("--allowJs", "--checkJs", *files)


def bundled(path):
    require("esbuild")
    return run("esbuild", "--bundle", "--minify-whitespace", "--log-level=error", path)


def shown_in_browser(page, address=None):
    """A page's HTML, once its scripts have run."""
    require("chromium")
    options = ["--headless", "--disable-gpu", "--disable-background-networking"]
    options += ["--disable-component-update", "--no-first-run", "--dump-dom"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")
    profile = f"--user-data-dir={page.parent / 'profile'}"
    return run("chromium", *options, profile, address or page.as_uri())


def in_common_words(message):
    """JavaScript spells options differently, and has no 1.0 that differs from 1."""
    message = message.replace("strict=False", "strict: false")
    return re.sub(r"(?<=\d)\.0\b", "", message.replace("exit_code", "exitCode"))
