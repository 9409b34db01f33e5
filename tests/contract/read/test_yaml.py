"""YAML 1.2's value or a message at its line."""

import json
import random
import re
from pathlib import Path

import pytest
import yaml

from envelopegen.contract.read.documents import Document


@pytest.fixture
def generate(project):
    def run(text):
        project.write("a.yaml", text.encode())
        return project.run("generate", "a.yaml", "--target", "jsonschema")

    return run


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("const: [ok, ?unknown]", ["ok", "?unknown"]),
        ("const: [M, A, ??, a?b, what ? x]", ["M", "A", "??", "a?b", "what ? x"]),
        ("const: {?a: 1, :b: 2}", {"?a": 1, ":b": 2}),
        ("const: [127.0.0.1, ::1, a:?b]", ["127.0.0.1", "::1", "a:?b"]),
        ("const: [? a : b, c: d]", [{"a": "b"}, {"c": "d"}]),
        ("const: {a: , b:c}", {"a": None, "b:c": None}),
        ("const: {a:, b: 'c:,', d:}", {"a": None, "b": "c:,", "d": None}),
        ("const: [a:, b:]", [{"a": None}, {"b": None}]),
        ("%NOTE of ours\n%YAML 1.2\n---\nconst: 1", 1),
        ('const: {"a":1, "b" :2}', {"a": 1, "b": 2}),
        ("const: a\u2028b\x85 c\u2029", "a\u2028b\x85 c\u2029"),
        ("const: 'a \x85 b\x7f'", "a \x85 b\x7f"),
        ("const: >\n  a\u2028b\n  c\n", "a\u2028b c\n"),
        ("const: 1 # a\u2028const: 2", 1),
        (r'const: "\ud83d\ude00 \U0001F600 \/ \N"', "😀 😀 / \x85"),
        ("const:\t[a,\tb\tc]\t# why\n\t\n", ["a", "b\tc"]),
        ("const:\n-\ta\n- \t'b'\n", ["a", "b"]),
        ("const: |\n  \ta\n  b\t\n", "\ta\nb\t\n"),
        ('{\n\t"const": [\n\t\t1\n\t]\n}', [1]),
        ("const: [\n\ta\n\t]", ["a"]),
        ("const:\n  a:\n   \tb\n  c: d\n", {"a": "b", "c": "d"}),
        ("const: >\n  \ta\n  b\n  c\n", "\ta\nb c\n"),
        ("const: |\n  a\n\t\ntitle: b\n", "a\n"),
        (
            r"""const: [?a, "\U0010FFFD", '\ud83d', "\\ud83d"]""",
            ["?a", "\U0010fffd", r"\ud83d", r"\ud83d"],
        ),
        ("const: a\n  b\n\n  c\n", "a b\nc"),
        ("const: [\n  a,# why\n  -,\n]", ["a", "-"]),
        ("%YAML 1.2\n---\nconst: no\n...\n", "no"),
        ("%YAML 1.1\n---\nconst: [no, 10]", ["no", 10]),
        ("%TAG !y! tag:yaml.org,2002:\n---\nconst: !y!str 1", "1"),
        ("const: [!!str 1, !!int '2', ! 3, !!null ]", ["1", 2, "3", None]),
        ("const: [010, 0o10, 0x10, 1_0, 1e2, .5]", [10, 8, 16, "1_0", 100, 0.5]),
        ("const: [&a [&a 1], *a]", [[1], 1]),
        ("const: {&a 404: 1, !!str <<: *a}", {"404": 1, "<<": 404}),
        ("title: &a b\nconst:\n  *a: 1", {"b": 1}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_value_is_that_of_yaml_1_2(project, generate, text, value):
    run = generate(text)
    assert run.status == 0, run.output
    assert json.loads(project.read("generated/jsonschema/a/a.json"))["const"] == value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("enum: [a, ?, b]", r"2:11: .*alone.*Quote"),
        ("enum: [a, :, b]", r"2:11: .*quote"),
        ("enum: [red,#fff,\n  blue]", r'2:12: .*"#". Quote'),
        ("enum: [*, a]", r"2:9: .*alias. Quote"),
        ("enum: [*.py]", r"2:9: .*alias.*Quote"),
        ("const: &a.b 1", r"2:10: .*anchor"),
        ("const: &a:b 1", r"2:10: .*anchor is named"),
        ("enum: [!, a]", r"2:8: .*tag. Quote"),
        ("const: [{a:}, {b:}, @c]", r"2:21: .*Quote"),
        ("const: [{a:}, {b:}, !!int c]", r"2:21: .*!!int does not fit"),
        ("%note\nconst: 1", r"2:\d+: .*directive"),
        ("items:\n  title: |\n  \ttype: array", r"4:3: .*tabs"),
        ("enum: [@a]", r"2:8: .*Quote"),
        ("enum: [a, b\ntype: string", r"3:5: .*bracket that opens on line 2"),
        ("const: a: b", r"2:9: .*Quote text that holds a colon"),
        ("const: - a", r"2:8: .*Quote"),
        ("const: >=1", r"2:9: .*quote it"),
        ("const: ># of files", r"2:9: .*quote it"),
        ('const: "a" b', r"2:12: .*whole text in quotes"),
        ("const: 'a\n\ntype: string\n", r"2:8: .*never closed"),
        (r'pattern: "\d"', r"2:12: .*single quotes"),
        (r'const: "\UFFFFFFFF"', r"2:\d+: .*too large"),
        (r'const: "\U00110000"', r"2:\d+: .*too large"),
        ("const: é\x1b[0m", r"2:9: .*U\+001B"),
        ("\ufeffconst: 1", r"2:1: .*byte-order mark"),
        ("items:\n  type: array\n  \titems: {}", r"4:3: .*tabs"),
        ("type:string\nconst: 1", r'2:1: .*Put ": "'),
        ("const: !important", r"2:8: .*tag !important.*quote"),
        ("const: !%ff a", r"2:9: .*tag"),
        ("const: !!int a", r"2:8: .*!!int does not fit"),
        ("const: !!bool yes", r"2:8: .*!!bool does not fit"),
        ("const: !!str [a]", r"2:8: .*!!str does not fit"),
        ("!!binary a: 1", r"2:1: .*tag !!binary"),
        ("const: [&a 1, &a [*a]]", r"2:19: .*no finished anchor"),
        ("<<: {const: 1}\n<<: {const: 2}", r"3:1: error\[duplicate-key"),
        ("const: .inf", r"2:8: .*not a number that JSON"),
        ("description: a\u2028b\ntype: strnig", r"3:1: error\[unknown-type"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_message_has_the_line_the_cause_and_the_fix(generate, text, expected):
    run = generate(f"title: A\n{text}")
    assert run.status == 2
    assert re.match(f"a.yaml:{expected}", run.stderr), run.stderr


PIECES = [
    *"a1?:-,[]{}\"'#!|>\\%@ \t\n\x85\u2028é😀",
    *(": ", "- ", "? ", ", ", "\n  ", " #c", "&a ", "*a", "!!str ", "|-", "---", "k: "),
]


def test_quoted_text_and_blocks_hold_any_character_as_written():
    rng = random.Random(12)
    for _ in range(1000):
        pieces = rng.choices(PIECES, k=rng.randint(1, 7))
        text = "a" + "".join(pieces).replace("\n", "")
        quoted = text.replace("'", "''")
        source = f"a: ['{quoted}', {json.dumps(text)}]\nb: |-\n  {text}\nc: 1"
        document = Document(Path("a.yaml"), source)
        assert document.value == {"a": [text, text], "b": text, "c": 1}
        assert document.position(("c",)) == (4, 1)


def test_pyyaml_without_libyaml_is_reported(generate, monkeypatch):
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    run = generate("const: 1")
    assert run.status == 2
    assert "error[missing-libyaml]" in run.stderr
