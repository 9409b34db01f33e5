"""`run`, `follow` and their asyncio twins, on real child processes."""

import asyncio
import json
import subprocess
import sys
import time
import traceback
from pathlib import Path

import psutil
import pytest

COUNT = "{'lines': 7, 'size': 2, 'files': []}"
LINGER = """
child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])
open('pids', 'w').write(f'{os.getpid()} {child.pid}')
say('working', sys.stderr); tick(1); time.sleep(60)
"""


@pytest.fixture(params=["sync", "async"])
def run(request):
    def call(module, *args, **options):
        if request.param == "sync":
            return module.run(*args, **options)
        return asyncio.run(module.arun(*args, **options))

    return call


@pytest.fixture(params=["sync", "async"])
def follow(request):
    """Call `each` with every record, until it returns true. Return the exit status."""

    def in_sync(module, each, **options):
        with module.follow(**options) as records:
            any(map(each, records))
        return records.exit_code

    async def in_async(module, each, **options):
        async with module.afollow(**options) as records:
            async for record in records:
                if each(record):
                    break
        return records.exit_code

    if request.param == "sync":
        return in_sync
    return lambda *args, **options: asyncio.run(in_async(*args, **options))


def are_stopped():
    def is_running(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while any(map(is_running, Path("pids").read_text().split())):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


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
    assert run(package.count, "a.txt", program=program).text == "count --json a.txt\n"


def test_full_pipes_block_nothing(package, script, run):
    body = f"sys.stderr.write('x' * 5_000_000); assert len(sys.stdin.read()) > 1e6; say({COUNT})"
    assert run(package.count, program=script(body), input=b"y" * 5_000_000).lines == 7
    assert run(package.count, program=script(f"say({COUNT})"), input=b"y" * 5_000_000)


def test_an_error_on_stderr_is_an_outcome(package, script, run):
    program = script("say({'code': 9}, sys.stderr); sys.exit(9)")
    assert run(package.count, program=program) == package.count.Fatal(code=9)


@pytest.mark.parametrize(
    "body, status",
    [("raise OSError('no disk')", 1), ("say('no disk', sys.stderr); os.abort()", -6)],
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
    with pytest.raises(
        package.CannotStart, match="cannot start tool: No such"
    ) as caught:
        run(package.count, env={"PATH": "/nowhere"})
    assert caught.value.exit_code == 127
    with pytest.raises(package.CannotStart, match="126"):
        run(package.count, program=project.write("plain", ""))


def test_a_timeout_stops_all_that_was_started(package, script, run):
    with pytest.raises(TimeoutError, match="within 1.5 s.*working") as caught:
        run(package.watch, program=script(LINGER), timeout=1.5)
    assert isinstance(caught.value, package.TimedOut) and are_stopped()


def test_a_cancellation_stops_it(package, script):
    async def cancel():
        task = asyncio.create_task(package.watch.arun(program=script(LINGER)))
        while not (Path("pids").exists() and Path("pids").read_text()):
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    assert are_stopped()


def test_leaving_the_block_stops_it_even_if_it_ignores_sigterm(package, script, follow):
    program = script("signal.signal(signal.SIGTERM, signal.SIG_IGN)" + LINGER)
    assert follow(package.watch, lambda _: True, program=program) is None
    assert are_stopped()


def test_a_program_that_is_stopped_may_clean_up(package, script, follow):
    body = "try:\n signal.signal(15, lambda *_: sys.exit())\n while True: tick(1)\nfinally: open('clean', 'w')"
    follow(package.watch, lambda _: True, program=script(body))
    assert Path("clean").exists()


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
        "open('new', 'w').write('7\\n8\\n'); os.rename('new', 'f')",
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


def test_a_slow_consumer_does_not_time_a_program_out(package, script, follow):
    program = script("tick(1); say({'type': 'done'})")
    assert (
        follow(package.watch, lambda _: time.sleep(0.8), program=program, timeout=1.5)
        == 0
    )


def test_a_timeout_stops_the_program_while_the_consumer_is_busy(
    package, script, follow
):
    stopped = []
    with pytest.raises(package.TimedOut):
        each = lambda _: stopped.append(are_stopped())
        follow(package.watch, each, program=script(LINGER), timeout=1.5)
    assert stopped == [True]


def test_children_get_time_to_clean_up(package, script, follow):
    worker = script(
        "def clean(*_): time.sleep(0.2); open('clean', 'w'); sys.exit()\n"
        "signal.signal(signal.SIGTERM, clean); tick(1); time.sleep(60)"
    )
    follow(
        package.watch, lambda _: True, program=["sh", "-c", '"$@"; true', "sh", *worker]
    )
    assert Path("clean").exists()


def test_a_cancellation_at_the_very_start_stops_it(package, script):
    async def cancel():
        task = asyncio.create_task(package.watch.arun(program=script(LINGER)))
        await asyncio.sleep(0)
        while not (Path("pids").exists() and Path("pids").read_text()):
            time.sleep(0.01)  # noqa: ASYNC251
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    asyncio.run(cancel())
    assert are_stopped()


def test_input_of_another_type_is_refused_at_once(package, script, run):
    with pytest.raises(TypeError, match="bytes-like"):
        run(package.watch, program=script(""), input={"a": 1})
