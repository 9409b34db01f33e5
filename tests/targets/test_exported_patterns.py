"""An exported pattern loads in other validators, and means there what it does here."""

import json
import os
import shutil
import subprocess

import jsonschema
import jsonschema_rs
import pytest

# A pattern, a string that it matches, and one that it does not.
CASES = [
    (r"^[\w-.]+$", "a-.", ","),
    (r"^[a-\d]$", "-", "b"),
    (r"^\w+\b", "café", "é"),
    (r"^a\B", "ab", "aé"),
    (r"^\d\D$", "7٧", "٧7"),
    (r"^[\W\d]$", "é", "a"),
    (r"^\s\S$", "\ufeff\x85", "\x85\ufeff"),
    (r"^[^\S]$", "\u3000", "\x1c"),
    ("^.$", "😀", "\r"),
    (r"^\-\_\:\ $", "-_: ", "-"),
    ("^a{,2}]}$", "a{,2}]}", "aa]}"),
    ("^[[:a]]$", "[]", "a"),
    ("^[a&&b~~||]$", "&", "c"),
    ("^[+--]$", ",", "."),
    ("^[^]a[]?$", "\na", "a"),
    (r"^(?<n>a|b)\k<n>1$", "aa1", "ab1"),
    (r"^\u{1F600}\uD83D\uDE00\cJ\0[\b]$", "😀😀\n\0\b", "😀"),
    (r"^[^\u{D800}-\u{DFFF}]$", "😀", "ab"),
    (r"^\p{ASCII}$", "~", "é"),
]
NODE = """
    const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
    const judge = ([pattern, ...texts]) => texts.map(t => new RegExp(pattern, "u").test(t));
    console.log(JSON.stringify(cases.map(judge)));
"""


def export(project, schema):
    project.write("tool.json", schema)
    assert project.run("generate", "tool.json", "--target", "jsonschema").status == 0
    return json.loads(project.read("generated/jsonschema/tool/tool.json"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("pattern", "match", "miss"), CASES, ids=ascii)
def test_python_and_rust_agree(project, pattern, match, miss):
    schema = export(project, {"pattern": pattern})
    jsonschema.Draft202012Validator.check_schema(schema)
    for make in jsonschema.Draft202012Validator, jsonschema_rs.validator_for:
        assert list(map(make(schema).is_valid, (match, miss))) == [True, False]


@pytest.mark.skipif(
    not shutil.which("node") and not os.environ.get("ENVELOPEGEN_REQUIRE_TOOLS"),
    reason="needs node",
)
def test_javascript_agrees(project):
    schema = export(project, {"prefixItems": [{"pattern": case[0]} for case in CASES]})
    pairs = zip(schema["prefixItems"], CASES, strict=True)
    cases = json.dumps([[item["pattern"], *case[1:]] for item, case in pairs])
    verdicts = subprocess.check_output(["node", "-e", NODE], input=cases, text=True)
    assert json.loads(verdicts) == [[True, False]] * len(CASES)


def test_a_pattern_that_needs_no_change_is_kept(project):
    pattern = r"^v?[0-9]+(?:\.[a-z_-]{1,3})*\/(?!\x41)\p{Lu}$"
    assert export(project, {"pattern": pattern})["pattern"] == pattern


def test_two_key_patterns_that_are_exported_alike_both_apply(project):
    keyed = {r"^\d$": {"minimum": 1}, "^[0-9]$": {"maximum": 1}}
    validator = jsonschema_rs.validator_for(
        export(project, {"patternProperties": keyed})
    )
    assert [validator.is_valid({"7": n}) for n in range(3)] == [False, True, False]
