"""Mistakes in contract.yaml."""

import json
import re

import jsonschema
import pytest
import yaml

COUNTED = "{type: object, properties: {count: {type: integer}, files: {type: array, items: {type: object, properties: {lines: {}}}}}}"


def rule(text):
    return (
        f"{{outcomes: {{a: {{schema: {COUNTED}, invariants: [{{rule: '{text}'}}]}}}}}}"
    )


def generate(project, command, head="version: 1"):
    project.write(
        "schemas/t/contract.yaml",
        f"format: 1\nname: t\n{head}\ncommands:\n  c: {command}\n",
    )
    return project.run("generate", "--target", "python")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("{outcome: {}}", r'5:7: error\[unknown-key.*Did you mean "outcomes"'),
        ("{framing: lines}", r'bad-value.*"ndjson" or "concatenated"'),
        ("{}", r"bad-outcome.*no outcome"),
        ("{outcomes: {a: {exit: 0}}}", r'bad-outcome.*"schema", or "prints"'),
        ("{outcomes: {a: {schema: {}, exit: failure}}}", r"bad-value.*exit"),
        ("{outcomes: {a: {schema: {}, final: true}}}", r"bad-framing"),
        (
            "{outcomes: {a: {schema: {type: object}}, b: {schema: " + COUNTED + "}}}",
            r'hidden-outcome.*"b"',
        ),
        (
            "{outcomes: {a: {stdout: empty}, b: {stdout: empty, exit: 2}}}",
            r"hidden-outcome",
        ),
        (
            "{outcomes: {a: {schema: " + COUNTED + ", exit_key: cuont}}}",
            r'bad-outcome.*"count"',
        ),
        ("{like: c}", r"circular-like"),
        ("{shared: [usage]}", r"unknown-name"),
        ("{aliases: [c], outcomes: {a: {schema: {}}}}", r"duplicate-name"),
        (
            "{outcomes: {a: {schema: {}}}, scenarios: {s: {files: {../x: y}}}}",
            r"bad-scenario",
        ),
        (rule("cuont == length(files)"), r'bad-invariant.*Did you mean "count"'),
        (rule("count == sum(files[].line)"), r'bad-invariant.*Did you mean "lines"'),
        (rule("count == true"), r"bad-invariant.*`true`"),
        (rule("count == len(files)"), r"bad-invariant.*calls len"),
        ("{channel: file, outcomes: {a: {schema: {}}}}", "bad-channel.*Say which"),
        (
            "{file: {name: a}, outcomes: {a: {schema: {}}}}",
            "bad-channel.*channel: file",
        ),
        (
            "{also: {stderr: {}}, outcomes: {a: {schema: {}}}}",
            "bad-channel.*No outcome",
        ),
        ("{also: {stdout: {}}, outcomes: {a: {schema: {}}}}", "bad-channel.*already"),
        ("{outcomes: {a: {channel: stderr, prints: text}}}", "bad-channel.*schema"),
        ("{outcomes: {a: {prose: true, schema: {}}}}", "bad-channel.*beside"),
        ("{prose: true, outcomes: {a: {schema: {type: string}}}}", "only objects"),
        (rule("count =="), r"bad-invariant.*not JMESPath"),
    ],
)
def test_mistakes(project, command, expected):
    run = generate(project, command)
    assert run.status == 2
    assert re.search(expected, run.stderr), run.stderr


def test_a_sound_invariant(project):
    text = "count == sum(sort_by(files, &lines)[?lines > `0`].lines) && files[0].lines == `1`"
    assert generate(project, rule(text)).status == 0


def test_a_version_that_yaml_reads_as_a_fraction(project):
    assert (
        "Put it in quotes" in generate(project, rule("count"), "version: 1.10").stderr
    )


def test_the_shipped_contracts_fit_the_published_schema(repository):
    schema = json.loads(
        (
            repository / "generator/envelopegen/contract/read/contract.schema.json"
        ).read_text()
    )
    jsonschema.Draft202012Validator.check_schema(schema)
    paths = list(repository.glob("schemas/*/contract.yaml"))
    assert paths
    for path in paths:
        jsonschema.validate(
            json.loads(json.dumps(yaml.safe_load(path.read_bytes()))), schema
        )


def test_faults_of_the_manifest_and_of_its_schemas_come_together(project):
    outcomes = "{a: {schema: {type: strnig}}, b: {schema: {$ref: no.yaml}}, c: 3}"
    run = generate(project, f"{{framing: lines, outcomes: {outcomes}}}")
    assert re.findall(r"error\[(.*?)\]", run.stderr) == [
        "bad-value",
        "unknown-type",
        "dangling-ref",
        "bad-value",
    ]
