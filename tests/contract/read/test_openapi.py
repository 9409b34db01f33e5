"""`nullable`, and `format` in a `oneOf`, mean the same to every command and export."""

import json

import jsonschema

API = """
    openapi: 3.0.3
    components:
      schemas:
        Kiln: {type: object, properties: {heat: {type: number, minimum: 0, exclusiveMinimum: true}}}
        Firing:
          type: object
          properties:
            kiln: {nullable: true, allOf: [$ref: "#/components/schemas/Kiln"]}
            state: {type: string, enum: [hot], nullable: true}
"""
DATE_OR_URI = {"oneOf": [{"type": "string", "format": f} for f in ("date", "uri")]}


def exported(project):
    assert project.run("generate", "tool.json", "--json").rules == []
    [path] = (project.root / "generated/jsonschema").rglob("*.json")
    return jsonschema.Draft202012Validator(json.loads(path.read_bytes()))


def verified(project, value):
    run = {"command": "tool", "exit": 0, "stdout": json.dumps(value)}
    project.write("run.json", run)
    return project.run("verify", "tool.json", "--captures", "run.json", "--json").rules


def test_an_openapi_component_is_exported_as_it_is_read(project):
    project.write("api.yaml", API)
    project.write("tool.json", {"$ref": "api.yaml#/components/schemas/Firing"})
    validator = exported(project)
    for value in {"kiln": None, "state": None}, {"kiln": {"heat": 1}, "state": "hot"}:
        assert validator.is_valid(value)
        assert verified(project, value) == []
    for value in {"kiln": {"heat": 0}}, {"kiln": {"heat": None}}, {"state": "cold"}:
        assert not validator.is_valid(value)
        assert verified(project, value)


def test_diff_sees_a_key_become_nullable(project):
    project.write("tool.json", {"type": "string"})
    project.write("new/tool.json", {"type": "string", "nullable": True})
    run = project.run("diff", "tool.json", "new/tool.json")
    assert run.status == 1
    assert "made-nullable" in run.output


def test_verify_demands_one_of_the_formats_and_the_export_takes_either(project):
    project.write("tool.json", DATE_OR_URI)
    validator = exported(project)
    for value in "2027-01-02", "urn:example:a":
        assert validator.is_valid(value)
        assert verified(project, value) == []
    assert verified(project, "neither of them") == ["broken-format"]


def test_diff_sees_a_further_format(project):
    project.write("tool.json", DATE_OR_URI)
    email = {"type": "string", "format": "email"}
    project.write("new/tool.json", {"oneOf": [*DATE_OR_URI["oneOf"], email]})
    assert "format-changed" in project.run("diff", "tool.json", "new/tool.json").output
    assert project.run("diff", "new/tool.json", "tool.json").status == 0
