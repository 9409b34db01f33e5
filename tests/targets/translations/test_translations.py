"""`translate`, and what `generate` and `check` make of a .po file."""

import re

import pytest

from envelopegen.targets.translations.phrases import PHRASES

CONTRACT = """\
format: 1
name: tool
version: 1
languages: [en, tr, ja]
notes: [First note.]
commands:
  count:
    description: Counts lines.
    outcomes:
      counted:
        schema:
          type: object
          properties:
            lines: {type: integer, description: "How many, as `wc` counts."}
            total: {type: integer, description: "See [the sum](https://example.com/sum), 100% {ok}."}
            again: {type: integer, description: Counts lines.}
"""
TURKISH = "schemas/tool/locales/tr.po"


def edit(project, name, old, new):
    text = project.read(name)
    assert old in text
    project.write(name, text.replace(old, new, 1).encode())


def edit_contract(project, old, new):
    edit(project, "schemas/tool/contract.yaml", old, new)


def fill(project, name, mark):
    """Translate each empty entry as its source with a mark before it."""
    entry = re.compile(r'^msgid ((?:".*"\n)+)msgstr ""\n(?!")', re.MULTILINE)
    text = entry.sub(rf'msgid \1msgstr "{mark}"\n\1', project.read(name))
    project.write(name, text.encode())


def gaps(project):
    project.run("generate", "--target", "docs")
    run = project.run("check", "--target", "docs", "--json")
    found = [f for f in run.json["findings"] if f["severity"] == "error"]
    assert run.status == bool(found)
    return [(f["rule"], f["language"], f["source"]) for f in found]


def page(project, language="tr"):
    assert project.run("generate", "--target", "docs").status == 0
    return project.read(f"generated/docs/{language}/tool/count.md")


@pytest.fixture
def translated(project):
    project.write("schemas/tool/contract.yaml", CONTRACT)
    assert project.run("translate").status == 0
    for language in "tr", "ja":
        fill(project, f"schemas/tool/locales/{language}.po", f"{language}: ")
    assert gaps(project) == []
    return project


def test_a_text_is_one_entry_with_its_uses_and_no_line_numbers(translated):
    text = translated.read(TURKISH)
    assert text.count('msgid "Counts lines."') == 1
    assert "#. contract.yaml commands.count: description" in text
    assert "#:" not in text
    edit_contract(translated, "commands:", "\n\n# moved down\ncommands:")
    run = translated.run("translate", "--json")
    assert run.json["written"] == []
    assert [(x["done"], x["total"]) for x in run.json["languages"]] == [(4, 4), (4, 4)]


@pytest.mark.parametrize("merged", [False, True])
def test_one_edit_makes_exactly_that_entry_stale_in_each_mirror(translated, merged):
    edit_contract(translated, "How many, as `wc` counts.", "Quite another text.")
    if merged:
        translated.run("translate")
    assert gaps(translated) == [
        ("stale-translation", language, "Quite another text.")
        for language in ("tr", "ja")
    ]
    assert "Quite another text. *(çevrilmedi)*" in page(translated)
    assert "How many" not in page(translated)
    assert "tr: Counts lines." in page(translated)
    assert "tool (tr): 3 of 4 translated (75%)." in translated.run("check").output


def test_a_shared_text_stays_current_where_it_was_not_edited(translated):
    edit_contract(translated, "Counts lines.", "Counts rows.")
    assert {source for _, _, source in gaps(translated)} == {"Counts rows."}


def test_a_new_text_is_missing_and_borrows_nothing(translated):
    edit_contract(translated, "[First note.]", "[First note., Second.]")
    assert gaps(translated)[0] == ("missing-translation", "tr", "Second.")


def test_merging_keeps_the_translators_work(translated):
    edit(translated, TURKISH, '"MIME-', '"X-Generator: Poedit\\n"\n"MIME-')
    edit(translated, TURKISH, 'msgid "First', '# Ask Legal.\n#, no-wrap\nmsgid "First')
    edit_contract(translated, "First note.", "First remark.")
    translated.run("translate")
    text = translated.read(TURKISH)
    assert "X-Generator: Poedit" in text
    assert (
        "# Ask Legal.\n#. contract.yaml: note\n#, fuzzy, no-wrap\n"
        '#| msgid "First note."\nmsgid "First remark."\nmsgstr "tr: First note."\n'
    ) in text
    assert translated.run("translate", "--json").json["written"] == []
    edit_contract(translated, "First remark.", "First note.")
    translated.run("translate")
    assert gaps(translated) == []
    assert translated.run("translate", "--json").json["written"] == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"\n"How many, as `wc`', '"\n"How many, as `ws`', "lacks `wc` and adds `ws`"),
        (
            'tr: "\n"See [the sum](https://example.com',
            'tr: "\n"See [x](https://example.org',
            "adds",
        ),
    ],
)
def test_altered_code_or_links_are_found_and_not_shown(translated, old, new, words):
    edit(translated, TURKISH, old, new)
    assert [gap[:2] for gap in gaps(translated)] == [("altered-translation", "tr")]
    assert words in translated.run("check").output
    assert not re.search("`ws`|example.org", page(translated))


