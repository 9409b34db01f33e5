"""Random schemas, held to an independent validator. EXAMPLES=5000 makes a long run."""

import json
import os

import jsonschema_rs
import pytest
from tests.engines import ENGINES, use_engine
from tests.strategies import case

from envelopegen.contract.fitting.judge import accepts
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


# Seed 118 has a damaged model among other keys, which are lost together.
@pytest.mark.parametrize(
    "seed", sorted({*range(int(os.environ.get("EXAMPLES", "50"))), 118})
)
def test_readers_agree_with_the_oracle_and_lose_nothing(project, seed):
    schema, values = case(seed)
    project.models(schema)
    assert project.run("generate", "tool.json", "--target", "jsonschema").status == 0
    published = json.loads(project.read("generated/jsonschema/tool/tool.json"))
    oracle = jsonschema_rs.Draft202012Validator(schema)
    by_published = jsonschema_rs.Draft202012Validator(published)
    verdicts = [(value, oracle.is_valid(value)) for value in values]
    for value, valid in verdicts:
        assert by_published.is_valid(value) == is_verified(value) == valid, value
    results = []
    for engine in ENGINES:
        with pytest.MonkeyPatch.context() as monkeypatch:
            models = project.load("generated/python/tool_output")
            for runtime in "envelopegen.runtime", f"{models.__name__}._runtime":
                use_engine(engine, runtime, monkeypatch)
            [outcome] = load(project.root / "tool.json").commands[0].outcomes
            assert [(v, accepts(outcome.shape, v)) for v in values] == verdicts
            results.append([read(models, value, valid) for value, valid in verdicts])
            results.append([read_tolerantly(models, *verdict) for verdict in verdicts])
    assert results[:2] == results[2:]


def read_tolerantly(models, value, valid):
    problems = []
    try:
        result = models.parse(
            json.dumps(value), strict=False, on_problem=problems.append
        )
    except models.ContractError:
        assert not valid, value
        return None
    assert bool(problems) != valid, value
    assert canonical(json.loads(models.dumps(result))) == canonical(value)
    return repr(result), list(map(str, problems))


def read(models, value, valid):
    try:
        result = models.parse(json.dumps(value))
    except models.ContractError as error:
        assert not valid, value
        return str(error)
    assert valid, value
    assert canonical(json.loads(models.dumps(result))) == canonical(value)
    return repr(result)
