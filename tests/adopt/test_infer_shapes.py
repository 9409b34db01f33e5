import pytest


def test_optional_is_not_nullable(tool):
    tool.printed({"id": 1, "note": "a", "owner": None, "later": None})
    tool.printed({"id": 2, "owner": "b", "later": None})
    tool.models()
    assert tool.refuses({"id": 1, "note": None, "owner": None, "later": None})
    assert tool.refuses({"id": 1, "later": None})
    assert tool.refuses({"id": "1", "owner": None, "later": None})
    assert tool.read({"id": 1, "owner": None, "later": [3]}).later == [3]


@pytest.mark.parametrize(
    ("key", "seen"),
    [
        ("sizes", [{"src/a.py": 1}]),
        ("dependencies", [{"left": 1}]),
        ("found", [{"email": 1, "phone": 2}, {"card": 1}, {}]),
        ("hits_by_rule", [{"long": 1}]),
    ],
)
def test_keys_that_are_data_make_a_map(tool, key, seen):
    for value in seen:
        tool.printed({"id": 1, key: value})
    tool.models()
    assert getattr(tool.read({"id": 1, key: {"new": 5}}), key) == {"new": 5}
    assert tool.refuses({"id": 1, key: {"new": "5"}})
    assert next(iter(seen[0])) not in tool.text()


def test_recursion_folds_and_repeats_share_a_class(tool):
    span = {"location": {"row": 1, "col": 2}, "end_location": {"row": 1, "col": 3}}
    leaf = {"name": "b", "size": 1}
    tool.printed({"span": span, "devices": [leaf | {"children": [leaf]}]})
    tool.models()
    deep = leaf | {"children": [leaf | {"children": [leaf | {"children": [leaf]}]}]}
    report = tool.read({"span": span, "devices": [deep]})
    assert type(report.devices[0].children[0].children[0]).__name__ == "Device"
    assert type(report.span.end_location).__name__ == "Location"
    assert type(report.span.location) is type(report.span.end_location)


def test_a_nested_choice_stays_open_but_checks_known_tags(tool):
    tool.printed([{"kind": "file", "size": 1}, {"kind": "link", "to": "a"}])
    tool.models()
    assert (
        len({*map(type, tool.read([{"kind": "pipe"}, {"kind": "file", "size": 2}]))})
        == 2
    )
    assert tool.refuses([{"kind": "file", "to": "a"}])


def test_a_tag_that_decides_no_shape_splits_nothing(tool):
    tool.printed([{"type": "disk", "id": 1, "model": "m"}, {"type": "part", "id": 2}])
    tool.models()
    assert tool.read([{"type": "loop", "id": 3}])[0].type == "loop"


def test_values_are_copied_only_when_asked(tool):
    for user, extra in ("hunter", {"a": 1}), ("gatherer", {"b": 2}):
        for _ in range(2):
            tool.printed(
                {"user": user, "pin": 90210, **extra}, argv=["tool", "--sesame"]
            )
    asked = tool.infer("--values", "--dry-run").json["diff"]
    assert "x-extensible-enum: [gatherer, hunter]" in asked and "90210" in asked
    tool.models()
    assert not any(v in tool.text() for v in ("hunter", "gatherer", "90210", "sesame"))


def test_awkward_keys_stay_as_they_are(tool):
    keys = ["no", "null", "1e3", "a: b", "#c", "<<", "", "ü\u2028", "x", "y z"]
    tool.printed(dict(zip(keys, [1, "s"] * 5, strict=True)))
    tool.models()
    assert list(tool.file("run.yaml")["$defs"]["Success"]["properties"]) == keys
