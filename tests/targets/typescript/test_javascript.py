"""What JavaScript does differently: inherited keys, UTF-16 and binary64."""

import json

INTEGER = {"type": "integer"}
HOSTILE = 'a*/ throw 1; /* `${x}` "q" \\ \u2028 </script>\n@ts-expect-error \u202e'


def record(properties, **more):
    return {"type": "object", "properties": properties, **more}


def assert_verdicts(read, cases, **options):
    """A case has a schema, a text, and whether it fits. "inexact" is for a refused number."""
    results = read([case[:2] for case in cases], **options)
    for case, result in zip(cases, results, strict=True):
        assert result.get("error", {}).get("kind", "read" in result) == case[2], case
        if "read" in result:
            assert result["read"]["value"] == json.loads(case[1]), case


def test_keys_strings_and_numbers(read):
    inherited = record(dict.fromkeys(("__proto__", "constructor"), INTEGER))
    closed = record({}, additionalProperties=False)
    wide = record({f"k{n}": INTEGER for n in range(1200)})
    assert_verdicts(
        read,
        [
            (inherited, "{}", True),
            (inherited, '{"__proto__": 1, "constructor": 2}', True),
            (inherited, '{"__proto__": {}}', False),
            ({"required": ["toString"]}, "{}", False),
            (closed, '{"__proto__": null}', False),
            ({"const": {"__proto__": 1}}, '{"__proto__": 1}', True),
            ({"const": {"__proto__": 1}}, "{}", False),
            ({"maxLength": 1}, '"\\ud83d\\ude00"', True),
            ({"minLength": 2}, '"\\ud83d\\ude00"', False),
            ({"pattern": "^./\u2028$"}, '"\\ud83d\\ude00/\\u2028"', True),
            ({"multipleOf": 0.01}, "19.99", True),
            ({"multipleOf": 0.01}, "19.999", False),
            ({"uniqueItems": True}, '[{"a": 1, "b": 0}, {"b": -0, "a": 1.0}]', False),
            ({"uniqueItems": True}, '["1", 1, [1], true]', True),
            ({"type": "number"}, "1e999", False),
            ({"type": "number"}, "1.7976931348623157e308", True),
            (INTEGER, "9007199254740992", True),
            (INTEGER, "9007199254740993", "inexact"),
            (INTEGER, "9007199254740993.0", "inexact"),
            (INTEGER, "1e-400", "inexact"),
            ({}, '"id: 9007199254740993, 1e999"', True),
            ({"const": 2**53 + 1}, "9007199254740992", False),
            ({"minimum": 2**53 + 1}, "9007199254740992", False),
            (wide, '{"k0": 1, "k1199": 1}', True),
            (wide, '{"k1199": "1"}', False),
            ({"items": {"$ref": "#"}}, "[" * 10**5 + "]" * 10**5, "too-deep"),
        ],
    )


def test_a_large_integer_is_refused_only_where_the_contract_gives_it_a_type(read):
    text = '{"kind": "a", "at": {"ns": [1798891234567891234]}}'
    typed = record({"at": record({"ns": {"type": "array", "items": INTEGER}})})
    kind_a, kind_b = (record({"kind": {"const": kind}}) for kind in "ab")
    twins = '[{"ns": 9007199254740993}, {"ns": 9007199254740995}]'
    assert_verdicts(
        read,
        [
            (kind_a, text, True),
            (kind_a | {"additionalProperties": True}, text, True),
            (record({"at": {}}), text, True),
            ({"anyOf": [kind_a, {"allOf": [kind_b, typed]}]}, text, True),
            ({"uniqueItems": True}, twins, True),
            (record({"n": INTEGER}), '{"n": 9007199254740993, "n": 1}', True),
            (kind_a, '{"tiny": 1e-400}', True),
            (typed, text, "inexact"),
            ({"anyOf": [kind_b, {"allOf": [kind_a, typed]}]}, text, "inexact"),
            ({"type": "object", "if": kind_a, "then": typed}, text, "inexact"),
            ({"additionalProperties": INTEGER}, '{"n": 9007199254740993}', "inexact"),
            (record({"n": INTEGER}), '{"n": 1e-400}', "inexact"),
        ],
    )


def test_a_stream_keeps_a_large_integer_under_an_unknown_key(generate, script):
    outcomes = {
        "tick": {"schema": record({"n": INTEGER}, required=["n"])},
        "done": {"schema": record({"ok": INTEGER}, required=["ok"]), "final": True},
    }
    generate({"watch": {"framing": "concatenated", "outcomes": outcomes}})
    large = 2**53 + 1
    text = f'{{"n": {large}}} {{"n": 1, "ns": {large}}} {{"ok": 1, "ns": {large}}}'
    assert script(f"""
        import {{ stream }} from "./generated/typescript/tool_output/watch.js";

        const records = stream(['{text}'], {{ exitCode: 0 }});
        const seen: unknown[] = [await records.next().catch((error) => error.kind)];
        for await (const {{ value }} of records) seen.push({{ ...value }});
        console.log(JSON.stringify(seen));
    """) == ["inexact", {"n": 1, "ns": large}, {"ok": 1, "ns": large}]


def test_bigints_keep_every_digit(read):
    large = 2**63 + 1
    tagged = {
        "oneOf": [record({"id": {"const": n}}, required=["id"]) for n in (large, 1e23)]
    }
    assert_verdicts(
        read,
        [
            ({}, f'{{"__proto__": [1, -{large}]}}', True),
            ({}, f'{{"a": {large}, "a": 1}}', True),
            ({"const": large}, str(large), True),
            ({"const": large}, str(large + 1), False),
            ({"maximum": 1e23}, str(10**23), True),
            ({"maximum": 1e23}, str(10**23 + 1), False),
            ({"multipleOf": 2}, str(large), False),
            ({"uniqueItems": True}, f"[{large}, {large + 1}]", True),
            (tagged, f'{{"id": {10**23}}}', True),
            (tagged, f'{{"id": {large - 1}}}', False),
        ],
        bigints=True,
    )


def test_users_text_stays_text(generate, script):
    field = {"enum": [HOSTILE, "b"], "description": HOSTILE}
    titles = "Set", "Array", "Object", "Fault", "Big", "Promise", "Error"
    named = {t: record({"a": INTEGER}, title=t) for t in titles}
    schema = record({HOSTILE: field, **named}, description=HOSTILE)
    outcomes = {"value": {"description": HOSTILE, "schema": schema}}
    command = {"description": HOSTILE, "args": [HOSTILE], "outcomes": outcomes}
    generate({"delete": command, "constructor": command}, title=HOSTILE)
    printed = json.dumps(json.dumps({HOSTILE: HOSTILE}))
    assert script(f"""
        import {{ parse }} from "./generated/typescript/tool_output/index.js";
        import "./generated/typescript/tool_output/delete.node.js";
        console.log(JSON.stringify(parse({printed}, {{ command: "constructor" }}).value));
    """) == {HOSTILE: HOSTILE}


def test_recursive_variants_take_linear_time(read):
    def variant(key):
        return record({"next": {"$ref": "#"}, key: INTEGER})

    schema = {"anyOf": [variant("a"), variant("b"), variant("c")]}
    assert_verdicts(read, [(schema, '{"next":' * 60 + "1" + "}" * 60, False)])
