"""The shipped models call the real programs. `nox -s live` says where those are."""

import asyncio
import importlib
import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def real(repository, project, monkeypatch):
    """Put a program on PATH, and import its models."""

    def models(name, program):
        path = os.environ.get(f"ENVELOPEGEN_PROGRAM_{program.upper()}") or shutil.which(
            program
        )
        if not path and not os.environ.get("ENVELOPEGEN_REQUIRE_PROGRAM"):
            pytest.skip(f"{program} is not installed")
        monkeypatch.setenv("PATH", os.path.dirname(path), prepend=os.pathsep)
        monkeypatch.setenv("HOME", str(project.root / "home"))
        monkeypatch.syspath_prepend(repository / "generated/python")
        return importlib.import_module(f"{name}_output")

    return models


def test_footman(real, repository):
    footman = real("footman", "fm")
    shutil.copytree(repository / "schemas/footman/fixtures/runs", "tasks")
    assert isinstance(footman.version.run(), footman.version.Version)
    assert isinstance(footman.list.run("--no-uv", cwd="tasks"), footman.list.Catalog)
    report = asyncio.run(footman.run.arun("--no-uv", "bundle", cwd="tasks"))
    assert isinstance(report, footman.run.RunReport)
    assert isinstance(
        footman.run.run("--no-uv", "nope", cwd="tasks"), footman.run.Refusal
    )


def test_forgelm(real, project):
    forgelm = real("forgelm", "forgelm")
    project.write("data.jsonl", '{"text": "The tide is out."}\n')
    assert forgelm.audit.run("data.jsonl").total_samples == 1
    assert forgelm.doctor.run("--offline").checks
    assert isinstance(forgelm.verify_gguf.run("gone.gguf"), forgelm.verify_gguf.Failure)


def test_restic(real, project, monkeypatch):
    restic = real("restic", "restic")
    monkeypatch.setenv("RESTIC_REPOSITORY", "repository")
    monkeypatch.setenv("RESTIC_PASSWORD", "for-the-test")
    project.write("data/a.txt", "one\n")
    assert restic.snapshots.run().value.code == 10
    assert isinstance(restic.init.run().value, restic.init.Initialized)
    with restic.backup.follow("data", "missing") as records:
        records = list(records)
    [summary] = [r for r in records if isinstance(r, restic.backup.Summary)]
    assert any(isinstance(record, restic.ProseLine) for record in records)
    assert [s.id for s in restic.snapshots.run().value] == [summary.snapshot_id]

    async def paths():
        async with restic.ls.afollow(summary.snapshot_id) as nodes:
            return [
                node.path async for node in nodes if isinstance(node, restic.ls.Node)
            ]

    assert asyncio.run(paths()) == ["/data", "/data/a.txt"]
    project.write("data/a.txt", "two\n")
    restic.backup.run("data")
    [group] = restic.forget.run("--keep-last", "1", "--prune").value
    assert [snapshot.id for snapshot in group.remove] == [summary.snapshot_id]
    restored = restic.restore.run("latest", "--target", "out").stdout[-1]
    assert restored.bytes_restored == 4 and project.read("out/data/a.txt") == "two\n"
    monkeypatch.setenv("RESTIC_PASSWORD", "wrong")
    assert restic.backup.run("data").stderr[-1].code == 12


BACKUP_SCRIPT = r"""
import sys
from pathlib import Path

from restic_output import backup, forget, init, ls, restore, snapshots

program = sys.argv[1]


def snapshot_ids() -> list[str]:
    listed = snapshots.run(program=program).value
    assert isinstance(listed, snapshots.Listed), listed
    return [snapshot.id for snapshot in listed]


failure = snapshots.run(program=program).value
assert isinstance(failure, snapshots.Fatal | snapshots.FatalInProse), failure
created = init.run(program=program).value
assert isinstance(created, init.Initialized | init.DoneInProse), created

Path("data").mkdir()
saved = []
for text in "one\n", "two\n":
    Path("data/a.txt").write_text(text)
    summary = backup.run("-vv", "data", program=program).stdout[-1]
    assert isinstance(summary, backup.Summary) and summary.snapshot_id, summary
    saved.append(summary.snapshot_id)
_, second = snapshot_ids()
assert second.startswith(saved[1])
nodes = [r.path for r in ls.run(second, program=program) if isinstance(r, ls.Node)]
assert nodes == ["/data", "/data/a.txt"], nodes

applied = forget.run("--keep-last", "1", program=program).value
assert isinstance(applied, forget.Applied), applied
assert len(applied[0].remove or ()) == 1 and snapshot_ids() == [second]

restored = restore.run(second, "--target", "back", program=program).stdout[-1]
assert isinstance(restored, restore.Summary | restore.DoneInProse), restored
assert Path("back/data/a.txt").read_text() == "two\n"
"""


@pytest.mark.parametrize("variable", ["RESTIC", "RESTIC_0_14"])
def test_one_package_drives_old_and_new_restic(project, repository, variable):
    program = os.environ.get(f"ENVELOPEGEN_PROGRAM_{variable}")
    if not program:
        pytest.skip(f"ENVELOPEGEN_PROGRAM_{variable} is not set")
    vendored = project.run("vendor", repository / "schemas/restic", "--oldest", "0.14")
    assert vendored.status == 0, vendored.output
    project.write("script.py", BACKUP_SCRIPT)
    env = os.environ | {
        "RESTIC_REPOSITORY": "repository",
        "RESTIC_PASSWORD": "for-the-test",
        "RESTIC_CACHE_DIR": "cache",
    }
    subprocess.run([sys.executable, "script.py", program], env=env, check=True)
    checked = "--strict", "script.py", "restic_output"
    subprocess.run([sys.executable, "-m", "mypy", *checked], check=True)
