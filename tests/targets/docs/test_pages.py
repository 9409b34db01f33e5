"""What a page says, for each thing that a contract can say."""

import json
import re

import pytest
from markdown_it import MarkdownIt

STRING = {"type": "string"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def page_of(project, schema):
    project.write("tool.json", schema)
    run = project.run("generate", "tool.json", "--target", "docs")
    assert run.status == 0, run.output
    return project.read("generated/docs/en/tool/tool.md")


def pages_of(project, **contract):
    top = {"format": 1, "name": "tool", "version": 1, **contract}
    project.write("schemas/tool/contract.yaml", json.dumps(top))
    run = project.run("generate", "--target", "docs")
    assert run.status == 0, run.output
    folder = project.root / "generated/docs/en/tool"
    return {path.stem: path.read_text("utf-8") for path in folder.iterdir()}


def row(page, key):
    """The type, presence and meaning of a key."""
    line = next(line for line in page.splitlines() if line.startswith(f"| `{key}` |"))
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[2:-1]]


def test_nested_keys_are_one_flat_table(project):
    check = record(["status"], status={"enum": ["pass", "fail"], "description": "How."})
    page = page_of(project, record(checks={"type": "array", "items": check}))
    assert row(page, "checks") == ["array of object", "optional", ""]
    assert row(page, "checks[].status") == ['`"pass"` or `"fail"`', "always", "How."]
    assert page.count("| Key |") == 1


@pytest.mark.parametrize(
    ("shape", "type_", "meaning"),
    [
        ({"type": ["string", "null"]}, "string or null", ""),
        ({"type": ["array", "null"], "items": STRING}, "(array of string) or null", ""),
        ({"type": "object", "additionalProperties": STRING}, "map of string", ""),
        ({"type": "string", "format": "date"}, "string (date)", ""),
        ({"x-partial": True}, "not documented", ""),
        ({"type": "array", "x-partial": True}, "array", "Only partly documented."),
        (
            {"type": "integer", "minimum": 1, "default": 2},
            "integer",
            "At least 1. Default: `2`.",
        ),
        ({"description": "No stop", "default": 2}, "any", "No stop<br>Default: `2`."),
        ({"type": "string", "pattern": "a|b"}, "string", r"Matches `a\|b`."),
        (
            {"type": "array", "items": STRING | {"minLength": 1}},
            "array of string",
            "Each: Never empty.",
        ),
        (
            {"enum": [1, 2, 3, 4]},
            "integer",
            "`1`, `2`, `3`, `4`<br>No other value appears.",
        ),
        (
            STRING | {"x-extensible-enum": {"a": "First."}},
            "string",
            '`"a"`: First.<br>Other values may appear.',
        ),
        (
            STRING
            | {"x-since": "1.2", "x-deprecated": "Use `b`.", "x-warnings": ["Mind."]},
            "string",
            "Added in 1.2.<br>**Deprecated.** Use `b`.<br>**Warning:** Mind.",
        ),
        (
            {"type": "array", "contains": STRING},
            "array",
            "The JSON Schema sets further conditions.",
        ),
    ],
)
def test_type_and_meaning(project, shape, type_, meaning):
    assert row(page_of(project, record(a=shape)), "a") == [type_, "optional", meaning]


WAITING = {"properties": {"waiting": {"const": True}}}
HAS_PATH = {"required": ["path"]}


@pytest.mark.parametrize(
    ("rules", "presence"),
    [
        (
            {"if": WAITING, "then": HAS_PATH, "else": {"not": HAS_PATH}},
            "only when `waiting` is `true`",
        ),
        (
            {"if": WAITING, "then": HAS_PATH},
            "always when `waiting` is `true`, otherwise optional",
        ),
        (
            {"if": WAITING, "then": {"not": HAS_PATH}},
            "optional, but never when `waiting` is `true`",
        ),
        (
            {"if": WAITING, "then": HAS_PATH, "required": []},
            "always when `waiting` is `true` or `waiting` is absent, otherwise optional",
        ),
        (
            {
                "oneOf": [
                    WAITING | HAS_PATH,
                    {"properties": {"waiting": {"const": False}}, "not": HAS_PATH},
                ]
            },
            "only when `waiting` is `true`",
        ),
        (
            {"dependentRequired": {"id": ["path"]}},
            "always when `id` is present, otherwise optional",
        ),
        ({"x-always": ["path"]}, "always, but older releases lack it"),
        ({"not": HAS_PATH}, "never"),
    ],
)
def test_presence(project, rules, presence):
    base = record(["waiting"], waiting={"type": "boolean"}, path=STRING, id=STRING)
    assert row(page_of(project, base | rules), "path")[1] == presence


def test_variants_share_a_table_and_name_their_tag(project):
    up = record(
        ["state", "head"], state={"const": "up", "description": "On."}, head=STRING
    )
    down = record(["state"], state={"const": "down", "description": "Off."})
    page = page_of(project, record(remote={"oneOf": [up, down]}))
    assert row(page, "remote.head")[1] == 'only when `state` is `"up"`'
    assert row(page, "remote.state")[1:] == ["always", '`"up"`: On.<br>`"down"`: Off.']


