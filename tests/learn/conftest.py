import itertools
import json

import pytest

from envelopegen.contract.read.documents import Document


class Tool:
    """A tool named "tool": its captures, and the contract that is inferred from them."""

    def __init__(self, project):
        self.project = project
        self.runs = []
        self._numbers = itertools.count()

    def printed(self, *values, exit=0, command="run", text=None, **keys):
        stdout = "".join(json.dumps(v) + "\n" for v in values) if text is None else text
        self.runs.append({"command": command, "exit": exit, "stdout": stdout, **keys})
        self.project.write(f"runs/{next(self._numbers):03}.json", self.runs[-1])

    def infer(self, *options):
        return self.project.run("infer", "runs", "--name", "tool", "--json", *options)

    def models(self, *options):
        """Infer and generate. Every run must verify, and survive a round trip."""
        for run in (
            self.infer(*options),
            self.project.run("generate", "--target", "python"),
            self.project.run("verify", "--captures", "runs"),
        ):
            assert run.status == 0, run.output
        self.package = self.project.load("generated/python/tool_output")
        for run in self.runs:
            value = self.package.parse(
                run["stdout"], command=run["command"], exit_code=run["exit"]
            )
            assert _values(self.package.dumps(value)) == _values(run["stdout"])
        return self.package

    def json_outcomes(self):
        """The names of each command's outcomes that have a schema, after `infer`."""
        self.infer()
        return {
            command: [name for name, o in entry["outcomes"].items() if "schema" in o]
            for command, entry in self.file("contract.yaml")["commands"].items()
        }

    def read(self, value, exit=0, command="run"):
        return self.package.parse(json.dumps(value), command=command, exit_code=exit)

    def refuses(self, value, exit=0, command="run"):
        try:
            self.read(value, exit, command)
        except self.package.ContractError:
            return True
        return False

    def file(self, name):
        return Document(self.project.root / "schemas/tool" / name).value

    def text(self):
        folder = self.project.root / "schemas/tool"
        return "".join(path.read_text("utf-8") for path in sorted(folder.iterdir()))


def _values(stdout):
    try:
        return [json.loads(line) for line in stdout.split("\n") if line.strip()]
    except ValueError:
        return stdout


@pytest.fixture
def tool(project):
    return Tool(project)
