"""Counts lines. `count` prints a document, and `each` a stream."""

import json
import os
import sys


def entry(path):
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    kind = "text" if lines else "empty"
    return {
        "path": path,
        "lines": len(lines),
        "kind": kind,
        "first": (lines or [None])[0],
    }


def run(command, *paths):
    """Return the values to print, and the exit status."""
    for path in paths:
        if not os.path.exists(path):
            return [{"error": {"code": 1, "message": f"{path} is missing"}}], 1
    files = [entry(path) for path in paths]
    if command == "count":
        return [{"at": "2027-01-01T09:00:00Z", "count": len(files), "files": files}], 0
    records = [{"type": "file", "n": n, "file": file} for n, file in enumerate(files)]
    return [*records, {"type": "summary", "count": len(files)}], 0


if __name__ == "__main__":
    values, status = run(*sys.argv[1:])
    for value in values:
        print(json.dumps(value))
    sys.exit(status)
