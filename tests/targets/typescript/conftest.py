import json
import textwrap

import pytest
from tests.targets.typescript import engines


@pytest.fixture
def generate(project):
    """Generates the contract "tool" from its commands, and returns the package's folder."""

    def package_of(commands, **top):
        head = {"format": 1, "name": "tool", "version": 1, **top}
        project.write("schemas/tool/contract.yaml", head | {"commands": commands})
        run = project.run("generate", "--target", "typescript")
        assert run.status == 0, run.output
        return project.root / "generated/typescript/tool_output"

    return package_of


@pytest.fixture
def read(project, generate):
    """Reads each text with its schema. The package must compile."""

    def results_of(cases, **options):
        schemas = list(dict.fromkeys(json.dumps(schema) for schema, _ in cases))
        commands = {}
        for number, schema in enumerate(schemas):
            project.write(f"schemas/tool/c{number}.json", schema.encode())
            outcome = {"schema": {"$ref": f"c{number}.json"}}
            commands[f"c{number}"] = {"outcomes": {"value": outcome}}
        package = generate(commands)
        runs = [
            {"package": package, "stdout": text, **options}
            | {"command": f"c{schemas.index(json.dumps(schema))}"}
            for schema, text in cases
        ]
        results = engines.read_both_ways(runs)
        engines.compile_strictly(package / "index.d.ts", for_node=False)
        return results

    return results_of


@pytest.fixture
def script(project):
    """Compiles and runs a consumer's module, and returns the JSON that it prints."""

    def printed_by(source):
        path = project.write("consumer.mts", textwrap.dedent(source))
        printed = engines.run_script(path)
        engines.compile_strictly(path)
        return printed

    return printed_by
