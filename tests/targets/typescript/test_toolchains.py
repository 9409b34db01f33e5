"""A vendored package in the projects that people have, with the settings that those start with."""

import functools
import http.server
import shutil
import sys
import threading
from pathlib import Path

import pytest
from tests.targets.typescript import engines
from tests.targets.typescript.test_consumers import COUNT, WATCH

pytestmark = pytest.mark.slow

USE = """
const read = tool.count.parse('{"n": 1}', { exitCode: 0 });
// @ts-expect-error: the types are known, and are not `any`
read.absent;
runner.run([], { signal: new AbortController().signal }).then((ran) => {
  if (ran.outcome === "counted") console.log(read.outcome, ran.value.n);
});
"""
IMPORTS = {
    "module": """
import * as tool from "./tool_output/index.js";
import * as runner from "./tool_output/count.node.js";
""",
    "commonjs": """
import tool = require("./tool_output/index.js");
import runner = require("./tool_output/count.node.js");
""",
}
PRINTED = "counted 7\n"
ESLINT_CONFIG = """
import typescript from "typescript-eslint";
export default [
  ...typescript.configs.stylistic,
  { rules: { curly: "error", "no-control-regex": "error" } },
];
"""


@pytest.fixture
def run(project):
    """Vendors a package, and gives a function that runs a tool in the project."""
    program = [sys.executable, "-c", """print('{"n": 7}')"""]
    head = {"format": 1, "name": "tool", "version": 1, "program": program}
    commands = {"count": COUNT, "watch": WATCH}
    project.write("schemas/tool/contract.yaml", head | {"commands": commands})
    assert project.run("vendor", "schemas/tool", "--target", "typescript").status == 0

    def output_of(tool, *args):
        engines.require(tool)
        return engines.run(tool, *args, cwd=project.root)

    return output_of


@pytest.fixture
def linters():
    """The `node_modules` that has ESLint, Prettier and the oldest tsc that is supported."""
    engines.require("eslint")
    return Path(shutil.which("eslint")).parent.parent


@pytest.mark.parametrize("kind", IMPORTS)
def test_a_default_project_builds_after_its_linters_have_run(
    project, run, linters, kind
):
    (project.root / "node_modules").symlink_to(linters)
    project.write("package.json", {"type": kind})
    project.write("eslint.config.mjs", ESLINT_CONFIG)
    project.write(".prettierrc.json", {"useTabs": True, "singleQuote": True})
    project.write("app.ts", IMPORTS[kind] + USE)
    assert project.run("generate", "--target", "typescript").status == 0

    run("eslint", "--fix", "--max-warnings=0", ".", "tool_output/count.d.ts")
    # With `--config`, the folder's own settings are not read, as in ESLint 9.
    run("eslint", "--fix", "--max-warnings=0", "--config", "eslint.config.mjs", ".")
    run("prettier", "--write", ".")
    assert "'counted'" in project.read("app.ts")
    assert project.run("vendor", "--check").status == 0
    assert project.run("check", "--target", "typescript").status == 0

    run("tsc", "--init")
    run("tsc", "--skipLibCheck", "false")
    assert run("node20", "app.js") == run("node", "app.js") == PRINTED


def test_the_oldest_tsc_builds_its_default_project(project, run, linters):
    project.write("app.ts", IMPORTS["module"] + USE)  # it writes CommonJS
    tsc = linters / "typescript/bin/tsc"
    run("node", tsc, "--init")
    run("node", tsc, "--skipLibCheck", "false")
    assert run("node20", "app.js") == PRINTED


def test_the_types_need_no_globals_of_node_or_a_browser(project, run):
    files = project.root.glob("tool_output/*.d.ts")
    engines.compile_strictly("--lib", "es2022", *files, for_node=False)


def test_deno_finds_the_types_and_leaves_the_folder_alone(project, run):
    project.write("app.ts", IMPORTS["module"] + USE)
    run("deno", "lint", "tool_output")
    run("deno", "fmt", "--check", "tool_output")
    assert run("deno", "run", "--check", "--allow-all", "app.ts") == PRINTED


def test_it_can_be_published_in_an_npm_package(project, run):
    manifest = {"name": "wrapper", "version": "1.0.0", "files": ["tool_output"]}
    project.write("package.json", manifest)
    archive = run("npm", "pack", "--silent").strip()
    project.write("user/package.json", {"type": "module"})
    run("npm", "install", "--offline", "--no-audit", "--prefix", "user", f"./{archive}")
    app = project.write(
        "user/app.ts", IMPORTS["module"].replace("./", "wrapper/") + USE
    )
    run("tsc", "--strict", "--module", "nodenext", app)
    assert run("node20", "user/app.js") == run("bun", "user/app.js") == PRINTED


def test_a_browser_loads_the_modules_with_no_build(project, run):
    page = project.write(
        "page.html",
        """
        <script type="module">
          import { count } from "./tool_output/index.js";
          document.title = count.parse('{"n": 41}', { exitCode: 0 }).value.n;
        </script>
        """,
    )
    files = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=project.root
    )
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/page.html"
        try:
            assert "<title>41</title>" in engines.shown_in_browser(page, address)
        finally:
            server.shutdown()
