"""Widens the shape of each field whose default does not fit it."""

from __future__ import annotations

import json
from typing import Any

import jsonschema_rs

from envelopegen.contract.model.facts import type_of

UNCHECKED = "x-unchecked-default"
"""Marks a field's schema with its default, as JSON text, until all definitions are known."""
_NOTES = ("title", "description", "default", "deprecated", "examples")


def admit_defaults(definitions: dict[str, Any]) -> dict[str, Any]:
    def admit(schema: dict[str, Any]) -> dict[str, Any]:
        if UNCHECKED not in schema:
            return schema
        default = json.loads(schema.pop(UNCHECKED))
        if _fits(default, schema, definitions):
            return schema
        notes = {word: schema.pop(word) for word in _NOTES if word in schema}
        others = schema["anyOf"] if list(schema) == ["anyOf"] else [schema]
        return {"anyOf": [*others, _shape_of(default, others)], **notes}

    admitted: dict[str, Any] = json.loads(json.dumps(definitions), object_hook=admit)
    return admitted


def _fits(default: Any, schema: dict[str, Any], definitions: dict[str, Any]) -> bool:
    if default is None and {"type": "null"} in schema.get("anyOf", ()):
        return True
    if '"$ref"' in json.dumps(schema):
        schema = {**schema, "$defs": definitions}
    try:
        return jsonschema_rs.is_valid(
            schema, default, validate_formats=True, offline=True
        )
    except ValueError:
        return True  # The schema is at fault, and loading the contract will say where.


def _shape_of(default: Any, others: list[dict[str, Any]]) -> dict[str, Any]:
    """A default that is not empty may be a time or a home folder, so only its type is kept."""
    if default is None:
        return {"type": "null"}
    is_choice = any(other.keys() & {"enum", "const", "$ref"} for other in others)
    if not default or default in (True, -1) or (is_choice and isinstance(default, str)):
        return {"const": default}
    return {"type": "number" if type(default) is float else type_of(default)}
