"""A removal that was announced is told from one without notice."""

import json

import pytest

NUMBER = {"type": "integer"}


def write(project, folder, commands, version=1):
    head = {"format": 1, "name": "t", "version": version, "languages": ["en", "tr"]}
    project.write(f"{folder}/contract.yaml", head | {"commands": commands})


def counting(**keys):
    schema = {"type": "object", "properties": {"n": NUMBER, **keys}}
    return {"count": {"outcomes": {"counted": {"schema": schema}}}}


def announced(run):
    findings = run.json["findings"]
    return {f["path"]: f["announced"] for f in findings if "announced" in f}


@pytest.mark.parametrize("is_required", [False, True])
@pytest.mark.parametrize(
    "marked",
    [
        NUMBER | {"x-deprecated": "Use `n`."},
        NUMBER | {"deprecated": True},
        {"$ref": "#/$defs/Old"},
    ],
)
def test_a_removed_key(project, marked, is_required):
    keys = {"bytes": marked, "owner": NUMBER | {"deprecated": False}}
    old = {
        "type": "object",
        "properties": keys,
        "required": list(keys) if is_required else [],
        "$defs": {"Old": NUMBER | {"deprecated": True}},
    }
    project.write("old/t.json", old)
    project.write("new/t.json", old | {"properties": {}, "required": []})
    sides = "diff", "old/t.json", "new/t.json"
    run = project.run(*sides, "--json")
    assert (run.status, announced(run)) == (1, {"bytes": True, "owner": False})
    for text in project.run(*sides).output, project.run(*sides, "--markdown").output:
        assert "`bytes` was removed. It had been deprecated." in text
        assert "`owner` was removed. No notice was given." in text


def test_removed_outcomes_and_commands(project):
    def command(*outcomes, **more):
        return {
            "outcomes": {"done": {"exit": 0, "schema": NUMBER}, **dict(outcomes)}
        } | more

    busy = "busy", {"exit": 3, "prints": "empty", "deprecated": True}
    usage = "usage", {"exit": 2, "prints": "empty"}
    old = {"a": command(busy, usage), "b": command(deprecated="Use a."), "c": command()}
    write(project, "old", old)
    write(project, "new", {"a": command()})
    found = announced(project.run("diff", "old", "new", "--json"))
    assert found == {"a/busy": True, "a/usage": False, "b": True, "c": False}


def test_the_page_of_changes_goes_by_the_last_release(project):
    def release(version, **keys):
        write(project, "schemas/t", counting(**keys), version - 1)
        assert project.run("release", version).status == 0

    project.write("envelopegen.toml", 'targets = ["docs"]')
    release(2, bytes=NUMBER | {"deprecated": True}, owner=NUMBER)
    release(3)
    page = project.read("generated/docs/en/t/changes.md")
    assert "`bytes` was removed. An earlier release had deprecated it." in page
    assert "`owner` was removed. No earlier release gave notice." in page
    assert "duyurulmuştu" in project.read("generated/docs/tr/t/changes.md")

    # Changes that were stored without the fact claim neither.
    stored = json.loads(project.read("schemas/t/releases/changes.json"))
    for change in stored["releases"][0]["changes"]:
        del change["announced"]
    project.write("schemas/t/releases/changes.json", stored)
    assert project.run("generate").status == 0
    assert "earlier release" not in project.read("generated/docs/en/t/changes.md")
