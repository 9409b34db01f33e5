"""A tool that uses every channel and framing, and its package for each Python target."""

import asyncio
import sys

import pytest
from tests.conftest import PYTHON_TARGETS, Project

from envelopegen import api

CONTRACT = """
format: 1
name: tool
version: 1
program: [tool]
outcomes:
  fatal:
    channel: stderr
    exit: nonzero
    exit_key: code
    schema: {type: object, required: [code], properties: {code: {type: integer, minimum: 3}}}
commands:
  count:
    args: [count, --json]
    outcomes:
      counted: &counted
        exit: 0
        schema: {$ref: "shapes.yaml#/$defs/Count"}
        invariants: [{rule: "lines == sum(files[].lines) && size == length(files)"}]
      too_many: {<<: *counted, exit: [1, 5]}
      usage: {exit: 2, prints: text}
  watch:
    args: [watch]
    framing: ndjson
    open: {by: type}
    outcomes: &records
      tick: &tick
        schema: {type: object, required: [type, n], properties: {type: {const: tick}, n: {type: integer}}}
      done:
        final: true
        exit: [0, 1]
        schema: {type: object, required: [type], properties: {type: {const: done}}}
  values: {framing: concatenated, prose: true, outcomes: {tick: *tick}}
  logged:
    also: {stderr: {framing: ndjson, prose: true}}
    outcomes:
      listed: {exit: 0, schema: {type: array, items: {type: string}}}
      silent: {exit: nonzero, prints: empty}
      tick: {<<: *tick, channel: stderr}
  bench:
    args: [bench]
    channel: file
    file: {option: --out}
    outcomes: {counted: *counted}
  tail: {channel: file, file: {name: log.jsonl}, framing: ndjson, outcomes: *records}
"""
SHAPES = """
$defs:
  Count:
    type: object
    required: [lines, size, files]
    x-always: [host]
    properties:
      lines: {type: integer, minimum: 7}
      size: {type: integer, minimum: 2}
      files: {type: array, items: {type: object, required: [lines], properties: {lines: {type: integer}}}}
      dry-run: {type: boolean}
      note: {type: [string, "null"]}
      host: {type: string}
"""


@pytest.fixture(scope="session")
def built_tool(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tool"))
    source = project.write("tool/contract.yaml", CONTRACT).parent
    project.write("tool/shapes.yaml", SHAPES)
    assert api.generate(source, out=project.root, targets=PYTHON_TARGETS).ok
    return project


@pytest.fixture
def package(built_tool, project):
    return project.load(built_tool.root / "python/tool_output")


@pytest.fixture(params=PYTHON_TARGETS)
def any_package(built_tool, project, request):
    return project.load(built_tool.root / request.param / "tool_output")


@pytest.fixture
def script():
    """Make a program of some Python. `say` prints a line at once."""
    head = (
        "import json, os, signal, subprocess, sys, time\n"
        "def say(value, file=sys.stdout):\n"
        "    print(value if type(value) is str else json.dumps(value), file=file, flush=True)\n"
        "def tick(n, file=sys.stdout): say({'type': 'tick', 'n': n}, file)\n"
        "def wait_for(name):\n"
        "    while not os.path.exists(name): time.sleep(0.01)\n"
        # Windows refuses to remove a file in the moments when a follower reads it.
        "def retry(act, *paths):\n"
        "    while True:\n"
        "        try: return act(*paths)\n"
        "        except PermissionError: time.sleep(0.01)\n"
    )
    return lambda body: [sys.executable, "-S", "-c", head + body]


@pytest.fixture(params=["sync", "async"])
def run(request):
    def call(module, *args, **options):
        if request.param == "sync":
            return module.run(*args, **options)
        return asyncio.run(module.arun(*args, **options))

    return call


@pytest.fixture(params=["sync", "async"])
def follow(request):
    """Call `each` with every record, until it returns true. Return the exit status."""

    def in_sync(module, each, **options):
        with module.follow(**options) as records:
            any(map(each, records))
        return records.exit_code

    async def in_async(module, each, **options):
        async with module.afollow(**options) as records:
            async for record in records:
                if each(record):
                    break
        return records.exit_code

    if request.param == "sync":
        return in_sync
    return lambda *args, **options: asyncio.run(in_async(*args, **options))
