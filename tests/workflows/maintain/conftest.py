import json
import os
import sys

import pytest

PROGRAM = f"""#!{sys.executable} -S
import json, os, sys, time
def say(value, file=sys.stdout): print(json.dumps(value), file=file)
"""
FIRST = """
if not os.path.exists(sys.argv[-1]): sys.exit("no such file")
say({"lines": 2, "old": True})
"""


class Tally:
    """A tool on PATH, with a contract that is drafted from a good run and a bad one."""

    def __init__(self, project, folder):
        self.project, self._path = project, folder / "tally"

    def becomes(self, body):
        self._path.write_text(PROGRAM + body)
        self._path.chmod(0o755)

    def record(self, name, *args):
        where = "--command", "count", "--name", name, "--out", "schemas/tally/captures"
        self.succeed("record", *where, "--", "tally", "count", "--json", *args)

    def succeed(self, *args):
        run = self.project.run(*args)
        assert run.status == 0, run.output
        return run

    def files(self):
        paths = self.project.root.rglob("*")
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def capture(self, name):
        return json.loads(
            self.project.read(f"schemas/tally/captures/count-{name}.json")
        )


@pytest.fixture
def undrafted(project, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    project.write("envelopegen.toml", 'targets = ["docs"]')
    project.write("notes.txt", "a\nb\n")
    tool = Tally(project, folder)
    tool.becomes(FIRST)
    return tool


@pytest.fixture
def tally(undrafted):
    undrafted.record("good", "notes.txt")
    undrafted.record("missing", "nothing.txt")
    undrafted.succeed(
        "infer", "schemas/tally/captures", "--name", "tally", "--scenarios"
    )
    return undrafted
