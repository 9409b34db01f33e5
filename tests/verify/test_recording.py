import json
import sys

SCHEMA = """
    type: object
    properties:
      took: {type: number, x-varies: true}
      n: {type: integer}
      where: {type: string}
      login: {type: object}
      state: {enum: [mark, sweep]}
"""
CAPTURE = "schemas/tool/captures/go-plain.json"


def printing(tool, expression):
    return tool(f"print(json.dumps({expression}))", SCHEMA)


def stdout_of(project, name=CAPTURE):
    return json.loads(json.loads(project.read(name))["stdout"])


def test_recording_again_ignores_paths_and_varying_values_only(tool):
    project = printing(tool, "dict(took=time.time(), where=os.getcwd(), n=1)")
    assert project.run("record", "--json").json["written"] == [CAPTURE]
    assert stdout_of(project)["where"] == "/sandbox/project"
    project.write(CAPTURE, json.loads(project.read(CAPTURE)) | {"origin": "by me"})
    assert project.run("record", "--json").json["written"] == []
    printing(tool, "dict(took=time.time(), where=os.getcwd(), n=2)").run("record")
    assert stdout_of(project)["n"] == 2
    assert json.loads(project.read(CAPTURE))["origin"] == "by me"
    assert project.run("verify", "--no-live").status == 0


def test_a_run_that_breaks_the_contract_does_not_replace_a_sound_capture(tool):
    project = printing(tool, "dict(n=1)")
    project.run("record")
    run = printing(tool, "dict(n='1')").run("record", "--json")
    assert (run.status, set(run.rules)) == (1, {"wrong-type", "capture-kept"})
    assert stdout_of(project) == {"n": 1}
    project.run("record", "--force")
    assert stdout_of(project) == {"n": "1"}


def test_a_known_fault_is_kept_byte_for_byte(tool):
    project = tool(
        "os.write(1, b'\"caf\\xe9\"')", scenarios={"plain": {"violates": "Latin-1."}}
    )
    assert project.run("record").status == 0
    run = project.run("verify", "--no-live", "--json")
    assert (run.status, run.json["findings"][0]["found"]) == (
        0,
        "the byte 0xe9 at offset 4",
    )


def test_masked_keys_stay_masked(tool):
    project = printing(tool, "dict(login={'id': 42, 'as': ['ann', None]}, n=42)")
    project.run("record", "--mask", "login")
    project.run("record", "--force")
    assert stdout_of(project) == {"login": {"id": 0, "as": ["***", None]}, "n": 42}


def test_masked_text_is_not_unmasked_by_a_later_run(tool):
    project = printing(tool, "dict(where='room 42', n=42)")
    project.run("record", "--mask-text", r"\d+")
    assert project.run("record", "--json").rules == ["would-unmask"]
    assert stdout_of(project) == {"where": "room ***", "n": 42}


def test_a_mask_that_breaks_the_contract_is_refused(tool):
    project = printing(tool, "dict(state='mark')")
    run = project.run("record", "--mask", "state", "--json")
    assert (run.status, run.rules) == (2, ["bad-mask"])
    assert not (project.root / CAPTURE).exists()


def test_a_command_line_is_recorded_without_this_machine(tool, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "hömé"))
    monkeypatch.setenv("LOGNAME", "mark")
    monkeypatch.setenv("API_TOKEN", "made-up-token")
    monkeypatch.setattr("platform.node", lambda: "desk7.example.org")
    words = "os.environ['HOME'] + '/x', os.getcwd(), 'mark@desk7 marked', sys.argv[1]"
    project = printing(tool, f"dict(where=' '.join([{words}]))")
    line = [sys.executable, "schemas/tool/tool.py", "made-up-token"]
    assert project.run("record", "--name", "mine", "--", *line).status == 0
    name = "schemas/tool/captures/go-mine.json"
    assert stdout_of(project, name) == {
        "where": "/home/user/x /project user@host marked ***"
    }
    assert json.loads(project.read(name))["argv"][1:] == [line[1], "***"]


def test_a_user_name_that_is_a_value_of_the_contract_stays(tool, monkeypatch):
    monkeypatch.setenv("LOGNAME", "mark")
    project = printing(tool, "dict(state='mark')")
    assert project.run("record", "--json").rules == ["name-kept"]
    assert stdout_of(project) == {"state": "mark"}


def test_a_command_line_can_be_recorded_before_there_is_a_contract(project):
    for number in "12":
        line = [
            sys.executable,
            "-Sc",
            f"print({number}); raise SystemExit(3)",
            "--json",
        ]
        assert (
            project.run(
                "record", "--command", "go", "--out", "runs", "--", *line
            ).status
            == 0
        )
    runs = [json.loads(path.read_text()) for path in (project.root / "runs").iterdir()]
    assert sorted((run["exit"], run["stdout"]) for run in runs) == [
        (3, "1\n"),
        (3, "2\n"),
    ]
