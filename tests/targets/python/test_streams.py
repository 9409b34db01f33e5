"""Commands that print NDJSON."""

import io
import json

import jsonschema
import pytest

CONTRACT = """
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
  usage: {exit: 2, stdout: empty}
commands:
  watch:
    framing: ndjson
    open: {by: type}
    outcomes:
      change:
        schema:
          type: object
          required: [type, path]
          properties: {type: {const: change}, path: {type: string}}
      summary: &summary
        final: true
        exit: 0
        schema: {type: object, required: [type], properties: {type: {const: summary}}}
      gave-up: {<<: *summary, exit: 3}
  help:
    framing: ndjson
    outcomes:
      topic: {exit: 0, schema: {type: object, required: [topic]}}
      manual: {exit: 4, stdout: text}
  lint:
    framing: ndjson
    outcomes:
      problem: {exit: [0, 1], schema: {type: object, required: [line], properties: {line: {type: integer}}}}
"""
CHANGE, SUMMARY = '{"type":"change","path":"a"}\n', '{"type":"summary"}\n'


@pytest.fixture
def models(project):
    return project.contract(CONTRACT)


@pytest.fixture(params=["parse", "stream"])
def read(request, models):
    def read(text, code=0, command="watch"):
        if request.param == "parse":
            return models.parse(text, command=command, exit_code=code)
        return list(
            models.stream(
                io.BytesIO(text.encode()), command=command, exit_code=lambda: code
            )
        )

    return read


def kinds(records):
    return [type(record).__name__ for record in records]


def test_records_round_trip(models):
    text = CHANGE + '{"type":"new","x":1}\n' + SUMMARY
    records = models.watch.parse(text, exit_code=0)
    assert kinds(records) == ["Change", "Unknown", "Summary"]
    assert models.dumps(records) == text


def test_a_long_text_loses_no_line_and_miscounts_none(read, models):
    paths = ["é" * size for size in (*range(900), 200_000, *range(900))]
    text = "".join(json.dumps({"type": "change", "path": p}) + "\n" for p in paths)
    assert [record.path for record in read(text + SUMMARY)[:-1]] == paths
    with pytest.raises(models.ContractError) as caught:
        read(text + '{"type":"change"}\n')
    assert caught.value.line == len(paths) + 1


def test_lines_end_at_a_line_feed_alone(read):
    text = '\n {"type":"change","path":"a\u2028b"}\r\n\r\n' + SUMMARY.strip()
    assert [getattr(record, "path", None) for record in read(text)] == [
        "a\u2028b",
        None,
    ]


def test_the_final_record_and_the_exit_status(read, models):
    assert kinds(read(CHANGE + SUMMARY, 3)) == ["Change", "GaveUp"]
    assert kinds(read(CHANGE + '{"error":"x"}\n', 1)) == ["Change", "Failure"]
    assert kinds(read("", 2)) == ["Usage"]
    with pytest.raises(models.ContractError, match="exit status"):
        read(SUMMARY, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CHANGE + '{"type":"change"}\n' + SUMMARY, "line 2: path: expected this key"),
        (SUMMARY + "\n" + CHANGE, "line 3: expected nothing after the final record"),
        (CHANGE.strip() + CHANGE + SUMMARY, "line 1: expected nothing after the value"),
        ('{"type":\n"summary"}\n', "line 1: expected more JSON"),
        ("[]\n" + SUMMARY, "line 1: expected an object"),
        ('{"type":"new","x":NaN}\n' + SUMMARY, "line 1: expected JSON, found NaN"),
    ],
)
def test_broken_streams(read, models, text, message):
    with pytest.raises(models.ContractError, match=message) as caught:
        read(text)
    assert not isinstance(caught.value, models.Truncated)


@pytest.mark.parametrize("end", ["", '{"type":"summ'])
def test_a_stream_that_is_cut_off_keeps_its_records(read, models, end):
    with pytest.raises(models.Truncated) as caught:
        read(CHANGE + end)
    assert caught.value.records == [models.watch.Change(path="a")]


def test_a_stream_without_a_final_record(read, models):
    assert read("\n", 0, "lint") == []
    assert kinds(read('{"line":1}\n', 1, "lint")) == ["Problem"]
    with pytest.raises(models.ContractError, match="exit status 0 or 1, found 5"):
        read('{"line":1}\n', 5, "lint")


def test_text_keeps_the_blank_lines_that_open_it(read, models):
    text = "\n \r\nUsage: tool\n\n  watch\n"
    assert read(text, 4, "help") == [models.help.Manual(text=text)]


