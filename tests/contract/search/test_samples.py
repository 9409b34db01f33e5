"""Samples fit their shapes, by an independent validator."""

import jsonschema_rs
import pytest
from tests.strategies import case

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.lower.contract import load
from envelopegen.contract.search.examples import sample


@pytest.fixture
def sample_of(project):
    def make(schema):
        contract = load(project.write("tool.json", schema))
        return sample(contract.commands[0].outcomes[0].shape)

    return make


def holder(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "integer", "exclusiveMinimum": 7, "multipleOf": 5}, 10),
        ({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.5}, 0.1),
        ({"type": "string", "pattern": r"^v\d+\.\d{2}$"}, "v0.00"),
        ({"type": "string", "format": "date"}, "2030-01-02"),
        ({"type": "string", "x-extensible-enum": ["ready"]}, "ready"),
        ({"type": "array", "minItems": 2, "uniqueItems": True}, ["a", "b"]),
        (holder(next={"anyOf": [{"$ref": "#"}, {"type": "null"}]}), {"next": None}),
        ({"type": "null"}, None),
    ],
)
def test_a_sample_is_small(sample_of, schema, value):
    assert sample_of(schema) == (value,)


def test_a_sample_fits_every_shape_given(project):
    schemas = holder(a={"type": "null"}), holder(b={"const": 1})
    contracts = (load(project.write(f"s{n}.json", s)) for n, s in enumerate(schemas))
    shapes = (contract.commands[0].outcomes[0].shape for contract in contracts)
    assert sample(*shapes) == ({"a": None, "b": 1},)


def doubling(count):
    links = {n: {"$ref": f"#/$defs/D{n}"} for n in range(count + 1)}
    shapes = {f"D{n}": holder(a=links[n + 1], b=links[n + 1]) for n in range(count)}
    return {**links[0], "$defs": {**shapes, f"D{count}": True}}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "minimum": 0.2, "maximum": 0.8},
        {"type": "string", "pattern": "^a+$", "not": {"pattern": "a"}},
        holder(next={"$ref": "#"}),
        {"type": "array", "minItems": 10**9},
        {"type": "string", "minLength": 10**9},
        doubling(60),
    ],
)
def test_there_is_none_where_no_value_or_only_a_huge_one_fits(sample_of, schema):
    assert sample_of(schema) == ()


def test_random_schemas(sample_of):
    for seed in range(200):
        schema, values = case(seed)
        validator = jsonschema_rs.validator_for(schema)
        found = sample_of(schema)
        assert all(map(validator.is_valid, found)), seed
        assert found or not any(map(validator.is_valid, values)), seed


def test_every_real_outcome_has_one(repository):
    for source in repository.glob("schemas/*/"):
        outcomes = {o for command in load(source).commands for o in command.outcomes}
        for shape in filter(None, (outcome.shape for outcome in outcomes)):
            (value,) = sample(shape)
            assert accepts(shape, value)
