import json
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from envelopegen.workflows.watch import watch

OUTPUT = "generated/jsonschema/tool/tool.json"


@pytest.fixture
def runs(project, monkeypatch):
    """A watch that raises, where a real one would wait for ever."""
    pauses = count()

    def pause(seconds):
        if next(pauses) > 50:
            raise TimeoutError

    monkeypatch.setattr(time, "sleep", pause)
    project.write("tool.json", {"$ref": "parts/a.json"})
    project.write("parts/a.json", {"type": "string"})
    return watch([Path("tool.json")], None, ["jsonschema"], True)


def test_a_referenced_file_is_followed_through_a_fault(project, runs):
    assert next(runs).ok
    project.write("parts/a.json", "{")
    assert not next(runs).ok
    project.write("parts/a.json", {"$ref": "b.json"})
    assert [finding.rule for finding in next(runs).findings] == ["dangling-ref"]
    project.write("parts/b.json", {"type": "boolean"})
    assert next(runs).ok
    assert "boolean" in project.read(OUTPUT)


def test_its_own_writes_start_no_run(runs):
    next(runs)
    with pytest.raises(TimeoutError):
        next(runs)


def test_new_settings_take_effect(project, runs):
    next(runs)
    project.write("envelopegen.toml", 'out = "other"\n')
    assert next(runs).data["written"] == ["other/jsonschema/tool/tool.json"]


def test_force_does_not_reach_later_edits(project, runs):
    next(runs)
    project.write(OUTPUT, project.read(OUTPUT) + "mine")
    project.write("parts/a.json", {"type": "null"})
    assert not next(runs).ok
    assert project.read(OUTPUT).endswith("mine")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_with_one_object(project):
    project.write("tool.json", {})
    # A test that runs in the background inherits a SIGINT that is ignored.
    script = (
        "import signal, runpy; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "runpy.run_module('envelopegen')"
    )
    words = "generate tool.json --target jsonschema --watch --json"
    with subprocess.Popen(
        [sys.executable, "-c", script, *words.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert any(line.startswith("Watching") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.read())["written"] == [OUTPUT]
    assert process.returncode == 0
