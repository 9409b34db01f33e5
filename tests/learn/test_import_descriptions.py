"""What `import` makes of the models' docstrings."""

import yaml

MODELS = '''
    import collections, dataclasses, typing
    from pydantic import BaseModel, Field

    class Span(typing.NamedTuple):
        """Some lines.

        Attributes:
            first (int): Where it starts: from 1.
        """
        first: int
        last: int
        """Where it ends."""

    Pair = collections.namedtuple("Pair", "left right")
    Pair.left.__doc__ = "The left one."

    @dataclasses.dataclass
    class Named:
        """Attributes:
            name: What it is called,
                in full.
        """
        name: str

    @dataclasses.dataclass
    class File(Named):
        """A file.

        Attributes
        ----------
        size, blocks : int
            How big it is.

        Notes
        -----
        Links are skipped.
        """
        size: int
        blocks: int

    class Report(BaseModel):
        """All of it.

        Attributes:
            all_files: The files.
            name: Not this.

        More on it.
        """
        all_files: list[File] = Field(serialization_alias="allFiles")
        name: str = Field(description="The report's name.")
'''
IMPORT = ("import", "m.py:Report", "m.py:Span", "m.py:Pair", "--name", "tool", "--json")
PATH = "schemas/tool/contract.yaml"
CONTRACT = """\
format: 1
name: tool
version: 1
commands:
  ls:
    outcomes:
      listed:
        schema:
          properties:
            name: {type: string, description: Mine.}
            allFiles:  # sorted
              items:
                properties:
                  name: {type: string}
                  size: {type: integer}
                  blocks: {type: integer, description: Mine too.}
                  span: {properties: {first: {}, last: {}}}
"""


def test_attributes_sections_and_named_tuples_are_read(project):
    project.write("m.py", MODELS)
    assert set(project.run(*IMPORT).rules) == {"two-spellings"}
    shapes = yaml.safe_load(project.read("schemas/tool/models.yaml"))["$defs"]

    def said(name):
        keys = shapes[name]["properties"].values()
        return [part.get("description") for part in (shapes[name], *keys)]

    assert said("Report") == [
        "All of it.\n\nMore on it.",
        "The files.",
        "The report's name.",
    ]
    assert said("File") == [
        "A file.\n\nNotes\n-----\nLinks are skipped.",
        "What it is called,\nin full.",
        "How big it is.",
        "How big it is.",
    ]
    assert said("SpanAsDict") == [
        "Some lines.",
        "Where it starts: from 1.",
        "Where it ends.",
    ]
    assert said("PairAsDict") == [None, "The left one.", None]
    project.run("generate", "--target", "python")
    span = project.load("generated/python/tool_output").span
    assert span.parse('{"first": 1, "last": 2}').value.last == 2
    assert span.parse("[1, 2]").value == (1, 2)


def test_a_contract_with_its_own_shapes_gets_only_descriptions(project):
    project.write("m.py", MODELS)
    project.write(PATH, CONTRACT)
    assert project.run(*IMPORT, "--check").rules == ["stale-import"]
    run = project.run(*IMPORT)
    assert (run.json["written"], run.rules) == ([PATH], ["unplaced-description"])
    assert '"Pair" says of left' in run.json["findings"][0]["message"]
    expected = CONTRACT + "              description: The files.\n"
    for old, new in {
        "{type: string}": r'{type: string, description: "What it is called,\nin full."}',
        "{type: integer}": "{type: integer, description: How big it is.}",
        "first: {}": 'first: {description: "Where it starts: from 1."}',
        "last: {}": "last: {description: Where it ends.}",
    }.items():
        expected = expected.replace(old, new)
    assert project.read(PATH) == expected
