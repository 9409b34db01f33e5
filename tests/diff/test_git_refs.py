"""`diff --against`, in repositories made for the test."""

import shutil
import subprocess

import pytest

CONTRACT = """
    format: 1
    name: {name}
    version: 1
    commands:
      count: {{outcomes: {{counted: {{schema: {{$ref: {ref}}}}}}}}}
    """


def git(*args):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    command = ["git", *who, "-c", "commit.gpgsign=false", *map(str, args)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit():
    git("add", "-A")
    git("commit", "-m", "A step")


def contract(project, folder, name="tally", ref="shape.json"):
    project.write(f"{folder}/contract.yaml", CONTRACT.format(name=name, ref=ref))
    project.write(f"{folder}/shape.json", {"type": "integer"})


def against(project, *sources, ref="main"):
    return project.run("diff", *sources, "--against", ref, "--json")


@pytest.fixture(autouse=True)
def _repository(project):
    git("init", "-b", "main")
    contract(project, "schemas/tally")
    commit()


def test_it_works_in_a_subfolder_and_leaves_the_work_tree_alone(project, monkeypatch):
    contract(project, "tools/ç [1]/schemas/tally")
    project.write(".gitattributes", "*.json export-ignore\n")
    commit()
    project.write("tools/ç [1]/schemas/tally/shape.json", {"type": "number"})
    before = git("status", "--porcelain")
    monkeypatch.chdir("tools/ç [1]")
    assert against(project).rules == against(project, "schemas/tally").rules
    assert against(project).rules == ["type-widened"]
    monkeypatch.chdir("schemas/tally")
    assert against(project, ".").rules == ["type-widened"]
    assert git("status", "--porcelain") == before


def test_contracts_that_are_new_moved_and_removed(project):
    contract(project, "schemas/other", "other")
    run = against(project)
    assert (run.status, run.rules) == (0, ["contract-added"])
    assert against(project, "schemas/other").rules == ["contract-added"]
    shutil.rmtree("schemas/other")
    shutil.move("schemas/tally", "schemas/moved")
    project.write("schemas/moved/shape.json", {"type": "number"})
    assert against(project).rules == ["type-widened"]
    assert against(project, "schemas/moved").rules == ["type-widened"]
    shutil.rmtree("schemas/moved")
    run = against(project)
    assert (run.status, run.rules) == (1, ["contract-removed"])


def test_references_are_read_as_they_were(project):
    project.write("envelopegen.toml", 'roots = ["common"]\n')
    contract(project, "schemas/tally", ref="../../common/n.json")
    project.write("common/n.json", {"type": "integer"})
    project.write("bare.json", {"$ref": "common/n.json"})
    commit()
    project.write("common/n.json", {"type": "number"})
    assert against(project).rules == ["type-widened"]
    assert against(project, "bare.json").rules == ["type-widened"]


def test_a_linked_contract_is_read_as_it_was(project):
    contract(project, "kept/linked", "linked")
    (project.root / "schemas/linked").symlink_to("../kept/linked")
    commit()
    project.write("kept/linked/shape.json", {"type": "number"})
    assert against(project).rules == ["type-widened"]
    assert against(project, "schemas/linked").rules == ["type-widened"]


def test_a_fault_in_the_old_contract_is_placed_in_the_ref(project):
    project.write("schemas/tally/shape.json", {"type": "intger"})
    commit()
    contract(project, "schemas/tally")
    run = against(project)
    assert run.status == 2
    assert run.json["findings"][0]["message"].startswith(
        "main:schemas/tally/shape.json:1:"
    )


def test_a_missing_ref_a_shallow_clone_and_no_repository(project, monkeypatch):
    assert against(project, ref="v9").rules == ["unknown-ref"]
    assert against(project, ref="--all").rules == ["unknown-ref"]
    assert against(project, "no/such.json").rules == ["unreadable"]
    project.write("notes.txt", "More.")
    commit()
    git("clone", "--depth=1", project.root.as_uri(), "clone")
    monkeypatch.chdir("clone")
    run = against(project, ref="HEAD~1")
    assert (run.status, run.rules) == (2, ["shallow-clone"])
    shutil.rmtree(".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root))
    assert against(project).rules == ["git-failed"]


def submodule(project, tmp_path_factory, path, files):
    """Make a repository with these files, and add it at the path."""
    upstream = tmp_path_factory.mktemp("upstream")
    for name, content in files.items():
        project.write(upstream / name, content)
    for words in ["init"], ["add", "-A"], ["commit", "-m", "First"]:
        git("-C", upstream, *words)
    git("-c", "protocol.file.allow=always", "submodule", "add", upstream, path)
    commit()


@pytest.fixture
def inner(project, tmp_path_factory):
    """A contract in the submodule schemas/inner, which has had a break since."""
    manifest = CONTRACT.format(name="inner", ref="shape.json")
    files = {"contract.yaml": manifest, "shape.json": {"type": "integer"}}
    submodule(project, tmp_path_factory, "schemas/inner", files)
    project.write("schemas/inner/shape.json", {"type": "number"})
    git("-C", "schemas/inner", "commit", "-am", "A break")


@pytest.mark.parametrize(
    "sources", [[], ["schemas/inner"], ["schemas/inner/contract.yaml"]]
)
def test_a_submodule_is_read_at_its_recorded_commit(project, inner, sources):
    assert against(project, *sources, ref="HEAD").rules == ["type-widened"]


def test_a_submodule_that_moved_or_became_a_folder(project, inner):
    git("mv", "schemas/inner", "schemas/moved")
    assert against(project).rules == ["type-widened"]
    (project.root / "schemas/moved/.git").unlink()
    shutil.move("schemas/moved", "schemas/inner")
    assert against(project).rules == ["type-widened"]


def test_a_submodule_that_is_not_there_is_named(project, inner, monkeypatch):
    git("clone", project.root.as_uri(), "clone")
    git("submodule", "deinit", "--force", "schemas/inner")
    for folder in ".", "clone":
        monkeypatch.chdir(folder)
        run = against(project)
        assert (run.status, run.rules) == (2, ["missing-submodule"])
        assert "schemas/inner" in run.json["findings"][0]["message"]
    assert against(project, "schemas/tally").status == 0
    contract(project, "clone/schemas/inner", "inner")
    assert against(project, "schemas/inner").rules == ["missing-submodule"]


def test_a_shared_schema_in_a_submodule_of_a_submodule(
    project, tmp_path_factory, monkeypatch
):
    submodule(project, tmp_path_factory, "common", {"README": "Shared."})
    with monkeypatch.context() as patch:
        patch.chdir("common")
        submodule(project, tmp_path_factory, "deep", {"n.json": {"type": "integer"}})
    project.write("envelopegen.toml", 'roots = ["common/deep"]\n')
    contract(project, "schemas/tally", ref="../../common/deep/n.json")
    commit()
    project.write("common/deep/n.json", {"type": "number"})
    assert against(project).rules == ["type-widened"]
    assert against(project, "common/deep/n.json").rules == ["type-widened"]
    (project.root / "common/deep/.git").unlink()
    shutil.rmtree(".git/modules/common/modules")
    run = against(project)
    assert (run.status, run.rules[0]) == (2, "missing-submodule")


def test_a_missing_submodule_that_no_contract_needs(
    project, tmp_path_factory, monkeypatch
):
    for path in "third-party/library", "schemas/tally/fixtures":
        submodule(project, tmp_path_factory, path, {"a.json": {}})
    git("clone", project.root.as_uri(), "clone")
    monkeypatch.chdir("clone")
    assert against(project).status == 0
