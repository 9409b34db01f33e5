"""Which of stderr and files a capture gets, and that they are scrubbed."""

import json
import sys

import pytest

TOKEN = "ghp_" + "a1B2" * 9
OBJECT = {"type": "object"}


def recorded(project, script, *args, options=(), name="a"):
    line = [sys.executable, "-c", f"import json, sys\n{script}", *args]
    run = project.run(
        "record", "--out", "c", "--command", "go", "--name", name, *options, "--", *line
    )
    assert run.status == 0, run.output
    return json.loads(project.read(f"c/go-{name}.json"))


@pytest.mark.parametrize(
    "stderr, is_saved",
    [
        ('{"a": 1}', True),
        ('log\n{\n"a": 1}', True),
        ('{"cut": "of', True),
        ("[]\nlog", True),
        ('\ufeff{"a": 1}', True),
        ('\x1b[1m{\x1b[0m"a": 1}', True),
        ('working\r{"a": 1}', True),
        ('[3/9] {"a": 1}', True),
        ('Scanning... {"a": 1}', True),
        ('bad reply: {"a": 1}', False),
        ("log\n[1]\n", False),
        ('use:\n  {"a": 1}', False),
    ],
)
def test_with_no_contract_stderr_is_saved_if_it_holds_json(project, stderr, is_saved):
    assert ("stderr" in recorded(project, f"sys.stderr.write({stderr!r})")) == is_saved


def test_with_no_contract_only_written_and_named_json_files_are_saved(project):
    project.write("input.json", {"a": 1})
    script = "for n in 'out.json', 'state.json', 'asked.json': json.dump({'a': 2}, open(n, 'w'))\nopen('log', 'w').write('x')"
    capture = recorded(
        project,
        script,
        "input.json",
        "--to=json:out.json",
        "log",
        options=["--file", "asked.json"],
    )
    assert capture["files"] == dict.fromkeys(["out.json", "asked.json"], '{"a": 2}')


def test_prose_that_is_left_out_is_not_learnt_as_silence(project):
    recorded(project, "sys.stderr.write('{\"n\": 1}')")
    capture = recorded(project, "sys.exit('bad usage')", name="b")
    assert capture["stderr_was_prose"] and "stderr" not in capture
    assert project.run("infer", "c", "--name", "tool").status == 0
    assert project.run("generate").status == 0
    text = project.load("generated/python/tool_output").parse(
        "", stderr="bad usage", exit_code=1
    )
    assert text.text == "bad usage"


def test_a_file_may_open_with_prose(project):
    capture = recorded(project, "open('log', 'w').write('hello\\n{\"n\": 1}')", "log")
    assert list(capture["files"]) == ["log"]


def test_a_secret_inside_base64_is_masked(project):
    script = "import base64; print(json.dumps([base64.b64encode(f'user:{sys.argv[2]}!'.encode()).decode()]))"
    assert (
        recorded(project, script, "--password", "Zq8hunter2xyz")["stdout"]
        == '["***"]\n'
    )


def test_every_channel_is_scrubbed(project):
    printing = "for f in sys.stderr, open(sys.argv[1], 'w'): json.dump({'t': sys.argv[3], 'by': 'ann@corp.io'}, f)"
    capture = recorded(project, printing, project.root / "r.json", "--token", TOKEN)
    expected = '{"t": "***", "by": "user1@example.com"}'
    assert (capture["stderr"], capture["files"]) == (
        expected,
        {"/project/r.json": expected},
    )


@pytest.mark.parametrize(
    "outcomes, stderr, is_saved",
    [
        ({}, '{"a": 1}', False),
        (
            {"fatal": {"channel": "stderr", "exit": 1, "schema": OBJECT}},
            '{"a": 1}',
            True,
        ),
        ({"fatal": {"channel": "stderr", "exit": 2, "schema": OBJECT}}, "log", False),
    ],
)
def test_a_contract_says_whether_stderr_is_saved(tool, outcomes, stderr, is_saved):
    outcomes |= {"silent": {"exit": 1, "prints": "empty"}}
    project = tool(
        f"sys.exit({stderr!r})", outcomes=outcomes, scenarios={"s": {"exit": 1}}
    )
    assert project.run("record").status == 0
    assert ('"stderr"' in project.read("schemas/tool/captures/go-s.json")) == is_saved


def test_a_log_at_success_is_no_outcome_and_is_not_saved(tool):
    outcomes = {
        "done": {"schema": OBJECT},
        "fatal": {"channel": "stderr", "exit": 1, "schema": OBJECT},
    }
    project = tool(
        "print('{}'); print('{\"debug\": 1}', file=sys.stderr)", outcomes=outcomes
    )
    assert project.run("record").status == 0
    assert "debug" not in project.read("schemas/tool/captures/go-plain.json")


def test_an_earlier_stderr_does_not_outlive_its_run(tool):
    outcomes = {
        "done": {"schema": OBJECT},
        "log": {"channel": "stderr", "schema": OBJECT},
    }
    layout = {"also": {"stderr": {"framing": "ndjson"}}, "outcomes": outcomes}
    assert (
        tool("print('{}'); print('{}', file=sys.stderr)", **layout).run("record").status
        == 0
    )
    project = tool("print('{}')", **layout)
    assert project.run("record").status == 0
    assert "stderr" not in json.loads(
        project.read("schemas/tool/captures/go-plain.json")
    )
