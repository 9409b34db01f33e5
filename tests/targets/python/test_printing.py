"""`emit`, `dumps` and the models' repr."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from envelopegen.testing import assert_output

COUNT = {"lines": 7, "size": 2, "files": []}


def test_an_outcome_is_printed_on_its_channel_with_its_status(any_package, capsys):
    count = any_package.count
    assert count.emit(count.Counted(**COUNT)) == 0
    assert count.emit(count.Fatal(code=9), indent=1) == 9
    assert capsys.readouterr() == (
        '{"lines":7,"size":2,"files":[]}\n',
        '{\n "code": 9\n}\n',
    )


def test_the_class_chooses_among_outcomes_of_one_shape(package, capsys):
    count = package.count
    assert count.emit(count.TooMany(**COUNT)) == 1
    assert count.emit(count.TooMany(**COUNT), exit_code=5) == 5
    assert count.emit(count.Usage(text="usage: tool\n")) == 2
    assert capsys.readouterr().out.endswith("}\nusage: tool\n")


@pytest.mark.parametrize(
    "make, options, problem",
    [
        (
            lambda p: p.count.Counted(**COUNT | {"lines": "7"}),
            {},
            "lines: expected an integer",
        ),
        (
            lambda p: p.count.Counted(**COUNT | {"size": float("nan")}),
            {},
            "cannot be written",
        ),
        (
            lambda p: p.count.Counted(**COUNT),
            {"exit_code": 1},
            "expected exit status 0, found 1",
        ),
        (lambda p: p.count.Fatal(code=4), {"exit_code": 3}, "expected exit status 4"),
        (lambda p: p.count.Usage(text=""), {}, "would not take it"),
        (lambda p: p.ProseLine("hello"), {}, "no prose"),
    ],
)
def test_what_readers_would_refuse_is_not_printed(
    package, capsys, make, options, problem
):
    with pytest.raises(package.ContractError, match=problem):
        package.count.emit(make(package), **options)
    assert capsys.readouterr() == ("", "")


def test_a_model_of_another_command(package):
    with pytest.raises(TypeError, match='Tick is not an outcome of "count"'):
        package.count.emit(package.watch.Tick(n=1))


def test_records_are_printed_as_they_come(any_package, capsys):
    watch = any_package.watch

    def records():
        yield watch.Tick(type="tick", n=1)
        assert capsys.readouterr().out == '{"type":"tick","n":1}\n'
        yield watch.Done(type="done")

    assert watch.emit(records(), indent=2, exit_code=1) == 1
    assert watch.emit(watch.Done(type="done")) == 0
    assert capsys.readouterr().out == '{"type":"done"}\n' * 2


def test_a_whole_stream_must_end_well(package, capsys):
    watch = package.watch
    with pytest.raises(package.Truncated):
        watch.emit([watch.Tick(n=1)])
    with pytest.raises(package.ContractError, match="nothing may follow"):
        watch.emit([watch.Done(), watch.Tick(n=2)])
    with pytest.raises(package.ContractError, match="n: expected"):
        watch.emit(watch.Unknown(type="tick"))
    assert '"n":2' not in capsys.readouterr().out
    assert watch.emit([watch.Tick(n=1), watch.Fatal(code=3)]) == 3


def test_what_parse_returns_is_printed_again(package, capsys):
    printed = {"stdout": '["a"]\n', "stderr": 'hello\n{"type":"tick","n":1}\n'}
    assert package.logged.emit(package.logged.parse(**printed, exit_code=0)) == 0
    assert capsys.readouterr() == tuple(printed.values())
    with pytest.raises(package.ContractError, match="read as JSON"):
        package.values.emit(package.ProseLine('{"a": 1}'))


def test_a_file_is_found_in_the_arguments(package, project, monkeypatch):
    counted = package.bench.Counted(**COUNT)
    monkeypatch.setattr(sys, "argv", ["tool", "bench"])
    with pytest.raises(TypeError, match="pass file="):
        package.bench.emit(counted)
    sys.argv.append("--out=r.json")
    assert package.bench.emit(counted) == 0
    assert json.loads(project.read("r.json")) == COUNT
    assert package.tail.emit([package.tail.Done()]) == 0
    with pytest.raises(TypeError, match="at once"):
        package.tail.emit(package.tail.Done())
    assert project.read("log.jsonl") == '{"type":"done"}\n'


def test_a_repr_leaves_out_what_is_absent(package):
    counted = package.count.Counted(**COUNT)
    assert repr(counted) == "Counted(lines=7, size=2, files=[])"
    counted.note, counted.extra = None, {"a": 1}
    assert repr(counted).endswith("files=[], note=None, extra={'a': 1})")


def test_assert_output_takes_a_cli_runners_result(package, built_tool):
    def checked(main, **options):
        result = CliRunner().invoke(click.command()(main))
        assert_output(built_tool.root / "tool", result, command="count", **options)

    checked(
        lambda: sys.exit(package.count.emit(package.count.Fatal(code=3))),
        outcome="fatal",
    )
    with pytest.raises(AssertionError, match="missing-key"):
        checked(lambda: print("{}"))
    with pytest.raises(AssertionError, match="crashed with ZeroDivisionError"):
        checked(lambda: 1 / 0)
    with pytest.raises(TypeError, match="takes a finished process.*not dict"):
        assert_output(built_tool.root / "tool", {}, command="count")


def test_a_test_runners_own_options_name_no_file(package, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["/bin/pytest", "--out", "precious.txt"])
    outcome = package.bench.parse(package.fakes.example("bench"))
    with pytest.raises(TypeError, match="pass file="):
        package.bench.emit(outcome)


def test_assert_output_says_when_the_runner_has_mixed_the_streams(package, built_tool):
    def checked(stdout, stderr):
        """Before click 8.2, a result has no `stderr_bytes` unless it is asked to."""
        result = SimpleNamespace(exit_code=0, stdout_bytes=stdout, stderr_bytes=stderr)
        assert_output(built_tool.root / "tool", result, command="count")

    printed = json.dumps(
        COUNT | {"files": [{"lines": 3}, {"lines": 4}], "host": "h"}
    ).encode()
    checked(printed, None)
    with pytest.raises(AssertionError, match=r"^This CliRunner.*mix_stderr=False"):
        checked(b"counting\n" + printed, None)
    with pytest.raises(AssertionError) as failure:
        checked(b"counting\n" + printed, b"")
    assert "CliRunner" not in str(failure.value)


@pytest.mark.parametrize(
    "words, written",
    [
        ("-o out.json -tgo main.go", "out.json"),
        ("-o out.json -- -omain.go", "out.json"),
        ("-oout.json -only", "out.json"),
        ("-- -o main.go", "default.json"),
        ("-tgo main.go", None),
        ("-only main.go", None),
    ],
)
def test_a_file_that_is_only_guessed_is_not_written(
    project, monkeypatch, words, written
):
    go = project.contract("""
        commands:
          go:
            channel: file
            file: {option: -o, name: default.json}
            outcomes: {ok: {schema: {type: array}}}
    """).go
    project.write("main.go", "my work")
    monkeypatch.setattr(sys, "argv", ["tool", *words.split()])
    if written:
        go.emit(go.Ok([1]))
    else:
        with pytest.raises(TypeError, match="does not clearly name the file of -o"):
            go.emit(go.Ok([1]))
    files = {path.name for path in project.root.iterdir() if path.is_file()}
    assert files == {"main.go", written} - {None}
    assert project.read("main.go") == "my work"


def test_a_file_takes_the_place_of_stdout(package, project, capsys):
    count = package.count
    count.emit(count.Counted(**COUNT), file="out.json")
    count.emit(count.Fatal(code=3), file="out.json")
    assert json.loads(project.read("out.json")) == COUNT
    assert capsys.readouterr() == ("", '{"code":3}\n')


def start_tool(built_tool, code, **env):
    return subprocess.Popen(
        [sys.executable, "-c", f"from tool_output import ProseLine, values\n{code}"],
        cwd=built_tool.root / "python",
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_threads_print_whole_records_in_utf8(package, built_tool):
    code = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "def emit(n): values.emit([ProseLine('caf\\xe9'), values.Tick(n=n, extra={'s': 'x' * 10**5})])\n"
        "list(ThreadPoolExecutor(4).map(emit, range(60)))"
    )
    tool = start_tool(built_tool, code, PYTHONUNBUFFERED="1", PYTHONIOENCODING="cp1252")
    read = package.values.parse(tool.communicate()[0], exit_code=tool.returncode)
    assert sorted(r.n for r in read if r != "caf\xe9") == list(range(60))


def test_a_closed_pipe_ends_the_tool_quietly(built_tool):
    with start_tool(built_tool, "while True: values.emit(values.Tick(n=1))") as tool:
        tool.stdout.readline()
        tool.stdout.close()
        assert (tool.stderr.read(), tool.wait()) == (b"", 141)
