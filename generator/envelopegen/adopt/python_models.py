"""Run as a program: imports Python models, and saves the JSON Schema of what they print.

datamodel-code-generator finds each model. Its own schemas describe what a model accepts,
which lacks computed fields and has the wrong aliases, so pydantic is asked for the other
direction.
"""

from __future__ import annotations

import dataclasses
import json
import re
import sys
import traceback
import typing
from enum import Enum
from pathlib import Path
from types import GenericAlias
from typing import Any

import typing_extensions
from datamodel_code_generator.input_model import _load_input_model_object
from pydantic import (
    BaseModel,
    ConfigDict,
    PydanticSchemaGenerationError,
    PydanticUndefinedAnnotation,
    TypeAdapter,
)
from pydantic.json_schema import GenerateJsonSchema, NoDefault

_NAMED_GROUP = re.compile(r"(?<!\\)(\(\?)P(?=<)")
_ORDER = ("$ref", "title", "description", "type", "required")


class _Printed(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A default that is the only possible value is a tag, and always printed."""
        schema = field["schema"]
        inner = schema.get("schema", {}) if schema["type"] == "default" else {}
        is_tag = len(inner.get("expected", ())) == 1
        return is_tag or super().field_is_required(field, total)

    def get_default_value(self, schema: Any) -> Any:
        """Any other default may be the time or a home folder, as at this import."""
        default = super().get_default_value(schema)
        is_member = schema["schema"]["type"] == "literal" or isinstance(default, Enum)
        return default if is_member or isinstance(default, bool) else NoDefault

    def str_schema(self, schema: Any) -> Any:
        written = super().str_schema(schema)
        if "pattern" in written:  # ECMA-262 spells a named group without the P
            written["pattern"] = _NAMED_GROUP.sub(r"\1", written["pattern"])
        return written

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
    # A dataclass or a TypedDict takes no settings itself, but inherits those of a list.
    settings = ConfigDict(use_attribute_docstrings=True)
    listed: Any = GenericAlias(list, model)
    adapter: TypeAdapter[Any] = TypeAdapter(listed, config=settings)
    adapter.rebuild()  # raises for a name that is not defined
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
        "roots": [root["items"]["$ref"].rpartition("/")[2] for root in roots.values()],
        "definitions": {name: _tidied(name, body) for name, body in definitions},
    }


def _failure(reference: str, error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
    own = [
        (frame.filename, frame.lineno)
        for frame in frames
        if frame.name == "<module>" and Path(frame.filename).is_relative_to(Path.cwd())
    ]
    message = f"{reference} cannot be imported: {_cause(error)}."
    return {"error": message, "at": own[-1] if own else None}


def _cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "its module exits when it is imported"
    if isinstance(error, PydanticUndefinedAnnotation):
        return (
            f'an annotation uses "{error.name}", which is not defined at run time. '
            "Import it outside TYPE_CHECKING"
        )
    said = str(error).partition("\n")[0].partition(". Set `")[0].rstrip(".")
    if isinstance(error, PydanticSchemaGenerationError):
        return f"{said.partition(' for ')[2]} has no JSON form"
    return said


if __name__ == "__main__":
    sys.path[:0] = [str(Path.cwd()), str(Path.cwd() / "src")]
    if sys.version_info < (3, 12):  # pydantic refuses the TypedDict of older Pythons
        vars(typing)["TypedDict"] = typing_extensions.TypedDict
    answer = Path(sys.argv[1]).resolve()
    references, sys.argv = sys.argv[2:], sys.argv[:1]
    answer.write_text(json.dumps(_describe(references)), encoding="utf-8")
