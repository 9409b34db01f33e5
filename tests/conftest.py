"""Fixtures that drive envelopegen as its users do: write files, run a command, import."""

import contextlib
import gc
import importlib
import importlib.util
import io
import itertools
import json
import os
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from tests import caches

from envelopegen.cli import main

REPOSITORY = Path(__file__).parent.parent
PYTHON_TARGETS = ["python"]
if importlib.util.find_spec(
    "datamodel_code_generator"
):  # The Windows session lacks it.
    PYTHON_TARGETS += ["pydantic", "typeddict"]
TOLERANCE_HINT = ". Try strict=False to read the rest"
posix_only = pytest.mark.skipif(os.name == "nt", reason="It needs signals or fork.")
_package_numbers = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def shared_work():
    gc.freeze()  # The collector need not look through the collected tests again and again.
    caches.compile_envelopegen()
    with pytest.MonkeyPatch.context() as monkeypatch:
        caches.share_runtime_code(monkeypatch)
        caches.share_template_code(monkeypatch)
        caches.share_fingerprints(monkeypatch)
        yield


def remove_tool_comments(folder):
    """Let black and ruff check the generated files, which tell them not to."""
    for path in Path(folder).rglob("*.py"):
        lines = path.read_text("utf-8").splitlines(keepends=True)
        code = itertools.dropwhile(lambda line: line.startswith("#"), lines)
        path.write_text("".join(code), "utf-8")


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def rules(self):
        """The rule of each finding of a run with --json."""
        return [finding["rule"] for finding in self.json["findings"]]


class Project:
    """A user's project, in the current folder."""

    def __init__(self, root):
        self.root = root
        self._loaded = set()

    def write(self, name, content):
        """Write bytes as they are, text dedented, and anything else as JSON."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def run(self, *args):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main([str(arg) for arg in args])
        assert "Traceback" not in err.getvalue(), err.getvalue()
        return Run(status, out.getvalue(), err.getvalue())

    def load(self, folder):
        """Import a generated package under a name that no other test has used."""
        name = f"models_{next(_package_numbers)}"
        self._loaded.add(name)
        spec = importlib.util.spec_from_file_location(
            name, self.root / folder / "__init__.py"
        )
        package = sys.modules[name] = importlib.util.module_from_spec(spec)
        importlib.invalidate_caches()
        spec.loader.exec_module(package)
        return package

    def unload(self):
        """Thousands of modules would slow each later import and garbage collection."""
        if self._loaded:
            for name in list(sys.modules):
                if name.partition(".")[0] in self._loaded:
                    del sys.modules[name]

    def models(self, schema):
        """Generate and import the package of a bare schema. Its one module is `tool`."""
        return self._generated(self.write("tool.json", json.dumps(schema).encode()))

    def contract(self, text):
        """Generate and import the package of a contract named "tool", given from `commands` on."""
        head = "format: 1\nname: tool\nversion: 1\n"
        return self._generated(
            self.write(
                "schemas/tool/contract.yaml", head + textwrap.dedent(text)
            ).parent
        )

    def _generated(self, source):
        run = self.run("generate", source, "--target", "python")
        assert run.status == 0, run.output
        return self.load("generated/python/tool_output")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project(tmp_path)
    yield project
    project.unload()


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY
