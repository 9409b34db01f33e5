"""Names are API, and users' text stays text."""

import inspect
import json

import pytest

INTEGER = {"type": "integer"}


def record(*keys, **more):
    return {"type": "object", "properties": dict.fromkeys(keys, INTEGER), **more}


@pytest.mark.parametrize(
    "names",
    [
        {"pass": "pass_", "from": "from_", "None": "none", "match": "match"},
        {"str": "str_", "list": "list_", "id": "id", "type": "type", "date": "date"},
        {"field": "field_", "extra": "extra_", "to_dict": "to_dict_", "mro": "mro_"},
        {
            "self": "self",
            "cls": "cls",
            "data": "data",
            "key": "key",
            "dataclass": "dataclass",
        },
        {
            "frozenset": "frozenset_",
            "classmethod": "classmethod_",
            "__class__": "class_",
        },
        {"@context": "context", "use%": "use", "maj:min": "maj_min", "a b": "a_b"},
        {
            "2fa": "key_2fa",
            "": "empty",
            "%": "percent",
            "größe": "größe",
            "名前": "名前",
        },
        {"dry-run": "dry_dash_run", "dry_run": "dry_run", "dryRun": "dryRun"},
        {"_id": "_id", "id": "id", "HTTPStatus": "http_status"},
    ],
    ids=lambda names: ",".join(names.values()),
)
def test_attributes(project, names):
    models = project.models(record(*names))
    value = {key: index for index, key in enumerate(names)}
    read = models.parse(json.dumps(value))
    assert [getattr(read, name) for name in names.values()] == list(value.values())
    assert json.loads(models.dumps(read)) == value


def test_keys_that_fold_together_stay_apart(project):
    value = {"ﬁle": 1, "file": 2, "FILE": 3, "File": 4, "é": 5, "e\u0301": 6}
    models = project.models(record(*value))
    read = models.parse(json.dumps(value))
    assert read.file == 2
    assert read.to_dict() == value and read.extra == {}


def test_class_names(project):
    definitions = {
        name: record("a")
        for name in ("file-entry", "FileEntry", "Exception", "Any", "404")
    }
    definitions["x"] = record("a", **{"x-python-name": "Chosen"})
    properties = {
        "files": {"type": "array", "items": record("a")},
        "from": {**INTEGER, "x-python-name": "source"},
    }
    models = project.models(
        {
            "title": "Report",
            "type": "object",
            "properties": properties,
            "$defs": definitions,
        }
    )
    assert set(models.tool.__all__) == {
        "ContractError",
        *("Report", "ReportFile", "FileEntry", "ToolFileEntry", "Exception_", "Any_"),
        *("Shape404", "Chosen", "Tool", "AnyOutcome", "parse"),
    }
    assert models.parse('{"from": 1}').source == 1


def test_order_renames_nothing(project):
    variants = [record(key, required=[key]) for key in ("add", "drop")]

    def classes(order):
        models = project.models({"oneOf": variants[::order]})
        return [
            type(models.parse(json.dumps({key: 1}))).__name__ for key in ("add", "drop")
        ]

    assert classes(1) == classes(-1) == ["ToolAdd", "ToolDrop"]


def test_modules_are_distinct_on_a_case_blind_disk(project):
    commands = ["ls", "LS", "import", "parse", "con", "a b", "a-b", "../up", "3d"]
    entries = {
        name: {"outcomes": {"done": {"schema": record(name)}}} for name in commands
    }
    models = project.contract(f"commands: {json.dumps(entries)}")
    files = {
        path.name.casefold()
        for path in (project.root / "generated/python/tool_output").glob("[!_]*.py")
    }
    assert len(files - {"fakes.py"}) == len(commands)
    assert {"ls.py", "import_.py", "parse_.py", "con_.py"} < files
    for name in commands:
        assert models.parse(json.dumps({name: 1}), command=name).extra == {}


@pytest.mark.parametrize(
    "text",
    [
        r"Under C:\new\Users\N{x}",
        'Printed by "tool ps"',
        '"Quoted" and """ and """" too',
        "Ends in a backslash \\",
        "First: `a|b` {{ 7 * 7 }} {% raw %}.\n\n- one\n- two",
        '"""\nimport os\n"""',
    ],
)
def test_text_stays_text(project, text):
    properties = {text: {"const": text, "description": text}}
    models = project.models(
        {"type": "object", "description": text, "properties": properties}
    )
    assert inspect.getdoc(models.tool.Tool).strip() == text
    assert models.parse(json.dumps({text: text})).to_dict() == {text: text}


@pytest.mark.parametrize(
    "key, name",
    [
        ("entries", "ToolEntry"),
        ("branches", "ToolBranch"),
        ("caches", "ToolCache"),
        ("exitStatuses", "ToolExitStatus"),
        ("alias", "ToolAliasItem"),
        ("series", "ToolSeriesItem"),
    ],
)
def test_an_item_is_named_in_the_singular(project, key, name):
    items = {"type": "array", "items": record("a")}
    models = project.models({"type": "object", "properties": {key: items}})
    [[item]] = models.parse(json.dumps({key: [{}]})).to_dict().values()
    assert getattr(models.tool, name).from_dict(item).a is None


def test_variants_with_the_same_keys_keep_their_names_when_reordered(project):
    variants = [
        {"type": "object", "required": ["v"], "properties": {"v": {"type": kind}}}
        for kind in ("string", "integer", "boolean")
    ]

    def classes(order):
        models = project.models({"anyOf": variants[::order]})
        return [
            type(models.parse(json.dumps({"v": v}))).__name__ for v in ("", 1, True)
        ]

    assert classes(1) == classes(-1)


def test_a_new_command_renames_no_class_of_the_others(project):
    for name in "ab":
        item = {"$defs": {"Item": record(name)}, "$ref": "#/$defs/Item"}
        project.write(f"schemas/tool/{name}.json", item)
    contract = """
        commands:
          a: {outcomes: {done: {schema: {$ref: a.json}}}}
          b: {outcomes: {done: {schema: {$ref: b.json}}}}
          a2: {like: a}
          b2: {like: b}
        """
    models = project.contract(contract)
    assert (models.a.Item(a=1).a, models.b.Item(b=2).b) == (1, 2)
    assert models.b2.Item is models.b.Item


def test_a_keyword_keeps_its_attribute_beside_a_key_like_it(project):
    models = project.models({"type": "object", "properties": {"from": {}, "_from": {}}})
    read = models.parse('{"from": 1, "_from": 2}')
    assert (read.from_, read._from) == (1, 2)


def test_a_tuple_variant_is_named_after_its_tag(project):
    def variant(tag, key):
        body = {"type": "object", "properties": {key: {"type": "string"}}}
        slots = [{"const": tag}, body]
        return {"type": "array", "prefixItems": slots, "minItems": 2, "items": False}

    models = project.models({"oneOf": [variant("Slow", "a"), variant("Gone", "b")]})
    assert models.parse('["Gone", {}]') == ("Gone", models.tool.ToolGoneItem2())
