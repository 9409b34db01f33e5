"""Checks an output again with the generated files: the models and the JSON Schema."""

from __future__ import annotations

import importlib.util
import json
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any

from envelopegen.model.contract import Command, Outcome
from envelopegen.patterns.linear import LinearPattern
from envelopegen.plan.reader import Read
from envelopegen.runtime import identity, is_blank, loads, spell, spell_path
from envelopegen.verify.checker import Output, Verdict
from envelopegen.verify.validator import Validator

_ADVICE = "If the contract has changed, run: envelopegen generate"


def _disagreement(problem: str) -> AssertionError:
    return AssertionError(f"{problem}\n{_ADVICE}")


class GeneratedFiles:
    """Each method raises `AssertionError` where it disagrees with the checker."""

    def __init__(self, models: Path | None, schemas: Path | None) -> None:
        self._models = models
        self._schemas = schemas
        self._validators: dict[tuple[Command, Outcome], Validator] = {}
        self._guarded: set[Command] = set()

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
        for outcome in command.outcomes[:1]:
            self._validator(command, outcome)

    def _validator(self, command: Command, outcome: Outcome) -> Validator | None:
        if self._schemas is None or outcome.shape is None:
            return None
        if (command, outcome) not in self._validators:
            path = self._schemas / f"{command.slug}.json"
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

    def parse(self, command: Command, output: Output, verdict: Verdict) -> None:
        """The models accept just what the checker's reader does, and lose nothing."""
        package = self._package
        if package is None:
            return
        if command not in self._guarded:
            self._guarded.add(command)
            getattr(package, command.slug)
            _guard_patterns(package)
        output.stdout.seek(0)
        stdout = output.stdout.read()
        exit = None if output.stopped else output.exit
        try:
            parsed = package.parse(stdout, command=command.name, exit_code=exit)
        except package.ContractError as error:
            if not verdict.readable:
                return
            if not (output.stopped and isinstance(error, package.Truncated)):
                problem = f"The generated models refuse it: {error}"
                raise _disagreement(problem) from None
            parsed = error.records
        if not verdict.readable:
            problem = "The generated models accept what the contract does not."
            raise _disagreement(problem)
        texts = stdout.decode(), package.dumps(parsed)
        if texts[0] != texts[1]:
            parts = (_parts(text, command, verdict.outcome) for text in texts)
            if any(a != b for a, b in zip_longest(*parts)):
                raise _disagreement(f"The models write back {texts[1][:300]}")


def _guard_patterns(package: Any) -> None:
    """Have the loaded models match their patterns without backtracking."""
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{package.__name__}.") and "._runtime" not in name:
            for key, value in list(vars(module).items()):
                if (
                    isinstance(value, re.Pattern)
                    or type(value).__name__ == "UnicodePattern"
                ):
                    setattr(module, key, LinearPattern(value.pattern))


def _parts(text: str, command: Command, outcome: Outcome | None) -> Iterator[object]:
    """The values of an output or, if it is text, the lines. Blank ones do not count."""
    is_json = outcome is None or outcome.shape is not None
    for part in text.split("\n") if command.is_stream else [text]:
        if not is_blank(part):
            yield [_as_written_back(part)] if is_json else part


def _as_written_back(text: str) -> object:
    """Integers stay exact, and a fraction is rounded to binary64: 1e-400 becomes 0.0."""
    return identity(json.loads(json.dumps(loads(text))))
