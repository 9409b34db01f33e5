"""Random edits to a schema, of the kinds that people make."""

import copy

_ONE = ["items", "additionalProperties", "not", "if", "then", "else", "contains"]
_MANY = ["allOf", "anyOf", "oneOf", "prefixItems"]
_NAMED = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]
_FIXED = ["$defs", "definitions", "$schema", "$id", "id", "examples"]
_ADDITIONS = [
    {"minimum": 1},
    {"maxLength": 1},
    {"pattern": "^a"},
    {"maxItems": 1},
    {"uniqueItems": True},
    {"required": ["a"]},
    {"additionalProperties": False},
    {"not": {"type": "null"}},
]


def subschemas(schema):
    found = [schema]
    for node in found:
        inner = [node.get(word) for word in _ONE]
        inner += [item for word in _MANY for item in node.get(word, ())]
        inner += [item for word in _NAMED for item in node.get(word, {}).values()]
        found += [item for item in inner if isinstance(item, dict)]
    return found


def edited(random, schema):
    """A copy with one keyword dropped, added or altered."""
    schema = copy.deepcopy(schema)
    node = random.choice(subschemas(schema))
    word = random.choice([word for word in node if word not in _FIXED] or [None])
    value, roll = node.get(word), random.random()
    if word is None or roll < 0.2:
        node.update(random.choice(_ADDITIONS))
    elif roll < 0.5:
        del node[word]
    elif word == "type":
        kinds = [value] if isinstance(value, str) else value
        node[word] = sorted({*kinds, random.choice(["null", "number", "string"])})
    elif word == "enum":
        node[word] = value[1:] + ["other"] * (roll < 0.8 or len(value) < 2)
    elif word == "oneOf" and roll < 0.7:
        node["anyOf"] = node.pop(word)
    elif isinstance(value, bool):
        node[word] = not value
    elif isinstance(value, int | float):
        node[word] = value + random.choice([1, -1 if value > 1 else 2])
    elif isinstance(value, list) and len(value) > 1:
        node[word] = value[::-1] if roll < 0.75 else value[1:]
    elif word in _NAMED and value:
        value["b"] = value.pop(random.choice(list(value)))
    else:
        del node[word]
    return schema
