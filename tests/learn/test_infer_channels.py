"""`infer` finds the channels and the framing, at once or run by run."""

import itertools

import pytest

ERROR = '{"error": "no disk"}\n'
LOG = '{"level": "info", "msg": "a"}\n{"level": "info", "msg": "b"}\n'
TOOLS = {
    "error on stderr": (
        [
            {"stdout": '{"n": 1}', "stderr": "log\n"},
            {"stderr": f"why\n{ERROR}", "exit": 1},
        ],
        {},
    ),
    "only stderr": (
        [{"stdout": "hi", "stderr": LOG}, {"stderr": ERROR * 2, "exit": 1}],
        {"channel": "stderr", "framing": "ndjson"},
    ),
    "log": (
        [
            {"stdout": '{"n": 1}', "stderr": LOG},
            {"stdout": '{"n": 2}', "stderr": "warning\n"},
        ],
        {"also": {"stderr": {"framing": "ndjson", "prose": True}}},
    ),
    "file": (
        [
            {"argv": ["t", "-o", "a"], "stdout": "3 runs", "files": {"a": '{"n": 1}'}},
            {"argv": ["t", "--out=b"], "files": {"b": '{"n": 2}'}},
            {"argv": ["t", "-o", "a"], "files": {"a": ""}, "exit": 1},
        ],
        {"channel": "file", "file": {"option": ["-o", "--out"]}},
    ),
    "named file": (
        [{"argv": ["t"], "files": {"r.json": '{"n": 1}'}}],
        {"channel": "file", "file": {"name": "r.json"}},
    ),
    "concatenated": (
        [{"stdout": '{\n"n": 1\n}\n{"n": 2}{"n": 3}'}, {"stdout": '{"n": 1}'}],
        {"framing": "concatenated"},
    ),
    "prose": (
        [{"stdout": '[1/2] go\n{\n"n": 1}\ndone\n'}, {"stdout": '{"n": 1}'}],
        {"prose": True},
    ),
}


def save(tool, run):
    keys = {key: value for key, value in run.items() if key != "stdout"}
    tool.printed(text=run.get("stdout", ""), **keys)


@pytest.mark.parametrize("name", TOOLS)
def test_a_draft_has_the_layout(tool, name):
    runs, layout = TOOLS[name]
    for run in runs:
        save(tool, run)
    assert tool.infer().status == 0
    entry = tool.file("contract.yaml")["commands"]["run"]
    others = "outcomes", "known_exits", "usage"
    assert {key: value for key, value in entry.items() if key not in others} == layout
    assert tool.project.run("verify", "--captures", "runs").status == 0


LATER = [
    {"stdout": '{"n": 1}'},
    {"stderr": ERROR, "exit": 1},
    {"stdout": '{"n": 1}', "stderr": f"warning\n{LOG}"},
    {"argv": ["t", "-o", "a"], "stdout": '{"n": 1}\ndone', "files": {"a": '{"s": 1}'}},
]


@pytest.mark.parametrize("runs", list(itertools.permutations(LATER, 3)))
def test_later_runs_widen_the_layout(tool, runs):
    for run in runs:
        save(tool, run)
        learnt = tool.infer()
        assert learnt.status == 0, learnt.output
    verified = tool.project.run("verify", "--captures", "runs")
    assert verified.status == 0, verified.output + tool.text()


def test_later_runs_name_the_file_in_other_ways(tool):
    for argv, name in (["t", "-o", "a"], "a"), (["t"], "b"), (["t", "--out=c"], "c"):
        save(tool, {"argv": argv, "files": {name: '{"n": 1}'}})
        assert tool.infer().status == 0
    file = tool.file("contract.yaml")["commands"]["run"]["file"]
    assert file == {"option": ["-o", "--out"], "name": "b"}
