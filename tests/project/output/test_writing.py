"""Every command's files survive a kill, a second run at the same time, and being a link."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = "schemas/tally/contract.yaml"
CONTRACT = """
format: 1
name: tally
version: 1
description: Counts.
languages: [en, tr, ja]
commands:
  count: {outcomes: {counted: {schema: {type: object, properties: {words: {type: integer}}}}}}
  other: {outcomes: {done: {schema: {type: array}}}}
"""
CAPTURE = {"command": "count", "exit": 0, "stdout": '{"lines": 1}'}
RECORD = ["record", "--command", "count", "--name", "one", "--force", "--"]
INTERRUPTED = """
import os, sys
from envelopegen.cli import main

how, moves_left, move = sys.argv[1], int(sys.argv[2]), os.replace

def replace(draft, path):
    global moves_left
    if os.path.abspath(path).startswith(os.getcwd()):
        if moves_left == 0 and how == "kill":
            os._exit(137)
        if moves_left == 0:
            print("paused", flush=True)
            sys.stdin.read()
        moves_left -= 1
    move(draft, path)

os.replace = replace
sys.exit(main(sys.argv[3:]))
"""


@pytest.fixture
def tally(project):
    project.write(SOURCE, CONTRACT)
    project.write("schemas/tally/captures/first.json", CAPTURE)
    return project


def interrupted(how, moves, *words):
    """The command line of a run that dies, or waits, once it has moved some files in."""
    return [sys.executable, "-c", INTERRUPTED, how, str(moves), *words]


def kill(moves, *words):
    assert (
        subprocess.run(interrupted("kill", moves, *words), check=False).returncode
        == 137
    )
    assert drafts()


def drafts():
    return sorted(Path().rglob(".*.tmp"))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "moves, words",
    [
        (3, ["generate"]),
        (3, ["vendor", "schemas/tally"]),
        (3, ["site"]),
        (1, ["translate"]),
        (3, ["init", "--name", "second"]),
        (0, ["infer", "schemas/tally/captures"]),
        (1, ["infer", "schemas/tally/captures", "--name", "second"]),
        (0, [*RECORD, sys.executable, "-c", "print({})"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_killed_run_is_finished_by_the_next(
    tally, tmp_path_factory, monkeypatch, moves, words
):
    undisturbed = shutil.copytree(".", tmp_path_factory.mktemp("copy") / "project")
    kill(moves, *words)
    assert tally.run(*words).status == 0
    found = files()
    monkeypatch.chdir(undisturbed)
    tally.run(*words)
    assert found == files()


def test_a_killed_report_leaves_no_draft(tally):
    words = "verify", "--no-live", "--junit", "report.xml"
    kill(0, *words)
    tally.run(*words)
    assert drafts() == []


@pytest.mark.parametrize("words", [["generate"], ["vendor", "schemas/tally"]])
def test_drafts_go_even_if_nothing_is_left_to_write(tally, words):
    tally.run(*words)
    before = files()
    tally.write(SOURCE, CONTRACT.replace("type: object", "type: string"))
    kill(0, *words, *(["--allow-breaking"] if "vendor" in words else []))
    tally.write(SOURCE, CONTRACT)
    assert "Removed the drafts that a killed run left in" in tally.run(*words).stdout
    assert files() == before


@pytest.mark.parametrize("moves", [0, 1])
def test_a_killed_update_still_removes_the_command_that_went(tally, moves):
    tally.run("vendor", "schemas/tally")
    tally.write(SOURCE, CONTRACT.replace("  other:", "  # other:"))
    kill(moves, "vendor", "--update", "--allow-breaking")
    assert tally.run("vendor", "--update", "--allow-breaking").status == 0
    assert tally.run("vendor", "--check").status == 0
    assert not drafts() and not Path("tally_output/other.py").exists()


@pytest.mark.parametrize("seen", [True, False], ids=["here", "in a container"])
@pytest.mark.parametrize("words", [["generate"], ["translate"]])
def test_a_run_that_is_going_on_is_not_harmed(tally, words, seen):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(interrupted("wait", 0, *words), **pipes) as first:
        assert first.stdout.readline().strip() == b"paused"
        waiting = drafts()
        assert tally.run(*words).status == 0
        assert drafts() == waiting != []
        finished = files()
        for draft in [] if seen else waiting:
            draft.unlink()
        first.communicate()
    assert first.returncode == 0
    assert files() == {k: v for k, v in finished.items() if k not in waiting}


@pytest.mark.parametrize(
    "name, words, news",
    [
        ("schemas/tally/locales/tr.po", ["translate"], "Counts."),
        (SOURCE, ["infer", "schemas/tally/captures"], "lines"),
        (
            "schemas/tally/captures/count-one.json",
            [*RECORD, sys.executable, "-c", "print({})"],
            "argv",
        ),
        ("report.xml", ["verify", "--no-live", "--junit", "report.xml"], "<testsuite"),
    ],
    ids=["po", "contract", "capture", "junit"],
)
def test_a_link_is_written_through_and_keeps_the_mode(tally, name, words, news):
    link = tally.root / name
    texts = {".yaml": CONTRACT, ".json": json.dumps(CAPTURE)}
    real = tally.write(f"schemas/tally/real{link.suffix}", texts.get(link.suffix, ""))
    real.chmod(0o640)
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(os.path.relpath(real, link.parent))
    assert news not in real.read_text("utf-8")
    tally.run(*words)
    assert link.is_symlink() and news in real.read_text("utf-8")
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_two_languages_that_are_one_file_are_refused(tally):
    real = tally.write("schemas/tally/locales/tr.po", "")
    real.with_name("ja.po").symlink_to("tr.po")
    assert tally.run("translate", "--json").rules == ["unwritable"]
    assert real.read_bytes() == b""


def test_a_pipe_is_written_to_and_not_replaced(tally):
    os.mkfifo("report.xml")
    reader = os.open("report.xml", os.O_RDONLY | os.O_NONBLOCK)
    tally.run("verify", "--no-live", "--junit", "report.xml")
    assert b"<testsuite" in os.read(reader, 4096)
    os.close(reader)
    assert Path("report.xml").is_fifo()


def test_an_output_that_is_a_link_leaves_its_target_alone(tally):
    mine = tally.write("mine.py", "mine = 1\n")
    output = tally.root / "generated/python/tally_output/count.py"
    output.parent.mkdir(parents=True)
    output.symlink_to(mine)
    assert tally.run("generate", "--force").status == 0
    assert tally.read("mine.py") == "mine = 1\n" and not output.is_symlink()


@pytest.mark.parametrize(
    "words, name",
    [
        (["infer", "schemas/tally/captures"], SOURCE),
        (["release", "2"], SOURCE),
        (["release", "2"], "schemas/tally/releases/changes.json"),
        (["translate"], "schemas/tally/locales/tr.po"),
        (["generate"], "generated/docs/en/tally/count.md"),
        (["generate", "--force"], "generated/docs/en/tally/other.md"),
        (["init"], "envelopegen.toml"),
        ([*RECORD, "echo", "{}"], "schemas/tally/captures/count-one.json"),
    ],
)
def test_an_edit_that_is_saved_meanwhile_stays(tally, monkeypatch, words, name):
    tally.run("translate"), tally.run("generate")
    changed = CONTRACT.replace("Counts.", "Sums.").replace("words", "bytes")
    tally.write(SOURCE, changed.partition("  other:")[0])
    path, write, expected = tally.root / name, Path.write_bytes, {}

    def files():
        paths = set(tally.root.rglob("*")) - {tally.root / d for d in drafts()}
        return {p: p.read_bytes() for p in paths if p.is_file()}

    def edit_before_the_first_draft(draft, data):
        if not expected and draft.absolute().is_relative_to(tally.root):
            with path.open("a") as file:
                file.write("# Mine.\n")
            expected.update(files())
        return write(draft, data)

    monkeypatch.setattr(Path, "write_bytes", edit_before_the_first_draft)
    run = tally.run(words[0], "--json", *words[1:])
    assert (run.status, run.rules) == (2, ["changed-meanwhile"])
    assert run.json["findings"][0]["file"] == name
    assert files() == expected and not drafts()


def test_a_report_is_replaced_unread(tally):
    tally.write("report.xml", "old")
    tally.run("verify", "--junit", "report.xml")
    assert "<testsuites" in tally.read("report.xml")


def test_a_second_release_cannot_write_during_the_first(tally):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(interrupted("pause", 0, "release", "2"), **pipes) as first:
        assert first.stdout.readline().strip() == b"paused"
        assert tally.run("release", "3", "--json").rules == ["busy"]
        first.communicate()
    assert first.returncode == 0 == tally.run("release", "3").status
    releases = json.loads(tally.read("schemas/tally/releases/changes.json"))["releases"]
    assert [release["version"] for release in releases] == ["3", "2"]


def test_a_killed_release_leaves_no_lock(tally):
    kill(1, "release", "2")
    assert tally.run("release", "2").status == 0 and not drafts()
