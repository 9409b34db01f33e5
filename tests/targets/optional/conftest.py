"""One contract with every form of outcome, generated for each target."""

import pytest

from envelopegen import api

STYLES = ("pydantic", "typeddict")
CONTRACT = """
format: 1
name: tool
version: 1
outcomes:
  usage: {exit: 2, stdout: empty, description: Nothing is printed.}
  crash: {exit: 3, stdout: text}
commands:
  count:
    outcomes:
      counted: {exit: 0, schema: {$ref: "_readers.yaml#/$defs/Report"}}
      partial: {exit: 1, schema: {$ref: "_readers.yaml#/$defs/Report"}}
  list:
    outcomes:
      listed:
        description: Every file.
        schema: {type: array, items: {$ref: "_readers.yaml#/$defs/TypedDict"}}
  total:
    outcomes:
      total: {exit: 0, schema: {type: integer}}
      sizes: {exit: 1, schema: {type: object, additionalProperties: {type: number}}}
  follow:
    framing: ndjson
    open: {by: type}
    outcomes:
      tick: {schema: {type: object, required: [type], properties: {type: {const: tick}}}}
      done:
        final: true
        schema: {type: object, required: [type], properties: {type: {const: done}}}
"""
SHAPES = """
$defs:
  Report:
    type: object
    description: What was "counted", in C:\\temp.
    required: [ok]
    properties:
      ok: {type: boolean}
      error: {type: string, description: Why it failed.}
      note: {type: [string, "null"]}
      dry-run: {type: [boolean, "null"]}
      schema: {type: integer, minimum: 1}
      size: {type: number}
      span: {type: array, prefixItems: [{type: integer}, {$ref: "#/$defs/TypedDict"}],
             minItems: 2, maxItems: 2}
      tree: {$ref: "#/$defs/Tree"}
      next: {$ref: "#/$defs/Report"}
    if: {properties: {ok: {const: false}}}
    then: {required: [error]}
    else: {not: {required: [error]}}
  TypedDict:
    type: object
    required: [path]
    properties: {path: {type: string}, kind: {enum: [file, "it's", 1]}}
  Tree:
    anyOf: [{type: array, items: {$ref: "#/$defs/Tree"}}, {$ref: "#/$defs/TypedDict"}]
"""
REPORT = {
    "ok": True,
    "note": None,
    "schema": 2,
    "size": 2**63 + 1,
    "span": [1, {"path": "a"}],
    "tree": [[{"path": "b", "kind": "it's"}], []],
    "next": {"ok": False, "error": "no"},
    "to_text": {"unknown": [None]},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("optional")
    (root / "contract.yaml").write_text(CONTRACT)
    (root / "_readers.yaml").write_text(SHAPES)
    assert api.generate(root, out=root / "out", targets=["python", *STYLES]).ok
    return root / "out"


@pytest.fixture
def load(project, built):
    return lambda target: project.load(built / target / "tool_output")
