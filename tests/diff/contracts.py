"""Random contracts of one command, edits to them, and runs to try on them."""

import copy
import json

KEYS = ["a", "b", "error", "code"]
TAGS = ["x", "y", "z"]
STATUSES = [0, 1, 2, 3, 7, 130, 131, -9]
_EXITS = [0, 0, 1, 2, [0, 1], [1, 2], [1, 130], [1, -9], "nonzero", "nonzero", "any"]
_KINDS = [
    {"type": "integer"},
    {"type": "string"},
    {"type": ["integer", "string"]},
    {"enum": [1, 7]},
    {},
]
_TAG_KINDS = [
    *({"const": tag} for tag in TAGS * 3),
    {"enum": TAGS[:2]},
    {"type": "string"},
]


def any_contract(random):
    command = {}
    if random.random() < 0.55:
        command["framing"] = "ndjson"
        if random.random() < 0.6:
            command["open"] = {"by": "type"}
    own = random.sample(["one", "two", "three"], random.randint(1, 3))
    command["outcomes"] = {name: _outcome(random, command) for name in own}
    shared = random.sample(["failure", "usage"], random.randint(0, 2))
    return {
        "format": 1,
        "name": "tool",
        "version": 1,
        "outcomes": {name: _outcome(random, {}) for name in shared},
        "commands": {"run": command},
    }


def _outcome(random, command):
    outcome = {"exit": random.choice(_EXITS)}
    if random.random() < 0.2:
        return outcome | {"stdout": random.choice(["empty", "text"])}
    is_stream = "framing" in command
    keys = random.sample(KEYS, random.randint(1, 3))
    properties = {key: random.choice(_KINDS) for key in keys}
    required = [key for key in keys if random.random() < 0.5]
    if random.random() < (0.85 if is_stream else 0.2):
        properties["type"] = random.choice(_TAG_KINDS)
        if random.random() < 0.9:
            required.append("type")
    schema = {"type": "object", "properties": properties, "required": required}
    if random.random() < 0.15:
        schema["additionalProperties"] = False
    outcome["schema"] = schema
    if random.random() < 0.25:
        outcome["when"] = _when(random)
    if "code" in keys and random.random() < 0.4:
        outcome["exit_key"] = "code"
    if is_stream and random.random() < 0.3:
        outcome["final"] = True
    return outcome


def _when(random):
    if random.random() < 0.3:
        tag = {"type": {"const": random.choice(TAGS)}}
        return {"required": ["type"], "properties": tag}
    return {"required": [random.choice(KEYS)]}


def edited_contract(random, contract):
    """A copy with one edit, which may leave it invalid or as it was."""
    contract = copy.deepcopy(contract)
    command = contract["commands"]["run"]
    holder = random.choice([command, command, contract])
    outcomes = holder["outcomes"]
    roll = random.random()
    if roll < 0.15 or not outcomes:
        added = _outcome(random, command if holder is command else {})
        entries = list(outcomes.items())
        entries.insert(random.randint(0, len(entries)), ("added", added))
        holder["outcomes"] = dict(entries)
    elif roll < 0.25:
        holder["outcomes"] = dict(random.sample(list(outcomes.items()), len(outcomes)))
    elif roll < 0.28:
        del outcomes[random.choice(list(outcomes))]
    elif roll < 0.33:
        _toggle(command, "open", {"by": "type"})
    else:
        _edit_outcome(random, outcomes[random.choice(list(outcomes))])
    return contract


def _edit_outcome(random, outcome):
    roll = random.random()
    if roll < 0.3 or "schema" not in outcome:
        outcome["exit"] = random.choice(_EXITS)
    elif roll < 0.45:
        _toggle(outcome, "when", _when(random))
    elif roll < 0.55:
        _toggle(outcome, "exit_key", "code")
    elif roll < 0.58:
        _toggle(outcome, "final", True)
    elif roll < 0.65:
        _toggle(outcome["schema"], "additionalProperties", False)
    else:
        schema, key = outcome["schema"], random.choice([*KEYS, "type"])
        if key in schema["properties"] and roll < 0.8:
            schema["required"] = sorted({*schema["required"]} ^ {key})
        else:
            kinds = _TAG_KINDS if key == "type" else _KINDS
            schema["properties"][key] = random.choice(kinds)


def _toggle(holder, key, value):
    if holder.pop(key, None) is None:
        holder[key] = value


def outcomes_of(contract):
    return contract["outcomes"] | contract["commands"]["run"]["outcomes"]


def any_runs(random, contract, count):
    """Pairs of stdout and exit status, many of which the contract allows."""
    schemas = [o["schema"] for o in outcomes_of(contract).values() if "schema" in o]
    is_stream = "framing" in contract["commands"]["run"]
    for status in STATUSES:
        for stdout in "", " \n", "Done.\n", "[warn] low disk\n", "5\n", "{}\n":
            yield stdout, status
    for _ in range(count if schemas else 0):
        status = random.choice(STATUSES)
        length = random.choice([1, 1, 2, 3]) if is_stream else 1
        values = [_value(random, random.choice(schemas), status) for _ in range(length)]
        yield "".join(json.dumps(value) + "\n" for value in values), status


def _value(random, schema, status):
    value = {}
    for key in *KEYS, "type":
        kind = schema["properties"].get(key)
        chance = 1 if key in schema["required"] else 0.1 if kind is None else 0.5
        if random.random() < chance:
            choices = (
                [*TAGS, "new"] if key == "type" else [status, status, 1, "s", None]
            )
            value[key] = random.choice(choices)
            if kind and "const" in kind and random.random() < 0.9:
                value[key] = kind["const"]
    return value
