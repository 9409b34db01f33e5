"""What a consumer gets from the generated classes."""

import dataclasses
import json
import pickle
import typing

import pytest

INTEGER, STRING = {"type": "integer"}, {"type": "string"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def refusal(models, value):
    with pytest.raises(models.ContractError) as caught:
        models.parse(json.dumps(value))
    return caught.value


def test_a_record_is_a_slotted_keyword_only_dataclass(project):
    models = project.models({"title": "Count", **record(["lines"], lines=INTEGER)})
    count = models.parse('{"lines": 3, "later": [1]}')
    assert count == models.tool.Count(lines=3, extra={"later": [1]})
    assert dataclasses.is_dataclass(count) and not hasattr(count, "__dict__")
    assert pickle.loads(pickle.dumps(count)) == count
    assert count.to_dict() == {"lines": 3, "later": [1]}
    assert typing.get_type_hints(models.tool.Count)["lines"] is int
    with pytest.raises(TypeError):
        models.tool.Count(3)


def test_a_required_key_may_follow_a_base_with_an_optional_one(project):
    base = record(["ok"], ok={"type": "boolean"}, hint=STRING)
    models = project.models(
        {
            "allOf": [{"$ref": "#/$defs/Base"}, record(["gone"], gone=INTEGER)],
            "$defs": {"Base": base},
        }
    )
    value = models.parse('{"ok": true, "gone": 2}')
    assert (value.ok, value.hint, value.gone) == (True, None, 2)
    assert refusal(models, {"gone": 2}).path == ("ok",)


def test_absent_and_null_stay_apart(project):
    models = project.models(record(hint=STRING, owner={"type": ["string", "null"]}))
    assert (models.parse("{}").hint, models.parse("{}").owner) == (None, models.ABSENT)
    assert models.parse('{"owner": null}').owner is None
    assert models.dumps(models.parse('{"owner": null}')) == '{"owner":null}'
    assert models.dumps(models.parse("{}")) == "{}"
    assert refusal(models, {"hint": None}).path == ("hint",)


def test_a_required_key_that_may_be_null_must_be_there(project):
    models = project.models(record(["signal"], signal={"type": ["integer", "null"]}))
    assert models.dumps(models.parse('{"signal": null}')) == '{"signal":null}'
    assert refusal(models, {}).path == ("signal",)


def test_a_default_is_never_filled_in(project):
    models = project.models(record(depth={**INTEGER, "default": 3}))
    assert models.parse("{}").depth is None


def test_numbers_are_not_coerced(project):
    models = project.models(record(count=INTEGER, took={"type": "number"}))
    value = models.parse('{"count": 1.0, "took": 12345678901234567891}')
    assert type(value.count) is int and value.took == 12345678901234567891
    for wrong in ({"count": True}, {"count": "1"}, {"count": 1.5}, {"took": False}):
        assert refusal(models, wrong).path == tuple(wrong)


def test_multiple_of_is_decimal(project):
    models = project.models({"multipleOf": 0.01})
    assert models.parse("19.99") == 19.99
    assert "a multiple of 0.01" in str(refusal(models, 0.001))


def test_values_that_differ_in_case_stay_apart(project):
    models = project.models(record(level={"enum": ["warn", "WARN"]}))
    assert [models.parse(f'{{"level": "{v}"}}').level for v in ("warn", "WARN")] == [
        "warn",
        "WARN",
    ]
    assert refusal(models, {"level": "Warn"}).path == ("level",)


@pytest.mark.parametrize(
    "tag",
    [
        {"anyOf": [{"enum": ["slow"]}, STRING]},
        {**STRING, "x-extensible-enum": ["slow"]},
    ],
)
def test_an_open_set_keeps_new_values(project, tag):
    models = project.models(record(["tag"], tag=tag))
    assert models.parse('{"tag": "new"}').tag == "new"
    assert 'tag: Literal["slow"] | str' in project.read(
        "generated/python/tool_output/tool.py"
    )


def test_variants_are_not_merged(project):
    variants = {
        "Copy": record(["dest"], dest=STRING),
        "Wipe": record(["passes"], passes=INTEGER),
    }
    models = project.models(
        {"oneOf": [{"$ref": f"#/$defs/{name}"} for name in variants], "$defs": variants}
    )
    assert models.parse('{"passes": 3}') == models.tool.Wipe(passes=3)
    assert "one variant, not 2" in str(refusal(models, {"dest": "a", "passes": 3}))
    assert refusal(models, {"passes": "3"}).path == ("passes",)


def test_overlapping_variants_give_the_one_that_knows_most_keys(project):
    models = project.models(
        {
            "anyOf": [
                {"title": "A", **record(a=INTEGER)},
                {"title": "B", **record(b=INTEGER)},
            ]
        }
    )
    assert models.parse('{"b": 1}') == models.tool.B(b=1)


@pytest.mark.parametrize("count", [2, 40])
def test_an_error_is_reported_inside_the_variant_that_was_meant(project, count):
    models = project.models(
        {
            "oneOf": [
                record(["kind"], kind={"const": f"k{n}"}, size=INTEGER)
                for n in range(count)
            ]
        }
    )
    assert type(models.parse('{"kind": "k1"}')).__name__ == "ToolK1"
    assert refusal(models, {"kind": "k1", "size": "9"}).path == ("size",)
    assert refusal(models, {"kind": ["k1"]}).path == ("kind",)


def test_a_closed_tuple_is_a_tuple(project):
    span = {
        "type": "array",
        "prefixItems": [STRING, INTEGER],
        "items": False,
        "minItems": 2,
    }
    models = project.models(record(["span"], span=span))
    assert models.parse('{"span": ["a", 1]}').span == ("a", 1)
    assert models.parse('{"span": ["a", 1]}').to_dict() == {"span": ["a", 1]}
    assert refusal(models, {"span": ["a", 1, 2]}).path == ("span",)
    assert refusal(models, {"span": [1, 1]}).path == ("span", 0)


def test_a_map_of_lists_holds_models_and_errors_have_a_path(project):
    ports = {"type": "array", "items": record(["port"], port=INTEGER)}
    models = project.models(
        record(by_host={"type": "object", "additionalProperties": ports})
    )
    assert (
        models.parse('{"by_host": {"a.b": [{"port": 80}]}}').by_host["a.b"][0].port
        == 80
    )
    error = refusal(models, {"by_host": {"a.b": [{"port": 80}, {"port": "12"}]}})
    assert error.path == ("by_host", "a.b", 1, "port")
    assert str(error).startswith(
        'by_host["a.b"][1].port: expected an integer, found the string "12" (tool, outcome "tool")'
    )


def test_a_key_present_if_and_only_if(project):
    rule = {
        "if": {"properties": {"ok": {"const": False}}},
        "then": {"required": ["why"]},
        "else": {"not": {"required": ["why"]}},
    }
    models = project.models(
        {**record(["ok"], ok={"type": "boolean"}, why=STRING), **rule}
    )
    assert models.parse('{"ok": false, "why": "x"}').why == "x"
    assert "why: expected this key when ok is false" in str(
        refusal(models, {"ok": False})
    )
    assert "unless ok is false" in str(refusal(models, {"ok": True, "why": "x"}))


def test_independent_conditions_do_not_multiply(project):
    pairs = [
        {"oneOf": [record([f"{side}{n}"], **{f"{side}{n}": INTEGER}) for side in "ab"]}
        for n in range(20)
    ]
    models = project.models({"type": "object", "allOf": pairs})
    value = {f"a{n}": n for n in range(20)}
    assert models.parse(json.dumps(value)).a19 == 19
    assert refusal(models, {**value, "b7": 1})
    assert project.read("generated/python/tool_output/tool.py").count("@dataclass") == 2


def test_trying_recursive_variants_is_not_exponential(project):
    node = [record(next={"$ref": "#"}, **{key: INTEGER}) for key in "ab"]
    models = project.models({"anyOf": node})
    text = '{"next":' * 80 + "LAST" + "}" * 80
    assert models.dumps(models.parse(text.replace("LAST", "{}"))) == text.replace(
        "LAST", "{}"
    )
    assert len(refusal(models, json.loads(text.replace("LAST", "1"))).path) == 80


def test_a_recursive_condition_is_not_exponential(project):
    inner = record(next={"$ref": "#"})
    models = project.models({**inner, "if": inner, "then": inner})
    assert models.parse('{"next":' * 60 + "{}" + "}" * 60).next.next.extra == {}


def test_a_set_of_values_is_narrowed_by_the_sets_in_its_branches(project):
    models = project.models(
        {"enum": [1, 2, 3], "oneOf": [{"const": 2}, {"enum": [3, 4]}]}
    )
    assert [models.parse("2"), models.parse("3")] == [2, 3]
    assert "expected 2 or 3" in str(refusal(models, 1))


def test_a_recursive_alias(project):
    models = project.models(
        {"anyOf": [INTEGER, {"type": "array", "items": {"$ref": "#"}}]}
    )
    assert models.parse("[1, [[2]]]") == [1, [[2]]]
    assert refusal(models, [1, [["x"]]]).path == (1, 0, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NaN", "not a JSON number"),
        ('{"a": [-Infinity]}', "not a JSON number"),
        ("1e999", "too large"),
        ("9" * 5000, "digits"),
        ("", "no output"),
        ("{} {}", "nothing after"),
        ('{"a": ', "cut off"),
        ("note\n{}", "expected JSON"),
        (" \ufeff{}", "byte-order mark"),
        (b'"\xff"', "UTF-8"),
        ("{}".encode("utf-16"), "UTF-8"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_not_json_is_a_contract_error(project, text, cause):
    models = project.models({})
    with pytest.raises(models.ContractError, match=cause):
        models.parse(text)


def test_excess_depth_is_never_taken_for_a_verdict(project):
    nest = {"type": "array", "items": {"$ref": "#/$defs/Nest"}}
    models = project.models({"not": {"$ref": "#/$defs/Nest"}, "$defs": {"Nest": nest}})
    for depth in range(200, 1100, 20):
        with pytest.raises(models.ContractError, match="too deeply|does not rule out"):
            models.parse("[" * depth + "]" * depth)


def test_a_deep_value_is_read_before_its_class_is_compiled(project):
    models = project.models(record(items={"type": "array", "items": {"$ref": "#"}}))
    text = '{"items":[' * 300 + "{}" + "]}" * 300
    assert models.parse(text).items[0].items[0].extra == {}


def test_a_key_may_be_named_like_a_mark(project):
    text = {"type": "string", "minLength": 1}
    tool = project.models(record(length=text, key=text, **{"a-b": text})).tool
    assert typing.get_type_hints(tool.Tool)["length"] == str | None
    assert tool.Tool.from_dict({"length": "a", "a-b": "c"}).a_b == "c"
    with pytest.raises(tool.ContractError, match="key: expected at least 1 character"):
        tool.Tool.from_dict({"key": ""})


def test_a_subclass_keeps_its_own_methods_once_the_class_is_compiled(project):
    tool = project.models(record(n=INTEGER)).tool

    class Marked(tool.Tool):
        def to_dict(self):
            return super().to_dict() | {"marked": True}

    for n in range(100):
        assert tool.Tool.from_dict({"n": n}).to_dict() == {"n": n}
        assert Marked.from_dict({"n": n}).to_dict() == {"n": n, "marked": True}


def test_dumps_never_writes_a_non_finite_number(project):
    models = project.models(record(took={"type": "number"}))
    with pytest.raises(models.ContractError):
        models.dumps(models.tool.Tool(took=float("nan")))


@pytest.mark.parametrize(
    ("draft", "schema", "valid", "invalid"),
    [
        ("draft-04", {"minimum": 1, "exclusiveMinimum": True}, 2, 1),
        (
            "draft-04",
            {
                "id": "urn:a",
                "definitions": {"a": {"id": "#a", **INTEGER}},
                "items": {"$ref": "#a"},
            },
            [1],
            ["1"],
        ),
        ("draft-07", {"items": [STRING], "additionalItems": False}, ["a"], ["a", 1]),
        ("draft-07", {"dependencies": {"a": ["b"]}}, {"b": 1}, {"a": 1}),
        (
            "draft-07",
            {"definitions": {"a": INTEGER}, "$ref": "#/definitions/a", "minimum": 5},
            1,
            "1",
        ),
        (
            "draft/2019-09",
            {"contains": INTEGER, "unevaluatedItems": INTEGER, "minContains": 2},
            [1, 2],
            [1],
        ),
        (
            "draft/2019-09",
            {
                "$recursiveAnchor": True,
                "type": "array",
                "items": {"$recursiveRef": "#"},
            },
            [[]],
            [1],
        ),
        (
            "draft/2020-12",
            {"$dynamicAnchor": "n", "type": "array", "items": {"$dynamicRef": "#n"}},
            [[]],
            [1],
        ),
    ],
)
def test_each_draft_keeps_its_meaning(project, draft, schema, valid, invalid):
    models = project.models(
        {"$schema": f"http://json-schema.org/{draft}/schema#", **schema}
    )
    assert json.loads(models.dumps(models.parse(json.dumps(valid)))) == valid
    assert refusal(models, invalid)


@pytest.mark.slow
def test_each_variant_may_narrow_a_long_list_of_described_tags(project):
    tags = [f"task{n}" for n in range(400)]
    described = [{"const": tag, "description": f"Runs {tag}."} for tag in tags]
    variants = [
        {"properties": {"task": {"pattern": f"^{tag}$"}, tag: INTEGER}} for tag in tags
    ]
    task = {"properties": {"task": {"oneOf": described}}, "required": ["task"]}
    models = project.models({"type": "object", **task, "anyOf": variants})
    read = models.parse('{"task": "task7", "task7": 1}')
    assert (read.task7, type(read).__annotations__["task"]) == (1, "Literal['task7']")
    assert refusal(models, {"task": "task7", "task7": "1"})
    assert refusal(models, {"task": "task400"})


def test_defs_may_hold_anything_in_a_draft_that_lacks_the_keyword(project):
    draft = "http://json-schema.org/draft-07/schema#"
    definitions = {"description": "Not a schema.", "count": INTEGER}
    models = project.models(
        {"$schema": draft, "$defs": definitions, "items": {"$ref": "#/$defs/count"}}
    )
    assert models.parse("[1]") == [1]
    assert refusal(models, ["1"])


def test_dumps_refuses_a_model_that_it_cannot_write_whole(project):
    inner = {"type": "object", "properties": {"a": {"type": "integer"}}}
    models = project.models({"type": "object", "properties": {"inner": inner}})
    tool, inner = models.tool.Tool, models.tool.ToolInner
    assert models.dumps(inner(extra={"a": 2})) == '{"a":2}'
    with pytest.raises(models.ContractError, match='"a" is both an attribute and in'):
        models.dumps(tool(inner=inner(a=1, extra={"a": 2})))
    with pytest.raises(models.ContractError, match="cannot be written"):
        models.dumps(tool(inner={"a": 1}))


def test_zods_undefined_adds_nothing_to_a_type(project):
    optional = {"anyOf": [{"not": {}}, {"type": "string"}]}
    models = project.models({"type": "object", "properties": {"a": optional}})
    assert models.tool.Tool.__annotations__["a"] == "str | None"


def test_a_wide_record(project):
    keys = [f"k{n}" for n in range(150)]
    properties = {key: {"type": "string"} for key in keys}
    models = project.models(
        {"type": "object", "properties": properties, "required": keys[::7]}
    )
    value = dict.fromkeys(keys[::7] + keys[::5], "x")
    read = models.parse(json.dumps(value | {"more": 1}))
    assert (read.k145, read.k149, read.extra) == ("x", None, {"more": 1})
    assert read.to_dict() == value | {"more": 1}
    with pytest.raises(models.ContractError) as caught:
        models.parse(json.dumps(value | {"k149": 1}))
    assert caught.value.path == ("k149",)


@pytest.mark.parametrize("keyword", ["items", "additionalProperties"])
def test_containers_nested_almost_to_the_limit(project, keyword):
    schema, value = {"type": "string"}, "x"
    for _ in range(190):
        schema = {"type": "array" if keyword == "items" else "object", keyword: schema}
        value = [value] if keyword == "items" else {"k": value}
    assert project.models(schema).parse(json.dumps(value)) == value


@pytest.mark.slow
def test_a_union_of_thousands_of_variants(project):
    variants = [
        {"type": "object", "required": ["t"], "properties": {"t": {"const": f"v{n}"}}}
        for n in range(3100)
    ]
    models = project.models({"oneOf": variants})
    assert models.parse('{"t": "v3099"}') == models.tool.ToolV3099()
