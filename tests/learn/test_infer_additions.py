import json

import pytest

CONTRACT = """\
# Kept by hand.
format: 1
name: tool
version: 1
commands:
  run:
    description: >
      Runs   it.
    outcomes:
      done:
        exit: 0  # always
        schema:
          type: object
          required: [id, level, size]  # since 1.0
          properties:
            id: {type: integer, minimum: 1, description: "The id."}
            level:
              enum:
                - low  # rare
            size:
              type: integer
              description: |
                In bytes.

# The end.
"""
SEEN = {"id": 1, "level": "low", "size": 2}


@pytest.fixture
def written(tool):
    return tool.project.write("schemas/tool/contract.yaml", CONTRACT)


def test_runs_that_are_described_change_nothing(tool, written):
    tool.printed(SEEN)
    assert tool.infer().json["written"] == []
    assert tool.text() == CONTRACT


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_what_is_new_is_written(tool, written, mark, newline):
    written.write_bytes((mark + CONTRACT.replace("\n", newline)).encode())
    tool.printed({"id": None, "level": "high", "tags": ["a"]})
    tool.printed(SEEN, exit=3)
    tool.models()
    expected = (
        CONTRACT.replace("exit: 0", "exit: [0, 3]")
        .replace("level, size]", "level]")
        .replace("{type: integer, min", '{type: [integer, "null"], min')
        .replace("# rare\n", "# rare\n                - high\n")
        .replace(
            "In bytes.\n",
            "In bytes.\n            tags: {type: array, items: {type: string}}\n",
        )
    )
    assert written.read_bytes() == (mark + expected.replace("\n", newline)).encode()


def test_new_outcomes_and_commands_are_added(tool, written):
    tool.printed({"error": "x"}, exit=1)
    tool.printed(exit=2)
    tool.printed({"version": "1"}, command="about")
    dry = tool.infer("--dry-run")
    assert sorted(dry.rules) == ["new-command", "new-outcome", "new-outcome"]
    assert tool.text() == CONTRACT
    tool.models()
    assert tool.infer().json["commands"] == {
        "run": ["done", "no_output", "failure"],
        "about": ["success", "failure", "no_output", "text"],
    }
    assert set(CONTRACT.splitlines()) <= set(written.read_text().splitlines())


def test_a_bound_is_not_loosened(tool, written):
    tool.printed(SEEN | {"id": 0})
    run = tool.infer()
    assert (run.status, run.rules) == (1, ["not-learnt"])
    assert tool.text() == CONTRACT


def test_shapes_in_json_stay_json(tool):
    shape = {
        "type": "object",
        "required": ["a"],
        "properties": {"a": {"type": "string"}},
    }
    tool.project.write(
        "schemas/tool/shape.json", json.dumps(shape, indent="\t").encode()
    )
    head = CONTRACT[: CONTRACT.index("        schema:")]
    tool.project.write(
        "schemas/tool/contract.yaml", head + "        schema: {$ref: shape.json}"
    )
    tool.printed({"a": 1, "b": True})
    assert tool.infer().rules == ["changed-type", "new-key"]
    assert tool.file("shape.json")["properties"] == {
        "a": {"type": ["string", "integer"]},
        "b": {"type": "boolean"},
    }


def test_later_runs_settle_what_a_draft_could_not(tool):
    tool.printed({"hint": None, "notes": []})
    tool.infer()
    tool.printed({"hint": "h", "notes": [{"text": "t"}]}, {"hint": None, "notes": []})
    assert set(tool.infer().rules) == {"changed-framing", "new-type"}
    tool.models()
    assert tool.refuses({"hint": 1, "notes": []})
    assert tool.refuses({"hint": None, "notes": [{"text": 1}]})


def test_a_new_tag_in_an_open_stream_gets_an_outcome(tool):
    tool.printed({"type": "a", "x": 1}, {"type": "b", "y": 1})
    tool.infer()
    tool.printed({"type": "c", "x": 1})
    tool.models()
    assert type(tool.read({"type": "c", "x": 2})[0]).__name__ == "C"
    assert type(tool.read({"type": "d", "x": 2})[0]).__name__ == "Unknown"


@pytest.mark.parametrize(
    ("empty", "filled", "wrong"),
    [
        ([], [1], ["1"]),
        ([], [[1]], [1]),
        ({}, {"a": 1}, {"b": "1"}),
        ({}, {"a.py": {"n": 1}}, {"n": 1}),
    ],
)
@pytest.mark.parametrize("nullable", [False, True])
def test_what_was_only_seen_empty_gets_its_type(tool, empty, filled, wrong, nullable):
    for value in [empty, None] if nullable else [empty]:
        tool.printed({"id": 1, "held": value})
    tool.infer()
    assert "only empty" in tool.text()
    for path in (tool.project.root / "runs").iterdir():
        path.unlink()
    tool.printed({"id": 1, "held": filled})
    tool.models()
    assert "only empty" not in tool.text()
    assert tool.refuses({"id": 1, "held": wrong})
    assert tool.refuses({"id": 1, "held": None}) is not nullable


def test_a_list_and_its_last_item_can_grow_together(tool):
    tool.project.write(
        "schemas/tool/contract.yaml",
        """
        format: 1
        name: tool
        version: 1
        commands:
          run:
            outcomes:
              done:
                schema:
                  type: array
                  items:
                    anyOf:
                      - type: string
                      - type: object
                        properties:
                          old: {type: integer}
        """,
    )
    tool.printed([None, {"old": 1, "new": 2}])
    tool.models()
    assert tool.refuses([{"new": "2"}]) and tool.refuses([1])


def test_a_stream_learns_an_exit_status_for_each_of_its_records(tool):
    start, passed = {"action": "start"}, {"action": "pass", "elapsed": 1}
    tool.printed(start, passed, passed)
    tool.infer()
    tool.printed(start, passed, {"action": "fail", "why": "x"}, exit=1)
    lines = "\n".join(map(json.dumps, [start, passed]))
    assert len(tool.models().parse(lines, exit_code=1)) == 2
