"""Stderr, files, concatenated values and prose, as a consumer meets them."""

import io
import itertools
import json
import os
import random
import subprocess
import sys
import threading
import tracemalloc

import pytest

CONTRACT = """
outcomes:
  fatal:
    channel: stderr
    exit: nonzero
    schema: {type: object, required: [why], properties: {why: {type: string}}}
commands:
  bench:
    channel: file
    file: {option: [-o, --export], name: default.json}
    outcomes:
      timed: {exit: 0, schema: {type: object, required: [s], properties: {s: {type: number}}}}
  values:
    framing: concatenated
    outcomes:
      value: {schema: {}}
  chatty:
    prose: true
    outcomes:
      listed: {exit: 0, schema: {type: array}}
  mixed:
    framing: concatenated
    prose: true
    shared: []
    outcomes:
      value: {schema: {type: [object, array]}}
"""


@pytest.fixture
def models(project):
    return project.contract(CONTRACT)


def python(script, *args):
    argv = [sys.executable, "-c", script, *args]
    return subprocess.run(argv, capture_output=True, check=False)


@pytest.mark.parametrize(
    "args, name",
    [
        (["-o", "a.json"], "a.json"),
        (["-oa.json"], "a.json"),
        (["-qo", "a.json"], "a.json"),
        (["--export=a b.json"], "a b.json"),
        (["-o", "first.json", "--export", "a.json"], "a.json"),
        ([], "default.json"),
    ],
)
def test_a_process_names_its_file(models, args, name):
    process = python(f"open({name!r}, 'w').write('{{\"s\": 1.5}}')", *args)
    assert models.bench.parse(process).s == 1.5
    assert models.parse(process, command="bench").s == 1.5


@pytest.mark.parametrize(
    "script, problem",
    [
        ("", "expected JSON, found no file from this run"),
        ("open('a.json', 'w')", "expected JSON, found an empty file"),
        ("open('a.json', 'w').write('{\"s\": 1.')", "cut off"),
    ],
)
def test_an_error_names_the_file(models, script, problem):
    with pytest.raises(
        models.bench.ContractError, match=f"^a.json: .*{problem}"
    ) as caught:
        models.bench.parse(python(script, "-o", "a.json"))
    assert caught.value.channel == "file"


def test_an_error_has_the_status_and_stderr(models):
    with pytest.raises(models.ContractError, match="^stderr: ") as caught:
        models.bench.parse(python("import sys; sys.exit('no disk')"))
    assert (caught.value.exit_code, caught.value.stderr.strip()) == (1, "no disk")


def test_stderr_is_asked_for_only_where_it_counts(models):
    assert models.chatty.parse("[]", exit_code=0).value == []
    with pytest.raises(models.ContractError, match="^stderr: .*capture_output"):
        models.chatty.parse("", exit_code=1)


def test_one_of_several_files_must_be_known(models):
    files = {"a": '{"s": 1}', "b": '{"s": 2}'}
    with pytest.raises(models.ContractError, match="2 files"):
        models.bench.parse("", exit_code=0, files=files)
    assert models.bench.parse("", files=files | {"default.json": '{"s": 3}'}).s == 3


def test_prose_is_given_and_written_back(models):
    result = models.chatty.parse("loading\n[1]\ndone\n", exit_code=0)
    assert (result.before, result.value, result.after) == (["loading"], [1], ["done"])
    assert isinstance(result.before[0], models.chatty.ProseLine)
    assert models.dumps(result) == "loading\n[1]\ndone\n"


def test_a_stream_ends_with_an_error_from_stderr(models):
    records = models.values.stream(
        ["1"], exit_code=lambda: 3, stderr=lambda: '{"why": "x"}'
    )
    assert [type(record).__name__ for record in records] == ["Value", "Fatal"]


def test_a_value_arrives_without_a_line_end(models):
    reading, writing = os.pipe()
    watchdog = threading.Timer(60, os.close, [writing])
    watchdog.start()
    with open(reading, "rb") as pipe:
        records = models.values.stream(pipe)
        for text in b'{"a": [1,\n2]}', b'"s"', b"[]":
            os.write(writing, text)
            assert next(records).value == json.loads(text)
    assert watchdog.is_alive()
    watchdog.cancel()
    os.close(writing)


def test_a_broken_value_is_found_before_the_stream_ends(models):
    def lines():
        yield '{"a": 1,\n'
        for _ in range(10_000):
            yield '{"b": 2}\n'
        pytest.fail("It read to the end.")

    with pytest.raises(models.ContractError, match="line 1: .* at line 2, column 1"):
        list(models.values.stream(lines()))


@pytest.mark.parametrize("command", ["values", "mixed"])
def test_memory_stays_flat(models, command):
    record = json.dumps({"text": "x" * 1000, "list": [1, 2]}, indent=2).encode()
    pipe = io.BytesIO(record * 5000)
    records = models.stream(pipe, command=command)
    count = len(list(itertools.islice(records, 100)))  # which loads the fast path
    tracemalloc.start()
    count += sum(1 for _ in records)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 5000 and peak < 1_000_000


def any_value(rng, depth=3):
    leaves = [None, True, -12.5e-3, 10**20, "", 'a"}\\', "é\n😀", [], {}]
    if not depth or rng.random() < 0.3:
        return rng.choice(leaves)
    items = [any_value(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    return items if rng.random() < 0.5 else {f"]{i}": v for i, v in enumerate(items)}


class Trickle:
    """A pipe that gives a few bytes at each read."""

    def __init__(self, data, rng):
        self.data, self.rng = io.BytesIO(data), rng

    def read1(self, _):
        return self.data.read(self.rng.choice([1, 2, 3, 10, 60]))


def test_any_values_in_any_chunks(models):
    rng = random.Random(14)
    for _ in range(400):
        values = [any_value(rng) for _ in range(rng.randint(1, 4))]
        texts = [
            json.dumps(v, indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)
            for v in values
        ]
        gaps = [" ", "\n", "\r\n\t"]
        ends = [
            rng.choice([*gaps, ""] if text[-1] in '"]}' else gaps) for text in texts
        ]
        data = "".join(map("".join, zip(texts, ends, strict=True))).encode()
        assert [r.value for r in models.values.stream(Trickle(data, rng))] == values
        if texts[-1][-1] in '"]}':
            cut = data.rstrip()[: -rng.randint(1, len(texts[-1].encode()) - 1)]
            with pytest.raises(models.ContractError, match="^stdout: .*cut off"):
                list(models.values.stream(Trickle(cut, rng)))


def test_a_file_on_the_disk_is_read_only_after_a_run_that_must_have_written_it(project):
    package = project.contract("""
        commands:
          lint: &lint
            channel: file
            file: {name: report.json}
            outcomes:
              found: &found {exit: [0, 1], schema: {type: array}}
              usage: {exit: 2, prints: empty}
          quiet: {<<: *lint, outcomes: {found: *found, clean: {exit: 0, prints: empty}}}
    """)
    project.write("report.json", [7])
    for command, code in (package.lint, "raise OSError"), (package.quiet, ""):
        with pytest.raises(package.ContractError, match="may be an earlier run's"):
            command.parse(python(code))
    assert package.lint.parse(python("raise SystemExit(2)")) == package.lint.Usage()
    assert package.lint.parse(
        python("raise OSError"), files={"report.json": "[8]"}
    ) == [8]
