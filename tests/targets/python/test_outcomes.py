"""Which outcome a document is."""

import pytest

CONTRACT = """
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
  usage: {exit: 2, stdout: empty}
commands:
  count:
    aliases: [wc]
    outcomes:
      counted:
        exit: [0, 1]
        when: {required: [files]}
        schema: {type: object, required: [files], properties: {files: {type: integer}}}
      help: {exit: 0, stdout: text}
  lint:
    shared: []
    outcomes:
      clean: {exit: 0, schema: {$ref: "shapes.yaml#/$defs/Report"}}
      dirty: {exit: 1, schema: {$ref: "shapes.yaml#/$defs/Report"}}
  recheck: {like: lint, shared: [usage]}
  show:
    outcomes:
      shown: {exit_key: status.code, schema: {$ref: "shapes.yaml#/$defs/Report"}}
      names: {exit: 0, schema: {type: array, items: {type: string}}}
      total: {exit: 0, schema: {type: integer}}
  sizes:
    shared: []
    outcomes:
      sizes: {schema: {type: object, additionalProperties: {$ref: "shapes.yaml#/$defs/Status"}}}
"""
SHAPES = """
$defs:
  Status: {type: object, required: [code], properties: {code: {type: integer}}}
  Report: {type: object, required: [status], properties: {status: {$ref: "#/$defs/Status"}}}
"""
REPORT = '{"status":{"code":1}}'


@pytest.fixture
def models(project):
    project.write("schemas/tool/shapes.yaml", SHAPES)
    return project.contract(CONTRACT)


def test_the_first_outcome_that_fits_is_the_result(models):
    count = models.count
    assert count.parse(b'{"files": 2}', exit_code=1) == count.Counted(files=2)
    assert count.parse('{"error": "x"}', exit_code=1) == count.Failure(error="x")
    assert models.parse('{"files": 2}', command="wc") == count.Counted(files=2)


def test_a_damaged_report_does_not_pass_as_the_shared_failure(models):
    with pytest.raises(models.ContractError) as caught:
        models.count.parse('{"files": "2", "error": "x"}', exit_code=1)
    assert (caught.value.path, caught.value.outcome) == (("files",), "counted")


def test_the_exit_status_must_fit(models):
    with pytest.raises(models.ContractError, match="a nonzero exit status, found 0"):
        models.count.parse('{"error": "x"}', exit_code=0)
    assert models.show.parse(REPORT, exit_code=1).status.code == 1
    with pytest.raises(
        models.ContractError, match=r"status 1, as status\.code says, found 3"
    ):
        models.show.parse(REPORT, exit_code=3)


def test_outcomes_that_only_the_exit_status_tells_apart(models):
    assert type(models.lint.parse(REPORT, exit_code=0)) is models.lint.Clean
    assert type(models.recheck.parse(REPORT, exit_code=1)) is models.lint.Dirty
    assert models.lint.Clean is not models.lint.Dirty
    with pytest.raises(models.ContractError, match="pass exit_code"):
        models.lint.parse(REPORT)


def test_a_definition_is_one_class(models):
    assert models.lint.Status is models.show.Status is models.sizes.Status
    assert models.count.Failure is models.show.Failure


@pytest.mark.parametrize(
    ("command", "stdout", "code", "name"),
    [
        ("count", "", 2, "Usage"),
        ("count", "usage: tool\n", 0, "Help"),
        ("show", '["a"]', 0, "Names"),
        ("show", "7", 0, "Total"),
        ("sizes", '{"a":{"code":1}}', 0, "Sizes"),
    ],
)
def test_outcomes_that_are_not_records_have_classes_too(
    models, command, stdout, code, name
):
    value = models.parse(stdout, command=command, exit_code=code)
    assert type(value) is getattr(getattr(models, command), name)
    assert models.dumps(value) == stdout


@pytest.mark.parametrize(("stdout", "code"), [("", 0), ('{"files": 2', 0), ("oops", 1)])
def test_broken_output_is_not_taken_for_text_or_silence(models, stdout, code):
    with pytest.raises(models.ContractError):
        models.count.parse(stdout, exit_code=code)


def test_the_command_must_be_named_where_there_are_several(models):
    with pytest.raises(models.ContractError, match="count, wc, lint"):
        models.parse("{}")


def test_a_failed_condition_is_blamed_on_the_outcome_that_was_meant(project):
    models = project.contract("""
        commands:
          run:
            outcomes:
              failed:
                schema: {type: object, required: [type], properties: {type: {const: failed}}}
              ran:
                schema:
                  type: object
                  properties: {type: {const: ran}, host: {type: string}, port: {type: integer}}
                  dependentRequired: {host: [port]}
        """)
    with pytest.raises(models.ContractError) as caught:
        models.parse('{"type": "ran", "host": "a"}')
    assert (caught.value.outcome, caught.value.path) == ("ran", ("port",))


@pytest.mark.parametrize(
    ("stdout", "code", "message"),
    [
        (" \ufeff{}", 0, "expected JSON, found a byte-order mark"),
        ("", 2, "expected text, found no output"),
        ("oops", 3, 'expected no output, found "oops"'),
    ],
)
def test_stdout_of_the_wrong_kind(project, stdout, code, message):
    models = project.contract("""
        commands:
          run:
            outcomes:
              done: {exit: 0, schema: {type: object}}
              help: {exit: [0, 2], stdout: text}
              quiet: {exit: 3, stdout: empty}
        """)
    with pytest.raises(models.ContractError, match=message):
        models.parse(stdout, exit_code=code)


SIGNALS = """
commands:
  run:
    outcomes:
      done: {schema: {type: object}}
      help: {exit: nonzero, stdout: text}
      quiet: {exit: any, stdout: empty}
      stopped: {exit: [-15, 143], stdout: empty}
"""


@pytest.mark.parametrize(
    ("stdout", "code"),
    [("{}", -9), ("{}", -15), ("oops", -11), ("", -9), ("", 137), ("oops", 139)],
)
def test_a_killed_program_fits_neither_any_nor_nonzero(project, stdout, code):
    models = project.contract(SIGNALS)
    with pytest.raises(models.ContractError, match=f"exit status {code}") as caught:
        models.parse(stdout, exit_code=code)
    assert caught.value.exit_code == code


@pytest.mark.parametrize(
    ("stdout", "code", "name"),
    [
        ("", -15, "Stopped"),
        ("", 143, "Stopped"),
        ("{}", 137, "Done"),
        ("?", 129, "Help"),
    ],
)
def test_a_listed_signal_fits_and_so_does_a_status_that_the_program_chose(
    project, stdout, code, name
):
    assert (
        type(project.contract(SIGNALS).parse(stdout, exit_code=code)).__name__ == name
    )


@pytest.mark.parametrize(
    "stdout, is_blamed", [("", False), ('{"lines": ', False), ("3 lines", True)]
)
def test_the_version_is_not_blamed_for_missing_output(models, stdout, is_blamed):
    with pytest.raises(models.ContractError) as caught:
        models.count.parse(stdout, exit_code=1)
    assert ("These models are for" in str(caught.value)) == is_blamed


def test_an_error_with_no_outcome_to_blame_names_the_status(models):
    with pytest.raises(models.ContractError) as caught:
        models.count.parse("", exit_code=1)
    assert str(caught.value) == (
        "expected JSON, found no output (count, exit status 1)"
    )
