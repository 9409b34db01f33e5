import io
import json

import pytest

LINES = '{"file": "é.py", "line": 1}\n{"file": "b.py", "line": 2}\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_plain_file_gives_one_draft_however_it_was_saved(project, encoding):
    project.write("plain.txt", LINES)
    project.write("saved.txt", (LINES + "\n").replace("\n", "\r\n").encode(encoding))
    for name in "plain", "saved":
        run = project.run("infer", f"{name}.txt", "--name", "t", "--out", name)
        assert run.status == 0
    assert "framing: ndjson" in project.read("saved/contract.yaml")
    assert project.read("saved/t.yaml") == project.read("plain/t.yaml")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1', "cut off"),
        (b'{"a": NaN}', "NaN"),
        (b'\x1b[1m{"a": 1}', "colour"),
        (b'start\n50% {"a": 1}\n', "JSON mixed with other text"),
        (b'{"a": 1}\n{"a": 2}\n{"a": done\n', "out.json:3:"),
        (b'{\n"a": 1,\n}\n', "out.json:3:"),
        (b"\n", "is empty"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b'{"command": "c", "argv": [], "stdout": "{}"}', '"exit"'),
    ],
)
def test_what_cannot_be_learnt_is_named_with_its_cause(project, content, cause):
    project.write("out.json", content)
    run = project.run("infer", "out.json", "--name", "t")
    assert run.status == 2
    assert "out.json:" in run.output and cause in run.output
    assert not (project.root / "schemas").exists()


def test_a_document_is_no_ndjson(project):
    project.write("out.ndjson", b"[\n1\n]\n")
    assert (
        "give --framing document"
        in project.run("infer", "out.ndjson", "--framing", "ndjson").output
    )
    assert project.run("infer", "out.ndjson", "--framing", "document").status == 0


def test_violations_and_broken_json_are_left_out(tool):
    tool.printed({"n": 1})
    tool.printed({"n": "one"}, violates="n is a word")
    tool.printed(text='{"n": ')
    run = tool.infer()
    assert (run.status, run.rules) == (1, ["skipped", "not-json"])
    assert run.json["commands"] == {"run": ["success", "failure", "no_output", "text"]}
    assert tool.file("run.yaml")["$defs"]["Success"]["properties"]["n"] == {
        "type": "integer"
    }


def test_output_can_be_piped_in(project, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LINES.encode())))
    run = project.run("infer", "-", "--name", "t", "--command", "lint", "--json")
    assert run.json["commands"] == {"lint": ["entry"]}


def test_a_contract_is_not_learnt_as_its_own_output(project):
    outcomes = {"done": {"schema": {"$ref": "shape.json"}}}
    top = {"format": 1, "name": "t", "version": 1}
    project.write("t/contract.yaml", top | {"commands": {"a": {"outcomes": outcomes}}})
    project.write("t/shape.json", {"type": "object", "properties": {"n": {}}})
    project.write("t/captures/a.json", {"command": "a", "exit": 0, "stdout": "{}"})
    run = project.run("infer", "t", "--out", "t", "--json")
    assert (run.rules, run.json["written"]) == ([], [])


def test_a_file_in_the_way_is_kept(tool):
    tool.printed({"n": 1})
    tool.project.write("schemas/tool/run.yaml", "mine: true\n")
    assert tool.infer().rules == ["exists"]
    assert tool.text() == "mine: true\n"


@pytest.mark.parametrize("has_contract", [False, True])
def test_a_long_stream_is_learnt_from_a_sample_that_misses_nothing(
    project, has_contract
):
    records = [
        {"type": "item", "n": n, "word": "usual", "pad": "x" * 100} for n in range(5000)
    ]
    if has_contract:
        keys = {
            "type": {},
            "n": {"type": "integer"},
            "pad": {},
            "word": {"enum": ["usual"]},
        }
        outcomes = {"item": {"schema": {"type": "object", "properties": keys}}}
        commands = {"run": {"framing": "ndjson", "outcomes": outcomes}}
        project.write(
            "schemas/tool/contract.yaml",
            {"format": 1, "name": "tool", "version": 1, "commands": commands},
        )
    records[3000]["n"], records[4000]["rare"], records[4500]["word"] = None, [1], "rare"
    project.write(
        "long.ndjson", "".join(json.dumps(record) + "\n" for record in records)
    )
    assert (
        project.run("infer", "long.ndjson", "--name", "tool", "--command", "run").status
        == 0
    )
    assert project.run("verify", "--stdout", "long.ndjson", "--exit", "0").status == 0


def test_a_long_array_is_learnt_from_a_sample_that_misses_nothing(project):
    rows = [{"n": n, "at": {"line": n}} for n in range(3000)]
    rows[2000]["n"], rows[2500]["at"]["rare"] = None, [1]
    del rows[2999]["at"]
    project.write("long.json", {"rows": rows})
    project.write("short.json", {"rows": [*rows[:40], *rows[2000::500], rows[2999]]})
    for name in "long", "short":
        run = project.run("infer", f"{name}.json", "--name", "tool", "--out", name)
        assert run.status == 0
    assert project.read("long/tool.yaml") == project.read("short/tool.yaml")
    assert (
        project.run("verify", "long", "--stdout", "long.json", "--exit", "0").status
        == 0
    )
