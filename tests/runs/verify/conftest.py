import sys
import textwrap

import pytest
import yaml


@pytest.fixture
def tool(project):
    """Write a contract whose one command, `go`, runs a Python script."""

    def write(script="", schema=None, **command):
        project.write(
            "schemas/tool/tool.py",
            "import json, os, sys, time\n" + textwrap.dedent(script),
        )
        if isinstance(schema, str):
            schema = yaml.safe_load(textwrap.dedent(schema))
        command.setdefault("outcomes", {"done": {"exit": 0, "schema": schema or {}}})
        command.setdefault("scenarios", {"plain": {}})
        program = command.pop("program", [sys.executable, "-SEs", "tool.py"])
        head = {"format": 1, "name": "tool", "version": 1, "program": program}
        project.write(
            "schemas/tool/contract.yaml", head | {"commands": {"go": command}}
        )
        return project

    return write
