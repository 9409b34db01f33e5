"""A .po file is read as gettext reads it, and loses nothing when it is written again."""

import pytest

CONTRACT = """
format: 1
name: tool
version: 1
description: Counts lines.
languages: [en, tr]
commands: {count: {outcomes: {counted: {schema: {type: object}}}}}
"""
TURKISH = "schemas/tool/locales/tr.po"
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ASCII\\n"\n\n'


def translated(project, msgstr, after=""):
    project.write("schemas/tool/contract.yaml", CONTRACT)
    text = f'{HEADER}msgid "Counts\\040lines."\nmsgstr {msgstr}\n{after}'
    project.write(TURKISH, text.encode())


@pytest.mark.parametrize(
    "msgstr, text",
    [
        (r'"Sat\304\261rlar\304\261 sayar."', "Satırları sayar."),
        (r'"Sat\xc4\xB1rları sayar."', "Satırları sayar."),
        ('"Sat\\304"\n"\\261r"', "Satır"),
        ('"Say\\41"\n"1"', "Say!1"),
        (r'"Say\1011"', "SayA1"),
        (r'"Say \"a\" \\304"', r'Say "a" \304'),
        (r'"Say \* 2"', r"Say \* 2"),
    ],
)
def test_escapes_are_decoded_and_survive_translate(project, msgstr, text):
    translated(project, msgstr)
    for _ in range(2):
        assert project.run("generate", "--target", "docs").status == 0
        assert f"\n{text}\n" in project.read("generated/docs/tr/tool/index.md")
        assert project.run("translate").status == 0


@pytest.mark.parametrize("msgstr", [r'"Sat\375r"', r'"\777"', r'"\xc3\xa7a"', r'"\0"'])
def test_an_escape_that_is_no_text_is_refused_at_its_entry(project, msgstr):
    translated(project, msgstr)
    [finding] = project.run("translate", "--json").json["findings"]
    assert (finding["rule"], finding["line"]) == ("bad-po", 4)


def test_the_last_comments_stay_and_the_charset_is_true(project):
    translated(project, '"Satırları sayar."', after="\n# Ask about the tone.\n")
    assert project.run("translate", "--json").json["written"] == [TURKISH]
    assert project.read(TURKISH).endswith('sayar."\n\n# Ask about the tone.\n')
    assert "charset=UTF-8" in project.read(TURKISH)
