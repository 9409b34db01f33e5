import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from envelopegen.testing import assert_output

SCHEMA = """
    type: object
    required: [n]
    properties:
      n: {type: integer}
      note: {type: string}
      state: {enum: [new, old]}
"""


def capture(project, stdout, name="a", **keys):
    keys = {"command": "go", "exit": 0, "stdout": stdout} | keys
    return project.write(f"schemas/tool/captures/{name}.json", keys)


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ([], ["capture", "scenario"]),
        (["--live"], ["scenario"]),
        (["--scenario", "plain"], ["scenario"]),
        (["--scenario", "go/plain"], ["scenario"]),
        (["--no-live"], ["capture"]),
        (["--captures", "schemas/tool/captures"], ["capture"]),
    ],
)
def test_what_is_verified(tool, options, kinds):
    project = tool("print(1)")
    capture(project, "1")
    run = project.run("verify", "--json", *options)
    assert [case["kind"] for case in run.json["cases"]] == kinds


def test_nothing_to_verify_is_never_a_pass(tool):
    project = tool(scenarios={})
    (project.root / "empty").mkdir()
    for options, rule in (
        ([], "nothing-to-verify"),
        (["--captures", "empty"], "no-captures"),
        (["--captures", "gone.json"], "unreadable"),
        (["--command", "og"], "usage"),
    ):
        run = project.run("verify", "--json", *options)
        assert (run.status, run.rules) == (2, [rule])


def test_a_known_fault_must_keep_being_caught(tool):
    project = tool(schema=SCHEMA, scenarios={})
    capture(project, "{}", violates="It lacks n.")
    run = project.run("verify", "--json")
    assert (run.status, run.json["cases"][0]["status"]) == (0, "known-fault")
    capture(project, '{"n": 1}', violates="It lacks n.")
    run = project.run("verify", "--json")
    assert (run.status, run.rules) == (1, ["fault-not-caught"])


def test_a_capture_of_an_unknown_command_is_a_finding(tool):
    project = tool(scenarios={})
    capture(project, "1", command="stop")
    assert project.run("verify", "--json").rules == ["undocumented-command"]


def test_one_output_can_be_piped_in(tool):
    tool(schema=SCHEMA)
    argv = [sys.executable, "-m", "envelopegen", "verify", "--command=go", "--exit=3"]
    run = subprocess.run(argv, input=b'{"n": 1}', capture_output=True, check=False)
    assert run.returncode == 1
    assert b"stdin: expected exit status 0, found 3." in run.stdout


def test_coverage_is_a_report_unless_a_minimum_is_set(tool):
    project = tool(schema=SCHEMA, scenarios={})
    capture(project, '{"n": 1, "state": "new"}')
    run = project.run("verify", "--json")
    unseen = [item["name"] for item in run.json["coverage"]["unseen"]]
    assert (run.status, unseen) == (0, ["go/done: note", 'go/done: state = "old"'])
    assert project.run("verify", "--min-coverage", 66).status == 0
    run = project.run("verify", "--min-coverage", 67, "--json")
    assert (run.status, run.rules) == (1, ["not-shown", "not-shown", "low-coverage"])


def test_junit_and_github_annotations(tool):
    project = tool(schema=SCHEMA, scenarios={})
    capture(project, '{"n": 1}', "good")
    capture(project, '{"n": "5%<\\u001b"}', "bad\x01")
    run = project.run("verify", "--github", "--junit", "out/report.xml")
    report = ElementTree.parse("out/report.xml").getroot()
    assert (report.get("tests"), report.get("failures")) == ("2", "1")
    assert report.find(".//failure").get("type") == "wrong-type"
    [annotation] = [line for line in run.stdout.split("\n") if line.startswith("::")]
    assert annotation.startswith("::error file=schemas/tool/contract.yaml,line=1,col=")
    assert '"5%25<' in annotation


def test_the_assertion_for_a_maintainers_own_tests(tool):
    tool(schema=SCHEMA)
    run = subprocess.CompletedProcess([], 0, '{"n": 1}')
    assert_output("schemas/tool", run, outcome="done")
    with pytest.raises(AssertionError, match=r'undocumented-key.*Did you mean "note"'):
        assert_output(
            "schemas/tool", b'{"n": 1, "notes": ""}', command="go", exit_code=0
        )
    tool(schema={"type": "array"})
    with pytest.raises(AssertionError, match="expected an array"):
        assert_output("schemas/tool", run)


def test_forgelm_is_caught_when_the_contract_says_what_its_page_says(
    project, repository
):
    folder = shutil.copytree(repository / "schemas/forgelm", project.root / "forgelm")
    text = (folder / "quickstart.yaml").read_text(encoding="utf-8")
    head, key, rest = text.partition("bundled_dataset:")
    project.write(
        folder / "quickstart.yaml",
        (head + key + rest.replace("boolean", "string", 1)).encode(),
    )
    run = project.run(
        "verify", folder, "--no-live", "--command", "quickstart", "--json"
    )
    found = [(f["rule"], f["path"][-1]) for f in run.json["findings"]]
    assert found == [("wrong-type", "bundled_dataset")]


def test_plain_output_in_place_of_a_capture_gets_advice(tool):
    project = tool()
    run = project.run("verify", "--captures", project.write("out.json", {"n": 1}))
    [line] = run.stderr.splitlines()
    assert "verify --stdin" in line


def test_a_closed_stdin_is_bad_usage(tool, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert tool().run("verify", "--stdin", "--json").rules == ["usage"]


@pytest.mark.parametrize("options", [[], ["--github"], ["--json"]])
def test_a_capture_cannot_start_a_workflow_command(tool, options):
    project = tool()
    violates = "It prints\n::error::forged\r::error::forged ##[error]forged \x1b[2J"
    capture = {"command": "go", "exit": 0, "stdout": "x", "violates": violates}
    project.write("schemas/tool/captures/a.json", capture)
    output = project.run("verify", "--no-live", *options).output
    assert "forged" in output
    assert not any(line.lstrip().startswith("::error") for line in output.splitlines())
    assert "##[" not in output and "\x1b" not in output
