"""Runs tally, and injects the fault that $FAULT names: [fault, path]."""

import json
import os
import sys

from tally import run

RAW = "<raw>"


def changed(values, fault, path):
    """Apply a fault to one value. Return the text that takes the place of RAW."""
    holder = values
    for step in path[:-1]:
        holder = holder[step]
    step = path[-1]
    value = holder[step]
    if fault in ("drop", "rename"):
        del holder[step]
    if fault == "rename":
        holder[step + "s"] = value
    if fault == "add":
        value["surprise"] = 1
    if fault == "reorder":
        holder[step] = value + 100
    replacements = {
        "retype": 7 if value is None or isinstance(value, str) else "7",
        "null": None,
        "unlisted": "surprise",
        "miscount": 99,
        "nan": RAW,
        "double": RAW,
        "latin1": RAW,
    }
    if fault in replacements:
        holder[step] = replacements[fault]
    text = json.dumps(value)
    raw = {"double": f'{text}, "{step}": {text}', "latin1": '"caf\xe9"'}
    return raw.get(fault, "NaN")


def main():
    values, status = run(*sys.argv[1:])
    fault, path = json.loads(os.environ.get("FAULT", "[null, []]"))
    if fault == "outcome":
        values, status = run("count") if status else run(sys.argv[1], "gone")
    raw = changed(values, fault, path) if len(path) > 1 or fault == "add" else ""
    lines = [json.dumps(value).replace(f'"{RAW}"', raw) + "\n" for value in values]
    at = path[0] if path else 0
    if fault == "prose":
        lines.insert(at, "Counting...\n")
    elif fault == "again":
        lines.append(lines[at])
    elif fault == "join":
        lines[at] = lines[at].rstrip() + lines[at]
    elif fault == "skip":
        del lines[at]
    elif fault == "cut":
        lines = lines[:at]
    elif fault == "tear":
        lines = [*lines[:at], lines[at][:-9]]
    sys.stdout.buffer.write("".join(lines).encode("latin-1"))
    sys.exit(status + 3 * (fault == "exit"))


main()
