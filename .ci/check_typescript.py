"""Holds the TypeScript readers to test sets in the format of the JSON Schema Test Suite.

A verdict must be right, and only a number's size may make them refuse what Python reads.
Every package must compile. Run it from the repository's root, with that on PYTHONPATH.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.targets.typescript import engines

from envelopegen import api
from envelopegen.findings import InputError

DRAFTS = {"draft7": "http://json-schema.org/draft-07/schema#"}


def groups(folders):
    for path in (p for folder in folders for p in sorted(Path(folder).rglob("*.json"))):
        for group in json.loads(path.read_bytes()):
            if path.parent.name in DRAFTS and isinstance(group["schema"], dict):
                group["schema"].setdefault("$schema", DRAFTS[path.parent.name])
            yield f"{path.name}: {group['description']}", group


def generates(source, target):
    try:
        api.generate(source, out=source.with_suffix(""), targets=[target])
    except InputError:
        return False
    return True


def share_runtime(package, shared):
    """Loading and compiling a copy for each of hundreds of packages takes minutes."""
    shutil.copytree(package / "_runtime", shared, dirs_exist_ok=True)
    shutil.copy(package / "package.json", shared)
    for path in [*package.glob("*.js"), *package.glob("*.d.ts")]:
        text = path.read_text("utf-8").replace('"./_runtime/', '"../../../runtime/')
        path.write_text(text, "utf-8")


def verdict(test, result):
    if result.get("error", {}).get("kind") == "inexact":
        return "refused for a number's size"
    if test["valid"]:
        is_kept = "read" in result and is_same(result["read"]["value"], test["data"])
        return "right" if is_kept else "wrong"
    return "right" if "error" in result else "wrong"


def is_same(one, other):
    """JavaScript writes the float 1e20 as an integer."""
    one, other = (json.loads(json.dumps(v), parse_int=float) for v in (one, other))
    return one == other


def main(folders, scratch):
    verdicts, runs, tests = [], [], []
    for number, (label, group) in enumerate(groups(folders)):
        source = scratch / f"case{number}.json"
        source.write_text(json.dumps(group["schema"]))
        if not generates(source, "typescript"):
            found = "wrong" if generates(source, "python") else "refused, as in Python"
            verdicts += [(found, label)] * len(group["tests"])
            continue
        package = scratch / f"case{number}/typescript/case{number}_output"
        share_runtime(package, scratch / "runtime")
        for test in group["tests"]:
            runs.append({"package": package, "stdout": json.dumps(test["data"])})
            tests.append((f"{label}: {test['description']}", test))
    for (label, test), result in zip(tests, engines.read_both_ways(runs), strict=True):
        verdicts.append((verdict(test, result), label))
    for found, label in dict.fromkeys(verdicts):
        if found != "right":
            print(f"{found}: {label}")
    count = Counter(found for found, _ in verdicts)
    print("; ".join(f"{number} {found}" for found, number in count.items()))
    engines.compile_strictly(*scratch.glob("*/typescript/*/index.d.ts"), for_node=False)
    return count["right"] > 0 and not count["wrong"]


with tempfile.TemporaryDirectory() as folder:
    sys.exit(0 if main(sys.argv[1:], Path(folder)) else 1)
