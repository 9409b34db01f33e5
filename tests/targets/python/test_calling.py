"""`run`, `follow` and their asyncio twins, on real child processes."""

import asyncio
import json
import os
import subprocess
import sys
import traceback
from datetime import timedelta
from pathlib import Path

import pytest
from tests.conftest import posix_only

COUNT = "{'lines': 7, 'size': 2, 'files': []}"


def test_words_reach_the_program_as_they_are(any_package, script, run, project):
    body = (
        "say([*sys.argv[1:], os.environ['A'], os.path.basename(os.getcwd()), input()])"
    )
    project.write("sub/file", "")
    options = {"env": {"A": "a"}, "cwd": "sub", "input": "in"}
    result = run(
        any_package.logged, "a b; $(c) *", Path("p"), program=script(body), **options
    )
    assert json.loads(any_package.dumps(result.stdout)) == [
        "a b; $(c) *",
        "p",
        "a",
        "sub",
        "in",
    ]


def test_the_fixed_words_come_first(package, script, run):
    program = script("say(' '.join(sys.argv[1:])); sys.exit(2)")
    assert (
        run(package.count, "a.txt", program=program).text.strip()
        == "count --json a.txt"
    )


def test_full_pipes_block_nothing(package, script, run):
    body = f"sys.stderr.write('x' * 5_000_000); assert len(sys.stdin.read()) > 1e6; say({COUNT})"
    assert run(package.count, program=script(body), input=b"y" * 5_000_000).lines == 7
    assert run(package.count, program=script(f"say({COUNT})"), input=b"y" * 5_000_000)


def test_an_error_on_stderr_is_an_outcome(package, script, run):
    program = script("say({'code': 9}, sys.stderr); sys.exit(9)")
    assert run(package.count, program=program) == package.count.Fatal(code=9)


@pytest.mark.parametrize(
    "body, status",
    [
        ("raise OSError('no disk')", 1),
        pytest.param("say('no disk', sys.stderr); os.abort()", -6, marks=posix_only),
    ],
)
def test_a_crash_gives_the_status_and_the_end_of_stderr(
    package, script, run, body, status
):
    with pytest.raises(
        package.ContractError, match=f"status {status}.*no disk$"
    ) as caught:
        run(package.count, program=script(body))
    assert caught.value.exit_code == status


def test_a_missing_program(package, run, project):
    with pytest.raises(package.CannotStart, match="cannot start tool: .*127") as caught:
        run(package.count, env={"PATH": "/nowhere"})
    assert caught.value.exit_code == 127
    with pytest.raises(package.CannotStart, match="126"):
        run(package.count, program=project.write("plain", ""))


def test_a_file_is_given_a_name_and_a_stale_one_is_not_read(
    package, script, run, project
):
    writing = script(
        f"json.dump({COUNT}, open(sys.argv[sys.argv.index('--out') + 1], 'w'))"
    )
    assert run(package.bench, "x", program=writing).lines == 7
    project.write("sub/keep", "")
    assert run(package.bench, "--out", "r.json", program=writing, cwd="sub").lines == 7
    with pytest.raises(package.ContractError, match="^r.json: .*no file from this run"):
        run(package.bench, "--out", "r.json", program=script(""), cwd="sub")


@pytest.mark.parametrize(
    "command, body, expected",
    [
        (
            "watch",
            "tick(1); wait_for('go'); print('{\"type\": \"done\"}', end='')",
            "Tick Done",
        ),
        (
            "watch",
            "tick(1); wait_for('go'); say({'code': 4}, sys.stderr); sys.exit(4)",
            "Tick Fatal",
        ),
        (
            "values",
            "os.write(1, b'{\"type\":\\n\"tick\", \"n\": 1}'); wait_for('go'); say('\\nbye')",
            "Tick ProseLine",
        ),
        ("logged", "tick(1, sys.stderr); wait_for('go'); say([])", "Tick Listed"),
        (
            "tail",
            "f = open('log.jsonl', 'w'); tick(1, f); wait_for('go'); say({'type': 'done'}, f)",
            "Tick Done",
        ),
    ],
)
def test_records_come_while_the_program_runs(
    package, script, follow, command, body, expected
):
    seen = []

    def each(record):
        seen.append(type(record).__name__)
        Path("go").touch()

    status = follow(getattr(package, command), each, program=script(body), timeout=30)
    assert (" ".join(seen), status) == (expected, 4 if "Fatal" in expected else 0)


