"""What an invariant means, where JMESPath leaves it to the language that runs it."""

import json

import pytest


def holds(tool, rule, stdout, schema=None, **command):
    invariants = [{"rule": rule, "description": "It holds."}]
    outcome = {"schema": schema or {}}
    if command:
        command["invariants"] = invariants
    else:
        outcome["invariants"] = invariants
    project = tool(outcomes={"done": outcome}, **command)
    project.write("run.json", {"command": "go", "exit": 0, "stdout": stdout})
    run = project.run("verify", "--captures", "run.json", "--json")
    assert run.rules in ([], ["broken-invariant"]), run.output
    return run.status == 0


@pytest.mark.parametrize(
    ("rule", "a", "b", "expected"),
    [
        ("a == sum(b)", "0.6", "[0.1, 0.2, 0.3]", True),
        ("a == sum(b)", "0.6000000000000001", "[0.1, 0.2, 0.3]", True),
        ("a == sum(b)", "0.6000000001", "[0.1, 0.2, 0.3]", False),
        ("a == sum(b)", "0", "[0.1, 0.2, -0.3]", True),
        ("sum(b) <= a", "0.3", "[0.1, 0.2]", True),
        ("sum(b) > a", "0.3", "[0.1, 0.2]", False),
        ("a == avg(b)", "0.20000000000000004", "[0.1, 0.2, 0.3]", True),
        ("a == ceil(sum(b))", "1", "[0.1, 0.2]", True),
        ("a == sum(b)", "9007199254740992", "[9007199254740992, 1]", False),
        ("a == sum(b)", "true", "[0.5, 0.5]", False),
        ("a == sum(b)", "1", "[1e308, 1e308]", False),
        ("a == max(b)", "1", "[1e-400, 1]", True),
        ("a == b", "[1]", "[true]", False),
        ("a != b", '{"k": 0}', '{"k": false}', True),
        ("a == b", "[1]", "[1.0]", True),
        ("contains(a, b)", "[1]", "true", False),
        ("contains(a, b)", '"abc"', '"b"', True),
    ],
)
def test_numbers_and_equality(tool, rule, a, b, expected):
    assert holds(tool, rule, f'{{"a": {a}, "b": {b}}}') is expected


def test_a_sum_over_a_long_stream_allows_for_rounding(tool):
    total = 0
    for _ in range(3000):
        total += 0.1
    rows = (json.dumps({"cost": 0.1, "pad": "x" * 200}) + "\n") * 3000
    rule = "[-1].total == sum([].cost)"
    for printed, expected in (total, True), (300, True), (300.001, False):
        stdout = rows + json.dumps({"total": printed})
        assert holds(tool, rule, stdout, framing="ndjson") is expected


FILE = {"type": "object", "properties": {"lines": {"type": "integer"}}}


@pytest.mark.parametrize(
    ("files", "value", "column"),
    [
        (
            {"patternProperties": {"^.+$": FILE}, "additionalProperties": False},
            {"a": {"lines": 3}},
            "files.*",
        ),
        (
            {"properties": {"n": {"type": "null"}}, "additionalProperties": FILE},
            {"a": {"lines": 3}},
            "files.*",
        ),
        (
            {"prefixItems": [{"type": "null"}], "items": FILE},
            [None, {"lines": 3}],
            "files[]",
        ),
        (FILE, {"lines": 3}, "to_array(files)[]"),
    ],
)
def test_a_rule_may_name_the_keys_of_any_member(tool, files, value, column):
    kind = "array" if isinstance(value, list) else "object"
    schema = {"type": "object", "properties": {"files": files | {"type": kind}}}
    stdout = json.dumps({"files": value})
    assert holds(tool, f"sum({column}.lines) == `3`", stdout, schema)
