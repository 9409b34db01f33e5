import runpy
import shutil
import subprocess
import sys
from unittest import SkipTest

import black
import pytest
from tests.conftest import remove_tool_comments

TARGETS = [
    word for name in ("python", "jsonschema", "tests") for word in ("--target", name)
]
FILE = "generated/tests/test_tool_contract.py"
CONTRACT = """
    format: 1
    name: tool
    version: 1
    program: [no-such-tool]
    commands:
      go:
        outcomes:
          done:
            exit: 0
            schema:
              type: object
              required: [n]
              properties: {n: {type: integer}, note: {type: string}}
              examples: [{n: 1}]
        examples: [{stdout: '{"n": 2}'}]
        scenarios: {plain: {}}
"""


@pytest.fixture
def generated(project):
    project.write("schemas/tool/contract.yaml", CONTRACT)
    assert project.run("generate", *TARGETS).status == 0
    return project


def functions_of(path=FILE):
    return runpy.run_path(str(path))


def edit(project, name, old, new):
    assert old in project.read(name)
    project.write(name, project.read(name).replace(old, new).encode())


def test_the_tests_run_from_any_folder_after_a_move(generated, tmp_path_factory):
    for name, stdout in ("good", '{"n": 1}'), ("bad", "{}"):
        capture = {"command": "go", "exit": 0, "stdout": stdout}
        generated.write(f"schemas/tool/captures/{name}.json", capture)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    for folder in ("schemas", "generated"):
        shutil.move(folder, elsewhere / "moved" / folder)
    argv = [sys.executable, "-m", "pytest", "-qrsf", f"moved/{FILE}"]
    run = subprocess.run(
        argv, cwd=elsewhere, capture_output=True, text=True, check=False
    )
    assert "1 failed, 5 passed, 1 skipped" in run.stdout
    assert "test_capture[bad.json]" in run.stdout
    assert '"no-such-tool" is not installed' in run.stdout


def test_only_a_program_that_is_not_installed_skips(generated, monkeypatch):
    live = functions_of()["test_go_plain_live"]
    with pytest.raises(SkipTest):
        live()
    for variable in ("ENVELOPEGEN_REQUIRE_PROGRAM", "ENVELOPEGEN_PROGRAM_NO_SUCH_TOOL"):
        with monkeypatch.context() as patch:
            patch.setenv(variable, "1")
            with pytest.raises(AssertionError, match="missing-program"):
                live()


def test_the_top_level_keys_are_spelt_out_and_held(generated):
    assert '("go", "done", always=["n"], optional=["note"])' in generated.read(FILE)
    edit(generated, "schemas/tool/contract.yaml", "note:", "remark:")
    with pytest.raises(AssertionError, match=r"\['note', 'remark'\]"):
        functions_of()["test_go_done_keys"]()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "generated/jsonschema/tool/go.json",
            '"integer"',
            '"null"',
            "Schema refuses.*at n",
        ),
        ("generated/python/tool_output/go.py", " n: ", " m: ", "models refuse"),
        ("schemas/tool/contract.yaml", "{n: 1}", "{n: 1, m: 1}", "undocumented-key"),
    ],
)
def test_an_example_goes_through_all_three_judges(generated, name, old, new, message):
    edit(generated, name, old, new)
    with pytest.raises(AssertionError, match=message):
        functions_of()["test_go_done_example_1"]()


def test_missing_models_fail_unless_the_project_has_none(generated):
    shutil.rmtree("generated/python")
    with pytest.raises(AssertionError, match="is missing"):
        functions_of()["test_go_done_example_1"]()
    generated.write("envelopegen.toml", 'targets = ["tests", "jsonschema"]')
    functions_of()["test_go_done_example_1"]()


def test_a_stream_may_print_text_that_opens_with_a_blank_line(project):
    outcomes = {"row": {"exit": 0, "schema": {}}, "usage": {"stdout": "text"}}
    example = {"exit": 2, "stdout": "\nUsage: tool\n"}
    go = {"framing": "ndjson", "outcomes": outcomes, "examples": [example]}
    contract = {"format": 1, "name": "tool", "version": 1, "commands": {"go": go}}
    project.write("schemas/tool/contract.yaml", contract)
    assert project.run("generate", *TARGETS).status == 0
    assert functions_of()["test_go_run_example_1"]() is None


def test_a_bare_schema_gets_tests_too(project):
    project.write("tool.json", {"type": ["array", "null"], "examples": [[1.5], None]})
    project.run("generate", "tool.json", *TARGETS)
    tests = [test for name, test in functions_of().items() if name.startswith("test_")]
    assert [test() for test in tests] == [None] * 4


def test_any_names_give_distinct_tests_that_black_and_ruff_pass(project):
    names = [
        "a-b",
        "a_b",
        "A B",
        'say "hi"\\',
        "x" * 120,
        "x" * 121,
        "検索" * 30,
        "ığ",
        "\n",
        "1",
        "class",
    ]
    schema = {"properties": dict.fromkeys(names, True), "examples": [{}]}
    scenarios = {name: {"args": [name], "description": name} for name in names}
    commands = {
        name: {"outcomes": {name: {"schema": schema}}, "scenarios": scenarios}
        for name in names[::3]
    }
    head = {"format": 1, "name": "tool", "title": '"""', "version": 1}
    project.write("schemas/tool/contract.yaml", head | {"commands": commands})
    run = project.run("generate", "--target", "tests")
    assert run.status == 0, run.output
    remove_tool_comments("generated")
    text = project.read(FILE)
    assert black.format_str(text, mode=black.Mode()) == text
    ruff = [sys.executable, "-m", "ruff", "check", "--extend-select=B,I,UP", FILE]
    assert subprocess.run(ruff, check=False).returncode == 0
    assert (
        sum(name.endswith("live") or "_live_" in name for name in functions_of()) == 44
    )


@pytest.mark.parametrize(
    ("schema", "stdout"),
    [
        ({"type": "integer"}, "9007199254740993.0"),
        ({"const": 10**23}, "1e23"),
        ({"uniqueItems": True}, "[1e23, 99999999999999991611392]"),
        ({"type": "integer", "multipleOf": 10}, "1e23"),
        ({"type": "number", "not": {"type": "integer"}}, "1e-400"),
        ({"items": {"type": "number"}}, "[1.00000000000000000001, 1e-400]"),
        ({"type": "string", "pattern": r"^[\w-.]+\b"}, '"café"'),
        ({"type": "string", "pattern": r"^[^\uD800-\uDFFF]+$"}, '"café"'),
    ],
)
def test_the_three_judges_read_numbers_and_patterns_alike(project, schema, stdout):
    go = {"outcomes": {"done": {"schema": schema}}, "examples": [{"stdout": stdout}]}
    contract = {"format": 1, "name": "tool", "version": 1, "commands": {"go": go}}
    project.write("schemas/tool/contract.yaml", contract)
    assert project.run("generate", *TARGETS).status == 0
    assert functions_of()["test_go_run_example_1"]() is None
