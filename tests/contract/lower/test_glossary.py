"""The glossary, and `check --descriptions`."""

import json

CONTRACT = """\
format: 1
name: tool
version: "1.0"
languages: [en, de]
in_progress: [de]
commands:
  ls:
    outcomes:
      listed:
        schema:
          type: object
          properties:
            name: {type: string}
            size: {type: integer}
            owner:
              description: Who has it.
              type: object
              properties:
                name: {type: string}
            group:
              description: Who shares it.
              allOf:
                - {type: object, properties: {name: {description: The group's name.}}}
                - {properties: {name: {type: string}}}
"""
PATH = "schemas/tool/contract.yaml"
GLOSSARY = "glossary:\n  name: What people call it.\n"
TEXT = "What people call it."


def findings(project, *args):
    found = project.run(*args, "--json").json["findings"]
    return [(f["rule"], f["line"], f["message"]) for f in found]


def test_an_entry_describes_each_key_that_has_no_description(project):
    project.write(PATH, CONTRACT + GLOSSARY)
    targets = ["python", "typescript", "docs", "jsonschema"]
    project.write("envelopegen.toml", f"targets = {json.dumps(targets)}")
    assert project.run("generate").status == 0
    for path in (
        "python/tool_output/ls.py",
        "typescript/tool_output/ls*.d.ts",
        "docs/en/tool/ls.md",
        "jsonschema/tool/ls.json",
    ):
        text = "".join(map(project.read, project.root.glob(f"generated/{path}")))
        assert (text.count(TEXT), text.count("The group's name.")) == (2, 1), path
    assert project.run("translate").status == 0
    [translations] = project.root.glob("schemas/tool/**/de.po")
    assert translations.read_text().count(TEXT) == 1


def test_it_is_no_change_of_shape_and_is_released_and_vendored(project):
    project.write("envelopegen.toml", 'targets = ["jsonschema"]')
    project.write("old/contract.yaml", CONTRACT)
    project.write(PATH, CONTRACT + GLOSSARY)
    assert findings(project, "diff", "old", "schemas/tool") == []
    assert project.run("release", "1.0").status == 0
    project.write(PATH, project.read(PATH).replace("name: {type: string}", "id: {}"))
    project.write(PATH, project.read(PATH).replace(GLOSSARY, ""))
    assert project.run("release", "2.0").status == 0
    assert project.run("vendor", "schemas/tool", "--oldest", "1.0").status == 0
    assert project.read("tool_output/ls.py").count(TEXT) == 2


def test_an_entry_that_no_key_uses_is_reported(project):
    project.write(PATH, CONTRACT + "glossary:\n  sise: Bytes.\n  owner: A user.\n")
    assert findings(project, "generate", "--target", "jsonschema") == [
        ("unused-glossary-entry", 26, 'No key is named "sise". Did you mean "size"?'),
        (
            "unused-glossary-entry",
            27,
            'Every key named "owner" has a description of its own.',
        ),
    ]


def test_check_lists_what_has_no_description(project):
    project.write("envelopegen.toml", 'targets = ["jsonschema"]')
    project.write(PATH, CONTRACT)
    project.run("generate")
    assert project.run("check").status == 0
    assert project.run("check", "--descriptions").status == 1
    shared = "One glossary entry would describe it in 2 places."
    assert findings(project, "check", "--descriptions") == [
        ("undescribed-command", 7, 'The command "ls" has no description.'),
        ("undescribed-outcome", 9, 'The outcome "listed" has no description.'),
        ("undescribed-key", 13, f'The key "name" has no description. {shared}'),
        ("undescribed-key", 19, f'The key "name" has no description. {shared}'),
        ("undescribed-key", 14, 'The key "size" has no description.'),
    ]
    described = CONTRACT.replace("  ls:\n", "  ls:\n    description: Lists.\n")
    described = described.replace("schema:\n", "schema:\n          description: All.\n")
    project.write(PATH, f"{described}{GLOSSARY}  size: Bytes.\n")
    project.run("generate")
    assert project.run("check", "--descriptions").status == 0
