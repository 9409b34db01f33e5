"""`infer` edits a contract as it is written, and changes no other value."""

import pytest

CONTRACT = """
format: 1
name: tool
version: 1
commands:
  run:
    outcomes:
      done: {exit: 0, schema: {$ref: %s}}
"""


@pytest.fixture
def learn(tool):
    """Write a schema, infer from one printed value, and give the schema's new value."""

    def run(text, printed, name="shape.yaml"):
        tool.project.write("schemas/tool/contract.yaml", CONTRACT % name)
        tool.project.write(f"schemas/tool/{name}", text.encode())
        tool.printed(printed)
        tool.models()
        return tool.file(name)

    return run


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=ascii)
def test_yaml_1_2_is_kept(learn, newline):
    text = (
        "type: object\ntitle:\ta\u2028b 😀\nrequired:\n- a\n- b\n"
        "properties:\n  a: {enum: [?unknown, ::1]}\n  b: {}\n"
    )
    schema = learn(text.replace("\n", newline), {"a": "??", "\x85": 1})
    assert (schema["title"], schema["required"]) == ("a\u2028b 😀", ["a"])
    assert schema["properties"]["a"] == {"enum": ["?unknown", "::1", "??"]}
    assert list(schema["properties"]) == ["a", "b", "\x85"]


def test_json_with_escaped_surrogates(learn):
    text = '{\n\t"type": "object",\n\t"properties": {"\\ud83d\\ude00": {}}\n}'
    assert list(learn(text, {"🙂": 1}, "shape.json")["properties"]) == ["😀", "🙂"]


@pytest.mark.parametrize(
    ("block", "value"),
    [("|+\n      A\n\n", "A\n\n"), ("|\n      A  \n", "A  \n"), ("|\n      A", "A")],
)
def test_a_block_of_text_before_a_new_key(learn, block, value):
    schema = learn(f"type: object\nproperties:\n  a:\n    title: {block}", {"b": 1})
    assert schema["properties"] == {"a": {"title": value}, "b": {"type": "integer"}}


@pytest.mark.parametrize(("key", "other"), [("a", ["string", "null"]), ("b", "string")])
def test_an_anchor_stays_and_an_alias_is_replaced_alone(learn, key, other):
    text = "type: object\nproperties:\n  a:\n    type: &t string\n  b:\n    type: *t\n"
    properties = learn(text, {key: None})["properties"]
    assert properties.pop(key) == {"type": ["string", "null"]}
    assert list(properties.values()) == [{"type": other}]


def test_an_anchor_that_is_given_twice(learn):
    text = "type: object\nproperties:\n  a: &x {}\n  b: &x {enum: [u]}\n  c: *x\n"
    properties = learn(text, {"c": "v"})["properties"]
    assert properties == {"a": {}, "b": {"enum": ["u", "v"]}, "c": {"enum": ["u", "v"]}}


def test_nothing_is_written_that_would_read_back_otherwise(tool):
    text = "type: object\nproperties:\n  a:\n    title: |+\n\n"
    tool.project.write("schemas/tool/contract.yaml", CONTRACT % "shape.yaml")
    tool.project.write("schemas/tool/shape.yaml", text)
    tool.printed({"b": 1})
    run = tool.infer()
    assert (run.status, run.rules) == (2, ["cannot-edit"])
    assert tool.project.read("schemas/tool/shape.yaml") == text


@pytest.mark.parametrize(
    "more",
    [
        "additionalProperties: {description: Any other key is a plugin.}",
        "if: {required: [a]}\nthen: {properties: {b: {type: integer}}}",
    ],
)
def test_a_key_that_verify_passes_is_not_added(learn, more):
    text = f"type: object\nproperties:\n  a: {{type: integer}}\n{more}\n"
    assert list(learn(text, {"a": 1, "b": 2})["properties"]) == ["a"]


@pytest.mark.parametrize("word", ["additionalProperties", "unevaluatedProperties"])
def test_a_closed_object_gains_a_key(learn, word):
    text = f"type: object\nproperties:\n  a: {{type: integer}}\n{word}: false\n"
    assert learn(text, {"a": 1, "b": 2})["properties"]["b"] == {"type": "integer"}


def test_a_tag_that_a_variant_of_any_value_takes_is_not_added(learn):
    variant = "- {type: object, required: [t], properties: {t: {const: %s}}}\n"
    text = "anyOf:\n" + variant % "a" + variant % "b" + "- {description: A plugin's.}\n"
    assert len(learn(text, {"t": "c"})["anyOf"]) == 3
