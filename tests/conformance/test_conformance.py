"""Every reader and judge gives each case in this folder's YAML files its stated result."""

import json
import re
from pathlib import Path

import pytest
from tests.conftest import Project

from envelopegen import api
from envelopegen.lower.contract import load
from envelopegen.plan.reader import reader_of
from envelopegen.read.documents import Document
from envelopegen.read.keywords import RULES
from envelopegen.runtime import ContractError
from envelopegen.verify.checker import Checker

HERE = Path(__file__).parent
TARGETS = ("python", "pydantic", "typeddict")
JUDGES = {
    "judge": lambda contract, command: reader_of(command),
    "quick judge": lambda contract, command: Checker(contract).reader(command),
}


def as_command(case):
    """A keyword's case is a command with one outcome, and a run for each value."""
    runs = [{"stdout": json.dumps(v), "outcome": "value"} for v in case["valid"]]
    for wrong in case["invalid"]:
        runs.append(
            {"stdout": json.dumps(wrong["value"]), "error": wrong.get("path", [])}
        )
    return {"outcomes": {"value": {"schema": case["schema"]}}, "runs": runs}


def contracts():
    for path in sorted(HERE.glob("*.yaml")):
        cases = Document(path).value
        if "shapes" in cases:
            cases = {"commands": {n: as_command(c) for n, c in cases["shapes"].items()}}
        yield path.stem, cases


CONTRACTS = dict(contracts())
COMMANDS = [
    (name, command) for name, c in CONTRACTS.items() for command in c["commands"]
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The contract of each file, and its package for each target."""
    project = Project(tmp_path_factory.mktemp("conformance"))
    found = {}
    for name, cases in CONTRACTS.items():
        commands = {
            command: {key: value for key, value in entry.items() if key != "runs"}
            for command, entry in cases["commands"].items()
        }
        head = {"format": 1, "name": name, "version": 1}
        manifest = project.write(f"{name}/contract.yaml", b"")
        manifest.write_text(json.dumps(head | cases | {"commands": commands}))
        assert api.generate(manifest, out=project.root / "out", targets=TARGETS).ok
        packages = {t: project.load(f"out/{t}/{name}_output") for t in TARGETS}
        found[name] = load(manifest), packages
    return found


def expected(run):
    if "error" in run:
        return {"error": run["error"], "line": run.get("line")}
    return run["outcome"]


def refusal(error):
    return {"error": list(error.path), "line": error.line}


def values_in(text, is_stream):
    parts = text.split("\n") if is_stream else [text]
    return [json.loads(part) for part in parts if part.strip()]


@pytest.mark.parametrize("judge", JUDGES)
@pytest.mark.parametrize("name, command_name", COMMANDS)
def test_judges(built, judge, name, command_name):
    contract, _ = built[name]
    command = contract.command(command_name)
    reader = JUDGES[judge](contract, command)
    for run in CONTRACTS[name]["commands"][command_name]["runs"]:
        try:
            read = reader.parse(run["stdout"], run.get("exit"))
        except ContractError as error:
            assert refusal(error) == expected(run), run
        else:
            names = (
                [r.outcome.name for r in read]
                if command.is_stream
                else read.outcome.name
            )
            assert names == expected(run), run


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name, command_name", COMMANDS)
def test_generated_readers(built, target, name, command_name):
    contract, packages = built[name]
    command, package = contract.command(command_name), packages[target]
    module = getattr(package, command.slug)
    for run in CONTRACTS[name]["commands"][command_name]["runs"]:
        try:
            result = module.parse(run["stdout"], exit_code=run.get("exit"))
        except package.ContractError as error:
            assert refusal(error) == expected(run), run
            continue
        assert "outcome" in run, run
        results = result if command.is_stream else [result]
        outcomes = run["outcome"] if command.is_stream else [run["outcome"]]
        assert len(results) == len(outcomes), run
        if target != "typeddict" and len(command.outcomes) > 1:  # a dict has no class
            for value, outcome in zip(results, outcomes, strict=True):
                assert isinstance(value, getattr(module, outcome.title())), run
        if all(o.shape for o in command.outcomes if o.name in outcomes):
            texts = package.dumps(result), run["stdout"]
            written, given = (values_in(text, command.is_stream) for text in texts)
            assert written == given, run


def test_every_keyword_has_a_case():
    words = set(
        re.findall(r"[$\w-]+(?=:)", (HERE / "keywords.yaml").read_text("utf-8"))
    )
    assert set(RULES) <= words
