"""Random whole schemas, with instances and near misses, drawn from a seeded `Random`.

Keys and values come from small pools, so that a schema's parts meet each other often.
"""

from random import Random

KEYS = ["a", "b", "kind", "x-1"]
SCALARS = [
    None,
    True,
    False,
    0,
    1,
    1.0,
    2,
    -3,
    2.5,
    0.3,
    "",
    "a",
    "b",
    "ab",
    "x-1",
    "é",
]
TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"]
PATTERNS = ["^a", "b$", "^x-[0-9]$", "^.?$"]
DEFINITIONS = ["One", "Two"]


def any_value(random, depth=2):
    roll = random.random()
    if depth and roll < 0.3:
        keys = random.sample(KEYS, random.randint(0, 3))
        return {key: any_value(random, depth - 1) for key in keys}
    if depth and roll < 0.45:
        return [any_value(random, depth - 1) for _ in range(random.randint(0, 3))]
    return random.choice(SCALARS)


def _schema(random, depth, refs, theme=None):
    """`refs` are the references that cannot lead back here without entering the value."""
    if random.random() < 0.06:
        return random.random() < 0.7
    theme = theme or random.choice(
        ["object", "object", "array", "scalar"][-1 if not depth else 0 :]
    )
    everywhere = ["#", *(f"#/$defs/{name}" for name in DEFINITIONS)]

    def inside():
        return _schema(random, max(depth - 1, 0), everywhere)

    def beside():
        return (
            _schema(random, depth - 1, refs, theme if random.random() < 0.8 else None)
            if depth
            else {}
        )

    def keys():
        return random.sample(KEYS, random.randint(1, 2))

    def count():
        return random.randint(0, 2)

    def number():
        return random.choice([0, 1, 2, 0.5])

    def tagged():
        key = random.choice(KEYS)
        return [
            {
                "properties": {key: {"const": tag}, random.choice(KEYS): inside()}
                | {key: {"const": tag}},
                "required": [key] * (random.random() < 0.8),
            }
            for tag in random.choices(SCALARS, k=random.randint(2, 3))
        ]

    own = {
        "object": {
            "properties": (0.7, lambda: {key: inside() for key in keys()}),
            "required": (0.5, keys),
            "additionalProperties": (0.2, lambda: random.random() < 0.5 and inside()),
            "unevaluatedProperties": (0.12, lambda: random.random() < 0.4 and inside()),
            "patternProperties": (
                0.15,
                lambda: {
                    p: inside() for p in random.sample(PATTERNS, random.randint(1, 2))
                },
            ),
            "propertyNames": (0.05, lambda: _schema(random, 0, [], "scalar")),
            "dependentRequired": (0.07, lambda: {random.choice(KEYS): keys()}),
            "dependentSchemas": (0.07, lambda: {random.choice(KEYS): beside()}),
            "minProperties": (0.05, count),
            "maxProperties": (0.05, count),
            random.choice(["oneOf", "anyOf"]): (0.15, tagged),
        },
        "array": {
            "items": (0.5, lambda: random.random() < 0.8 and inside()),
            "prefixItems": (
                0.4,
                lambda: [inside() for _ in range(random.randint(1, 2))],
            ),
            "unevaluatedItems": (0.15, lambda: random.random() < 0.4 and inside()),
            "contains": (0.2, inside),
            "minContains": (0.1, count),
            "maxContains": (0.1, count),
            "minItems": (0.3, count),
            "maxItems": (0.15, count),
            "uniqueItems": (0.15, lambda: True),
        },
        "scalar": {
            "enum": (
                0.2,
                lambda: [any_value(random, 1) for _ in range(random.randint(1, 4))],
            ),
            "const": (0.1, lambda: any_value(random, 1)),
            "pattern": (0.1, lambda: random.choice(PATTERNS)),
            "minLength": (0.07, count),
            "maxLength": (0.07, count),
            "minimum": (0.1, number),
            "exclusiveMaximum": (0.1, number),
            "multipleOf": (0.07, lambda: random.choice([2, 0.5, 0.1])),
        },
    }[theme]
    schema = {
        word: make() for word, (chance, make) in own.items() if random.random() < chance
    }
    if random.random() < 0.7:
        main = random.choice(TYPES[2:]) if theme == "scalar" else theme
        schema["type"] = (
            main if random.random() < 0.7 else sorted({main, random.choice(TYPES)})
        )
    if refs and random.random() < 0.15:
        schema["$ref"] = random.choice(refs)
    for word in ("allOf", "anyOf", "oneOf") if depth else ():
        if random.random() < 0.15:
            schema[word] = [beside() for _ in range(random.randint(1, 3))]
    if depth and random.random() < 0.08:
        schema["not"] = beside()
    if depth and random.random() < 0.15:
        schema |= {
            word: beside() for word in ("if", "then", "else") if random.random() < 0.8
        }
    return schema


def any_schema(random):
    root = _schema(random, random.randint(1, 3), ["#/$defs/One", "#/$defs/Two"])
    definitions = {
        "One": _schema(random, 2, ["#/$defs/Two"]),
        "Two": _schema(random, 1, []),
    }
    return {
        **(root if isinstance(root, dict) else {"allOf": [root]}),
        "$defs": definitions,
    }


def instance(random, schema, root, depth=4):
    """A value that follows some of what a schema says, and so is valid or nearly so."""
    if not isinstance(schema, dict) or not depth or random.random() < 0.07:
        return any_value(random, min(depth, 2))
    if "const" in schema or "enum" in schema:
        return random.choice(schema.get("enum") or [schema.get("const")])
    others = [s for word in ("allOf", "anyOf", "oneOf") for s in schema.get(word, ())]
    others += [schema[word] for word in ("if", "then", "else") if word in schema]
    if "$ref" in schema:
        others.append(root["$defs"].get(schema["$ref"].rpartition("/")[2], root))
    other = instance(random, random.choice(others), root, depth - 1) if others else None
    kinds = schema.get(
        "type",
        "object" if "properties" in schema else "array" if "items" in schema else [],
    )
    kind = kinds if isinstance(kinds, str) else random.choice(kinds or [None])
    if kind == "object":
        properties = schema.get("properties", {})
        keys = [
            key
            for key in KEYS
            if random.random() < (0.7 if key in properties else 0.15)
        ]
        rest = schema.get("additionalProperties")
        value = {
            k: instance(random, properties.get(k, rest), root, depth - 1)
            for k in keys + schema.get("required", [])
        }
        return value | other if isinstance(other, dict) else value
    if others and random.random() < 0.5:
        return other
    if kind == "array":
        slots = [*schema.get("prefixItems", ()), *[schema.get("items")] * 3]
        return [
            instance(random, slot, root, depth - 1)
            for slot in slots[: random.randint(0, 3)]
        ]
    python = {
        "string": [str],
        "number": [int, float],
        "integer": [int],
        "boolean": [bool],
    }
    return random.choice([v for v in SCALARS if type(v) in python.get(kind, [type(v)])])


def case(seed):
    """A schema and thirty values to try on it."""
    random = Random(seed)
    schema = any_schema(random)
    return schema, [instance(random, schema, schema) for _ in range(30)]
