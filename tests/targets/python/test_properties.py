"""Random schemas, held to an independent validator. EXAMPLES=5000 makes a long run."""

import json
import os

import jsonschema_rs
from hypothesis import HealthCheck, given, settings
from tests.strategies import cases

from envelopegen.contract.fitting.faults import accepts
from envelopegen.contract.lower.contract import load
from envelopegen.testing import assert_output


def canonical(value):
    """JSON text in which 1.0 is 1, and true is not."""
    whole = json.loads(
        json.dumps(value),
        parse_float=lambda d: float(d) if float(d) % 1 else int(float(d)),
    )
    return json.dumps(whole, sort_keys=True)


def is_verified(value):
    """Whether verify finds no fault of the schema. It alone minds undocumented keys."""
    try:
        assert_output("tool.json", json.dumps(value))
    except AssertionError as error:
        return all("[undocumented-" in line for line in str(error).splitlines())
    return True


@settings(
    max_examples=int(os.environ.get("EXAMPLES", "50")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(case=cases)
def test_readers_agree_with_the_oracle_and_lose_nothing(project, case):
    schema, values = case
    models = project.models(schema)
    assert project.run("generate", "tool.json", "--target", "jsonschema").status == 0
    published = json.loads(project.read("generated/jsonschema/tool/tool.json"))
    shape = load(project.root / "tool.json").commands[0].outcomes[0].shape
    oracle = jsonschema_rs.Draft202012Validator(schema)
    by_published = jsonschema_rs.Draft202012Validator(published)
    for value in values:
        valid = oracle.is_valid(value)
        assert accepts(shape, value) == by_published.is_valid(value) == valid, value
        assert is_verified(value) == valid, value
        try:
            read = models.parse(json.dumps(value))
        except models.ContractError:
            assert not valid, value
        else:
            assert valid, value
            assert canonical(json.loads(models.dumps(read))) == canonical(value)
