"""Random schemas, held to the Python readers. EXAMPLES=5000 makes a long run."""

import json
import os

from tests.strategies import case
from tests.targets.typescript import engines


def test_readers_agree_with_python_and_compile(project):
    engines.require("node")
    cases = [case(seed) for seed in range(int(os.environ.get("EXAMPLES", "30")))]
    commands = {}
    for seed, (schema, _) in enumerate(cases):
        project.write(f"schemas/tool/case{seed}.json", json.dumps(schema).encode())
        outcome = {"schema": {"$ref": f"case{seed}.json"}}
        commands[f"case{seed}"] = {"outcomes": {"value": outcome}}
    head = {"format": 1, "name": "tool", "version": 1}
    project.write("schemas/tool/contract.yaml", head | {"commands": commands})
    run = project.run("generate", "--target", "python", "--target", "typescript")
    assert run.status == 0, run.output
    models = project.load("generated/python/tool_output")
    package = project.root / "generated/typescript/tool_output"
    runs = [
        {"package": package, "command": f"case{seed}", "stdout": json.dumps(value)}
        for seed, (_, values) in enumerate(cases)
        for value in values
    ]
    same_words = []
    results = engines.read_both_ways(runs)
    for run, result in zip(runs, results, strict=True):
        try:
            models.parse(run["stdout"], command=run["command"])
        except models.ContractError as error:
            words = engines.in_common_words(result["error"]["message"])
            same_words.append(words == engines.in_common_words(str(error)))
        else:
            wanted = {"outcome": "value", "value": json.loads(run["stdout"])}
            assert result == {"read": wanted}, run
    # Python opens the unions inside a union, so of several faults it may name another.
    assert sum(same_words) > 0.95 * len(same_words)
    tolerant = engines.read_runs([run | {"strict": False} for run in runs])
    for run, strict, result in zip(runs, results, tolerant, strict=True):
        assert ("error" in strict) == ("error" in result or "problems" in result), run
        if "read" in result:
            assert result["read"]["value"] == json.loads(run["stdout"]), run
    engines.compile_strictly(package / "index.d.ts", for_node=False)
