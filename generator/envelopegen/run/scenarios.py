"""Runs scenarios, each in a fresh folder with a fresh HOME and few inherited variables."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

import click

from envelopegen.findings import shown
from envelopegen.masking.messages import masked
from envelopegen.masking.secrets import Secrets, in_arguments, replace_spans
from envelopegen.model.contract import Command, Contract, Scenario
from envelopegen.run.processes import Process, RunFailed
from envelopegen.run.signals import interruptible

_Result = TypeVar("_Result")
INHERITED = (
    *("LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("COMSPEC", "PATHEXT", "SYSTEMROOT", "WINDIR"),
)
MOST_BYTES = {"document": 256 * 2**20, "ndjson": 2048 * 2**20}
"""More stdout than this counts as endless."""


class ReadyScenario(NamedTuple):
    """A scenario that is ready to run."""

    contract: Contract
    command: Command
    scenario: Scenario
    program: tuple[str, ...]


def full_name(command: Command, scenario: Scenario) -> str:
    return f"{command.name}/{scenario.name}"


class Run(NamedTuple):
    trial: ReadyScenario
    stdout: IO[bytes]
    """A temporary file, for the caller to close."""
    exit: int | None
    """Nothing if the run was stopped or has failed."""
    failure: RunFailed | None
    last_words: str
    sandbox: Path
    """The folder that the run had, now removed."""
    seconds: float
    secrets: Secrets


def run(
    trial: ReadyScenario,
    cancelled: threading.Event,
    masks: Sequence[re.Pattern[str]] = (),
) -> Run:
    """`masks` match more text to keep out of messages, besides the secrets."""
    scenario, started = trial.scenario, time.monotonic()
    lines = [(*trial.program, *args) for args in (*scenario.setup, scenario.args)]
    secrets = Secrets(inherited() | dict(scenario.env), lines, masks)
    stdout = tempfile.TemporaryFile()  # noqa: SIM115
    exit, failure, last_words = None, None, ""
    with ExitStack() as stack:
        made = tempfile.TemporaryDirectory(
            prefix="envelopegen-", ignore_cleanup_errors=True
        )
        sandbox = Path(stack.enter_context(made)).resolve()
        try:
            folder, env = _furnish(sandbox, trial), _environment(sandbox, scenario)
            # What a step leaves running may serve the next.
            for step in scenario.setup:
                setup = Process((*trial.program, *step), folder, env, b"", secrets)
                stack.enter_context(setup)
                _set_up(setup, _shown_step(step, secrets), scenario.timeout, cancelled)
            argv = (*trial.program, *scenario.args)
            stdin = scenario.stdin.encode(errors="surrogatepass")
            process = stack.enter_context(Process(argv, folder, env, stdin, secrets))
            most = MOST_BYTES[trial.command.framing]
            is_stream = trial.command.is_stream
            records = scenario.stop_after if is_stream else None
            exit = process.finish(stdout, scenario.timeout, cancelled, most, records)
            last_words = process.last_words
        except RunFailed as error:
            failure = error
    stdout.seek(0)
    seconds = time.monotonic() - started
    return Run(trial, stdout, exit, failure, last_words, sandbox, seconds, secrets)


def _shown_step(step: Sequence[str], secrets: Secrets) -> str:
    words = map(replace_spans, step, in_arguments(step))
    return shlex.join(masked(word, secrets) for word in words)


def _set_up(
    process: Process, step: str, timeout: float, cancelled: threading.Event
) -> None:
    subject = f"The setup step `{step}`"
    try:
        status = process.finish(None, timeout, cancelled)
    except RunFailed as error:
        raise RunFailed(error.rule, f"{subject} hung. {error}") from None
    if status != 0:
        message = f"{subject} exited {status}.{process.last_words}"
        raise RunFailed("setup-failed", message)


def _furnish(sandbox: Path, trial: ReadyScenario) -> Path:
    folder = sandbox / "project"
    root = trial.contract.source.resolve()
    try:
        for name in ("project", "home", "temp"):
            (sandbox / name).mkdir()
        for source in trial.scenario.copy:
            _copy(source, folder, root, ())
        for name, content in trial.scenario.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        name = os.path.basename(error.filename or "")
        message = f"The file {name} cannot be put in place: {error.strerror}."
        raise RunFailed("setup-failed", message) from None
    return folder


def _copy(source: Path, to: Path, root: Path, above: tuple[Path, ...]) -> None:
    """Copy what links point at, so that no run can change the contract's own files."""
    real = Path(os.path.realpath(source))
    if not real.is_relative_to(root) or real in above:
        where = "in a circle" if real in above else "out of the contract's folder"
        raise RunFailed("setup-failed", f"The link {shown(source)} leads {where}.")
    if real.is_dir():
        to.mkdir(exist_ok=True)
        for entry in real.iterdir():
            _copy(entry, to / entry.name, root, (*above, real))
    else:
        shutil.copyfile(real, to)
        to.chmod(real.stat().st_mode | 0o600)


def _environment(sandbox: Path, scenario: Scenario) -> dict[str, str]:
    env = {"PATH": os.pathsep.join(map(os.path.abspath, os.get_exec_path()))}
    env |= dict.fromkeys(("HOME", "USERPROFILE"), str(sandbox / "home"))
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(sandbox / "temp"))
    return env | inherited() | dict(scenario.env)


def inherited() -> dict[str, str]:
    """The variables of this process that a scenario gets."""
    asked = os.environ.get("ENVELOPEGEN_INHERIT", "").replace(",", " ").split()
    return {n: os.environ[n] for n in (*INHERITED, *asked) if n in os.environ}


@contextmanager
def _workers(count: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """Threads to start programs in, and the event that tells them to stop.

    A signal interrupts only the main thread, so it never cuts short a worker's clean-up.
    """
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(count)
    with interruptible():
        try:
            yield pool, cancelled
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def until_interrupted(work: Callable[[threading.Event], _Result]) -> _Result:
    """Do work that starts a program, and that stops it once the event is set."""
    with _workers(1) as (pool, cancelled):
        return pool.submit(work, cancelled).result()


@contextmanager
def side_by_side(
    trials: Sequence[ReadyScenario],
    jobs: int | None,
    masks: Sequence[re.Pattern[str]] = (),
) -> Iterator[Iterator[Run]]:
    """Give each run as it ends, with a progress bar on a terminal."""
    workers = _workers(jobs or max(_processors(), 2))
    with workers as (pool, cancelled):
        futures = [pool.submit(run, trial, cancelled, masks) for trial in trials]
        runs = (future.result() for future in as_completed(futures))
        if trials and sys.stderr.isatty():
            with click.progressbar(
                runs, len(trials), show_pos=True, file=sys.stderr
            ) as bar:
                yield iter(bar)
        else:
            yield runs


def _processors() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
