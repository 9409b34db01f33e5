"""Patterns mean what they do in ECMA-262."""

import json

import pytest

MATCHES = [
    ("^a$", "a", "a\n"),
    (r"^\d$", "7", "٧"),
    (r"^\w$", "_", "é"),
    (r"^\s$", "\ufeff", "\x1c"),
    (r"^[^\S]$", "\u3000", "\x85"),
    ("^.$", "😀", "\r"),
    (r"^(?<year>\d{4})-\k<year>$", "2027-2027", "2027-2028"),
    (r"^(a)?\1b$", "b", "ab"),
    (r"^\p{Lu}\P{L}$", "É1", "é1"),
    (r"^[^\p{Letter}\d]$", "-", "ß"),
    (r"^\u{1F600}\uD83D\uDE00\x41\cJ$", "😀😀A\n", "😀"),
    ("^[^]$", "\n", ""),
    ("^a[]?$", "a", "a]"),
    ("^[[:a]]$", "[]", "a"),
    ("^a{,2}$", "a{,2}", "aa"),
    (r"^[\w-.]$", "-", ","),
    (r"^\B$", "", "a"),
    (r'^"\\$', '"\\', '"'),
    ("^[a&&b~~]$", "&", "c"),
]


@pytest.mark.parametrize(("pattern", "match", "miss"), MATCHES, ids=ascii)
def test_translation(project, pattern, match, miss):
    models = project.models({"type": "string", "pattern": pattern})
    assert models.parse(json.dumps(match)) == match
    with pytest.raises(models.ContractError):
        models.parse(json.dumps(miss))


@pytest.mark.parametrize(
    "pattern",
    [
        "(?i)a",
        "(?P<n>a)",
        r"\Aa",
        "a++",
        "[b-a]",
        r"\p{Script=Greek}",
        "(?<=a+)b",
        r"(?:(a)|b)*\1",
        "\\",
        "a{9999999999999}",
    ],
)
def test_what_cannot_be_matched_alike_is_refused(project, pattern):
    project.write("a.json", {"pattern": pattern})
    assert project.run("generate", "a.json", "--json").rules == ["bad-pattern"]
