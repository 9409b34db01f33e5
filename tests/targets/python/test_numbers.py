"""Numbers that binary64 cannot hold."""

import json

import pytest

from envelopegen.testing import assert_output


@pytest.mark.parametrize(
    ("printed", "number"),
    [
        ("9007199254740993.0", 9007199254740993),
        ("-9.007199254740993e15", -9007199254740993),
        ("9223372036854775808.000", 2**63),
        ("1e23", 10**23),
        ("1.50000000000000000000e1", 15),
        ("-0.000e-999999999999999999999", 0),
    ],
)
def test_an_integer_is_the_one_that_was_printed(project, printed, number):
    for schema in (
        {"type": "integer", "minimum": number, "maximum": number},
        {"const": number},
        {"enum": [number - 1, number, number + 1]},
    ):
        read = project.models(schema).parse(printed)
        assert (type(read), read) == (int, number)
        assert_output("tool.json", printed)


@pytest.mark.parametrize(
    "printed", ["1e-400", "1.00000000000000000001", "12345678901234567890.5"]
)
def test_a_fraction_is_never_an_integer(project, printed):
    nearest = int(float(printed))
    for schema in {"type": "integer"}, {"const": nearest}, {"enum": [nearest, "a"]}:
        models = project.models({"type": "array", "items": schema})
        with pytest.raises(models.ContractError):
            models.parse(f"[{printed}]")
        with pytest.raises(AssertionError, match="wrong-"):
            assert_output("tool.json", f"[{printed}]")
    for schema in {"type": "number"}, {"type": ["integer", "number", "object"]}:
        models = project.models({"type": "array", "items": schema})
        assert json.loads(models.dumps(models.parse(f"[{printed}]"))) == [
            float(printed)
        ]
        assert_output("tool.json", f"[{printed}]")


@pytest.mark.parametrize("kind", ["integer", "number"])
@pytest.mark.parametrize("limit", [1e23, 10**23])
def test_a_large_bound_is_the_number_that_was_written(project, kind, limit):
    models = project.models({"type": kind, "minimum": limit, "maximum": limit})
    for printed in "1e23", str(10**23):
        models.parse(printed)
        assert_output("tool.json", printed)
    with pytest.raises(models.ContractError, match="at least"):
        models.parse(str(int(1e23)))


def test_a_float_stays_a_float_and_an_unknown_key_keeps_its_digits(project):
    models = project.models({"type": "array"})
    text = "[1.7976931348623157e+308,1e+23,2.0,0.1,9007199254740993.0]"
    assert models.dumps(models.parse(text)) == text.replace("3.0", "3")
