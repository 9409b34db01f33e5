import json
import runpy
import subprocess

import pytest

from envelopegen.testing import assert_output

OUTCOMES = {
    "done": {"exit": 0, "schema": {"type": "object"}},
    "usage": {"exit": "nonzero", "stdout": "empty"},
    "refused": {"exit": "nonzero", "stdout": "text"},
}
CAPTURE = "schemas/tool/captures/go-plain.json"
KILL = "os.kill(os.getpid(), 9)"


def generated_tests(project):
    targets = "--target=python", "--target=jsonschema", "--target=tests"
    assert project.run("generate", *targets).status == 0
    return runpy.run_path("generated/tests/test_tool_contract.py")


@pytest.mark.parametrize(
    ("script", "scenario", "rules"),
    [
        ("sys.exit(2)", {}, ["no-result"]),
        ("print('usage'); sys.exit(2)", {}, ["no-result"]),
        ("sys.exit(2)", {"outcome": "usage"}, []),
        ("sys.exit(2)", {"exit": 2}, []),
        ("sys.exit(2)", {"outcome": "done", "violates": "Prose."}, ["no-result"]),
        (KILL, {"outcome": "usage"}, ["wrong-exit"]),
        (KILL, {"violates": "Prose."}, ["no-result"]),
        (KILL, {"violates": "It crashes.", "exit": -9}, []),
    ],
)
def test_a_run_with_no_result_passes_only_if_it_is_meant(tool, script, scenario, rules):
    project = tool(script, outcomes=OUTCOMES, scenarios={"plain": scenario})
    for command in "verify", "record":
        run = project.run(command, "--json")
        errors = [f["rule"] for f in run.json["findings"] if f["severity"] == "error"]
        assert errors == rules


def test_a_dead_program_fails_its_test_and_leaves_its_capture(tool):
    project = tool("print({})", outcomes=OUTCOMES)
    project.run("record")
    live = generated_tests(project)["test_go_plain_live"]
    live()
    tool("sys.exit(2)", outcomes=OUTCOMES)
    with pytest.raises(AssertionError, match=r"no-result.*It exited 2\."):
        live()
    assert project.run("record").status == 1
    assert json.loads(project.read(CAPTURE))["stdout"] == "{}\n"


def test_assert_output_wants_a_result_unless_the_outcome_is_named(tool):
    tool(outcomes=OUTCOMES)
    run = subprocess.CompletedProcess(["tool"], 2, "")
    assert_output("schemas/tool", run, outcome="usage")
    with pytest.raises(AssertionError, match=r"name the outcome\. It exited 2\."):
        assert_output("schemas/tool", run)


@pytest.mark.parametrize(
    ("exit", "ending"),
    [
        (3, "found no output. It exited 3."),
        (-9, "found exit status -9 (killed by signal 9)."),
    ],
)
def test_a_capture_and_a_scenario_name_the_status_alike(tool, exit, ending):
    project = tool(KILL if exit < 0 else f"sys.exit({exit})")
    project.write(CAPTURE, {"command": "go", "exit": exit, "stdout": ""})
    findings = project.run("verify", "--json").json["findings"]
    assert [f["message"][-len(ending) :] for f in findings] == [ending, ending]


@pytest.mark.parametrize("framing", ["document", "ndjson"])
@pytest.mark.parametrize("exit", ["any", "nonzero", 137, [-11]])
def test_an_example_is_tested_at_a_status_that_its_outcome_allows(tool, framing, exit):
    outcome = {"exit": exit, "schema": {"type": "object", "examples": [{}]}}
    if framing == "ndjson":
        outcome["final"] = True
    project = tool(outcomes={"done": outcome}, framing=framing)
    generated_tests(project)["test_go_done_example_1"]()
