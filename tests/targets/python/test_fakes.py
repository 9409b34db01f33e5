"""Made-up runs, and the stand-in program that plays them."""

import importlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from envelopegen.contract.lower.contract import load
from envelopegen.testing import assert_output


def check_every_outcome(source, package):
    """`verify` accepts each example, with its invariants, and finds its outcome in it."""
    for command in load(source).commands:
        for outcome in command.outcomes:
            run = package.fakes.example(command.name, outcome.name)
            goes_on = command.channel_of(outcome).goes_on_after(outcome)
            last = None if goes_on else outcome.name
            assert_output(source, run, command=command.name, outcome=last)
            assert package.parse(run, command=command.name) is not None


def test_every_outcome_has_a_valid_example(built_tool, any_package):
    check_every_outcome(built_tool.root / "tool", any_package)


@pytest.mark.parametrize("name", ["footman", "forgelm", "hum", "restic", "scribe"])
def test_so_has_each_of_a_shipped_contract(repository, monkeypatch, name):
    monkeypatch.syspath_prepend(repository / "generated/python")
    package = importlib.import_module(f"{name}_output")
    check_every_outcome(repository / "schemas" / name, package)


def test_keys_are_overridden_by_name(package):
    example, count = package.fakes.example, package.count
    file = count.CountFile(lines=9)
    run = example(
        "count",
        "too_many",
        lines=9,
        dry_run=True,
        files=[file, {"lines": 0}],
        host=None,
        exit_code=5,
    )
    counted = count.parse(run)
    assert isinstance(run, subprocess.CompletedProcess) and run.returncode == 5
    assert (type(counted), counted.files[0], counted.dry_run, counted.host) == (
        count.TooMany,
        file,
        True,
        None,
    )
    assert (
        json.loads(example("count", **{"dry-run": False, "note": None}).stdout)["note"]
        is None
    )
    assert example("count", "fatal", code=12).returncode == 12
    assert example("count", "usage", text="no").stdout == "no"
    assert package.logged.parse(example("logged", value=["a"])).stdout == ["a"]


def test_a_wrong_override_is_refused(package):
    example = package.fakes.example
    with pytest.raises(package.ContractError, match="lines: expected at least 7"):
        example("count", "counted", lines=3)
    with pytest.raises(package.ContractError, match="lines: .*missing"):
        example("count", "counted", lines=package.ABSENT)
    with pytest.raises(TypeError, match='no key "lnies": try lines'):
        example("count", "counted", lnies=8)
    with pytest.raises(ValueError, match='no outcome "countd": try counted'):
        example("count", "countd")
    with pytest.raises(package.ContractError, match="exit status"):
        example("count", "counted", exit_code=1)


def test_a_stream_of_models(any_package):
    watch = any_package.watch
    records = [watch.Tick(type="tick", n=1), watch.Done(type="done")]
    assert watch.parse(any_package.fakes.process("watch", *records)) == records


def test_the_stand_in_plays_its_runs_in_order(any_package):
    fakes, path = any_package.fakes, os.environ["PATH"]
    runs = (
        fakes.example("count", lines=8),
        fakes.example("bench", lines=9),
        fakes.example("count", "fatal"),
    )
    with fakes.on_path(*runs) as program:
        first, second = any_package.count.run("a b", "$x"), any_package.bench.run()
        third = subprocess.run(["tool"], capture_output=True, text=True, check=False)
        with pytest.raises(any_package.ContractError, match="played all 3 of its runs"):
            any_package.count.run()
    assert [json.loads(any_package.dumps(r))["lines"] for r in (first, second)] == [
        8,
        9,
    ]
    assert (third.returncode, third.stderr) == (runs[2].returncode, runs[2].stderr)
    assert (
        program.calls[0] == ["count", "--json", "a b", "$x"] and len(program.calls) == 4
    )
    assert os.environ["PATH"] == path and not program.path.exists()


def test_the_stand_in_can_be_killed_and_started_many_times_at_once(package):
    killed = subprocess.CompletedProcess(["tool"], -9, b'{"lines": \xff', b"")
    with (
        package.fakes.on_path(killed),
        pytest.raises(package.ContractError, match="to end by itself"),
    ):
        package.count.run()
    runs = [package.fakes.example("count", lines=n) for n in range(7, 13)]
    with package.fakes.on_path(*runs), ThreadPoolExecutor(6) as pool:
        results = pool.map(lambda _: package.count.run().lines, runs)
        assert sorted(results) == list(range(7, 13))


@pytest.mark.parametrize("spelling", ["./tool", "{root}/tool", "bin/../tool", "tool"])
def test_the_real_program_never_starts(project, script, spelling):
    project.write("real.py", "open('ran', 'w')")
    real = project.write("tool", f"#!{sys.executable}\nopen('ran', 'w')")
    real.chmod(0o755)
    program = spelling.format(root=project.root.as_posix())
    package = project.contract(f"""
        program: [{json.dumps(program)}]
        commands: {{go: {{outcomes: {{ok: {{schema: {{type: array}}}}}}}}}}
    """)
    with package.fakes.on_path(*[package.fakes.example("go", value=[5])] * 5) as tool:
        assert package.go.run() == [5]
        assert package.go.run(program=[sys.executable, "real.py"]) == [5]
        assert json.loads(subprocess.check_output([program, "a b"])) == [5]
        assert json.loads(subprocess.check_output(real)) == [5]
        assert json.loads(subprocess.check_output("tool", shell=True)) == [5]
        with pytest.raises(ValueError, match="would start the real"):
            subprocess.run("./tool", shell=True, check=False)
    assert tool.calls[2] == ["a b"] and not (project.root / "ran").exists()
    subprocess.run(script("open('ran', 'w')"), check=True)
    assert (project.root / "ran").exists()


def test_other_uses_of_the_programs_interpreter_are_left_alone(project):
    package = project.contract(f"""
        program: [{json.dumps(sys.executable)}, tool.py]
        commands: {{go: {{outcomes: {{ok: {{schema: {{type: array}}}}}}}}}}
    """)
    with package.fakes.on_path(package.fakes.example("go", value=[5])):
        assert int(subprocess.check_output([sys.executable, "-c", "print(1)"])) == 1
        assert json.loads(subprocess.check_output([sys.executable, "tool.py"])) == [5]
