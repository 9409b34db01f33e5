import json
import random
import shutil
import tracemalloc
from pathlib import Path

import jmespath
import pytest

from envelopegen.testing import assert_output

KEY = {"properties": {"a": {}}}
OPEN = {"type": "string", "x-extensible-enum": ["a"]}
TAGGED = {
    "type": "object",
    "properties": {"kind": {"enum": ["a", "b"]}, "body": {"type": "object"}},
    "if": {"properties": {"kind": {"const": "a"}}},
    "then": {"properties": {"body": {"properties": {"at": {"format": "date"}}}}},
}
DATE = {"type": "string", "format": "date"}
AUTO = {"anyOf": [{"const": "auto"}, DATE]}
ADDRESS = {"anyOf": [{"type": "string", "format": f} for f in ("ipv4", "ipv6")]}


def verdict(project, stdout, exit=0):
    capture = project.write(
        "run.json", {"command": "go", "exit": exit, "stdout": stdout}
    )
    run = project.run("verify", "--captures", capture, "--json")
    assert run.status == bool(run.json["findings"])
    return run.json["findings"]


def faults(project, stdout, exit=0):
    return [(f["rule"], *f["path"]) for f in verdict(project, stdout, exit)]


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (KEY, {"a": {"any": 1}, "b": 1}, [("undocumented-key", "b")]),
        ({"type": "object"}, {"b": 1}, []),
        ({"required": ["a"]}, {"a": 1, "b": 1}, []),
        (KEY | {"x-partial": True}, {"b": 1}, []),
        (KEY | {"additionalProperties": {"type": "integer"}}, {"b": 1}, []),
        (KEY | {"additionalProperties": True}, {"b": {"c": 1}}, []),
        (KEY | {"additionalProperties": {}}, {"b": 1}, []),
        (
            {"properties": {"k": KEY}, "additionalProperties": True},
            {"k": {"b": 1}},
            [("undocumented-key", "k", "b")],
        ),
        (KEY | {"additionalProperties": False}, {"b": 1}, [("forbidden-key", "b")]),
        (KEY | {"unevaluatedProperties": {"type": "integer"}}, {"b": 1}, []),
        (
            KEY | {"patternProperties": {"^x": {}}},
            {"x1": 1, "b": 1},
            [("undocumented-key", "b")],
        ),
        (
            {"additionalProperties": KEY},
            {"k": {"b": 1}},
            [("undocumented-key", "k", "b")],
        ),
        (
            {"properties": {"k": KEY}, "x-partial": True},
            {"k": {"b": 1}},
            [("undocumented-key", "k", "b")],
        ),
        ({"allOf": [KEY, {"properties": {"b": {}}}]}, {"a": 1, "b": 1}, []),
        ({"anyOf": [KEY, {"properties": {"b": {}}}]}, {"a": 1, "b": 1}, []),
        (
            {"anyOf": [KEY, {"properties": {"b": {}}}]},
            {"c": 1},
            [("undocumented-key", "c")],
        ),
        (
            {"anyOf": [{"items": KEY}, {"items": {"properties": {"b": {}}}}]},
            [{"b": 1}],
            [],
        ),
        (KEY | {"x-always": ["a"]}, {}, [("missing-key", "a")]),
        ({"prefixItems": [{}, OPEN]}, ["z", "z", "z"], [("undocumented-value", 1)]),
        (OPEN | {"x-partial": True}, "z", []),
        (OPEN | {"type": ["string", "null"]}, None, []),
        (
            {"anyOf": [{"enum": ["a"]}, {"type": "string"}]},
            "z",
            [("undocumented-value",)],
        ),
        ({"type": "integer", "x-extensible-enum": [1]}, 1.0, []),
        ({"type": "integer", "x-extensible-enum": [1]}, 2, [("undocumented-value",)]),
        (AUTO, "auto", []),
        (AUTO, "2027-01-01", []),
        (AUTO, "soon", [("broken-format",)]),
        (
            DATE | {"x-extensible-enum": ["2026-01-01"]},
            "2027-01-01",
            [("undocumented-value",)],
        ),
        ({"propertyNames": DATE}, {"2027-01-01": 1, "x": 1}, [("broken-format", "x")]),
        ({"propertyNames": OPEN}, {"a": 1, "z": 1}, [("undocumented-value", "z")]),
        (ADDRESS, "::1", []),
        (ADDRESS, "nowhere", [("broken-format",)]),
        ({"format": "of-its-own"}, "\ud800", []),
        (
            TAGGED,
            {"kind": "a", "body": {"at": "soon"}},
            [("broken-format", "body", "at")],
        ),
        (TAGGED, {"kind": "b", "body": {"at": "soon"}}, []),
        (
            KEY | {"x-invariants": [{"rule": "a", "description": "A."}]},
            {"a": 1},
            [("broken-invariant",)],
        ),
        (
            KEY | {"x-invariants": [{"rule": "length(a) > `0`", "description": "A."}]},
            {"a": 1},
            [("broken-invariant",)],
        ),
    ],
)
def test_what_counts_as_documented(tool, schema, value, expected):
    assert faults(tool(schema=schema), json.dumps(value)) == expected


