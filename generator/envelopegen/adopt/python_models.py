"""Run as a program: imports Python models, and saves the JSON Schema of what they print.

datamodel-code-generator finds each model. Its own schemas describe what a model accepts,
which lacks computed fields and has the wrong aliases, so pydantic is asked for the other
direction.
"""

from __future__ import annotations

import dataclasses
import json
import sys
import traceback
import typing
from pathlib import Path
from typing import Any

import typing_extensions
from datamodel_code_generator.input_model import _load_input_model_object
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

_ORDER = ("$ref", "title", "description", "type", "required")


class _Printed(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A default that is the only possible value is a tag, and always printed."""
        schema = field["schema"]
        inner = schema.get("schema", {}) if schema["type"] == "default" else {}
        return len(inner.get("expected", ())) == 1 or super().field_is_required(
            field, total
        )

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def _adapter(reference: str, modules: dict[str, Any]) -> TypeAdapter[Any]:
    if ":" not in reference:
        raise ValueError("write it as package.module:Class or file.py:Class")
    _, model = _load_input_model_object(reference, modules, [])
    if not isinstance(model, type) or not (
        issubclass(model, BaseModel)
        or dataclasses.is_dataclass(model)
        or typing_extensions.is_typeddict(model)
    ):
        raise TypeError("it is not a dataclass, a TypedDict or a pydantic model")
    adapter: TypeAdapter[Any] = TypeAdapter(model)
    adapter.json_schema(mode="serialization")  # so that a fault names its model
    return adapter


def _tidied(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    # A dataclass without a docstring gets its signature as one.
    if schema.get("description", "").startswith(f"{schema.get('title')}("):
        del schema["description"]
    if schema.get("title") == name:
        del schema["title"]
    return {key: schema[key] for key in _ORDER if key in schema} | schema


def _describe(references: list[str]) -> dict[str, Any]:
    adapters, modules = {}, dict[str, Any]()
    for reference in references:
        try:
            adapters[reference] = _adapter(reference, modules)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return _failure(reference, error)
    roots, schema = TypeAdapter.json_schemas(
        [(key, "serialization", adapter) for key, adapter in adapters.items()],
        schema_generator=_Printed,
    )
    definitions = sorted(schema["$defs"].items())
    return {
        "roots": [root["$ref"].rpartition("/")[2] for root in roots.values()],
        "definitions": {name: _tidied(name, body) for name, body in definitions},
    }


def _failure(reference: str, error: BaseException) -> dict[str, Any]:
    cause = str(error).partition("\n")[0].partition(". Set `")[0].rstrip(".")
    if isinstance(error, SystemExit):
        cause = "its module exits when it is imported"
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
    own = [
        (frame.filename, frame.lineno)
        for frame in frames
        if frame.name == "<module>" and Path(frame.filename).is_relative_to(Path.cwd())
    ]
    return {
        "error": f"{reference} cannot be imported: {cause}.",
        "at": own[-1:] and own[-1],
    }


if __name__ == "__main__":
    sys.path[:0] = [str(Path.cwd()), str(Path.cwd() / "src")]
    if sys.version_info < (3, 12):  # pydantic refuses the TypedDict of older Pythons
        vars(typing)["TypedDict"] = typing_extensions.TypedDict
    answer = Path(sys.argv[1]).resolve()
    references, sys.argv = sys.argv[2:], sys.argv[:1]
    answer.write_text(json.dumps(_describe(references)), encoding="utf-8")
