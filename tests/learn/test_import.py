import sys

import pytest
import yaml

MODELS = '''
    import dataclasses
    from typing import Literal, NotRequired, TypedDict
    from pydantic import BaseModel, Field, computed_field

    print("This must not reach the report.")

    class Place(TypedDict):
        line: int
        column: NotRequired[int]

    @dataclasses.dataclass
    class File:
        """A file that was counted."""
        path: str
        at: Place | None

    class Counted(BaseModel):
        ok: Literal[True] = True
        files: list[File] = Field(serialization_alias="allFiles")

        @computed_field
        @property
        def count(self) -> int:
            return len(self.files)
'''
IMPORT = ("import", "tally.report:Counted", "--name", "tally", "--json")
SHAPES = "schemas/tally/models.yaml"


def test_shapes_are_those_of_what_the_models_print(project):
    project.write("src/tally/report.py", MODELS)
    assert project.run(*IMPORT).json["ok"]
    assert project.run("generate", "--json").rules == []
    models = project.load("generated/python/tally_output")
    text = '{"ok": true, "allFiles": [{"path": "a", "at": {"line": 2}}], "count": 1}'
    (file,) = models.parse(text).all_files
    assert (file.at.line, file.at.column) == (2, None)
    assert "A file that was counted." in type(file).__doc__
    for key in '"ok"', '"count"', '"line"':
        with pytest.raises(models.ContractError):
            models.parse(text.replace(key, '"other"'))


def test_drift_is_found_and_edits_are_kept(project):
    project.write("tally/report.py", MODELS)
    project.run(*IMPORT)
    assert project.run(*IMPORT, "--check").status == 0
    project.write("tally/report.py", MODELS.replace("path: str", "path: int"))
    stale = project.run(*IMPORT, "--check")
    assert (stale.status, stale.rules) == (1, ["stale-import"])
    project.write(SHAPES, project.read(SHAPES) + "# mine\n")
    assert project.run(*IMPORT).rules == ["edited-import"]
    assert project.run(*IMPORT, "--force").json["written"] == [SHAPES]


def test_a_default_that_may_vary_is_not_copied(project):
    source = """
        import dataclasses, enum, os

        class Level(enum.Enum):
            LOW = "low"

        @dataclasses.dataclass
        class Counted:
            folder: str = os.getcwd()
            process: int = os.getpid()
            level: Level = Level.LOW
            quiet: bool = False
            '''Whether to say nothing.'''
    """
    project.write("tally/report.py", source)
    project.run(*IMPORT)
    keys = yaml.safe_load(project.read(SHAPES))["$defs"]["Counted"]["properties"]
    assert [key.get("default") for key in keys.values()] == [None, None, "low", False]
    assert keys["quiet"]["description"] == "Whether to say nothing."
    assert project.run(*IMPORT, "--check").status == 0


def test_paragraphs_and_named_groups_carry_over(project):
    source = '''
        from pydantic import BaseModel, Field

        class Counted(BaseModel):
            """First: this.

            So:
                # Then this.
            """
            tag: str = Field(pattern="^v(?P<major>[0-9]+)$")
    '''
    project.write("tally/report.py", source)
    assert project.run(*IMPORT).status == 0
    block = "|-\n      First: this.\n\n      So:\n          # Then this.\n"
    assert block in project.read(SHAPES)
    assert project.run("generate", "--target", "python").status == 0
    models = project.load("generated/python/tally_output")
    assert models.parse('{"tag": "v12"}').tag == "v12"
    with pytest.raises(models.ContractError):
        models.parse('{"tag": "12"}')


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        ("'Later'", '"Later", which is not defined at run time'),
        (
            "Annotated[str, Field(pattern=__import__('re').compile('(?>a+)b'))]",
            'the pattern "(?>a+)b" cannot be kept',
        ),
        ("Opaque", "Opaque'> has no JSON form"),
        (
            "Annotated[str, Field(json_schema_extra={'pattern': '('})]",
            "at $defs/Counted/properties/key",
        ),
    ],
)
def test_a_field_that_cannot_be_described_is_named(project, annotation, cause):
    source = f"""
        from dataclasses import dataclass
        from typing import Annotated
        from pydantic import Field

        class Opaque: ...

        @dataclass
        class Counted:
            key: {annotation}
    """
    project.write("tally/report.py", source)
    run = project.run(*IMPORT)
    assert run.status == 2
    assert cause in run.json["findings"][0]["message"]
    assert not (project.root / "schemas").exists()


def test_a_module_that_fails_is_reported_at_its_line(project):
    project.write("tally/report.py", "import json\nraise SystemExit(0)\n")
    run = project.run(*IMPORT)
    (finding,) = run.json["findings"]
    assert (run.status, finding["file"], finding["line"]) == (2, "tally/report.py", 2)


def test_the_missing_extra_is_named(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic", None)
    run = project.run(*IMPORT)
    assert (run.status, run.rules) == (2, ["missing-extra"])


def test_shapes_that_nothing_refers_to_get_a_note(project):
    project.write("src/tally/report.py", MODELS)
    project.run("init", "--name", "tally")
    assert project.run(*IMPORT).rules == ["unused-import"]


def test_shapes_that_are_in_use_get_no_note(project):
    project.write("src/tally/report.py", MODELS)
    project.run(*IMPORT)
    project.write("src/tally/report.py", MODELS.replace("line: int", "row: int"))
    again = project.run(*IMPORT)
    assert again.json["written"] and again.rules == []
