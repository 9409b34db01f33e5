import pytest
import yaml

WORKFLOW = ".github/workflows/envelopegen.yml"


@pytest.mark.parametrize("options", [[], ["--name", "no: #1 {{ tool }}"]])
def test_a_new_project_passes_its_own_workflow(project, options):
    assert project.run("init", *options).status == 0
    for command in "generate", "check", "verify":
        run = project.run(command, "--json")
        assert (run.status, run.rules) == (0, [])


def test_nothing_is_overwritten(project):
    mine = {"schemas/tally/contract.yaml": "# mine\n", WORKFLOW: "# mine\n"}
    mine["pyproject.toml"] = '[tool.envelopegen]\nout = "models"\n'
    for name, text in mine.items():
        project.write(name, text)
    assert project.run("init", "--name", "tally", "--json").json["written"] == []
    assert {name: project.read(name) for name in mine} == mine


def test_a_project_with_a_contract_gets_no_sample(project):
    project.write("schemas/mine/contract.yaml", "# mine\n")
    run = project.run("init", "--json")
    assert run.json["written"] == ["envelopegen.toml", WORKFLOW]


@pytest.mark.parametrize(
    ("given", "installed"),
    [
        ("https://example.org/e.git@v1", "git+https://example.org/e.git@v1"),
        ("git@example.org:me/e.git", "git+ssh://git@example.org/me/e.git"),
        ("envelopegen", "./envelopegen"),
    ],
)
def test_ci_never_installs_by_name(project, given, installed):
    project.run("init", "--install-from", given)
    workflow = yaml.safe_load(project.read(WORKFLOW))
    assert workflow["env"]["ENVELOPEGEN_SOURCE"] == installed


def test_the_settings_leave_a_custom_target_on(project):
    project.run("init", "--name", "tally")
    project.write("name.jinja", "{{ contract.name }}\n")
    custom = '[custom.names]\ntemplate = "name.jinja"\npath = "name.txt"\n'
    project.write("envelopegen.toml", project.read("envelopegen.toml") + custom)
    assert project.run("generate").status == 0
    assert project.read("generated/names/name.txt").endswith("\ntally\n")


@pytest.mark.parametrize(
    "url", ["https://me:madeup@example.org/e.git", "https://example.org/e.git?t=madeup"]
)
def test_credentials_stay_out_of_the_workflow(project, url):
    run = project.run("init", "--json", "--install-from", url)
    assert run.rules == ["credentials-left-out"]
    assert "git+https://example.org/e.git" in project.read(WORKFLOW)
    assert "madeup" not in project.read(WORKFLOW) + run.output