@posix_only
def test_a_stream_that_is_cut_off(any_package, script, follow):
    program = script(
        "tick(1); say('out of memory', sys.stderr); os.kill(os.getpid(), 9)"
    )
    seen = []
    with pytest.raises(
        any_package.Truncated, match="signal 9.*out of memory"
    ) as caught:
        follow(any_package.watch, seen.append, program=program)
    assert caught.value.records == seen == [any_package.watch.Tick(type="tick", n=1)]


def test_astream(any_package, script):
    async def lines():
        yield '{"type": "tick", "n": 1}'
        yield b'{"type": "done"}\n'

    async def read():
        watch = any_package.watch
        body = "say({'type': 'new', 'long': 'x' * 200_000}); say({'type': 'done'}); sys.exit(7)"
        process = await asyncio.create_subprocess_exec(
            *script(body), stdout=subprocess.PIPE
        )
        records = [record async for record in watch.astream(lines())]
        with pytest.raises(any_package.ContractError, match="found 7"):
            async for record in watch.astream(process.stdout, exit_code=process.wait):
                records.append(record)
        return [json.loads(any_package.dumps(record))["type"] for record in records]

    assert asyncio.run(read()) == ["tick", "done", "new", "done"]


def test_tracebacks_stop_at_the_caller(package, script):
    for call in (
        lambda: package.count.parse('{"lines": "7"}', exit_code=0),
        lambda: package.parse("{", command="count", exit_code=0),
        lambda: package.count.run(program=script("")),
    ):
        with pytest.raises(package.ContractError) as caught:
            call()
        frames = traceback.extract_tb(caught.value.__traceback__)
        assert {frame.filename for frame in frames} == {__file__}


def test_importing_a_command_loads_no_runner(built_tool):
    code = "import sys; from tool_output import count; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=built_tool.root / "python", text=True
    )
    names = {name.rpartition(".")[2] for name in loaded.split()}
    assert "count" in names
    assert not names & {
        "subprocess",
        "asyncio",
        "calling",
        "printing",
        "fakes",
        "streams",
    }


FILE_STREAM = """
commands:
  log:
    args: [log, "--"]
    channel: file
    file: {option: --to}
    framing: ndjson
    outcomes: {entry: {schema: {type: integer}}}
"""


@pytest.mark.parametrize(
    "rewrite",
    [
        "open('new', 'w').write('7\\n8\\n'); retry(os.replace, 'new', 'f')",
        "open('f', 'w').write('3')",
    ],
)
def test_a_file_that_is_rewritten_while_followed_is_an_error(
    project, script, follow, rewrite
):
    package = project.contract(FILE_STREAM.replace("option: --to", "name: f"))
    program = script(f"open('f', 'w').write('1\\n'); wait_for('go'); {rewrite}")
    with pytest.raises(package.ContractError, match="f was rewritten"):
        follow(package.log, lambda _: Path("go").touch(), program=program)


def test_a_file_that_is_removed_while_followed_is_an_error(project, script, follow):
    package = project.contract(FILE_STREAM.replace("option: --to", "name: f"))
    program = script(
        "open('f', 'w').write('1\\n'); wait_for('go'); retry(os.remove, 'f')"
    )
    with pytest.raises(package.ContractError, match="f was removed"):
        follow(package.log, lambda _: Path("go").touch(), program=program)


def test_an_earlier_runs_records_are_never_given(project, script, run, follow):
    package = project.contract(FILE_STREAM.replace("option: --to", "name: f"))
    appending, seen = script("open('f', 'a').write('1\\n'); time.sleep(0.1)"), []
    assert run(package.log, program=appending) == [package.log.Entry(value=1)]
    with pytest.raises(package.ContractError, match="remove the file first"):
        run(package.log, program=appending)
    with pytest.raises(package.ContractError, match="remove the file first"):
        follow(package.log, seen.append, program=appending)
    follow(package.log, seen.append, program=script("open('f', 'w').write('5')"))
    assert seen == [package.log.Entry(value=5)]


def test_a_files_option_goes_before_the_end_of_options(project, script, run):
    program = script("assert sys.argv[4] == '--'; open(sys.argv[3], 'w').write('1')")
    assert run(project.contract(FILE_STREAM).log, program=program)[0].value == 1


def test_input_of_another_type_is_refused_at_once(package, script, run):
    with pytest.raises(TypeError, match="bytes-like"):
        run(package.watch, program=script(""), input={"a": 1})


