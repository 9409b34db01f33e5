"""A number in a schema is the number that was written, or is reported."""

import pytest

SUFFIXES = pytest.mark.parametrize("name", ["tool.json", "tool.yaml"])


def generate(project, name, text):
    project.write(name, text)
    return project.run("generate", name, "--target", "python", "--json")


@SUFFIXES
@pytest.mark.parametrize(
    ("rule", "fits", "misses"),
    [
        ('"const": 9007199254740993.0', "9007199254740993", "9007199254740992"),
        ('"enum": [9.007199254740993e15]', "9007199254740993.0", "9007199254740992"),
        ('"minimum": 9007199254740993.0', "9007199254740993", "9007199254740992"),
        ('"maximum": 9007199254740995.0', "9007199254740995", "9007199254740996"),
        ('"multipleOf": 9007199254740993.0', "9007199254740993", "9007199254740992"),
        ('"const": 1e23', str(10**23), str(int(1e23))),
        ('"enum": [1, 1e23]', "1e23", str(int(1e23))),
        ('"maximum": 1e23', str(10**23), str(10**23 + 1)),
        ('"maximum": 1.7976931348623157e308', "1.7976931348623157e308", "9" * 309),
        ('"const": 0.30000000000000004', "0.30000000000000004", "0.3"),
    ],
    ids=lambda value: value[:30],
)
def test_a_number_keeps_its_value(project, name, rule, fits, misses):
    assert generate(project, name, f"{{{rule}}}").rules == []
    models = project.load("generated/python/tool_output")
    models.parse(fits)
    with pytest.raises(models.ContractError):
        models.parse(misses)


@SUFFIXES
@pytest.mark.parametrize(
    ("rule", "status", "expected"),
    [
        ('"maximum":\n 1e400', 2, "syntax"),
        ('\n"exclusiveMinimum": 1e-400', 2, "rounded-number"),
        ('\n"multipleOf": 1.00000000000000000001', 2, "rounded-number"),
        ('"const": {"a": [1,\n 9007199254740992.5]}', 2, "rounded-number"),
    ],
)
def test_a_number_that_cannot_be_kept_is_reported(
    project, name, rule, status, expected
):
    run = generate(project, name, f"{{{rule}}}")
    assert (run.status, run.rules) == (status, [expected])
    assert run.json["findings"][0]["line"] == 2


def test_a_listed_key_is_spelt_as_the_key_itself(project):
    text = """
        type: object
        properties: {007: {}, 0x1F: {}, +1: {}}
        required: &keys [007, 0x1F]
        dependentRequired: {007: [+1], +1: *keys}
    """
    assert generate(project, "tool.yaml", text).rules == []
    models = project.load("generated/python/tool_output")
    models.parse('{"007": 1, "0x1F": 1, "+1": 1}')
    with pytest.raises(models.ContractError, match=r"\+1"):
        models.parse('{"007": 1, "0x1F": 1, "1": 1}')


def test_an_open_set_keeps_the_meanings_of_its_values(project):
    text = "properties: {a: {type: string, x-extensible-enum: {ok: It went well.}}}"
    project.write("tool.yaml", text)
    assert project.run("generate", "tool.yaml", "--target", "docs").status == 0
    assert "It went well." in project.read("generated/docs/en/tool/tool.md")
