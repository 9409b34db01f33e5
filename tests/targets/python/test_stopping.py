"""When a run ends, and what becomes of the program and its children."""

import asyncio
import importlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from tests.conftest import posix_only
from tests.waiting import (
    LINGER,
    PATIENCE,
    WAIT_FOR_READER,
    are_stopped,
    eventually,
    hold_timeouts,
    is_written,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It needs /proc.")
HANGS = f"""
child = subprocess.Popen([sys.executable, '-Sc', 'import time; time.sleep({2 * PATIENCE})'])
with open('pids', 'w') as file: file.write(f'{{os.getpid()}} {{child.pid}}')
say('working', sys.stderr); tick(1)
with open('hangs', 'w') as file: file.write('now')
{LINGER}
"""


@pytest.fixture
def scale_grace(package, monkeypatch):
    """Multiplies the time for cleaning up. A stop waits only while something still runs."""
    launcher = importlib.import_module(f"{package.__name__}._runtime.launcher")
    return lambda times: monkeypatch.setattr(
        launcher, "_GRACE", launcher._GRACE * times
    )


def test_a_timeout_is_in_seconds(package, script):
    start = time.monotonic()
    with pytest.raises(package.TimedOut):
        package.watch.run(program=script(LINGER), timeout=0.2)
    assert 0.15 < time.monotonic() - start < PATIENCE


def test_a_timeout_stops_all_that_was_started(package, script, run, monkeypatch):
    hold_timeouts(monkeypatch, until="hangs")
    with pytest.raises(TimeoutError, match="within 0.01 s.*working") as caught:
        run(package.watch, program=script(HANGS), timeout=0.01)
    assert isinstance(caught.value, package.TimedOut) and are_stopped()


def test_a_cancellation_stops_it(package, script):
    async def cancel():
        task = asyncio.create_task(package.watch.arun(program=script(HANGS)))
        while not is_written("pids"):
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    assert are_stopped()


def test_leaving_the_block_stops_it_even_if_it_ignores_sigterm(
    package, script, follow, scale_grace
):
    scale_grace(0.05)
    program = script("signal.signal(signal.SIGTERM, signal.SIG_IGN)" + HANGS)
    assert follow(package.watch, lambda _: True, program=program) is None
    assert are_stopped()


@posix_only
def test_a_program_that_is_stopped_may_clean_up(package, script, follow, scale_grace):
    scale_grace(30)
    body = "try:\n signal.signal(15, lambda *_: sys.exit())\n while True: tick(1)\nfinally: open('clean', 'w')"
    follow(package.watch, lambda _: True, program=script(body))
    assert Path("clean").exists()


def test_a_slow_consumer_does_not_time_a_program_out(
    package, script, follow, monkeypatch
):
    hold_timeouts(monkeypatch, until="ended")
    earlier = set(threading.enumerate())

    def threads():
        return [type(thread) for thread in set(threading.enumerate()) - earlier]

    def outlast_the_timeout(record):
        if record.type == "tick":
            assert eventually(lambda: threads() == [threading.Timer])
            Path("ended").write_text("now")
            assert eventually(lambda: not threads())

    program = script("tick(1); say({'type': 'done'})")
    assert (
        follow(package.watch, outlast_the_timeout, program=program, timeout=0.01) == 0
    )


def test_a_timeout_stops_the_program_while_the_consumer_is_busy(
    package, script, follow, monkeypatch
):
    hold_timeouts(monkeypatch, until="hangs")
    stopped = []
    with pytest.raises(package.TimedOut):
        each = lambda _: stopped.append(are_stopped())
        follow(package.watch, each, program=script(HANGS), timeout=0.01)
    assert stopped == [True]


@pytest.mark.parametrize("delay", [0, 0.1], ids=["idle machine", "busy machine"])
def test_a_timeout_loses_no_record_that_a_busy_consumer_has_not_read(
    package, script, follow, monkeypatch, delay
):
    family = importlib.import_module(f"{package.__name__}._runtime.launcher").Family

    def readable(*args, real=family.readable):
        time.sleep(delay if is_written("hangs") else 0)
        return real(*args)

    monkeypatch.setattr(family, "readable", readable)
    hold_timeouts(monkeypatch, until="hangs")
    seen = []
    program = script("for n in range(40): tick(n); time.sleep(0.002)" + HANGS)

    def each(record):
        assert eventually(lambda: is_written("hangs")) and are_stopped()
        seen.append(record.n)

    with pytest.raises(package.TimedOut):
        follow(package.watch, each, program=program, timeout=0.01)
    assert seen == [*range(40), 1]


@posix_only
def test_children_get_time_to_clean_up(package, script, follow, scale_grace):
    scale_grace(30)
    worker = script(
        "def clean(*_): time.sleep(0.2); open('clean', 'w'); sys.exit()\n"
        f"signal.signal(signal.SIGTERM, clean); tick(1)\n{LINGER}"
    )
    follow(
        package.watch, lambda _: True, program=["sh", "-c", '"$@"; true', "sh", *worker]
    )
    assert Path("clean").exists()


def test_a_cancellation_at_the_very_start_stops_it(package, script):
    async def cancel():
        task = asyncio.create_task(package.watch.arun(program=script(HANGS)))
        await asyncio.sleep(0)
        assert eventually(lambda: is_written("pids"))
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    asyncio.run(cancel())
    assert are_stopped()


@pytest.fixture
def caller(built_tool, project, script):
    """Start a script of its own process group that calls a program, and wait for `pids`."""
    callers = []

    def start(call, body):
        code = (
            "import asyncio, signal, threading; from tool_output import watch\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "from tool_output._runtime import launcher; launcher._GRACE *= 30\n"
            f"options = {{'program': {script(WAIT_FOR_READER + body)!r}}}\n{call}"
        )
        env = os.environ | {"PYTHONPATH": str(built_tool.root / "python")}
        quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
        callers.append(subprocess.Popen([sys.executable, "-c", code], env=env, **quiet))
        assert eventually(lambda: is_written("pids"))
        return callers[-1]

    yield start
    for process in callers:
        process.kill()
        process.wait()


RUN = "watch.run(**options)"
CLEANS_UP_SLOWLY = f"""
try:
    with open('pids', 'w') as file: file.write(str(os.getpid()))
    {LINGER}
except KeyboardInterrupt:
    time.sleep(0.3); open('clean', 'w')
"""


@posix_only
@pytest.mark.parametrize(
    "call, send",
    [
        (RUN, "killpg"),
        (RUN, "kill"),
        ("asyncio.run(watch.arun(**options))", "killpg"),
        ("threading.Thread(target=watch.run, kwargs=options).start()", "killpg"),
    ],
)
def test_ctrl_c_reaches_the_program_once(caller, call, send):
    process = caller(call, CLEANS_UP_SLOWLY)
    getattr(os, send)(process.pid, signal.SIGINT)
    assert are_stopped() and Path("clean").exists()


@posix_only
def test_so_it_does_if_the_watchdog_is_slow_to_hear_of_it(caller):
    process = caller(RUN, CLEANS_UP_SLOWLY)
    children = psutil.Process(process.pid).children()
    next(child for child in children if "watchdog" in child.cmdline()).suspend()
    os.killpg(process.pid, signal.SIGINT)
    assert are_stopped() and Path("clean").exists()


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_nothing_outlives_a_caller_that_is_ended(caller, end):
    getattr(caller(RUN, HANGS), end)()
    assert are_stopped()


@posix_only
def test_a_child_that_has_closed_its_pipes_gets_the_same_grace(
    package, script, follow, scale_grace
):
    scale_grace(30)
    worker = script(
        "def clean(*_): time.sleep(0.3); open('clean', 'w'); sys.exit()\n"
        f"signal.signal(signal.SIGTERM, clean); open('ready', 'w')\n{LINGER}"
    )
    body = f"subprocess.Popen({worker!r}, stdout=-3, stderr=-3); wait_for('ready'); tick(1)\n{LINGER}"
    follow(package.watch, lambda _: True, program=script(body))
    assert Path("clean").exists()


def in_background(script, body, apart=False):
    return (
        f"child = subprocess.Popen({script(body)!r}, stdout=sys.stdout, stderr=sys.stderr, start_new_session={apart})\n"
        "with open('pids', 'w') as file: file.write(str(child.pid))\n"
    )


@pytest.mark.parametrize(
    "command, body, apart",
    [
        ("count", "say({'lines': 7, 'size': 2, 'files': []})", False),
        ("count", "say({'code': 9}, sys.stderr); sys.exit(9)", False),
        ("watch", "tick(1); say({'type': 'done'})", False),
        pytest.param("values", "tick(1)", True, marks=linux_only),
    ],
)
def test_a_whole_result_ends_the_run_and_spares_a_helper(
    package, script, run, command, body, apart
):
    helper = "wait_for('go'); say('still here'); open('lived', 'w')"
    program = script(in_background(script, helper, apart) + body)
    try:
        assert run(getattr(package, command), program=program, timeout=PATIENCE)
    finally:
        Path("go").touch()
    assert are_stopped() and Path("lived").exists()


def test_a_child_that_prints_the_rest_is_waited_for(package, script, run):
    program = script(in_background(script, "time.sleep(0.7); tick(2)") + "tick(1)")
    assert [tick.n for tick in run(package.values, program=program)] == [1, 2]


def test_a_child_that_never_prints_the_rest_is_stopped(package, script, monkeypatch):
    hold_timeouts(monkeypatch, until="pids")
    program = script(in_background(script, LINGER) + "tick(1)")
    with pytest.raises(package.TimedOut):
        package.watch.run(program=program, timeout=0.3)
    assert are_stopped()


SAVES_LATE = "tick('one'); time.sleep(0.3); open('saved', 'w'); say({'type': 'done'})"


def test_a_refused_record_lets_the_program_finish(package, script, follow):
    with pytest.raises(package.ContractError, match="line 1: n: expected") as caught:
        follow(package.watch, print, program=script(SAVES_LATE))
    assert Path("saved").exists() and caught.value.exit_code == 0
    assert '"done"' in caught.value.stdout


def test_so_does_one_that_is_caught_inside_the_block(package, script):
    following = package.watch.follow(program=script(SAVES_LATE))
    with following as records, pytest.raises(package.ContractError):
        next(records)
    assert Path("saved").exists() and records.exit_code == 0


def test_a_refused_record_stops_a_stream_that_may_be_endless(package, script, follow):
    with pytest.raises(package.ContractError, match="n: expected"):
        follow(package.values, print, program=script(HANGS.replace("(1)", "('one')")))
    assert are_stopped()
