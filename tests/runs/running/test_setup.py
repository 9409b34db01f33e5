"""Setup steps with variables and saved values, and the hint about isolation."""

import json
import sys

import pytest

SCRIPT = """
    if sys.argv[1] == "make":
        print("making")
        print(json.dumps({"id": "early"}))
        print(json.dumps({"id": os.environ["KIND"], "rows": [{"n": 7}]}, indent=1))
        print(json.dumps({"done": True}))
    else:
        print(json.dumps([*sys.argv[1:], os.environ["KIND"]]))
"""


def test_a_step_has_its_own_variables_and_saves_values(tool):
    step = {
        "args": ["make"],
        "env": {"KIND": "a b"},
        "save": {"id": "id", "n": "rows[0].n"},
    }
    scenario = {
        "setup": [step],
        "env": {"KIND": "${n}"},
        "args": ["${id}/${n}", "${other}"],
    }
    project = tool(SCRIPT, scenarios={"s": scenario})
    assert project.run("record").status == 0
    capture = json.loads(project.read("schemas/tool/captures/go-s.json"))
    assert json.loads(capture["stdout"]) == ["a b/7", "${other}", "7"]
    assert capture["argv"][-2] == "${id}/${n}"


@pytest.mark.parametrize(
    "path, rule",
    [("nope", "setup-failed"), ("rows", "setup-failed"), ("a[", "bad-scenario")],
)
def test_a_value_that_cannot_be_saved(tool, path, rule):
    step = {"args": ["make"], "env": {"KIND": "k"}, "save": {"id": path}}
    run = tool(SCRIPT, scenarios={"s": {"setup": [step]}}).run("verify", "--json")
    assert run.rules == [rule] and path in run.json["findings"][0]["message"]


def test_a_saved_secret_is_not_recorded(tool):
    step = {"args": ["make"], "env": {"KIND": "qZ81kfPw02xv"}, "save": {"token": "id"}}
    scenario = {"setup": [step], "env": {"KIND": "k"}, "args": ["${token}"]}
    project = tool(SCRIPT, scenarios={"s": scenario})
    assert project.run("record").status == 0
    assert "qZ81" not in project.read("schemas/tool/captures/go-s.json")


def verified(tool, script):
    return tool(script, program=[sys.executable, "-S", "tool.py"]).run("verify")


def test_code_that_a_variable_would_find(tool, project, monkeypatch):
    project.write("lib/needed/__init__.py", "print('{}')")
    monkeypatch.setenv("PYTHONPATH", str(project.root / "lib"))
    assert (
        "set ENVELOPEGEN_INHERIT=PYTHONPATH." in verified(tool, "import needed").output
    )
    assert "isolation" not in verified(tool, "import nowhere").output
    monkeypatch.setenv("ENVELOPEGEN_INHERIT", "PYTHONPATH")
    assert verified(tool, "import needed").status == 0


def test_code_that_was_installed_for_the_user(tool, project, monkeypatch):
    project.write("base/lib/python3/site-packages/needed.py", "")
    monkeypatch.setattr("site.USER_BASE", str(project.root / "base"))
    said = verified(tool, "import needed").output
    assert (
        f"PYTHONUSERBASE={project.root / 'base'} ENVELOPEGEN_INHERIT=PYTHONUSERBASE"
        in said
    )


def test_a_variable_or_a_home_file_that_stderr_names(tool, project, monkeypatch):
    monkeypatch.setenv("TOOL_HOME", "x")
    monkeypatch.setenv("HOME", str(project.root))
    project.write(".toolrc", "")
    assert "INHERIT=TOOL_HOME" in verified(tool, "sys.exit('set TOOL_HOME')").output
    assert (
        "INHERIT=HOME" in verified(tool, "open(os.path.expanduser('~/.toolrc'))").output
    )
