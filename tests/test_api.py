import subprocess
from pathlib import Path

import pytest

from envelopegen import api


@pytest.mark.parametrize("spelt", [str, Path, lambda name: [name]])
def test_generate_and_check(project, capsys, spelt):
    project.write("tool.json", {"type": "string"})
    options = {"out": "here", "targets": "jsonschema"}
    before = api.check(spelt("tool.json"), **options)
    assert [finding.rule for finding in before.findings] == ["missing-output"]
    written = api.generate(spelt("tool.json"), **options).data["written"]
    assert written == ["here/jsonschema/tool/tool.json"]
    assert api.check(spelt("tool.json"), **options).ok
    assert capsys.readouterr() == ("", "")


def test_bad_input_raises_with_its_place(project):
    with pytest.raises(api.InputError, match=r"tool\.json:1:2: error"):
        api.generate(project.write("tool.json", {"type": "strnig"}))


@pytest.mark.parametrize("stdout, ok", [('"text"', True), ("1", False)])
def test_verify(project, stdout, ok):
    project.write("tool.json", {"type": "string"})
    project.write(
        "run.json", {"command": "tool", "argv": [], "exit": 0, "stdout": stdout}
    )
    assert api.verify("tool.json", captures="run.json").ok == ok


def test_diff(project):
    project.write("old/tool.json", {"type": "string"})
    project.write("new/tool.json", {"type": ["string", "null"]})
    assert not api.diff("old/tool.json", Path("new/tool.json")).ok
    assert api.diff("new/tool.json", "old/tool.json").ok


def test_diff_against(project):
    project.write("tool.json", {"type": "string"})
    for words in (
        "init",
        "add .",
        "-c user.name=a -c user.email=a@example.com commit -m a",
    ):
        subprocess.run(["git", *words.split()], check=True, capture_output=True)
    assert api.diff_against("HEAD", "tool.json").ok
    project.write("tool.json", {"type": "null"})
    assert not api.diff_against("HEAD", "tool.json").ok