@pytest.mark.parametrize(
    ("stdout", "expected"),
    [
        (' {"a": 1}\r\n', []),
        ('\ufeff{"a": 1}', []),
        ('[info] 3 files {ok}\n{"a": 1}', [("stray-text",)]),
        ('3 files\n{"a": NaN}', [("stray-text",), ("non-finite-number", "a")]),
        ('{"a": [1e999]}', [("non-finite-number", "a", 0)]),
        ('{"a": 1, "\\u0061": 1}', [("duplicate-key", "a")]),
        ('{"a": {"b": 1},}', [("not-json",)]),
        ('{"a": "\udce9"}', [("not-utf8",)]),
        ('\x1b[1m{"a": 1}\x1b[0m', [("stray-text",), ("stray-text",)]),
        ('{"a": "b', [("cut-off",)]),
        ("Usage: tool", [("not-json",)]),
        ("[" * 100_000 + "]" * 100_000, [("too-deep",)]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_wrong_with_the_text(tool, stdout, expected):
    assert faults(tool(schema=KEY), stdout) == expected


def test_a_finding_has_path_expected_found_and_the_line_of_the_contract(project):
    project.write("go.yaml", "items:\n  properties:\n    n:\n      type: integer\n")
    capture = {"command": "go", "exit": 0, "stdout": '[{}, {"n": "1"}, {"n": true}]'}
    run = project.run(
        "verify", "go.yaml", "--captures", project.write("c.json", capture)
    )
    assert run.stdout.splitlines()[0] == (
        "go.yaml:3:5: error[wrong-type]: capture c.json: [1].n: expected an integer, "
        'found the string "1". It comes 2 times.'
    )


def test_overlapping_recursive_variants_are_judged_at_any_sane_depth(tool):
    link = {"$ref": "#"}
    variants = [{"type": "object", "properties": {"next": link, k: {}}} for k in "ab"]
    project = tool(schema={"anyOf": variants})
    assert faults(project, '{"b": 1, "next": ' * 250 + "{}" + "}" * 250) == []


def stream_of(tool, *rules):
    keys = {"n": {"type": ["integer", "string"]}, "tags": {"type": "array"}, "pad": {}}
    return tool(
        framing="ndjson",
        outcomes={"row": {"schema": {"type": "object", "properties": keys}}},
        invariants=[{"rule": rule, "description": "Holds."} for rule in rules],
    )


def test_every_bad_line_of_a_stream_is_reported(tool):
    found = verdict(stream_of(tool), '{"n": 1}\n\n{"n": null}\nhello\n{"m": 1}\n')
    assert [(f["rule"], f["stdout_line"]) for f in found] == [
        ("wrong-type", 3),
        ("not-json", 4),
        ("undocumented-key", 5),
    ]


def test_rules_across_records_give_what_jmespath_gives_on_the_whole_list(tool):
    rules = [
        "[].n == sort([].n)",
        "sort([?n != `2`].n) != [?n != `2`].n",
        "length([?n == `1`]) > `2`",
        "length(@) == length([].tags[])",
        "[-1].n == max([].n)",
        "[0].n == ([?n != `0`].n | [-2])",
        "[?n != `1`] | sum([].n) > length(@)",
        "min(map(&n, @)) == [1].n",
        "contains([1:].n, `3`)",
    ]
    project, rng = stream_of(tool, *rules), random.Random(5)
    for _ in range(30):
        numbers = rng.choices(range(4), k=rng.randrange(9))
        numbers = sorted(numbers) if rng.random() < 0.6 else numbers
        numbers += ["x"] * (rng.random() < 0.15)
        # The padding ends a batch every few records.
        records = [
            {"n": n, "tags": [n] * rng.randrange(3), "pad": "x" * 70_000}
            for n in numbers
        ]

        def holds(rule, records=records):
            try:
                return jmespath.search(rule, records) is True
            except (ValueError, TypeError):
                return False

        found = verdict(project, "".join(json.dumps(r) + "\n" for r in records))
        broken = [f["expected"].removesuffix(" to be true") for f in found]
        assert broken == [rule for rule in rules if not holds(rule)], numbers


def test_memory_does_not_grow_with_a_stream(tool):
    stream_of(tool, "[].pad == sort([].pad)", "length(@) > `0`", "[-1].n == `1`")
    assert_output("schemas/tool", '{"n": 1, "pad": ""}')
    stdout = (json.dumps({"n": 1, "pad": "x" * 5000}) + "\n").encode() * 2000
    tracemalloc.start()
    assert_output("schemas/tool", stdout)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(stdout) / 10


def test_what_follows_a_bad_line_is_never_an_empty_or_text_outcome(tool):
    outcomes = {
        "row": {"schema": {"type": "integer"}},
        "quiet": {"stdout": "empty"},
        "usage": {"exit": 2, "stdout": "text"},
    }
    project = tool(framing="ndjson", outcomes=outcomes)
    assert faults(project, "null\noops\n", 2) == [("wrong-type",), ("not-json",)]
    assert faults(project, "null\n") == [("wrong-type",)]
    run = project.run("verify", "--captures", "run.json", "--json")
    assert run.json["cases"][0]["outcome"] is None
    assert run.json["coverage"]["outcomes"]["shown"] == 0


def test_a_record_that_spans_lines_is_explained(tool):
    first = verdict(stream_of(tool), '{\n  "n": 1\n}\n')[0]
    assert "A record must stand on one line" in first["message"]


def test_without_an_exit_status_no_outcome_is_guessed(tool):
    outcomes = {name: {"exit": code, "schema": {}} for code, name in enumerate("ab")}
    tool(outcomes=outcomes)
    with pytest.raises(AssertionError, match='exit status, since .* "a" or "b"'):
        assert_output("schemas/tool", "1")


def test_a_stream_that_a_shared_failure_ends_is_held_only_to_its_order(project):
    shutil.copytree(Path(__file__).parent / "tally", project.root / "schemas/tally")
    file = {"path": "a", "lines": 0, "kind": "empty", "first": None}

    def rules(*numbers, last, exit, **keys):
        records = [*({"type": "file", "n": n, "file": file} for n in numbers), last]
        stdout = "".join(json.dumps(record) + "\n" for record in records)
        capture = {"command": "each", "exit": exit, "stdout": stdout} | keys
        project.write("schemas/tally/captures/run.json", capture)
        return project.run("verify", "--json").rules

    failure = {"error": {"code": 1, "message": "No disk."}}
    assert rules(0, 1, last=failure, exit=1) == []
    assert rules(1, 0, last=failure, exit=1) == ["broken-invariant"]
    summary = {"type": "summary", "count": 9}
    assert rules(0, last=summary, exit=0, stopped_after=2) == ["broken-invariant"]


@pytest.mark.parametrize(
    ("stdout", "expected"),
    [
        ('{"id": 1}\n', [("undocumented-json",)]),
        ('[]\n{"id": 1}\n', [("undocumented-json",)]),
        ("[1] started\n", []),
        ("1.5\n", []),
        ('Try this: {"id": 1}\n', []),
    ],
)
def test_json_where_only_prose_is_documented(tool, stdout, expected):
    project = tool(outcomes={"said": {"stdout": "text"}})
    assert faults(project, stdout) == expected


@pytest.mark.parametrize("framing", ["document", "ndjson"])
@pytest.mark.parametrize("stdout", ["", "{}\n", '{"a'])
def test_a_capture_of_a_killed_program_fails_with_its_status(tool, framing, stdout):
    project = tool(framing=framing, outcomes={"done": {"schema": {}}})
    [finding] = verdict(project, stdout, -9)
    assert finding["rule"] == "wrong-exit"
    assert "exit status -9 (killed by signal 9)" in finding["message"]


@pytest.mark.parametrize("secret", [4821, "4821"])
@pytest.mark.parametrize("key", ["other", "password"])
def test_a_short_secret_is_masked_where_it_is_the_value(project, secret, key):
    schema = json.dumps({"type": "object", "properties": {key: {"type": "boolean"}}})
    stdout = json.dumps({"password": secret})
    project.write("run.json", {"command": "tool", "exit": 0, "stdout": stdout})
    contract = project.write("tool.json", schema.encode())
    run = project.run("verify", contract, "--captures", "run.json")
    assert run.status == 1
    assert "4821" not in run.output
