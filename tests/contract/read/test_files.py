"""Files as people save them, and files that are wrong."""

import json
import re

import pytest

CLEAN = """\
type: object
description: |
  Two
  lines.
required: ["on", "no", "404"]
properties:
  "on": {type: string, minLength: 1}
  "no": {type: string, minLength: 1}
  "404": {type: [string, "null"], minLength: 1, examples: ["2027-01-01", "yes", "1:30"]}
"""
AS_TYPED = """\
---
type: object
description: |
  Two
  lines.
required: [on, no, 404]
properties:
  on: &text {type: string, minLength: 1}   # a comment
  no: *text
  404: {<<: *text, type: [string, null], examples: [2027-01-01, yes, 1:30]}
"""


def outputs(project, source, content):
    project.write(source, content)
    run = project.run(
        "generate",
        source,
        "--out",
        "out",
        "--target",
        "python",
        "--target",
        "jsonschema",
    )
    assert run.output.startswith(("Wrote", "All")), run.output
    return {path: path.read_bytes() for path in (project.root / "out").rglob("*.*")}


@pytest.mark.parametrize(
    ("source", "content"),
    [
        ("tool.yaml", CLEAN.encode("utf-8-sig")),
        ("tool.yaml", CLEAN.replace("\n", "\r\n").encode()),
        ("tool.yml", CLEAN),
        ("tool.yaml", AS_TYPED),
        ("my schémas #1 100%/tool.yaml", CLEAN),
    ],
    ids=["bom", "crlf", "yml", "as typed", "folder"],
)
def test_the_same_output_as_from_a_clean_file(project, source, content):
    assert outputs(project, "clean/tool.yaml", CLEAN) == outputs(
        project, source, content
    )


BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)
)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.json", "", r"1:1: error\[empty-file"),
        ("a.yaml", "# nothing\n", r"1:1: error\[empty-file"),
        ("a.json", '{\n"type": "object",\n}', r"[23]:\d+: error\[syntax.*comma"),
        ("a.json", "{\n// why\n}", r"2:1: error\[syntax.*comments"),
        (
            "a.json",
            '{"a": [{}, {"b": 1,\n "b": 2}]}',
            r'2:2: error\[duplicate-key.*"b"',
        ),
        ("a.json", '{"maximum":\n NaN}', r"2:2: error\[syntax.*NaN"),
        ("a.json", "{}".encode("utf-16"), r"1:1: error\[not-utf8"),
        ("a.json", "[" * 100_000, r"1:201: error\[too-deep"),
        ("a.json", '{"not":' * 300 + "{}" + "}" * 300, r"error\[too-deep"),
        ("a.yaml", "[" * 100_000, r"1:201: error\[too-deep"),
        ("a.yaml", "- " * 100_000, r"1:401: error\[too-deep"),
        ("a.yaml", BOMB, r"error\[too-large"),
        ("a.yaml", "a: &a [*a]", r"1:8: error\[syntax.*alias"),
        ("a.yaml", "type: object\ntype: array", r"2:1: error\[duplicate-key"),
        ("a.yaml", "properties:\n\ta: {}", r"2:1: error\[syntax.*tabs"),
        ("a.yaml", "title:\xa0A\ntype: object", r"error\[syntax.*no-break space"),
        ("a.yaml", "a: 1\n---\nb: 2", r"2:1: error\[syntax.*second"),
        ("a.yaml", "a: !!python/name:os.system x", r"1:4: error\[syntax.*tag"),
        (
            "a.yaml",
            "items:\n  type: strnig",
            r'2:3: error\[unknown-type.*Did you mean "string"',
        ),
        ("a.yaml", "type:", r"1:1: error\[bad-keyword.*no value"),
        ("a.json", "```json\n{}\n```", r"1:1: error\[syntax.*fence"),
        ("a.yaml", "items: [{}]", r"1:1: error\[bad-keyword.*prefixItems"),
        ("a.yaml", "$ref: #/$defs/A", r"1:1: error\[bad-keyword.*quote"),
        ("a.yaml", "properties: {a: string}", r"1:14: error\[bad-schema"),
        (
            "a.yaml",
            "$defs: {File: {}}\n$ref: '#/$defs/Fil'",
            r'2:1: error\[dangling-ref.*"File"',
        ),
        ("a.yaml", "$ref: b.yaml", r"1:1: error\[dangling-ref"),
        ("a.yaml", "anyOf:\n- $ref: '#'", r"2:3: error\[circular-ref"),
        ("a.yaml", "$ref: https://example.invalid/a", r"1:1: error\[remote-ref"),
        ("a.yaml", "$ref: ../a.yaml", r"1:1: error\[outside-ref"),
        ("a.yaml", "\npattern: '(a'", r"2:1: error\[bad-pattern"),
        ("a.yaml", "$schema: urn:mine", r"1:1: error\[unknown-draft"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_refused_at_its_place(project, name, content, expected):
    project.write(name, content if isinstance(content, bytes) else content.encode())
    run = project.run("generate", name)
    assert run.status == 2
    assert run.stderr.startswith(f"{name}:") and re.search(
        expected, run.stderr
    ), run.stderr
    assert not (project.root / "generated").exists()


def test_a_file_past_the_size_limit(project):
    project.write("a.json", b" " * (33 * 2**20))
    assert project.run("generate", "a.json", "--json").rules == ["too-large"]


def test_all_errors_come_together(project):
    project.write("a.yaml", "type: text\nitems: {$ref: b.yaml}\nminimum: low")
    project.write("b.yaml", "pattern: '['")
    project.write("c.json", "{")
    findings = project.run("generate", "a.yaml", "c.json", "--json").json["findings"]
    assert [(f["file"], f["line"]) for f in findings] == [
        ("a.yaml", 1),
        ("a.yaml", 3),
        ("b.yaml", 1),
        ("c.json", 1),
    ]


@pytest.mark.parametrize(
    ("schema", "rule"),
    [
        ({"requried": ["a"]}, "unknown-keyword"),
        ({"dependencies": {"a": ["b"]}}, "other-draft"),
        ({"items": {"type": "string", "examples": [1]}}, "bad-example"),
    ],
)
def test_a_likely_mistake_warns_in_generate_and_fails_check(project, schema, rule):
    project.write("a.json", schema)
    for command, status in (("generate", 0), ("check", 1)):
        run = project.run(command, "a.json", "--target", "python", "--json")
        assert (run.status, run.rules) == (status, [rule])


def test_settings_widen_where_references_reach(project):
    project.write(
        "envelopegen.toml",
        'roots = ["common"]\n[references]\n"https://example.invalid/" = "saved"',
    )
    project.write("common/id.json", {"type": "integer"})
    project.write("saved/v1/name.json", {"type": "string"})
    properties = {
        "id": {"$ref": "../common/id.json"},
        "name": {"$ref": "https://example.invalid/v1/name.json"},
    }
    project.write("s/tool.json", {"type": "object", "properties": properties})
    assert project.run("generate", "s/tool.json", "--target", "python").status == 0
    models = project.load("generated/python/tool_output")
    for wrong in ({"id": "1"}, {"name": 1}):
        with pytest.raises(models.ContractError):
            models.parse(json.dumps(wrong))


def test_a_link_does_not_lead_out_of_the_root(project):
    project.write("s/tool.json", {"$ref": "link.json"})
    (project.root / "s/link.json").symlink_to(project.write("private.json", {}))
    assert project.run("generate", "s/tool.json", "--json").rules == ["outside-ref"]


def test_a_long_chain_of_definitions(project):
    chain = {
        f"D{n}": {"type": "array", "items": {"$ref": f"#/$defs/D{n + 1}"}}
        for n in range(1500)
    }
    models = project.models({"$ref": "#/$defs/D0", "$defs": {**chain, "D1500": {}}})
    assert models.parse("[[[]]]") == [[[]]]


@pytest.mark.parametrize("word", ["allOf", "anyOf", "oneOf"])
def test_references_that_double_at_each_step(project, word):
    doubled = {f"D{n}": {word: [{"$ref": f"#/$defs/D{n + 1}"}] * 2} for n in range(28)}
    last = {"type": "object", "properties": {"a": {"type": "integer"}}}
    models = project.models({"$ref": "#/$defs/D0", "$defs": {**doubled, "D28": last}})
    with pytest.raises(models.ContractError):
        models.parse('{"a": "1"}')


def test_a_long_string_counts_towards_the_limit_on_aliases(project):
    keys = "".join(f"  k{n}: {{description: *long}}\n" for n in range(400))
    project.write("s.yaml", f"description: &long {'x' * 100_000}\nproperties:\n{keys}")
    assert project.run("generate", "s.yaml", "--json").rules == ["too-large"]