def test_stream_yields_each_record_before_it_reads_on(models):
    lines = iter([CHANGE, "still running"])
    assert next(models.watch.stream(lines)).path == "a"
    assert list(lines) == ["still running"]


def test_the_shared_failure_takes_no_tagged_record(read, models, project):
    novel = '{"type":"retry","error":"x"}\n'
    assert kinds(read(novel + SUMMARY)) == ["Unknown", "Summary"]
    damaged = '{"type":"change","error":"x"}'
    with pytest.raises(models.ContractError, match="line 1: path: expected this key"):
        read(damaged + "\n", 1)
    with pytest.raises(models.ContractError, match="exit status 0, found 1"):
        read('{"type":"summary","error":"x"}\n', 1)
    assert project.run("generate", "--target", "jsonschema").status == 0
    schema = json.loads(project.read("generated/jsonschema/tool/watch.json"))
    fits = jsonschema.Draft202012Validator(schema).is_valid
    lines = novel, damaged, '{"error":"x"}'
    assert [fits(json.loads(line)) for line in lines] == [True, False, True]


def test_a_wrong_tag_is_reported_with_every_listed_one(read, models):
    with pytest.raises(models.ContractError, match='expected "change" or "summary"'):
        read('{"type":3}\n')


def test_bytes_that_are_not_utf_8(models):
    cut = (CHANGE + '{"type":"change","path":"é').encode()[:-1]
    for read in models.watch.parse, lambda b: list(models.watch.stream(io.BytesIO(b))):
        with pytest.raises(models.Truncated) as caught:
            read(cut)
        assert caught.value.records == [models.watch.Change(path="a")]
        for broken in cut + b'"}\n', b'{"error":"x"}\n\xff':
            with pytest.raises(
                models.ContractError, match="line 2: expected UTF-8"
            ) as e:
                read(broken)
            assert not isinstance(e.value, models.Truncated)
    with pytest.raises(models.ContractError, match="UTF-8, found the byte 0xff"):
        list(models.watch.stream(io.TextIOWrapper(io.BytesIO(b"\xff\n"), "utf-8")))


def test_a_first_line_that_is_cut_off_is_not_text(project):
    contract = CONTRACT.replace("stdout: empty", "stdout: text")
    models = project.contract(contract)
    with pytest.raises(models.Truncated):
        models.watch.parse('{"type":"ch', exit_code=-9)


def test_the_wrong_kind_of_argument_is_refused_at_once(models):
    with pytest.raises(TypeError, match="give whole output to parse"):
        models.watch.stream(CHANGE)
    with pytest.raises(TypeError, match="stdout must be str or bytes, not NoneType"):
        models.watch.parse(None)


@pytest.mark.parametrize("code", [-9, -11, 137, 143, 0xC0000005])
@pytest.mark.parametrize("end", ["", '{"li'])
def test_a_killed_program_gives_a_truncated_stream(project, code, end):
    models = project.contract(CONTRACT.replace("exit: [0, 1], ", ""))
    text = '{"line":1}\n' + end
    for read in (
        lambda: models.lint.parse(text, exit_code=code),
        lambda: list(models.lint.stream(io.StringIO(text), exit_code=lambda: code)),
    ):
        with pytest.raises(models.Truncated, match=f"exit status {code}") as caught:
            read()
        assert (len(caught.value.records), caught.value.exit_code) == (1, code)


def test_a_final_record_does_not_excuse_a_signal(read, models):
    assert kinds(read('{"error":"x"}\n', 143)) == ["Failure"]
    with pytest.raises(models.ContractError, match="killed by signal 15"):
        read('{"error":"x"}\n', -15)


def test_a_stream_may_list_the_signal_that_ends_it(project):
    models = project.contract(CONTRACT.replace("exit: [0, 1]", "exit: [0, -15, 130]"))
    for code in -15, 130:
        assert kinds(models.lint.parse('{"line":1}\n', exit_code=code)) == ["Problem"]


@pytest.mark.parametrize("code", [1, 137, -9])
def test_a_stream_is_empty_at_a_nonzero_status_only_if_an_outcome_says_so(
    read, models, code
):
    assert kinds(read("", 2, "lint")) == ["Usage"]
    with pytest.raises(models.ContractError, match=f"exit status {code}"):
        read("", code, "lint")


def test_the_exit_status_is_not_waited_for_in_the_middle_of_a_stream(models):
    def wait():
        raise AssertionError("this would never return")

    with pytest.raises(models.ContractError, match="line 1") as caught:
        list(models.lint.stream(iter(["oops\n", '{"line":1}\n']), exit_code=wait))
    assert caught.value.exit_code is None
