"""Orphans go, and are named. A user's copy of an output stays."""

import re
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

SOURCE = "schemas/tally/contract.yaml"
CONTRACT = """
format: 1
name: tally
version: 1
languages: [en, de, pt-BR]
in_progress: [de, pt-BR]
commands:
  count: {outcomes: {counted: {schema: {type: object}}}}
  count-all: {outcomes: {done: {stdout: empty}}}
"""
SETTINGS = """
[folders]
python = "src"

[custom.notes]
template = "note.jinja"
path = "{{ contract.slug }}/{{ command.slug }}.txt"
each = "command"
"""
COPIES = {
    "src/tally_output": "src/tally_output_v1",
    "src/tally_output/_runtime": "src/backup/tally_output/_runtime",
    "src/tally_output/count.py": "src/tally_output/count_old.py",
    "src/tally_output/count_all.py": "src/tally_output/count_all.py.bak",
    "generated/docs/en": "generated/docs/en_old",
    "generated/docs/de/tally": "generated/docs/de/tally-1.0",
    "generated/docs/en/tally/count.md": "generated/docs/en/tally/count copy.md",
    "generated/jsonschema/tally/count.json": "generated/jsonschema/tally/v1.json",
    "generated/tests/test_tally_contract.py": "generated/tests/test_mine.py",
    "generated/notes/tally/count.txt": "generated/notes/tally/kept.txt",
}


def files():
    return {p.as_posix(): p.read_bytes() for p in Path().rglob("*") if p.is_file()}


def stamp_as_the_first_release(path):
    """Those stamps have 16 digits of the text's digest, and none of the path's."""
    if path.name in ("fakes.py", ".gitattributes") or (
        path.parent.name == "_runtime" and path.name[0] != "_"
    ):
        return  # That release had no such file.
    text = path.read_text("utf-8")
    if stamp := re.search(r".*Do not edit\. ([0-9a-f]{10}-[0-9a-f]{5}).*\n", text):
        digest = sha256(text.replace(stamp[0], "").encode()).hexdigest()[:16]
        path.write_bytes(text.replace(stamp[1], digest).encode())


@pytest.fixture(params=["today's stamps", "stamps of 0.1.0"])
def tally(project, request):
    project.write(SOURCE, CONTRACT)
    project.write("envelopegen.toml", SETTINGS)
    project.write("note.jinja", "{{ command.name }}\n")
    assert project.run("generate").status == 0
    if "0.1.0" in request.param:
        for name in files():
            stamp_as_the_first_release(Path(name))
    return project


def test_copies_stay_even_when_the_contract_moves_on(tally):
    before = files()
    for original, copy in COPIES.items():
        (shutil.copytree if Path(original).is_dir() else shutil.copy)(original, copy)
    with Path("src/tally_output_v1/count.py").open("a") as file:
        file.write("mine = 1\n")
    copies = files().items() - before.items()
    assert tally.run("generate", "--json").json["removed"] == []
    tally.write(SOURCE, CONTRACT.replace("type: object", "type: array"))
    assert tally.run("generate", "--force", "--json").json["removed"] == []
    assert tally.run("check").status == 0
    assert copies <= files().items()


@pytest.mark.parametrize(
    "old, new",
    [
        ("  count-all:", "  # count-all:"),
        ("  count-all:", "  sum:"),
        ("name: tally", "name: tally2"),
        ("de, pt-BR", "de"),
        ("de, pt-BR", "pt-BR"),
    ],
)
def test_every_orphan_goes_and_is_named(tally, old, new):
    tally.write(SOURCE, CONTRACT.replace(old, new))
    before = files()
    run = tally.run("generate")
    after = files()
    removed = before.keys() - after.keys()
    assert removed
    assert set(re.findall(r"^Removed (.*)", run.stdout, re.MULTILINE)) == removed
    shutil.rmtree("src")
    shutil.rmtree("generated")
    tally.run("generate")
    assert files() == after