def test_a_language_in_progress_is_marked_but_passes(project):
    project.write("schemas/tool/contract.yaml", CONTRACT + "in_progress: [tr, ja]\n")
    assert gaps(project) == []
    assert "Counts lines. *(未翻訳)*" in page(project, "ja")
    assert "0 of 4 translated (0%), in progress" in project.run("check").output


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("Counts lines", 'Counts "\n  "lines').encode(),
        lambda text: text.replace("\nmsgid", "\n#: a.c:1\n#\nmsgid").encode(),
        lambda text: text.replace("msgid ", "msgid\t ").rstrip().encode(),
    ],
)
def test_how_an_editor_saved_the_file_changes_nothing(translated, saved):
    translated.write(TURKISH, saved(translated.read(TURKISH)))
    assert translated.run("check", "--target", "docs").status == 0
    assert translated.run("translate", "--json").json["written"] == []


@pytest.mark.parametrize(
    ("tail", "words"),
    [
        (b'msgid "a"\nmsgstr "say "b""\n', "one quoted text"),
        (b'msgid "a"\nmsgstr "cut', "one quoted text"),
        (b'msgid "a"\n', "msgstr"),
        (b'msgid "First note."\nmsgstr "again"\n', "the same msgid"),
        (b'msgid "a"\nmsgid_plural "b"\n', "plural forms"),
        (b"<<<<<<< HEAD\n", "merge conflict"),
        (b'msgid "a"\nmsgstr "\xfe"\n', "UTF-8"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line_and_left_alone(translated, tail, words):
    content = translated.read(TURKISH).encode() + b"\n" + tail
    path = translated.write(TURKISH, content)
    run = translated.run("translate", "--json")
    [finding] = run.json["findings"]
    assert run.status == 2
    assert words in finding["message"]
    assert finding["line"] > content.count(b"\n") - 3
    assert path.read_bytes() == content


def test_a_project_supplies_a_language_that_is_not_shipped(project):
    project.write("schemas/tool/contract.yaml", CONTRACT.replace("tr, ja", "ar"))
    needed = {text for name, text in PHRASES.items() if not name.startswith("changes_")}
    assert len(gaps(project)) == len(needed) + 4
    assert "no current translation" in page(project, "ar")
    project.run("translate")
    fill(project, "schemas/tool/locales/ar.po", "ع ")
    assert gaps(project) == []
    assert "</a>ع Keys" in page(project, "ar")
    edit(project, "schemas/tool/locales/ar.po", '"ع "\n"Added in {version}', '"{ver}')
    assert gaps(project) == [("altered-translation", "ar", "Added in {version}.")]


def test_references_flags_and_other_contexts_are_kept(translated):
    edit(
        translated, TURKISH, 'msgid "First', '#: a.c:1\n#, python-format\nmsgid "First'
    )
    other = '\nmsgctxt "menu"\nmsgid "First note."\nmsgstr "Menü"\n'
    translated.write(TURKISH, (translated.read(TURKISH) + other).encode())
    translated.run("translate")
    text = translated.read(TURKISH)
    assert '#: a.c:1\n#, python-format\nmsgid "First note."' in text
    assert '#~ msgctxt "menu"\n#~ msgid "First note."\n#~ msgstr "Menü"' in text
    assert gaps(translated) == []


def test_a_language_may_be_spelt_as_gettext_does(project):
    contract = CONTRACT.replace("tr, ja", "pt-BR") + "in_progress: [pt_BR]\n"
    project.write("schemas/tool/contract.yaml", contract)
    project.write(
        "schemas/tool/locales/pt_BR.po", b'msgid "Counts lines."\nmsgstr "Conta."\n'
    )
    assert gaps(project) == []
    assert "Conta." in page(project, "pt-BR")
    assert project.run("translate", "--json").json["written"] == [
        "schemas/tool/locales/pt_BR.po"
    ]


def test_a_project_rewords_a_shipped_phrase(translated):
    own = '\nmsgctxt "envelopegen"\nmsgid "Keys"\nmsgstr "Alanlar"\n'
    translated.write(TURKISH, (translated.read(TURKISH) + own).encode())
    translated.run("translate")
    assert "</a>Alanlar" in page(translated)


def test_the_overview_says_that_a_machine_translated_it(translated):
    edit(translated, TURKISH, '"MIME-', '"X-Machine-Translated: "\n"yes\\n"\n"MIME-')
    page(translated)
    assert "makine tarafından" in translated.read("generated/docs/tr/tool/index.md")


@pytest.mark.parametrize("language", ["tr", "ja"])
def test_the_shipped_phrases_are_complete(project, repository, language):
    """As a project's own, they are held to the same rules as any translation."""
    shipped = repository / f"templates/envelopegen_templates/locales/{language}.po"
    own = re.sub(
        r"\n\nmsgid", '\n\nmsgctxt "envelopegen"\nmsgid', shipped.read_text("utf-8")
    )
    project.write("schemas/tool/contract.yaml", CONTRACT.replace("tr, ja", "de"))
    project.write("schemas/tool/locales/de.po", own.encode())
    assert [gap for gap in gaps(project) if gap[2] in PHRASES.values()] == []
