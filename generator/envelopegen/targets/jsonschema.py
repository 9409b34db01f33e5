"""One self-contained 2020-12 schema for each channel of each command."""

from __future__ import annotations

import json
import re
from typing import Any

from envelopegen.contract.fitting.outcomes import table_of
from envelopegen.contract.graphs import reachable
from envelopegen.contract.lower.about import open_set
from envelopegen.contract.model.contract import Channel, Command, Contract, Outcome
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.contract.patterns.translation import exported
from envelopegen.contract.read.schema import Schema
from envelopegen.targets import Job, Rendered
from envelopegen.text.words import digest, settle, slug, words

_LEADING = ("title", "description")
_INVISIBLE = re.compile(
    r"[\u1680\u1fff-\u200b\u2028-\u202f\u205f\u2060\u2fff\ufefe-\uff00\U0010ffff]"
)


def render(contract: Contract, job: Job) -> Rendered:
    files = {}
    for command in contract.commands:
        for channel in command.channels:
            text = json.dumps(
                bundle(contract, command, channel), indent=2, ensure_ascii=False
            )
            files[f"{contract.slug}/{command.schema_file(channel)}"] = (
                f"{_visible(text)}\n"
            )
    return Rendered(files)


def _visible(text: str) -> str:
    """Escape the rare spaces and line ends that exported patterns hold."""
    return _INVISIBLE.sub(lambda match: json.dumps(match[0])[1:-1], text)


def bundle(contract: Contract, command: Command, channel: Channel) -> dict[str, Any]:
    """The schema of a channel's document, or of one of its records.

    Unless the contract is a bare schema, the root is an `anyOf` of the outcomes that print
    JSON, each with its name in `x-outcome` and its exit statuses in `x-exit`.
    """
    outcomes = [outcome for outcome in channel.outcomes if outcome.schema]
    roots = [s for o in outcomes for s in (o.schema, o.when_schema) if s]
    writer = _Writer(
        roots + list(roots[0].definitions) if contract.bare else roots, contract.bare
    )
    root: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    if contract.bare:
        root |= writer.object(roots[0])
        root.pop("$comment", None)  # the stamp takes its place
    else:
        root["title"] = f"{contract.about.title}: {command.name}"
        if command.about.description:
            root["description"] = command.about.description
        if channel.name != "stdout":
            root["x-channel"] = channel.name
        root["x-framing"] = channel.framing
        if channel.prose:
            root["x-prose"] = True
        branches = [
            writer.outcome(outcome, outcomes[:i]) for i, outcome in enumerate(outcomes)
        ]
        if channel.open_by and channel.unknown:
            tag = {"type": "string", "not": {"enum": list(table_of(channel).tags)}}
            keys = {"properties": {channel.open_by: tag}, "required": [channel.open_by]}
            no_tag = {"properties": {channel.open_by: {"not": {"type": "string"}}}}
            for outcome, branch in zip(outcomes, branches, strict=True):
                if outcome.name in table_of(channel).untagged:
                    branch["allOf"] = [*branch.get("allOf", ()), no_tag]
            branches.append(
                {"x-outcome": channel.unknown.name, "type": "object", **keys}
            )
        root["anyOf"] = branches or [{"not": {}}]
    definitions = {name: writer.inline(schema) for schema, name in writer.names.items()}
    return root | ({"$defs": dict(sorted(definitions.items()))} if definitions else {})


class _Writer:
    """Writes schemas as JSON, with the target of each reference under `$defs`."""

    def __init__(self, roots: list[Schema], bare: bool) -> None:
        self.root = roots[0] if bare else None
        targets = [
            s.rules["$ref"] for s in reachable(roots, Schema.inner) if "$ref" in s.rules
        ]
        if bare:  # its definitions are kept, even if nothing refers to them
            targets = [s for s in (*targets, *roots[1:]) if s is not self.root]
        where = {s: f"{s.place.file.path.name}{s.place.steps}" for s in targets}
        ordered = sorted(where, key=where.__getitem__)
        self.names = settle({s: self._candidates(s, where[s]) for s in ordered})

    @staticmethod
    def _candidates(schema: Schema, where: str) -> tuple[str, ...]:
        name = str(schema.key) or schema.keyword
        if not (name.isascii() and name.replace("-", "_").isidentifier()):
            name = "_".join(filter(str.isascii, words(name))) or "shape"
        stem = slug(schema.place.file.path.stem).encode("ascii", "ignore").decode()
        return name, f"{stem}.{name}", f"{name}.{digest(where)}"

    def outcome(self, outcome: Outcome, earlier: list[Outcome]) -> dict[str, Any]:
        assert outcome.schema
        found: dict[str, Any] = {"x-outcome": outcome.name, "x-exit": outcome.exit}
        if outcome.about.description:
            found["description"] = outcome.about.description
        parts = [self.write(s) for s in (outcome.schema, outcome.when_schema) if s]
        whens = [self.write(o.when_schema) for o in earlier if o.when_schema]
        if whens and not outcome.when_schema:  # nothing falls through a `when`
            parts.append({"not": {"anyOf": whens} if len(whens) > 1 else whens[0]})
        alone = len(parts) == 1 and isinstance(parts[0], dict)
        return found | (parts[0] if alone else {"allOf": parts})

    def _reference(self, schema: Schema) -> str:
        return "#" if schema is self.root else f"#/$defs/{self.names[schema]}"

    def write(self, value: Any) -> Any:
        if isinstance(value, Schema):
            is_named = value in self.names or value is self.root
            return {"$ref": self._reference(value)} if is_named else self.inline(value)
        if isinstance(value, dict):
            return {key: self.write(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.write, value))
        return exported(value) if isinstance(value, Pattern) else value

    def _by_pattern(self, schemas: dict[Pattern, Schema]) -> dict[str, Any]:
        """Two patterns may be exported alike, as `\\d` and `[0-9]` are."""
        alike: dict[str, list[Any]] = {}
        for pattern, schema in schemas.items():
            alike.setdefault(exported(pattern), []).append(self.write(schema))
        return {
            pattern: some[0] if len(some) == 1 else {"allOf": some}
            for pattern, some in alike.items()
        }

    def inline(self, schema: Schema) -> Any:
        return False if schema.rules.get("type") == [] else self.object(schema)

    def object(self, schema: Schema) -> dict[str, Any]:
        found = {word: schema.notes[word] for word in _LEADING if word in schema.notes}
        for word, value in schema.rules.items():
            if word == "$ref":
                found[word] = self._reference(value)
            elif word == "type" and not value:
                found["not"] = {}
            elif word == "type":
                found[word] = value[0] if len(value) == 1 else value
            elif word == "x-extensible-enum" and isinstance(value, dict):
                found |= {word: open_set(schema), "x-meanings": value}
            elif word == "contains" and schema.scope.draft == 2019:
                # In that draft it evaluated no item. Nor does what stands under `not`.
                counts = [
                    w for w in ("minContains", "maxContains") if w in schema.rules
                ]
                counted: dict[str, Any] = {
                    word: self.write(value),
                    **{w: schema.rules[w] for w in counts},
                }
                found["allOf"] = [*found.get("allOf", ()), {"not": {"not": counted}}]
            elif word == "patternProperties":
                found[word] = self._by_pattern(value)
            elif word == "allOf":
                found[word] = [*found.get(word, ()), *self.write(value)]
            elif value or word != "prefixItems":
                found[word] = self.write(value)
        return found | schema.notes
