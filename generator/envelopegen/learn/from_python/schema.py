"""The JSON Schema of what models print.

Pydantic's own schema for serialization keeps promises that hold only for input, such as
`format: date-time` for a time with no zone. Each is replaced here by as much as is true.
"""

from __future__ import annotations

import inspect
import json
import re
from enum import Enum, Flag
from typing import Any

import jsonschema_rs
from pydantic.json_schema import GenerateJsonSchema, NoDefault
from pydantic_core import PydanticSerializationError, to_jsonable_python

from envelopegen.contract.model.facts import type_of
from envelopegen.learn.from_python.docstrings import (
    attribute_descriptions,
    is_named_tuple,
)
from envelopegen.learn.from_python.patterns import respelt

_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?"
_ZONE = "(Z|[+-][0-9]{2}:[0-9]{2})"
_DURATION = r"^-?P([0-9]+Y)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?$"
_DECIMAL = r"[0-9]+(\.[0-9]+)?([Ee][+-][0-9]+)?"
_LOOSER_FORMATS = {
    "email": "@",  # the address may have letters beyond ASCII
    "ipv6": "^[0-9a-f.]*:[0-9a-f:.]+(%.+)?$",  # it may name a network interface
    "regex": "",  # Python's syntax is not ECMA-262
}
_FLAGS = {
    re.IGNORECASE: "i",
    re.DOTALL: "s",
    re.ASCII: "a",
    re.MULTILINE: "m",
    re.VERBOSE: "x",
}
_PRINTED_APART = frozenset(
    ("str", "int", "bool", "literal", "enum", "uuid", "date", "bytes", "decimal")
)
"""The types of which two values never print alike."""
_UNCHECKED = "x-unchecked-default"
"""Marks a field's schema with its default, as JSON text, until all definitions are known."""
FIELD_NAMES = "x-field-names"
"""Marks the schema of a named tuple, until the definitions are saved."""
_NOTES = ("title", "description", "default", "deprecated", "examples")


