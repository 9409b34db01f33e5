"""`generate` mends a merge conflict in an output, and keeps what a person wrote around it."""

import subprocess

import pytest

SOURCE = "schemas/tally/contract.yaml"
PAGE = "generated/docs/en/tally/count.md"
CONTRACT = """
format: 1
name: tally
version: 1
commands:
  count:
    description: {description}
    notes: [One., Two., Three.]
    outcomes:
      counted:
        schema: {{type: object, properties: {{lines: {{type: {type}}}}}}}
"""
CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"


def git(*args):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    command = ["git", *who, "-c", "commit.gpgsign=false", *args]
    return subprocess.run(command, check=False, capture_output=True).returncode


def generate(project, description="Counts.", type="integer"):
    project.write(SOURCE, CONTRACT.format(description=description, type=type))
    return project.run("generate", "--json")


def commit():
    assert (git("add", "-A"), git("commit", "-m", "A step")) == (0, 0)


@pytest.fixture(params=["merge", "diff3"])
def merging(project, request):
    """Two branches changed the contract, and their outputs conflict."""
    git("init", "-b", "main")
    generate(project)
    commit()
    git("switch", "-c", "other")
    generate(project, description="Counts it all.")
    commit()
    git("switch", "main")
    generate(project, type="string")
    commit()
    assert git("-c", f"merge.conflictStyle={request.param}", "merge", "other") == 1
    assert "<<<<<<<" in project.read(PAGE)
    return project


def test_a_real_merge_is_mended(merging):
    assert merging.run("generate").status == 0
    assert merging.run("check").status == 0
    assert "Counts it all." in merging.read(PAGE)


@pytest.mark.parametrize("committed", [False, True])
def test_a_merge_is_mended_after_the_contract_changed_again(merging, committed):
    if committed:
        commit()
    assert generate(merging, description="Sums.", type="boolean").status == 0
    assert "<<<<<<<" not in merging.read(PAGE)


def test_a_note_added_during_a_merge_stops_the_run_at_its_line(merging):
    text = merging.read(PAGE) + "My note.\n"
    merging.write(PAGE, text.encode())
    run = merging.run("generate", "--json")
    assert (run.status, run.rules) == (2, ["edited-output"])
    assert run.json["findings"][0]["line"] == text.count("\n")
    assert merging.read(PAGE) == text


@pytest.mark.parametrize(
    "added, status",
    [
        (CONFLICT, 0),
        (CONFLICT.replace("\n", "\r\n"), 0),
        (f"Mine.\n{CONFLICT}", 2),
        (f"{CONFLICT}Mine.\n{CONFLICT}", 2),
        (f"{CONFLICT}<<<<<<< HEAD\nMine.\n", 2),
    ],
)
def test_markers_with_no_repository(project, added, status):
    generate(project)
    project.write(PAGE, (project.read(PAGE) + added).encode())
    assert generate(project, description="Sums.").status == status
    assert ("Mine." in project.read(PAGE)) == ("Mine." in added)


def test_an_orphan_with_a_note_and_a_conflict_is_kept(project):
    generate(project)
    project.write(PAGE, f"{project.read(PAGE)}Mine.\n{CONFLICT}".encode())
    project.write(SOURCE, project.read(SOURCE).replace("count:", "sum:"))
    assert project.run("generate", "--json").rules == ["orphaned-output"]
    assert "Mine." in project.read(PAGE)
