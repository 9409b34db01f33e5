"""Sorts a page's examples into commands and outcomes, and learns their shapes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from envelopegen.learn.infer.definitions import Definitions
from envelopegen.learn.infer.maps_or_records import is_map
from envelopegen.learn.infer.objects import (
    Kind,
    Object,
    items_in,
    keys_in_all,
    keys_in_any,
    objects_in,
    values_by_key,
)
from envelopegen.learn.infer.shapes import SeenShape, ShapeLearner
from envelopegen.learn.infer.tags import (
    SUCCESS_KEYS,
    distinguishing_words,
    kind_of_only_tag,
    split_into_kinds,
)
from envelopegen.text.page.command_lines import CommandLine
from envelopegen.text.page.loose_json import LooseValue
from envelopegen.text.page.reader import Example, Page, Prose, Section
from envelopegen.text.words import settle, snake, words

COMMON = "common.yaml"
_GENERAL = re.compile(r"(?i)example|envelope|format|schema|structure|shape|success")
_FAILED = re.compile(r"(?i)error|fail(ed|ure)?")


@dataclass(eq=False)
class DraftOutcome:
    name: str
    schema: Object
    examples: list[Example] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    tags: Object = field(default_factory=dict)


@dataclass(eq=False)
class DraftCommand:
    name: str
    lines: list[CommandLine] = field(default_factory=list)
    is_stream: bool = False
    like: str = ""
    examples: list[Example] = field(default_factory=list)
    outcomes: list[DraftOutcome] = field(default_factory=list)


class Draft:
    """Shapes are written out at each use, so that a sentence goes on one key only."""

    def __init__(self, page: Page, name: str) -> None:
        self.page = page
        self._program = page.tool.program if page.tool.is_shown else name
        self.commands: dict[str, DraftCommand] = {}
        self.definitions: Object = {}
        """The shapes that hold themselves."""
        notes = [note for keys in page.key_lists for note in keys.notes]
        self._described = {key for note in notes for key in note.path}
        self._described.update(*(re.findall(r"`(\w+)`", note.text) for note in notes))
        failures = self._sort_examples() or self._common_failure()
        self.shared = self._learn("failure", failures, [], is_stream=False)
        for command in self.commands.values():
            command.outcomes = self._learn(
                command.name, command.examples, self.shared, command.is_stream
            )

    def name_of(self, line: CommandLine) -> str:
        """Options are part of the name only where two headings differ by nothing else."""
        named = (n for section in self.page.sections for n in section.named)
        has_rival = any(
            n.words == line.words and n.options != line.options for n in named
        )
        name = line.words or (self._program,)
        return " ".join(name + line.options if has_rival else name)

    def command_for(self, lines: Sequence[CommandLine]) -> DraftCommand:
        """Of several commands that are described together, the others are like the first."""
        first, *others = lines or [CommandLine("", ())]
        command = self._command(self.name_of(first), first)
        for line in others:
            if self.name_of(line) not in self.commands:
                self._command(self.name_of(line), line).like = command.name
        return command

    def sections_of(self, command: DraftCommand) -> list[Section]:
        """Those under a heading that names it, and those with its command line and output."""
        lines = {(line.words, line.options) for line in command.lines}
        shown = {
            e.section for e in command.examples if e.commands and e.section.level > 1
        }
        sections = self.page.sections
        return [
            s
            for s in sections
            if s in shown or any((n.words, n.options) in lines for n in s.named)
        ]

    def opening_of(self, command: DraftCommand) -> Prose | None:
        """The paragraph that says what a command is for, which comes before its examples."""
        prose = [p for section in self.sections_of(command) for p in section.prose]
        starts = (example.values[0].lines[()] for example in command.examples)
        if not prose or prose[0].text.rstrip("*").endswith(":"):
            return None
        return prose[0] if all(prose[0].line < start for start in starts) else None

    def _command(self, name: str, line: CommandLine) -> DraftCommand:
        command = self.commands.setdefault(name, DraftCommand(name))
        command.lines.append(line)
        return command

    def _sort_examples(self) -> list[Example]:
        """Return the failures that belong to no one command."""
        failures = []
        for example in sorted(self.page.examples, key=lambda e: not e.commands):
            if (
                _is_general_failure(example)
                and len(self.page.examples + self.page.key_lists) > 1
            ):
                failures.append(example)
                continue
            alike = [c for c in self.commands.values() if _has_keys_of(c, example)]
            if self._has_own_heading(example):
                name = "-".join(words(example.section.title)).lower()
                alike = [self._command(name, CommandLine("", ()))]
            elif example.commands or not alike:
                alike = [self._with_framing_of(example)]
            for command in alike:
                command.examples.append(example)
                command.is_stream = example.is_stream
        return failures

    def _has_own_heading(self, example: Example) -> bool:
        """Among sections about commands, one that names none is about a further command."""
        section = example.section
        siblings = (e for e in self.page.examples if e.section.parent is section.parent)
        is_general = _GENERAL.search(section.title) or not words(section.title)
        is_unnamed = not (example.commands or example.is_stream or is_general)
        return is_unnamed and any(sibling.commands for sibling in siblings)

    def _common_failure(self) -> list[Example]:
        """What the failures of several commands have in common is how the tool fails."""
        failures = {
            command: example
            for command in self.commands.values()
            for example in command.examples
            if failure_flag(example.values[0].value) and not example.is_stream
        }
        values = [example.values[0].value for example in failures.values()]
        common = keys_in_all(values)
        if len(values) < 2 or len(common) < 2:
            return []
        plainest = min(values, key=len)
        loose = LooseValue({key: plainest[key] for key in plainest if key in common})
        return [Example(Section(), [], [loose], None, is_stream=False)]

    def _records_among(self, values: list[Any], key: str) -> Iterator[list[Object]]:
        """The objects that `infer` would wrongly take for maps.

        Examples differ because of what their author left out, so each is judged alone.
        Keys that the page describes are the tool's own.
        """
        if items := items_in(values):
            yield from self._records_among(items, "")
        objects = objects_in(values)
        by_key = values_by_key(objects)
        if by_key and is_map(objects, key):
            is_described = self._described.issuperset(by_key)
            if not is_described and any(is_map([one], key) for one in objects if one):
                by_key = {"": [value for some in by_key.values() for value in some]}
            else:
                yield objects
        for inner, some in by_key.items():
            yield from self._records_among(some, inner)

    def _with_framing_of(self, example: Example) -> DraftCommand:
        """A command has one framing, so its other one makes another command."""
        command = self.command_for(example.commands)
        if not command.examples or command.is_stream == example.is_stream:
            return command
        name = f"{command.name} {'stream' if example.is_stream else 'document'}"
        return self._command(name, command.lines.pop())

    def _learn(
        self,
        holder: str,
        examples: list[Example],
        shared: list[DraftOutcome],
        is_stream: bool,
    ) -> list[DraftOutcome]:
        values = [loose.value for example in examples for loose in example.values]
        kinds = list(_kinds(values, is_stream))
        learner = ShapeLearner(self._records_among(values, ""))
        forms = [
            SeenShape(node=learner.record(k, holder, holder, alone=False))
            for k in kinds
        ]
        groups = [kind.objects for kind in kinds]
        in_kinds = {id(one) for group in groups for one in group}
        if rest := [value for value in values if id(value) not in in_kinds]:
            forms.append(learner.form(rest, holder, holder))
            groups.append(rest)
        rivals = [
            SeenShape(
                node=learner.record(Kind(o.values, o.tags), holder, holder, alone=False)
            )
            for o in shared
        ]
        definitions = Definitions(
            {COMMON: forms + rivals},
            COMMON,
            values=False,
            inline=True,
            taken=self.definitions,
        )
        self.definitions |= definitions.files().get(COMMON, {}).get("$defs", {})
        owners = [
            [
                e
                for e in examples
                if any(v.value is one for v in e.values for one in group)
            ]
            for group in groups
        ]
        candidates = dict(enumerate(_outcome_names(kinds, owners)))
        names = settle(candidates, {"unknown", *(outcome.name for outcome in shared)})
        outcomes = []
        for index, (form, group) in enumerate(zip(forms, groups, strict=True)):
            tags = kinds[index].tags if index < len(kinds) else {}
            schema = json.loads(
                json.dumps(definitions.schema(form, "contract.yaml"))
            )  # shares no part
            outcomes.append(
                DraftOutcome(names[index], schema, owners[index], group, tags)
            )
        return outcomes


def failure_flag(value: Any) -> Object:
    """What marks an object that is a complaint, and not a report with a bad verdict."""
    if not isinstance(value, dict):
        return {}
    for key, flag in value.items():
        if (
            key in SUCCESS_KEYS
            and flag is False
            and any(re.match("err|message", k) for k in value)
        ):
            return {key: flag}
        if key == "status" and isinstance(flag, str) and _FAILED.fullmatch(flag):
            return {key: flag}
    return {}


def _is_failure(value: Any) -> bool:
    is_complaint = isinstance(value, dict) and value.get("error") and len(value) <= 3
    return bool(
        failure_flag(value)
        or (
            is_complaint
            and not value.keys() & set(SUCCESS_KEYS)
            and all(re.search("err|message|code|detail|hint|version", k) for k in value)
        )
    )


def _is_general_failure(example: Example) -> bool:
    is_about_errors = _FAILED.search(example.section.title) or not example.commands
    values = [loose.value for loose in example.values]
    return bool(
        is_about_errors and not example.section.named and all(map(_is_failure, values))
    )


def _has_keys_of(command: DraftCommand, example: Example) -> bool:
    """Whether an example that names no command shows what this command prints."""
    known = keys_in_any(objects_in(v.value for e in command.examples for v in e.values))
    shown = keys_in_any(objects_in(loose.value for loose in example.values))
    is_alike = 2 * len(known & shown) > len(known | shown)
    return is_alike and command.is_stream == example.is_stream


def _kinds(values: list[Any], is_stream: bool) -> Iterator[Kind]:
    objects = [one for one in objects_in(values) if not is_map([one], "")]
    failures = [] if is_stream else list(filter(_is_failure, objects))
    for kind in split_into_kinds(failures, whole=True) if failures else ():
        flags = [failure_flag(one) for one in kind.objects]
        is_same = flags.count(flags[0]) == len(flags)
        yield Kind(kind.objects, kind.tags | (flags[0] if is_same else {}))
    if others := [one for one in objects if one not in failures]:
        only = kind_of_only_tag(others) if is_stream else []
        yield from only or split_into_kinds(others, whole=True)


def _outcome_names(
    kinds: list[Kind], examples: list[list[Example]]
) -> Iterator[list[str]]:
    results = [kind for kind in kinds if not _is_failure(kind.objects[0])]
    telling = map(snake, distinguishing_words(kinds))
    for kind, word, own in zip(kinds, telling, examples, strict=False):
        labels = [_label(own[0])] if _label(own[0]) else []
        if kind not in results:
            yield ["failure", *labels, "own_failure"]
        elif kind.tags and word:
            yield [word, f"{word}_result"]
        elif len(results) > 1:
            yield [*labels, word or "result", "other_result"]
        else:
            yield ["result", "other_result"]
    if len(examples) > len(kinds):
        yield ["result", "other_result"]


def _label(example: Example) -> str:
    """Such as `dry_run`, from an introduction that starts "**Dry-run output**"."""
    bold = re.match(r"\*\*([\w -]+)", example.lead.text if example.lead else "")
    name = re.sub(
        r"(?i)\b(envelope|output|response|example|success)\b",
        "",
        bold[1] if bold else "",
    )
    return snake(name)
