import json
import sys

import pytest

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
        script = f"print({number}); raise SystemExit(3)"
        line = [sys.executable, "-Sc", script, "--json"]
        run = project.run("record", "--command", "go", "--out", "runs", "--", *line)
        assert run.status == 0
    runs = [json.loads(path.read_text()) for path in (project.root / "runs").iterdir()]
    assert sorted((run["exit"], run["stdout"]) for run in runs) == [
        (3, "1\n"),
        (3, "2\n"),
    ]


def test_a_masked_value_that_is_not_json_masks_no_other(tool):
    script = """print('{"login": NaN, "n": 7}')"""
    project = tool(script, SCHEMA, scenarios={"plain": {"violates": "NaN."}})
    project.run("record", "--mask", "login")
    assert json.loads(project.read(CAPTURE))["stdout"] == '{"login": NaN, "n": 7}\n'


def test_a_mask_that_hides_a_fault_is_refused(tool):
    project = tool("print('{\"pin\": 4242}')", {"properties": {"pin": {"maximum": 9}}})
    run = project.run("record", "--mask", "pin", "--json")
    assert (run.status, run.rules) == (2, ["bad-mask"])
    assert "broken-constraint, at pin" in run.stdout
    assert "4242" not in run.output


def recorded(project, text, *options, args=()):
    """The capture of a command line that prints the text, with no contract."""
    project.write("out.txt", text.encode())
    line = [sys.executable, "-Sc", "print(end=open('out.txt').read())", *args]
    run = project.run("record", "--command=go", "--out=.", *options, "--", *line)
    assert run.status == 0, run.output
    [path] = project.root.glob("go-*.json")
    return json.loads(path.read_text())


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"pw: \S+", 'pw: "a[1]" ok\n', "*** ok\n"),
        (r"\d{4}", "PIN:\n1234\n", "PIN:\n***\n"),
        (r"(?s)BEGIN.*END", "BEGIN\n\n12\nEND\n", "***\n"),
        (r"\d+", 'at 7\n{\n"n": 7,\n"s": "7"}', 'at ***\n{\n"n": 7,\n"s": "***"}'),
    ],
)
def test_text_is_masked_in_prose_and_in_strings(project, pattern, text, expected):
    assert recorded(project, text, "--mask-text", pattern)["stdout"] == expected


def test_text_is_masked_in_any_argument(project):
    capture = recorded(project, "{}", "--mask-text", r"\d{4}", args=["--pin", "1234"])
    assert capture["argv"][-2:] == ["--pin", "***"]


def test_a_path_or_secret_is_replaced_however_it_is_spelt(project, monkeypatch):
    monkeypatch.setenv("HOME", "/srv/R&Dö")
    monkeypatch.setenv("DATABASE_URL", "postgres://app:made-up-word@db/app")
    monkeypatch.setenv("CARD_KEY", "12345678")
    text = r'["/srv/R\u0026D\u00F6", "%2Fsrv%2FR%26D%C3%B6", "made-up-word", 12345678]'
    expected = '["/home/user", "/home/user", "***", 0]'
    assert recorded(project, text)["stdout"] == expected


def test_a_secret_that_a_scenario_never_got_changes_nothing(tool, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "postgres")
    monkeypatch.setenv("API_TOKEN", "made-up-token")
    monkeypatch.setenv("ENVELOPEGEN_INHERIT", "API_TOKEN")
    project = printing(tool, "dict(where='postgres ' + os.environ['API_TOKEN'])")
    project.run("record")
    assert stdout_of(project) == {"where": "postgres ***"}


@pytest.mark.parametrize(
    ("user", "expected"),
    [("ann", {"login": {"user": "user"}}), ("login", {"login": {"login": "user"}})],
)
def test_a_user_name_goes_from_keys_unless_one_is_documented(
    tool, monkeypatch, user, expected
):
    monkeypatch.setenv("LOGNAME", user)
    project = printing(tool, f"dict(login=dict({user}={user!r}))")
    assert project.run("record", "--json").rules == []
    assert stdout_of(project) == expected


def test_an_unnamed_capture_has_one_name_in_any_checkout(project, monkeypatch):
    names = []
    for folder in (project.root / "one", project.root / "two"):
        folder.mkdir()
        monkeypatch.chdir(folder)
        line = [sys.executable, "-Sc", "print(1)", folder / "a.txt"]
        run = project.run("record", "--json", "--command=go", "--out=.", "--", *line)
        names += run.json["written"]
    assert names[0] == names[1]


def test_a_crash_is_reported_with_its_stderr_which_is_not_saved(tool):
    project = tool("sys.exit('no disk')")
    assert "It exited 1. Its stderr ends: no disk" in project.run("record").stdout
    assert "no disk" not in project.read(CAPTURE)