def test_the_contracts_variables_replace_only_inherited_values(
    project, script, run, monkeypatch
):
    package = project.contract("""
        env: {COLOUR: never, PAGER: none}
        scenario_env: {STORE: for-tests}
        commands: {show: {outcomes: {shown: {schema: {type: array}}}}}
    """)
    monkeypatch.setenv("COLOUR", "always")
    monkeypatch.setenv("STORE", "mine")
    program = script("say([os.environ[name] for name in ('COLOUR', 'PAGER', 'STORE')])")
    assert run(package.show, program=program) == ["never", "none", "mine"]
    chosen = os.environ | {"PAGER": "less"}
    assert run(package.show, program=program, env=chosen) == ["never", "less", "mine"]


def test_variables_that_set_up_tests_stay_out_of_real_runs(
    project, script, monkeypatch
):
    package = project.contract("""
        env: {STORE: for-tests, STORE_PASSWORD: not-for-packages}
        commands: {show: {outcomes: {shown: {schema: {type: array}}}}}
    """)
    monkeypatch.setenv("STORE", "mine")
    assert package.show.run(program=script("say([os.environ['STORE']])")) == ["mine"]
    assert "not-for-packages" not in project.read(
        "generated/python/tool_output/show.py"
    )
    checked = project.run("check", "--target", "python", "--json")
    assert (checked.status, checked.rules) == (0, ["secret-in-env"])


def test_a_refused_run_keeps_what_was_printed(any_package, script, run):
    with pytest.raises(any_package.ContractError) as caught:
        run(any_package.count, program=script("say({'ticket': 17})"))
    assert json.loads(caught.value.stdout) == {"ticket": 17}
    with pytest.raises(any_package.ContractError) as caught:
        any_package.watch.parse(b"[\xff]", exit_code=0)
    assert caught.value.stdout == "[\ufffd]"


@pytest.mark.parametrize("timeout", ["5", timedelta(seconds=5), -1, float("nan")])
def test_a_bad_timeout_starts_nothing(package, script, run, timeout):
    with pytest.raises((TypeError, ValueError), match="timeout must be"):
        run(package.count, program=script("open('ran', 'w')"), timeout=timeout)
    assert not Path("ran").exists()


BAD_SECOND = "tick(1); tick('two'); tick(3); say({'type': 'done'})"


def kinds_and_lines(package, take):
    """Read on to the end. An error stands as its line."""
    seen = []
    while True:
        try:
            record = take()
        except package.ContractError as error:
            seen.append(error.line)
        except (StopIteration, StopAsyncIteration):
            return seen
        else:
            seen.append(json.loads(package.dumps(record))["type"])


def test_a_caller_reads_on_after_a_refused_record(any_package, script):
    watch, expected = any_package.watch, ["tick", 2, "tick", "done"]
    with watch.follow(program=script(BAD_SECOND)) as records:
        assert kinds_and_lines(any_package, records.__next__) == expected
    assert records.exit_code == 0

    lines = [
        '{"type": "tick", "n": 1}',
        "{no",
        '{"type": "tick", "n": 3}',
        '{"type": "done"}',
    ]
    assert kinds_and_lines(any_package, watch.stream(lines).__next__) == expected

    async def async_lines():
        for line in lines:
            yield line

    with asyncio.Runner() as runner:
        records = watch.astream(async_lines())
        assert (
            kinds_and_lines(any_package, lambda: runner.run(anext(records))) == expected
        )


def test_a_wait_that_is_given_up_loses_no_record(package, script):
    async def read():
        program = script("wait_for('go'); tick(1); say({'type': 'done'})")
        async with package.watch.afollow(program=program) as records:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(anext(records), 0.01)
            Path("go").touch()
            return [record.type async for record in records]

    assert asyncio.run(read()) == ["tick", "done"]


@pytest.mark.skipif(os.name != "nt", reason="Only Windows has batch files.")
def test_a_batch_file_gets_its_arguments_as_text(package, project):
    project.write("bin/say.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    project.write("bin/tool.cmd", f'@"{sys.executable}" "%~dp0say.py" %*')
    env = os.environ | {"PATH": str(project.root / "bin")}
    words = ["a b", "x&echo>ran", "(1|2)", "", "c:\\a b\\", "--n=1,2"]
    assert package.logged.run(*words, env=env).stdout == words
    for word in '"&echo>ran&"', "%PATH%":
        with pytest.raises(package.CannotStart, match="as code"):
            package.logged.run(word, env=env)
    assert not Path("ran").exists()
