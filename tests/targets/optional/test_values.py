"""Pydantic models and TypedDicts as values: equal, copied, pickled and built by hand."""

import copy
import json
import os
import pickle

import pydantic
import pytest
from tests.strategies import case
from tests.targets.optional.conftest import REPORT

from envelopegen import api

RUNS = [
    ("count", 0, json.dumps(REPORT)),
    ("count", 1, '{"ok": true, "dry-run": null}'),
    ("count", 2, ""),
    ("count", 3, "It broke.\n"),
    ("list", 0, '[{"path": "a"}, {"path": "b", "kind": 1}]'),
    ("total", 0, "7"),
    ("total", 1, '{"copy": 1.5, "root": 2}'),
    ("follow", 0, '{"type": "tick"}\n{"type": "new", "n": 1}\n{"type": "done"}\n'),
]


def by_hand(value):
    """The same value, from constructors."""
    if isinstance(value, list | tuple):
        return type(value)(map(by_hand, value))
    if isinstance(value, dict):
        return {key: by_hand(item) for key, item in value.items()}
    if isinstance(value, pydantic.RootModel):
        return type(value)(by_hand(value.root))
    if isinstance(value, pydantic.BaseModel):
        names = value.model_fields_set & type(value).model_fields.keys()
        given = {name: getattr(value, name) for name in names}
        return type(value)(**by_hand(given | (value.model_extra or {})))
    return value


def copies(value):
    yield copy.copy(value)
    yield copy.deepcopy(value)
    yield pickle.loads(pickle.dumps(value))
    yield by_hand(value)
    if isinstance(value, pydantic.BaseModel):
        model = type(value)
        yield value.model_copy()
        yield value.model_copy(deep=True)
        yield model.model_validate(value.model_dump(warnings="error"))
        yield model.model_validate(value.model_dump(mode="json"))
        yield model.model_validate_json(value.model_dump_json())
    elif isinstance(value, list):
        for items in zip(*map(copies, value), strict=False):
            yield type(value)(items)


def assert_copies_are_alike(package, value):
    for other in copies(value):
        assert other == value
        assert package.dumps(other) == package.dumps(value)


@pytest.mark.parametrize("style", ["pydantic", "typeddict"])
@pytest.mark.parametrize(("command", "code", "stdout"), RUNS)
def test_every_copy_equals_what_was_parsed(load, style, command, code, stdout):
    package = load(style)
    assert_copies_are_alike(
        package, package.parse(stdout, command=command, exit_code=code)
    )


def test_none_in_the_constructor_is_absent_unless_null_fits(load):
    count = load("pydantic").count
    parsed = count.parse('{"ok": true, "note": null}', exit_code=0)
    made = count.Counted(ok=True, note=None, error=None, schema_=None, next=None)
    assert made == parsed
    assert made.model_fields_set == parsed.model_fields_set == {"ok", "note"}
    assert made.model_dump() == {"ok": True, "note": None}
    with pytest.raises(pydantic.ValidationError):
        count.Counted(ok=None)
    with pytest.raises(pydantic.ValidationError):
        count.Counted(ok=False, error=None)


def test_a_null_in_data_is_still_refused(load):
    model = load("pydantic").count.Counted
    for data in ({"ok": True, "size": None}, {"ok": True, "next": {"size": None}}):
        with pytest.raises(pydantic.ValidationError):
            model.model_validate(data)
        with pytest.raises(pydantic.ValidationError):
            model.model_validate_json(json.dumps(data))


def test_json_is_validated_with_exact_numbers(load):
    model = load("pydantic").count.Counted
    text = '{"ok": true, "schema": 9007199254740993.0}'
    assert model.model_validate_json(text.encode(), strict=True).schema_ == 2**53 + 1
    assert pydantic.TypeAdapter(model).validate_json('{"ok": true}') == model(ok=True)
    for pair in (
        '"schema": 1.00000000000000000001',
        '"size": NaN',
        '"size": 1e400',
        "",
    ):
        with pytest.raises(pydantic.ValidationError):
            model.model_validate_json(f'{{"ok": true, {pair}}}')


def test_the_constructor_takes_attributes_and_keys(load):
    model = load("pydantic").count.Counted
    made = model(ok=True, dry_run=True, schema_=2)
    assert made == model(ok=True, **{"dry-run": True, "schema": 2})
    assert made.to_dict() == {"ok": True, "dry-run": True, "schema": 2}
    assert model(**made.model_dump(by_alias=False)) == made


def test_a_changed_copy(load):
    count = load("pydantic").count
    parsed = count.parse('{"ok": true, "size": 1}', exit_code=0)
    changed = parsed.model_copy(update={"size": None, "dry_run": False})
    assert changed == count.Counted(ok=True, dry_run=False)
    assert changed.model_dump() == {"ok": True, "dry-run": False}
    assert parsed.model_dump() == {"ok": True, "size": 1}


def test_a_field_of_a_subclass_is_not_lost(load):
    class Tagged(load("pydantic").count.Counted):
        tag: str = ""

    data = {"ok": True, "tag": "a"}
    assert Tagged.from_dict(data) == Tagged(**data)
    assert Tagged.from_dict(data).to_dict() == data


@pytest.mark.parametrize("closed", [True, False])
def test_keys_named_like_the_parts_of_a_model(project, closed):
    keys = ["copy", "extra", "root", "self", "data", "model_config", "_a", "a-b", "a_b"]
    schema = {
        "type": "object",
        "properties": {key: {"type": "integer"} for key in keys},
        "additionalProperties": not closed,
    }
    assert api.generate(project.write("tool.json", schema), targets="pydantic").ok
    package = project.load("generated/pydantic/tool_output")
    for data in ({key: index for index, key in enumerate(keys)}, {"a_b": 1}, {}):
        parsed = package.parse(json.dumps(data))
        assert parsed.model_dump() == data
        assert parsed == type(parsed)(**data)
        assert_copies_are_alike(package, parsed)


def test_a_key_that_must_be_null_is_kept(project):
    schema = {"type": "object", "required": ["a"], "properties": {"a": {"const": None}}}
    assert api.generate(project.write("tool.json", schema), targets="pydantic").ok
    parsed = project.load("generated/pydantic/tool_output").parse('{"a": null}')
    assert parsed.model_dump() == type(parsed)(a=None).to_dict() == {"a": None}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("EXAMPLES", "25"))))
def test_the_models_of_random_schemas(project, seed):
    schema, values = case(seed)
    api.generate(project.write("tool.json", schema), targets="pydantic")
    package = project.load("generated/pydantic/tool_output")
    for value in values:
        try:
            parsed = package.parse(json.dumps(value))
        except package.ContractError:
            continue
        assert json.loads(package.dumps(parsed)) == value
        assert_copies_are_alike(package, parsed)
