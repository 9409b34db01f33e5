"""Checks an output again with the generated models and JSON Schema, for generated tests."""

from __future__ import annotations

import importlib.util
import json
import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from envelopegen.contract.fitting.outcomes import Read
from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.patterns.translation import translate
from envelopegen.contract.read.captures import as_bytes
from envelopegen.runs.verify.checker import Verdict
from envelopegen.runtime import (
    ProseLine,
    RoundedFraction,
    Run,
    as_written,
    identity,
    spell,
    spell_path,
)
from envelopegen.runtime.framing import Concatenated, Unreadable

if TYPE_CHECKING:
    import jsonschema_rs

_ADVICE = "If the contract has changed, run: envelopegen generate"


def _disagreement(problem: str) -> AssertionError:
    return AssertionError(f"{problem}\n{_ADVICE}")


class GeneratedFiles:
    """Each method raises `AssertionError` where it disagrees with the checker."""

    def __init__(self, models: Path | None, schemas: Path | None) -> None:
        self._models = models
        self._schemas = schemas
        self._validators: dict[tuple[Command, Outcome], _Validator] = {}

    @cached_property
    def _package(self) -> Any:
        """Imported under a name of its own, since another copy may be installed."""
        if self._models is None:
            return None
        name = f"{self._models.name}_{sha256(bytes(self._models)).hexdigest()[:8]}"
        entry = self._models / "__init__.py"
        spec = importlib.util.spec_from_file_location(name, entry)
        assert spec and spec.loader
        for loaded in [m for m in sys.modules if m.partition(".")[0] == name]:
            del sys.modules[loaded]
        package = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(package)
        return package

    def load(self, command: Command) -> None:
        if self._package:
            getattr(self._package, command.slug)
        for channel in command.channels:
            for outcome in channel.outcomes[:1]:
                self._validator(command, outcome)

    def _validator(self, command: Command, outcome: Outcome) -> _Validator | None:
        if self._schemas is None or outcome.shape is None:
            return None
        if (command, outcome) not in self._validators:
            path = self._schemas / command.schema_file(command.channel_of(outcome))
            if not path.is_file():
                raise _disagreement(f"{path} is missing.")
            schema = json.loads(path.read_text(encoding="utf-8-sig"))
            if "x-framing" in schema:
                own = [
                    b for b in schema["anyOf"] if b and b["x-outcome"] == outcome.name
                ]
                schema["anyOf"] = own or [False]
            self._validators[command, outcome] = _Validator(schema)
        return self._validators[command, outcome]

    def validate(self, command: Command, read: Read) -> None:
        validator = self._validator(command, read.outcome)
        error = validator.first_error(read.value) if validator else None
        if error is None:
            return
        raise _disagreement(
            f"The generated JSON Schema refuses this {spell(read.outcome.name)}, at "
            f"{spell_path(error.instance_path) or 'the top'}: {error.message[:300]}"
        )

    def parse(self, command: Command, run: Run, verdict: Verdict) -> None:
        """The models accept just what the checker's reader does, and lose nothing."""
        package = self._package
        if package is None:
            return
        if command.asides and (run.was_stopped or run.excerpt_of):
            return  # The other channels are cut off, or are not there.
        channels = [command.own] if run.was_stopped else command.channels
        printed = {p.name: run.content(p.name, command.file) for p in channels}
        file = printed.get("file")
        name = command.file.name if command.file else ""
        try:
            parsed = package.parse(
                printed.get("stdout", ""),
                command=command.name,
                exit_code=run.exit_code,
                stderr=printed.get("stderr", ""),
                files={} if file is None else {name: file},
            )
        except package.ContractError as error:
            if not verdict.readable:
                return
            if not (run.was_stopped and isinstance(error, package.Truncated)):
                problem = f"The generated models refuse it: {error}"
                raise _disagreement(problem) from None
            parsed = error.records
        if not verdict.readable:
            problem = "The generated models accept what the contract does not."
            raise _disagreement(problem)
        for channel in command.read_channels:
            read = getattr(parsed, channel.name) if command.asides else parsed
            text = _text(printed.get(channel.name))
            listed = [o for c in channel.with_fallbacks for o in c.outcomes]
            outcomes = [o for o in verdict.outcomes if o in listed]
            if outcomes and outcomes[0] not in channel.outcomes:  # It is a fallback's.
                other = _text(printed.get(command.channel_of(outcomes[0]).name))
                text = f"{text}\n{other}" if channel.is_stream else other
            written = package.dumps(read)
            has_prose = channel.gives_prose or any(o.prints == "text" for o in outcomes)
            if not _is_same(text, written, has_prose):
                raise _disagreement(f"The models write back {written[:300]}")


def _text(content: str | bytes | None) -> str:
    return as_bytes(content or b"").decode("utf-8-sig", "replace")


def _is_same(printed: str, written: str, has_prose: bool) -> bool:
    pairs = zip_longest(_pieces(printed, has_prose), _pieces(written, has_prose))
    return printed == written or all(one == other for one, other in pairs)


def _pieces(text: str, has_prose: bool) -> Iterator[object]:
    """The values and the lines of prose."""
    framing = Concatenated(has_prose)
    for value, its_text, _ in framing.whole(text):
        is_json = not isinstance(value, ProseLine | Unreadable)
        yield [_as_written_back(value)] if is_json else its_text.strip()


def _as_written_back(value: Any) -> object:
    """Integers stay exact, and a fraction is rounded to binary64: 1e-400 becomes 0.0."""
    return identity(json.loads(json.dumps(value)))


_UNSURE = re.compile(r"\(\?<?[=!]|\\[1-9pP]|\\ud[89a-f]")
"""jsonschema-rs backtracks on a lookaround or a back reference, and takes its own limit
for a mismatch. Its categories may be of another version of Unicode."""
_pattern = cache(translate)


class _Validator:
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
