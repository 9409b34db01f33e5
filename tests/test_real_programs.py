"""The shipped models call the real programs. `nox -s live` says where those are."""

import asyncio
import importlib
import os
import shutil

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
