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
        ("sizes", [{"a.py": 1}]),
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


def test_file_names_are_not_copied_though_their_values_differ(tool):
    tool.printed({"payroll.py": [{"line": 1}], "broken.py": {"error": "syntax"}})
    tool.models()
    assert tool.read({"other.py": [{"line": 7}]})["other.py"][0].line == 7
    assert "payroll" not in tool.text().lower()


def test_keys_with_slashes_can_be_a_record(tool):
    tool.printed({"disk": "sda", "r/s": 1.5, "w/s": 2.5})
    tool.models()
    assert tool.read({"disk": "sdb", "r/s": 3, "w/s": 4}).r_s == 3


def test_like_records_under_keys_that_come_and_go_make_a_map(tool):
    count = {"code": 1, "blanks": 2}
    tool.printed({"Go": count, "Total": count})
    tool.printed({"Rust": count, "TOML": count, "Total": count})
    tool.models()
    assert tool.read({"Zig": count})["Zig"].blanks == 2


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [("start", "end", "Position"), ("deletedRegion", "region", "Region")],
)
def test_a_shared_shape_has_a_name_that_suits_each_use(tool, first, second, name):
    tool.printed({key: {"line": 1, "column": 2} for key in (first, second)})
    tool.models()
    assert list(tool.file("run.yaml")["$defs"]) == ["Success", name]


def test_a_tree_is_not_named_after_its_outcome(tool):
    leaf = {"name": "b", "size": 1, "children": []}
    tool.printed(leaf | {"children": [leaf]})
    models = tool.models()
    root = tool.read(leaf | {"children": [leaf]})
    assert isinstance(root, models.run.Success)
    assert type(root.children[0]).__name__ == "Node"


def test_places_of_one_name_share_a_shape_despite_optional_keys(tool):
    task = {"name": "a", "cost": 1}
    tasks = [task, task | {"hidden": True}]
    report = {"id": 1, "tasks": tasks, "group": {"title": "g", "tasks": [task]}}
    tool.printed(report)
    tool.models()
    read = tool.read(report)
    assert type(read.group.tasks[0]) is type(read.tasks[0])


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
    unlisted, file = tool.read([{"kind": "pipe"}, {"kind": "file", "size": 2}])
    assert (unlisted.kind, file.size) == ("pipe", 2)
    assert tool.refuses([{"kind": "file", "to": "a"}])


def test_a_tag_that_decides_no_shape_splits_nothing(tool):
    tool.printed([{"type": "disk", "id": 1, "model": "m"}, {"type": "part", "id": 2}])
    tool.models()
    assert tool.read([{"type": "loop", "id": 3}])[0].type == "loop"


def test_values_are_copied_only_when_asked(tool):
    for user, extra in ("hunter", {"a": 1}), ("gatherer", {"a": 2}):
        for _ in range(2):
            tool.printed(
                {"user": user, "mode": f"{user}_mode", "pin": 90210, **extra},
                argv=["tool", "--key", "sesame"],
            )
    asked = tool.infer("--values", "--dry-run").json["diff"]
    assert asked.count("x-extensible-enum") == 1 and "90210" in asked
    assert "x-extensible-enum: [gatherer_mode, hunter_mode]" in asked
    tool.models()
    assert not any(v in tool.text() for v in ("hunter", "gatherer", "90210", "sesame"))


def test_awkward_keys_stay_as_they_are(tool):
    keys = ["no", "null", "1e3", "a: b", "#c", "<<", "", "ü\u2028", "x", "y z"]
    tool.printed(dict(zip(keys, [1, "s"] * 5, strict=True)))
    tool.models()
    assert list(tool.file("run.yaml")["$defs"]["Success"]["properties"]) == keys


def test_verify_reports_the_first_type_of_a_key_that_was_only_null(tool):
    tool.printed({"id": 1, "owner": None})
    tool.models()
    tool.printed({"id": 1, "owner": "ada"})
    verified = tool.project.run("verify", "--captures", "runs", "--json")
    assert verified.rules == ["undocumented-type"]
    tool.models()
    assert tool.refuses({"id": 1, "owner": 7}) and tool.read({"id": 1, "owner": None})
