"""A scenario at the top of a contract is one of each command."""

import json
import subprocess
import sys

import pytest

PROGRAM = """
import json, sys
with open(LOG, "a") as log:
    print(*sys.argv[1:], file=log)
if "--bad" not in sys.argv:
    print("[]")
elif sys.argv[1] in SILENT:
    sys.exit(2)
else:
    print(json.dumps({"error": "usage"}))
    sys.exit(EXITS.get(sys.argv[1], 2))
"""
PATH = "schemas/tool/contract.yaml"
LISTED = {"outcomes": {"listed": {"exit": 0, "schema": {"type": "array"}}}}
ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {"error": {"type": "string"}},
}


def write_program(project, silent=(), **exits):
    log = str(project.root / "log")
    project.write(
        "tool.py", f"LOG, SILENT, EXITS = {log!r}, {silent}, {exits}{PROGRAM}"
    )


def write_contract(project, **commands):
    usual = {name: LISTED | {"args": [name, "--json"]} for name in ("ls", "du")}
    project.write("envelopegen.toml", 'targets = ["python", "tests"]')
    contract = {
        "format": 1,
        "name": "tool",
        "version": 1,
        "program": [sys.executable, "-S", "tool.py"],
        "outcomes": {"usage": {"exit": 2, "schema": ERROR}},
        "scenarios": {"bad": {"args": ["--bad"], "outcome": "usage", "exit": 2}},
        "groups": {"risky": {"shared_scenarios": []}},
        "commands": usual | commands,
    }
    project.write(PATH, json.dumps(contract, indent=2))


def started(project):
    return sorted(set(project.read("log").splitlines()))


def test_verify_tries_it_on_each_command_that_is_not_left_out(project):
    write_program(project, silent=["du"])
    write_contract(
        project,
        rm=LISTED | {"args": ["rm"], "shared_scenarios": []},
        gc=LISTED | {"args": ["gc"], "group": "risky"},
        mv=LISTED | {"args": ["mv"], "group": "risky", "shared_scenarios": ["bad"]},
        cp=LISTED | {"scenarios": {"bad": {"args": ["cp", "a", "--bad"]}}},
    )
    run = project.run("verify", "--json")
    statuses = {case["command"]: case["status"] for case in run.json["cases"]}
    assert statuses == {"ls": "passed", "du": "failed", "mv": "passed", "cp": "passed"}
    lines = ["cp a --bad", "du --json --bad", "ls --json --bad", "mv --bad"]
    assert started(project) == lines


def test_record_saves_a_capture_for_each_command(project):
    write_program(project)
    write_contract(project)
    assert project.run("record").status == 0
    for name in "ls", "du":
        capture = json.loads(project.read(f"schemas/tool/captures/{name}-bad.json"))
        assert capture["argv"][-3:] == [name, "--json", "--bad"]


@pytest.mark.slow
def test_the_generated_tests_run_it(project):
    write_program(project, silent=["du"])
    write_contract(project)
    assert project.run("generate").status == 0
    argv = [sys.executable, "-m", "pytest", "-q", "generated/tests", "-k", "bad_live"]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    assert "1 failed, 1 passed" in done.stdout and "test_du_bad_live" in done.stdout


def test_update_changes_it_only_if_every_command_has_moved(project):
    write_program(project)
    write_contract(project)
    assert project.run("update").status == 0
    before = project.read(PATH)
    write_program(project, ls=64)
    run = project.run("update", "--json")
    assert (run.status, run.rules) == (1, ["wrong-exit"])
    assert project.read(PATH) == before
    write_program(project, ls=64, du=64)
    assert "changed-scenario" in project.run("update", "--json").rules
    assert project.run("verify").status == 0


def test_a_command_that_infer_adds_is_left_out(project):
    write_program(project)
    write_contract(project)
    argv = [sys.executable, "-S", "tool.py", "wipe", "--json"]
    capture = {"command": "wipe", "argv": argv, "exit": 0, "stdout": "[]"}
    project.write("schemas/tool/captures/wipe.json", capture)
    run = project.run("infer", "schemas/tool/captures", "--name", "tool")
    assert run.status == 0 and "shared_scenarios" in run.output
    assert project.run("verify").status == 0
    assert started(project) == ["du --json --bad", "ls --json --bad"]


def test_it_is_not_copied_downstream(project):
    write_contract(project, mv=LISTED | {"args": ["mv"], "shared_scenarios": ["bad"]})
    assert project.run("vendor", "schemas/tool", "--out", "app/models").status == 0
    for path in (project.root / "app").rglob("*.json"):
        assert "scenarios" not in path.read_text()
    assert project.run("release", "1").status == 0 == project.run("release", "2").status
    assert "--bad" not in project.read("schemas/tool/releases/latest.json")


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({}, '"mv" has no "args"'),
        ({"args": ["mv"], "shared": []}, '"mv" has no outcome "usage"'),
        ({"args": ["mv"], "shared_scenarios": ["bda"]}, 'no shared scenario "bda"'),
    ],
)
def test_a_command_that_it_does_not_suit_is_refused(project, entry, words):
    write_contract(project, mv=LISTED | entry)
    run = project.run("verify")
    assert run.status == 2 and words in run.output
