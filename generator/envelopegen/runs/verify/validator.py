"""jsonschema-rs on a generated schema, for the generated tests' second opinion."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from envelopegen.contract.patterns.translation import translate
from envelopegen.runtime import RoundedFraction, as_written

if TYPE_CHECKING:
    import jsonschema_rs

_UNSURE = re.compile(r"\(\?<?[=!]|\\[1-9pP]|\\ud[89a-f]")
"""jsonschema-rs backtracks on a lookaround or a back reference, and takes its own limit
for a mismatch. Its categories may be of another version of Unicode."""
_pattern = cache(translate)


class Validator:
    def __init__(self, schema: dict[str, Any]) -> None:
        self._text = json.dumps(schema)
        try:
            self._compiled = _compile(schema)
        except ValueError:  # before 0.67, it loads no pattern that names a surrogate
            self._compiled = self._settled(set())

    def first_error(self, value: Any) -> jsonschema_rs.ValidationError | None:
        """Nothing if the value is valid, or if jsonschema-rs cannot judge it."""
        try:
            if self._compiled.is_valid(value):
                return None
            parts = _parts(value)
            if any(isinstance(part, RoundedFraction) for part in parts):
                return None
            settled = self._settled({part for part in parts if isinstance(part, str)})
            exact = json.loads(json.dumps(value), parse_float=_exact)
            error = next(settled.iter_errors(exact), None)
        except ValueError:  # Rust holds neither a lone surrogate nor a RoundedFraction
            return None
        while error and error.kind.name == "anyOf" and len(error.kind.context) == 1:
            error = error.kind.context[0][0]
        return cast("jsonschema_rs.ValidationError | None", error)

    def _settled(self, strings: set[str]) -> Any:
        """The validator, with envelopegen's verdicts on the patterns that it is unsure of."""

        def matching(source: str) -> list[str]:
            return sorted(filter(_pattern(source).matches, strings))

        def settle(schema: dict[str, Any]) -> dict[str, Any]:
            source, keyed = schema.get("pattern"), schema.get("patternProperties")
            if isinstance(source, str) and _UNSURE.search(source):
                listed = {"if": {"type": "string"}, "then": {"enum": matching(source)}}
                schema["allOf"] = [*schema.get("allOf", ()), listed]
                del schema["pattern"]
            if isinstance(keyed, dict):
                for number, source in enumerate(filter(_UNSURE.search, list(keyed))):
                    keyed[_only(matching(source), number)] = keyed.pop(source)
            return schema

        return _compile(json.loads(self._text, object_hook=settle, parse_float=_exact))


def _exact(digits: str) -> float:
    """As a float, 1e23 would be another integer to jsonschema-rs."""
    return as_written(float(digits))


def _compile(schema: dict[str, Any]) -> Any:
    import jsonschema_rs

    return jsonschema_rs.validator_for(schema, validate_formats=False, offline=True)


def _parts(value: Any) -> list[Any]:
    """A value, and every key and value in it."""
    found = [value]
    for part in found:
        if isinstance(part, dict):
            found += (*part, *part.values())
        elif isinstance(part, list):
            found += part
    return found


def _only(keys: list[str], number: int) -> str:
    """A pattern for just these keys. The number keeps two such patterns apart."""
    spelt = ("".join(f"\\u{{{ord(c):x}}}" for c in key) for key in keys)
    return "^(?:" + "|".join([*spelt, f"[]{number}"]) + ")$"
