"""The README's example does what it shows."""

import re

import pytest


def test_the_example(project, repository):
    blocks = dict(
        re.findall(
            r"```(\w*)\n(.*?)```",
            (repository / "README.md").read_text("utf-8"),
            re.DOTALL,
        )
    )
    project.write("schemas/tally/contract.yaml", blocks["yaml"])
    assert project.run("generate").status == 0
    for line in blocks[""].splitlines():
        assert (project.root / line.split()[0]).exists()
    count = project.load("generated/python/tally_output")
    assert repr(count.parse('{"lines": 3}', exit_code=0)) in blocks["pycon"]
    assert repr(count.parse("", exit_code=2)) in blocks["pycon"]
    with pytest.raises(count.ContractError) as caught:
        count.parse('{"lines": "3"}', exit_code=0)
    assert f"ContractError: {caught.value}" in blocks["pycon"]


def test_ci_runs_the_test_command(repository):
    command = next(
        line
        for line in (repository / "README.md").read_text("utf-8").splitlines()
        if line.endswith("/nox")
    )
    assert command in (repository / ".ci/run").read_text("utf-8")