class OutputSchema(GenerateJsonSchema):
    """With `by_alias=False`, aliases apply only where a model's settings ask for them."""

    has_own_writer = False
    """Whether the tool prints plain dataclasses or TypedDicts, in a way that is unknown."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._classes: list[Any] = []
        """The classes that are being described, outermost first."""

    @property
    def _by_pydantic(self) -> list[bool]:
        return [hasattr(cls, "__pydantic_serializer__") for cls in self._classes]

    @property
    def by_alias(self) -> bool:
        return self._always_by_alias or bool(self._config.serialize_by_alias)

    @by_alias.setter
    def by_alias(self, always: bool) -> None:
        self._always_by_alias = always

    @property
    def _may_be_str(self) -> bool:
        """Whether the value may be printed by `json.dumps(..., default=str)`."""
        return self.has_own_writer and not any(self._by_pydantic[-1:])

    def generate_inner(self, schema: Any) -> Any:
        is_class = schema["type"] in ("model", "dataclass", "typed-dict")
        if is_class:
            self._classes.append(schema.get("cls"))
        written = super().generate_inner(schema)
        if is_class:
            self._classes.pop()
        # On a plain string or a field, a format is the author's own promise.
        is_own = schema["type"] == "str" or schema["type"].endswith("field")
        is_wrapper = schema["type"] in ("default", "nullable")
        if written.get("format") in _LOOSER_FORMATS and not (is_own or is_wrapper):
            pattern = _LOOSER_FORMATS[written.pop("format")]
            written |= {"pattern": pattern} if pattern else {}
        if written.get("format") == "password":  # it is printed as asterisks
            written = _without(written, "minLength", "maxLength", "pattern")
        return written

    def model_fields_schema(self, schema: Any) -> Any:
        return self._described(super().model_fields_schema(schema), schema)

    def dataclass_args_schema(self, schema: Any) -> Any:
        return self._described(super().dataclass_args_schema(schema), schema)

    def typed_dict_schema(self, schema: Any) -> Any:
        return self._described(super().typed_dict_schema(schema), schema)

    def _described(self, written: Any, schema: Any) -> Any:
        """Give an object's keys what the `Attributes` section of its class says."""
        fields = schema["fields"]
        if isinstance(fields, list):
            fields = {field["name"]: field for field in fields}
        aliases = {name: f.get("serialization_alias") for name, f in fields.items()}
        for field in schema.get("computed_fields", ()):
            aliases[field["property_name"]] = field.get("alias")
        for name, text in attribute_descriptions(self._classes[-1] or object).items():
            key = (self.by_alias and aliases.get(name)) or name
            if name in aliases and key in written["properties"]:
                written["properties"][key].setdefault("description", text)
        return written

    def named_tuple_schema(self, schema: Any) -> Any:
        return _named_tuple(super().named_tuple_schema(schema), schema["cls"])

    def call_schema(self, schema: Any) -> Any:
        """Before 2.14, pydantic takes a named tuple for a call of its class."""
        written, called = super().call_schema(schema), schema["function"]
        return _named_tuple(written, called) if is_named_tuple(called) else written

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A default that is the only possible value is a tag, and always printed."""
        if field.get("serialization_exclude_if"):
            return False
        schema = field["schema"]
        inner = schema.get("schema", {}) if schema["type"] == "default" else {}
        is_tag = len(inner.get("expected", ())) == 1
        return is_tag or super().field_is_required(field, total)

    def get_default_value(self, schema: Any) -> Any:
        """Keep only flags and set members: another default may be a time or a home folder."""
        default = super().get_default_value(schema)
        is_member = schema["schema"]["type"] == "literal" or isinstance(default, Enum)
        return default if is_member or isinstance(default, bool) else NoDefault

    def default_schema(self, schema: Any) -> Any:
        """Pydantic prints a default without validating it, as in `count: int = None`."""
        written = super().default_schema(schema)
        default = schema.get("default", NoDefault)
        if schema.get("default_factory") in (list, dict, set, tuple, str):
            default = schema["default_factory"]()
        is_printed_as_is = default is None or not _is_rewritten(schema["schema"])
        is_validated = schema.get("validate_default", self._config.validate_default)
        if default is NoDefault or is_validated or not is_printed_as_is:
            return written
        plain = str, int, float, list, tuple, dict, set, type(None)
        if not isinstance(default, plain):
            return written
        try:
            printed = to_jsonable_python(default, inf_nan_mode="null")
            return written | {_UNCHECKED: json.dumps(printed, allow_nan=False)}
        except (PydanticSerializationError, ValueError):
            return written

    def ser_schema(self, schema: Any) -> Any:
        """A serializer that does not say what it returns may return anything."""
        written = super().ser_schema(schema)
        return {} if written is None and _is_custom(schema) else written

    def model_schema(self, schema: Any) -> Any:
        written = super().model_schema(schema)
        config = schema["cls"].model_config
        is_open = config.get("polymorphic_serialization") or (
            config.get("extra") == "allow"
            and written.get("additionalProperties") is True
        )
        return written | {"x-partial": True} if is_open else written

    def tagged_union_schema(self, schema: Any) -> Any:
        """A function may tell apart variants that print alike."""
        written = super().tagged_union_schema(schema)
        if "discriminator" not in written and "oneOf" in written:
            written["anyOf"] = written.pop("oneOf")
        return written

    def enum_schema(self, schema: Any) -> Any:
        written = super().enum_schema(schema)
        return _without(written, "enum") if issubclass(schema["cls"], Flag) else written

    def set_schema(self, schema: Any) -> Any:
        return _set(super().set_schema(schema), schema)

    def frozenset_schema(self, schema: Any) -> Any:
        return _set(super().frozenset_schema(schema), schema)

    def dict_schema(self, schema: Any) -> Any:
        """A key is printed as a string, whatever its type."""
        written = super().dict_schema(schema)
        if len(patterned := written.get("patternProperties", {})) == 1:
            [(pattern, written["additionalProperties"])] = patterned.items()
            del written["patternProperties"]
            written["propertyNames"] = {
                **written.get("propertyNames", {}),
                "pattern": pattern,
            }
        if "keys_schema" not in schema:
            return written
        keys = self.resolve_ref_schema(self.generate_inner(schema["keys_schema"]))
        if keys.get("type") == "string":
            return written
        if keys.get("type") == "integer" and "enum" in keys:
            return written | {"propertyNames": {"enum": list(map(str, keys["enum"]))}}
        return _without(written, "propertyNames")

    def str_schema(self, schema: Any) -> Any:
        written = _without(super().str_schema(schema), "pattern")
        # The case is changed after the checks, and "ß" in upper case is two letters.
        recased = any(
            schema.get(word, getattr(self._config, f"str_{word}"))
            for word in ("to_lower", "to_upper")
        )
        if recased:
            written = _without(written, "maxLength")
        if "pattern" not in schema:
            return written
        pattern, flags = schema["pattern"], "i" if recased else ""
        engine = schema.get("regex_engine", self._config.regex_engine)
        if isinstance(pattern, re.Pattern):
            flags += "".join(v for flag, v in _FLAGS.items() if pattern.flags & flag)
            pattern, engine = pattern.pattern, "python-re"
        flags = "".join(sorted(set(flags)))
        return written | {"pattern": respelt(pattern, engine, flags)}

    def bytes_schema(self, schema: Any) -> Any:
        """Its bounds count bytes, and not the characters that are printed."""
        written = super().bytes_schema(schema)
        return _without(written, "minLength", "maxLength")

    def float_schema(self, schema: Any) -> Any:
        """Pydantic checks `multiple_of` only roughly, and by default prints NaN as null."""
        written = _without(super().float_schema(schema), "multipleOf")
        is_bounded = schema.keys() & {"ge", "gt"} and schema.keys() & {"le", "lt"}
        allowed = schema.get("allow_inf_nan", self._config.allow_inf_nan)
        is_by_the_tool = self.has_own_writer and not any(self._by_pydantic)
        if is_bounded or not allowed or is_by_the_tool:
            return written
        if self._config.ser_json_inf_nan == "strings":
            return {"anyOf": [written, {"enum": ["Infinity", "-Infinity", "NaN"]}]}
        if self._config.ser_json_inf_nan == "null":
            return written | {"type": ["number", "null"]}
        return written

    def nullable_schema(self, schema: Any) -> Any:
        written = super().nullable_schema(schema)
        first = written.get("anyOf", [{}])[0]
        is_float = schema["schema"]["type"] == "float"
        return (
            first if is_float and first.get("type") == ["number", "null"] else written
        )

    def decimal_schema(self, schema: Any) -> Any:
        allowed = schema.get(
            "allow_inf_nan", self._config.config_dict.get("allow_inf_nan")
        )
        if allowed or self._may_be_str:
            return _matching(f"^-?({_DECIMAL}|Infinity|s?NaN[0-9]*)$")
        return _matching(f"^-?{_DECIMAL}$")

    def datetime_schema(self, schema: Any) -> Any:
        separator = "[T ]" if self._may_be_str else "T"
        return self._zoned(super().datetime_schema(schema), schema, _DATE + separator)

    def time_schema(self, schema: Any) -> Any:
        return self._zoned(super().time_schema(schema), schema, "")

    def _zoned(self, written: Any, schema: Any, date: str) -> Any:
        """The formats `date-time` and `time` both demand a zone."""
        zone = schema.get("tz_constraint")
        if "format" not in written or (zone == "aware" and not self._may_be_str):
            return written
        return _matching(
            f"^{date}{_TIME}$" if zone == "naive" else f"^{date}{_TIME}{_ZONE}?$"
        )

    def timedelta_schema(self, schema: Any) -> Any:
        """The format `duration` has no sign and no fraction."""
        written = super().timedelta_schema(schema)
        if "format" not in written:
            return written
        return {"type": "string"} if self._may_be_str else _matching(_DURATION)

    def url_schema(self, schema: Any) -> Any:
        """Pydantic leaves `|` and the like unescaped, and measures a URL before escaping."""
        schemes = "|".join(
            re.sub(r"[+.]", r"\\\g<0>", s) for s in schema.get("allowed_schemes") or ()
        )
        return _matching(f"^({schemes}):" if schemes else "^[a-z][a-z0-9+.-]*:")


def _matching(pattern: str) -> dict[str, Any]:
    return {"type": "string", "pattern": pattern}


def _without(schema: dict[str, Any], *words: str) -> dict[str, Any]:
    return {word: value for word, value in schema.items() if word not in words}


def _set(written: dict[str, Any], schema: Any) -> dict[str, Any]:
    items = schema.get("items_schema", {"type": "any"})
    is_distinct = items["type"] in _PRINTED_APART and "serialization" not in items
    return written if is_distinct else _without(written, "uniqueItems")


def _named_tuple(written: dict[str, Any], model: Any) -> dict[str, Any]:
    described = attribute_descriptions(model)
    for name, item in zip(model._fields, written.get("prefixItems", ()), strict=False):
        if name in described:
            item.setdefault("description", described[name])
    if model.__doc__ and not model.__doc__.startswith(f"{model.__name__}("):
        written["description"] = inspect.cleandoc(model.__doc__)
    return written | {FIELD_NAMES: model._fields}


def _is_custom(serializer: Any) -> bool:
    """Pydantic's own types have serializers too, and a schema that suits them."""
    if serializer["type"] == "any":
        return True
    if not serializer["type"].startswith("function"):
        return False
    module = getattr(serializer["function"], "__module__", None) or ""
    return not module.startswith("pydantic")


def _is_rewritten(schema: Any) -> bool:
    """Whether a serializer stands on the type, under any validators."""
    while schema and "serialization" not in schema:
        schema = schema.get("schema")
    return bool(schema)


def admit_defaults(definitions: dict[str, Any]) -> dict[str, Any]:
    """Widen the shape of each field whose default does not fit it."""

    def admit(schema: dict[str, Any]) -> dict[str, Any]:
        if _UNCHECKED not in schema:
            return schema
        default = json.loads(schema.pop(_UNCHECKED))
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
