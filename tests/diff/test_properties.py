"""Random schemas and edits, judged by the generated readers themselves."""

import json
from random import Random

import pytest
from tests.diff.edits import edited
from tests.strategies import any_schema, instance


def reads(models, value):
    try:
        models.parse(json.dumps(value))
    except models.ContractError:
        return False
    return True


@pytest.mark.parametrize("seed", range(60))
def test_compatible_means_that_old_readers_accept_new_output(project, seed):
    random = Random(seed)
    old = any_schema(random)
    new = edited(random, edited(random, edited(random, old)))
    files = project.write("old.json", old), project.write("new.json", new)
    assert project.run("diff", files[0], files[0], "--json").rules == []
    run = project.run("diff", *files, "--json")
    assert run.status < 2, run.output
    before, after = project.models(old), loaded(project, new)
    findings = run.json["findings"]
    sides = {"witness": (after, before), "old_output": (before, after)}
    for key, (writer, reader) in sides.items():
        for value in (finding[key] for finding in findings if key in finding):
            assert reads(writer, value)
            assert not reads(reader, value)
    values = [instance(random, schema, schema) for schema in (old, new) * 60]
    if any(reads(after, value) and not reads(before, value) for value in values):
        assert run.status == 1
        assert any("witness" in finding for finding in findings)


def loaded(project, schema):
    """In a folder of its own, since a package loads its modules when they are first used."""
    source = project.write("next/tool.json", schema)
    run = project.run("generate", source, "--target", "python", "--out", "next")
    assert run.status == 0, run.output
    return project.load("next/python/tool_output")
