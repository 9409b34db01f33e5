"""Run as a program: imports Python models, and saves the JSON Schema of what they print.

A schema of what a model accepts lacks computed fields and has the wrong aliases, so
pydantic is asked for the other direction.
"""

from __future__ import annotations

import dataclasses
import importlib.util
import json
import re
import sys
import traceback
import typing
from functools import cache
from pathlib import Path
from types import GenericAlias, ModuleType
from typing import Any

import typing_extensions
from pydantic import (
    BaseModel,
    ConfigDict,
    PydanticSchemaGenerationError,
    PydanticUndefinedAnnotation,
    TypeAdapter,
)

from envelopegen.contract.graphs import reachable
from envelopegen.learn.from_python.docstrings import is_named_tuple, split_docstring
from envelopegen.learn.from_python.schema import (
    FIELD_NAMES,
    OutputSchema,
    admit_defaults,
)

_ORDER = ("$ref", "title", "description", "type", "required")
_REFERENCE = re.compile(r'(?<="#/\$defs/)[^"]+(?=")')


class _OwnWriterSchema(OutputSchema):
    has_own_writer = True


@cache
def _module_at(path: Path) -> ModuleType:
    name = path.stem
    while loaded := sys.modules.get(name):
        if getattr(loaded, "__file__", None) == str(path):
            return loaded
        name += "_"  # the file is named like another module
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise ValueError("there is no such Python file")
    # Annotations are looked up in the module that `sys.modules` has.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _model(reference: str) -> type:
    source, _, name = reference.rpartition(":")
    if not source:
        raise ValueError("write it as package.module:Class or file.py:Class")
    path = Path(source)
    if path.name != source or (path.suffix == ".py" and path.exists()):
        module = _module_at(path.resolve())
    else:
        module = importlib.import_module(source)
    model = getattr(module, name)
    if isinstance(model, type) and _is_model(model):
        return model
    raise TypeError(
        "it is not a dataclass, a TypedDict, a named tuple or a pydantic model"
    )


def _is_model(model: type) -> bool:
    return (
        issubclass(model, BaseModel)
        or dataclasses.is_dataclass(model)
        or typing_extensions.is_typeddict(model)
        or is_named_tuple(model)
    )


def _adapter(model: type) -> TypeAdapter[Any]:
    # A dataclass or a TypedDict takes no settings itself, but inherits those of a list.
    settings = ConfigDict(use_attribute_docstrings=True)
    listed: Any = GenericAlias(list, model)
    adapter: TypeAdapter[Any] = TypeAdapter(listed, config=settings)
    adapter.rebuild()  # raises for a name that is not defined
    # Described once by itself, so that a fault names its model.
    adapter.json_schema(mode="serialization", schema_generator=OutputSchema)
    return adapter


def _tidied(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    # A dataclass without a docstring gets its signature as one.
    docstring = schema.pop("description", "")
    is_signature = docstring.startswith(f"{schema.get('title')}(")
    description, _ = split_docstring(docstring)
    if description and not is_signature:
        schema["description"] = description
    if schema.get("title") == name:
        del schema["title"]
    return {key: schema[key] for key in _ORDER if key in schema} | schema


def _describe(references: list[str]) -> dict[str, Any]:
    adapters = {}
    generator = OutputSchema
    for reference in references:
        try:
            model = _model(reference)
            adapters[reference] = _adapter(model)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return _failure(reference, error)
        if not hasattr(model, "__pydantic_serializer__"):
            generator = _OwnWriterSchema
    roots, by_alias = _definitions(adapters, generator, by_alias=True)
    _, by_name = _definitions(adapters, generator, by_alias=False)
    definitions, twins = _with_both_spellings(by_alias, by_name)
    objects = {name: _as_object(body) for name, body in definitions.items()}
    as_dicts = {}
    for name in (*roots, *(twins[root] for root in roots if root in twins)):
        if FIELD_NAMES in definitions[name]:
            as_dicts[name] = _free_name(f"{name}AsDict", definitions)
            definitions[as_dicts[name]] = objects[name]
    for body in definitions.values():
        body.pop(FIELD_NAMES, None)
    return {
        "roots": roots,
        "definitions": definitions,
        "twins": twins,
        "as_dicts": as_dicts,
        "objects": objects,
    }


def _as_object(schema: dict[str, Any]) -> dict[str, Any]:
    """For a named tuple, the schema of its `_asdict()`. Any other schema stays as it is."""
    if FIELD_NAMES not in schema:
        return schema
    names = schema[FIELD_NAMES]
    items = [
        {word: value for word, value in item.items() if word != "title"}
        for item in schema.get("prefixItems", ())
    ]
    said = {"description": schema["description"]} if "description" in schema else {}
    properties = dict(zip(names, items, strict=True))
    return said | {"type": "object", "required": names, "properties": properties}


def _free_name(name: str, definitions: dict[str, Any]) -> str:
    while name in definitions:
        name += "_"
    return name


def _definitions(
    adapters: dict[str, TypeAdapter[Any]], generator: type[OutputSchema], by_alias: bool
) -> tuple[list[str], dict[str, Any]]:
    """The name of each model's definition, and all the definitions."""
    roots, schema = TypeAdapter.json_schemas(
        [(key, "serialization", adapter) for key, adapter in adapters.items()],
        by_alias=by_alias,
        schema_generator=generator,
    )
    names = [root["items"]["$ref"].rpartition("/")[2] for root in roots.values()]
    definitions = admit_defaults(schema["$defs"])
    return names, {name: _tidied(name, body) for name, body in definitions.items()}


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


def _with_both_spellings(
    by_alias: dict[str, Any], by_name: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """All the definitions, and the name of the twin of each one that prints in two ways.

    `model_dump_json()` prints the fields' names, and with `by_alias=True` their aliases.
    Nothing says which of the two a tool uses.
    """
    users: dict[str, list[str]] = {}
    for name, body in by_name.items():
        for used in _REFERENCE.findall(json.dumps(body)):
            users.setdefault(used, []).append(name)
    differing = [name for name, body in by_name.items() if body != by_alias.get(name)]
    twins = {}
    for name in reachable(differing, lambda name: users.get(name, ())):
        twins[name] = _free_name(f"{name}ByName", by_alias)
    definitions = dict(by_alias)
    for name, twin in twins.items():
        text = _REFERENCE.sub(
            lambda m: twins.get(m[0], m[0]), json.dumps(by_name[name])
        )
        definitions[twin] = json.loads(text)
    return dict(sorted(definitions.items())), twins


if __name__ == "__main__":
    sys.path[:0] = [str(Path.cwd()), str(Path.cwd() / "src")]
    if sys.version_info < (3, 12):  # pydantic refuses the TypedDict of older Pythons
        vars(typing)["TypedDict"] = typing_extensions.TypedDict
    answer = Path(sys.argv[1]).resolve()
    references, sys.argv = sys.argv[2:], sys.argv[:1]
    answer.write_text(json.dumps(_describe(references)), encoding="utf-8")
