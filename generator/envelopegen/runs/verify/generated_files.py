"""Checks an output again with the generated files: the models and the JSON Schema."""

from __future__ import annotations

import importlib.util
import json
import sys
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any

from envelopegen.contract.fitting.reader import Read
from envelopegen.contract.model.contract import Command, Outcome
from envelopegen.contract.read.captures import as_bytes
from envelopegen.runs.verify.checker import Verdict
from envelopegen.runs.verify.validator import Validator
from envelopegen.runtime import ProseLine, Run, identity, spell, spell_path
from envelopegen.runtime.concatenated import Concatenated
from envelopegen.runtime.framing import Unreadable

_ADVICE = "If the contract has changed, run: envelopegen generate"


def _disagreement(problem: str) -> AssertionError:
    return AssertionError(f"{problem}\n{_ADVICE}")


class GeneratedFiles:
    """Each method raises `AssertionError` where it disagrees with the checker."""

    def __init__(self, models: Path | None, schemas: Path | None) -> None:
        self._models = models
        self._schemas = schemas
        self._validators: dict[tuple[Command, Outcome], Validator] = {}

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

    def _validator(self, command: Command, outcome: Outcome) -> Validator | None:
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
            self._validators[command, outcome] = Validator(schema)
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
            others = () if channel.is_aside else command.channels[1:]
            listed = [o for c in (channel, *others) for o in c.outcomes]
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
