"""Finding the project from a subfolder or in a monorepo, and showing progress."""

import os
import select
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
import yaml
from tests.waiting import PATIENCE


@pytest.fixture
def monorepo(project):
    subprocess.run(["git", "init", "-q"], check=True)
    Path("packages/t/src").mkdir(parents=True)
    assert project.run("-C", "packages/t", "init").status == 0
    assert project.run("generate", "-C", "packages/t").status == 0
    return project


def test_the_workflow_is_at_the_top_and_runs_in_the_project(monorepo):
    workflow = yaml.safe_load(
        monorepo.read(".github/workflows/envelopegen-packages-t.yml")
    )
    assert (
        workflow["jobs"]["contract"]["defaults"]["run"]["working-directory"]
        == "packages/t"
    )


@pytest.mark.parametrize(
    "folder, words",
    [
        ("packages/t/src", []),
        ("packages/t/schemas/t", ["."]),
        (".", ["packages/t/schemas/t"]),
        (".", []),
    ],
)
def test_the_settings_are_found(monorepo, folder, words):
    with chdir(folder):
        assert monorepo.run("check", *words).status == 0
        assert monorepo.run("verify", *words).status == 0


def test_several_projects_need_a_choice(monorepo):
    monorepo.write("packages/u/pyproject.toml", "[tool.envelopegen]\n")
    assert "-C: packages/t, packages/u." in monorepo.run("check").output
    assert monorepo.run("check", "-C", "packages/t").status == 0


def test_the_search_stops_at_the_top_of_a_repository(monorepo):
    subprocess.run(["git", "init", "-q", "packages/t/src"], check=True)
    assert monorepo.run("-C", "packages/t/src", "check", "--json").rules == [
        "no-sources"
    ]


def test_annotations_have_paths_from_the_top(monorepo):
    monorepo.write(
        "packages/t/schemas/t/captures/status.json",
        {"command": "status", "exit": 0, "stdout": "{}"},
    )
    run = monorepo.run("-C", "packages/t", "verify", "--github")
    assert "::error file=packages/t/schemas/t/contract.yaml," in run.stdout


def test_long_work_shows_progress_on_a_terminal_and_clears_it(project):
    pty = pytest.importorskip("pty")
    slow = {
        "outcomes": {"none": {"stdout": "empty"}},
        "scenarios": {
            "slow": {"args": [str(project.root / "seen")], "timeout": PATIENCE}
        },
    }
    contract = {
        "format": 1,
        "name": "t",
        "version": 1,
        "program": ["sh", "-c", 'until [ -e "$0" ]; do sleep 0.02; done'],
        "commands": {"c": slow},
    }
    project.write("schemas/t/contract.yaml", contract)
    screen, terminal = pty.openpty()
    argv = [sys.executable, "-m", "envelopegen", "verify"]
    shown = b""
    with subprocess.Popen(argv, stderr=terminal) as process:
        while b"Running scenarios: 0 of 1" not in shown:
            assert select.select([screen], [], [], PATIENCE)[0], shown
            shown += os.read(screen, 4096)
        project.write("seen", "")
    os.write(terminal, b"end")
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert process.returncode == 0 and shown.endswith(b"   \rend")