def test_shared_and_recursive_shapes_are_described_once(project):
    node = record(label=STRING, children={"type": "array", "items": ref("Node")})
    page = page_of(
        project, record(a=ref("Node"), b=ref("Node")) | {"$defs": {"Node": node}}
    )
    assert page.count("| `label` |") == page.count('id="shape-node"') == 1
    assert row(page, "children")[0] == "array of [Node](#shape-node)"


@pytest.mark.parametrize(
    "link",
    [
        lambda after: record(["next"], next=after),
        lambda after: record(left=after, right=after),
        lambda after: {"type": "array", "items": after},
        lambda after: {
            "type": ["array", "object"],
            "items": after,
            "additionalProperties": after,
        },
    ],
)
def test_a_page_grows_no_faster_than_a_chain(project, link):
    def size(count):
        chain = {f"D{i}": link(ref(f"D{i + 1}")) for i in range(count)}
        definitions = {"$defs": chain | {f"D{count}": STRING}}
        return len(page_of(project, record(a=ref("D0")) | definitions))

    assert size(400) < 11 * size(40)


def test_an_example_that_does_not_fit_gives_way_to_a_synthetic_one(project):
    page = page_of(
        project, record(["n"], n={"const": 4}) | {"examples": [{"n": "bad"}]}
    )
    assert "bad" not in page.partition("\n")[2]
    assert 'A synthetic example, made from the schema:\n\n```json\n{"n": 4}' in page


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use <RUN_ID> | <script>x</script>", "Use &lt;RUN_ID&gt; | &lt;script&gt;x"),
        ("`<a|b>` &amp;", "<code>&lt;a|b&gt;</code> &amp;amp;"),
        ("One ` tick <b>", "One ` tick &lt;b&gt;"),
        ("A.\n\n```\n<i> | x\n```\n\n- <u>", "&lt;i&gt; | x"),
        ("Open:\n\n```\n<i>", "&lt;i&gt;"),
        ("Ends in \\", "Ends in \\"),
    ],
)
def test_prose_stays_text_in_a_paragraph_and_in_a_cell(project, text, shown):
    schema = record(a={"description": text, "x-notes": ["Next."]}) | {
        "description": text
    }
    body = page_of(project, schema).partition("\n")[2]
    html = MarkdownIt().enable("table").render(body)
    assert html.count(shown) == 2
    assert html.count("<td>") == 4
    assert "<br>Next.</td>" in html
    assert not re.search("<(script|b|i|u|RUN_ID)>", html)


def test_an_odd_key_keeps_its_row(project):
    page = page_of(project, record(**{"a|b.c\n`": STRING}))
    html = MarkdownIt().enable("table").render(page)
    assert "<td><code>[&quot;a|b.c\\n`&quot;]</code></td>" in html


def test_all_that_a_contract_says_is_shown(project):
    done = {
        "exit": [0, 3],
        "exit_key": "code",
        "when": {"required": ["code"]},
        "schema": record(["code"], code={"type": "integer"}) | {"x-partial": True},
        "invariants": [
            {"rule": "code < `4`", "description": "Small."},
            {"description": "Fair."},
        ],
        "warnings": ["Look twice."],
        "since": "0.9",
    }
    pages = pages_of(
        project,
        checked_against=False,
        compatibility="Keys stay.",
        exit_codes={"0": "Fine.", "2": "Misuse.", "9": "Unreachable."},
        groups={"main": {"title": "Main work", "description": "Daily."}},
        outcomes={"usage": {"exit": 2, "stdout": "empty"}},
        recipes=[{"description": "Count.", "shell": "tool go | wc"}],
        commands={
            "go": {
                "group": "main",
                "aliases": ["g"],
                "exit_codes": {"3": "Partly."},
                "outcomes": {"done": done},
                "examples": [
                    {
                        "description": "A run.",
                        "command_line": "tool go",
                        "exit": 3,
                        "stdout": '{"code":3}',
                    }
                ],
            },
            "old": {"like": "go", "deprecated": "Use `go`.", "unstable": True},
        },
    )
    expected = {
        "index": [
            "not been checked against a run of the real program",
            "Keys stay.",
            "Main work\n\nDaily.",
            "| 9 | Unreachable. |",
            "tool go | wc",
            "Other commands",
        ],
        "go": [
            "Also called `g`.",
            "| 0 or 3, equal to `code` | `code` is present |",
            "| `usage` | 2 | stdout is empty |",
            "> **Warning:** In `done`: Look twice.",
            "In `done`: Added in 0.9.",
            "| 2 | Misuse. |\n| 3 | Partly. |",
            "Only partly documented.",
            "- Small. Checked as `` code < `4` ``.\n- Fair. *Not checked.*",
            'The exit status is 3.\n\n```console\n$ tool go\n{"code":3}',
        ],
        "old": ["same as [`go`](go.md)", "**Deprecated.** Use `go`.", "**Unstable:**"],
        "llms": ["## Main work\n\n- [`go`](go.md)"],
    }
    assert [
        s for name, some in expected.items() for s in some if s not in pages[name]
    ] == []
    assert "Unreachable." not in pages["go"]
