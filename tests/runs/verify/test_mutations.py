"""Wraps a program in one that lies, in each way and at each place."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

TALLY = Path(__file__).parent / "tally"
FILES = {"a.txt": "one\ntwo\n", "b.txt": ""}
RUNS = {
    "counted": ["count", "a.txt", "b.txt"],
    "summary": ["each", "a.txt", "b.txt"],
    "failure": ["count", "gone.txt"],
}


def places(value, path):
    yield path, value
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[step], (*path, step))


def faults_in(value, line):
    """Each fault, with its place, its rule, and the path that the finding must give."""
    for path, held in places(value, (line,)):
        step, inner = path[-1], list(path[1:])
        if isinstance(held, dict):
            yield "add", path, "undocumented-key", [*inner, "surprise"]
        if len(path) == 1:
            continue
        wrong = "wrong-value" if step == "type" else "wrong-type"
        if step == "type":
            yield "unlisted", path, "undocumented-record", inner
        yield "retype", path, wrong, inner
        if step != "first":
            yield "null", path, wrong, inner
        if isinstance(step, str):
            yield "drop", path, "missing-key", inner
            yield "rename", path, "undocumented-key", [*inner[:-1], step + "s"]
            yield "double", path, "duplicate-key", inner
        else:
            yield "drop", path, "broken-invariant", []
        yield "nan", path, "non-finite-number", inner
        if isinstance(held, str):
            yield "latin1", path, "not-utf8", []
        if step in ("kind", "at"):
            rule = "broken-format" if step == "at" else "undocumented-value"
            yield "unlisted", path, rule, inner
        if step == "count":
            yield "miscount", path, "broken-invariant", []


def faults_of(values, is_stream):
    late = "record-after-final"
    for line, value in enumerate(values):
        yield from faults_in(value, line)
        yield "prose", (line,), "not-json" if is_stream else "stray-text", []
        yield "again", (line,), late if is_stream else "two-documents", []
        yield "join", (line,), "two-documents", []
        if line < len(values) - 1:
            yield "skip", (line,), "broken-invariant", []
        yield "cut", (line,), "cut-off" if line else "empty-stdout", []
        yield "tear", (line,), "cut-off", []
    yield "prose", (len(values),), late if is_stream else "stray-text", []
    yield "exit", (), "wrong-exit", []
    yield "outcome", (), "wrong-outcome", []
    if is_stream:
        yield "reorder", (0, "n"), "broken-invariant", []


@pytest.mark.slow
def test_verify_and_the_generated_tests_catch_every_lie_and_pass_the_truth(project):
    folder = shutil.copytree(TALLY, project.root / "schemas/tally")
    for name, text in FILES.items():
        project.write(name, text.encode())
    contract = yaml.safe_load((folder / "contract.yaml").read_text())
    contract["program"] = [sys.executable, "-SEs", "liar.py"]
    run_tally = runpy.run_path(str(TALLY / "tally.py"))["run"]
    wanted = {}
    for outcome, args in RUNS.items():
        scenarios = contract["commands"][args[0]].setdefault("scenarios", {})
        sound = {"args": args, "files": FILES, "outcome": outcome}
        scenarios[f"sound {outcome}"] = sound
        values, _ = run_tally(*args)
        for fault, place, rule, path in faults_of(values, args[0] == "each"):
            name = " ".join(map(str, ("lie", outcome, fault, *place)))
            scenarios[name] = sound | {"env": {"FAULT": json.dumps([fault, place])}}
            wanted[name] = rule, path
    project.write(folder / "contract.yaml", contract)

    run = project.run("verify", "--json")
    found = {case["name"]: [] for case in run.json["cases"]}
    for finding in run.json["findings"]:
        found[finding["case"]["name"]].append((finding["rule"], finding["path"]))
    assert run.status == 1
    assert len(wanted) > 200
    assert {n: (w, found[n]) for n, w in wanted.items() if w not in found[n]} == {}
    assert [found[f"sound {outcome}"] for outcome in RUNS] == [[], [], []]

    targets = [w for t in ("python", "jsonschema", "tests") for w in ("--target", t)]
    assert project.run("generate", *targets).status == 0
    pytest = [sys.executable, "-m", "pytest", "--tb=no", "--junitxml=report.xml"]
    subprocess.run([*pytest, "generated"], capture_output=True, check=False)
    tests = list(ElementTree.parse("report.xml").iter("testcase"))
    failed = [failure.get("message") for test in tests for failure in test]
    said = re.findall(r"error\[(.+?)\]: scenario \w+/(.+?): ", "\n".join(failed))
    assert {(rule, name) for name, (rule, _) in wanted.items()} <= set(said)
    assert len(failed) == len(wanted)
    assert sum(len(test) == 0 for test in tests) == len(tests) - len(failed) > len(RUNS)
