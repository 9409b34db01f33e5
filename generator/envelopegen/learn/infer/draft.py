"""Drafts the entries of contract.yaml, and the files of shapes that they refer to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from envelopegen.findings import Finding
from envelopegen.learn.infer.definitions import ONLY_NULL, Definitions
from envelopegen.learn.infer.endings import exits_of
from envelopegen.learn.infer.kinds import Kind
from envelopegen.learn.infer.layouts import Layout, file_entry, prints_key
from envelopegen.learn.infer.naming import name_outcomes
from envelopegen.learn.infer.objects import Object
from envelopegen.learn.infer.outcomes import (
    Sketch,
    guard,
    same_keys,
    sketch_outcomes,
    takes,
)
from envelopegen.learn.infer.printed import printed_by_layout
from envelopegen.learn.infer.reuse import Reuse
from envelopegen.learn.infer.runs import RunFile, kept
from envelopegen.learn.infer.sampling import shorten_long_arrays
from envelopegen.learn.infer.sharing import learn
from envelopegen.learn.infer.structure import Form, Learner
from envelopegen.runtime import Exit, overlap, spell
from envelopegen.text.words import slugs

MANIFEST = "contract.yaml"


class CommandSketch(NamedTuple):
    """The outcomes of one command on one channel."""

    layout: Layout
    sketches: list[Sketch]
    others: Sequence[CommandSketch] = ()
    """Those on its other channels."""
    runs: Sequence[RunFile] = ()

    @property
    def every_sketch(self) -> list[Sketch]:
        return [sketch for each in (self, *self.others) for sketch in each.sketches]

    def settle_names(self, taken: Iterable[str], shared: Sequence[Sketch] = ()) -> None:
        """Name the outcomes, and keep a damaged one from passing as a later one."""
        names = list(taken)
        for each in self, *self.others:
            name_outcomes(each.sketches, each.layout, names)
            names += [sketch.name for sketch in each.sketches]
            later = shared if each is self else ()
            guard(each.sketches, later, by_exit=not each.layout.is_stream)


def sketch_command(
    runs: Sequence[RunFile], layouts: Sequence[Layout], findings: list[Finding]
) -> CommandSketch:
    printed = printed_by_layout(runs, layouts)
    own, *others = (
        CommandSketch(layout, sketch_outcomes(outputs, layout, findings))
        for layout, outputs in zip(layouts, printed, strict=True)
    )
    others = [each for each in others if any(s.prints == "json" for s in each.sketches)]
    for each in own, *others:
        if each.layout.prose and runs:
            message = (
                f"{spell(runs[0].command)} prints prose beside its JSON, so the draft says "
                '"prose: true". Remove that if the prose is a fault.'
            )
            findings.append(Finding("prose", message, None, "warning"))
    return own._replace(others=others, runs=kept(runs, findings))


class Draft(NamedTuple):
    shared: Object
    commands: Object
    files: dict[str, Object]


def draft(sketched_commands: Mapping[str, CommandSketch], *, values: bool) -> Draft:
    """Draft a whole contract, in which a failure that several commands print is shared."""
    shared, members = _take_shared(sketched_commands)
    name_outcomes(shared, Layout())
    names = [sketch.name for sketch in shared]
    guard(shared, [], by_exit=True)
    chosen = {}
    for command, sketched in sketched_commands.items():
        chosen[command] = [
            s for s in shared if command in members or _suits(s, sketched)
        ]
        sketched.settle_names(names, chosen[command])
    drafted = draft_commands(sketched_commands, shared, (), values=values)
    for command, entry in drafted.commands.items():
        if chosen[command] != shared:
            entry["shared"] = [sketch.name for sketch in chosen[command]]
    return drafted


def draft_commands(
    sketched_commands: Mapping[str, CommandSketch],
    shared: Sequence[Sketch],
    taken: Collection[str],
    *,
    values: bool,
    reuse: Reuse | None = None,
) -> Draft:
    """Draft outcomes that have names. `taken` holds the stems of files already there."""
    stems = slugs(sketched_commands, {"contract", "common", *taken})
    common = slugs(["common"], {*taken, *stems.values()})["common"] + ".yaml"
    owners = {
        f"{stems[name]}.yaml": (name, sketched_commands[name].every_sketch)
        for name in sketched_commands
    }
    owners[common] = "common", list(shared)
    if not values:
        every = (sketch for _, sketches in owners.values() for sketch in sketches)
        shorten_long_arrays(value for sketch in every for value in sketch.values)

    unrivalled = _unrivalled(sketched_commands.values(), shared)

    def lesson(learner: Learner) -> dict[Sketch, Form]:
        forms: dict[Sketch, Form] = {}
        for holder, sketches in owners.values():
            for sketch in sketches:
                if sketch.twin in forms and sketch.twin:
                    forms[sketch] = forms[sketch.twin]
                elif sketch.prints == "json":
                    alone = sketch in unrivalled
                    forms[sketch] = form_of(sketch, holder, learner, alone=alone)
        return forms

    forms = learn(lesson)
    users = {
        file: [forms[sketch] for sketch in sketches if sketch in forms]
        for file, (_, sketches) in owners.items()
    }
    definitions = Definitions(users, common, values=values, reuse=reuse)
    schemas = {s: definitions.schema(form, MANIFEST) for s, form in forms.items()}

    def entries(*some: CommandSketch) -> Object:
        return {
            sketch.name: outcome_entry(
                sketch, each.layout, schemas.get(sketch, {}), values=values
            )
            for each in some
            for sketch in each.sketches
        }

    commands = {
        name: _layout_entry(sketched) for name, sketched in sketched_commands.items()
    }
    for name, sketched in sketched_commands.items():
        if sketched.runs and all(run.exit is not None for run in sketched.runs):
            commands[name]["known_exits"] = sorted(exits_of(sketched.runs))
        if sketched.every_sketch:
            commands[name]["outcomes"] = entries(sketched, *sketched.others)
    return Draft(
        entries(CommandSketch(Layout(), list(shared))), commands, definitions.files()
    )


def _unrivalled(
    commands: Iterable[CommandSketch], shared: Sequence[Sketch]
) -> set[Sketch]:
    """The outcomes whose output no other object's outcome could take."""
    return {
        sketch
        for command in commands
        for sketched in (command, *command.others)
        for sketch in sketched.sketches
        if not any(
            other is not sketch
            and other.kind
            and (sketched.layout.is_stream or overlap(other.exit, sketch.exit))
            for other in (*sketched.sketches, *shared)
        )
    }


def form_of(sketch: Sketch, holder: str, learner: Learner, *, alone: bool) -> Form:
    if sketch.kind is None:
        return learner.form(sketch.values, holder, holder)
    if sketch.twin and sketch.twin.kind:
        kind = sketch.kind.joined(sketch.twin.kind)
        return Form(node=learner.record(kind, holder, f"{holder} report", alone=False))
    kind = Kind(sketch.kind.objects, sketch.kind.tags | sketch.verdict)
    return Form(node=learner.record(kind, holder, sketch.name, alone=alone))


def outcome_entry(
    sketch: Sketch, layout: Layout, schema: Object, *, values: bool
) -> Object:
    entry: Object = {"final": True} if sketch.final else {}
    if layout.role != "own":
        entry["channel"] = layout.channel
    if layout.role == "fallback":
        entry |= layout.entry()
    if sketch.exit != "any":
        entry["exit"] = exit_entry(sketch.exit)
    if sketch.prints != "json":
        return entry | {prints_key(layout.channel): sketch.prints}
    if schema == ONLY_NULL:  # left open, it would take every other outcome's output
        schema = {"type": "null"}
    if sketch.when:
        entry["when"] = sketch.when
    if sketch.twin and sketch.verdict:
        fixed = {key: {"const": value} for key, value in sketch.verdict.items()}
        schema = schema | {"required": list(fixed), "properties": fixed}
    if values:
        schema = schema | {"examples": [min(sketch.values[:50], key=_bulk)]}
    return entry | {"schema": schema}


def exit_entry(exit: Exit) -> Any:
    if isinstance(exit, str):
        return exit
    return exit[0] if len(exit) == 1 else list(exit)


def _bulk(value: Any) -> tuple[bool, int]:
    return not value, len(repr(value))


def _layout_entry(sketched: CommandSketch) -> Object:
    channel, file = sketched.layout.channel, sketched.layout.file
    entry: Object = {} if channel == "stdout" else {"channel": channel}
    channels = {each.layout.channel for each in (sketched, *sketched.others)}
    if file and "file" in channels:
        entry["file"] = file_entry(file)
    asides = [each for each in sketched.others if each.layout.role == "aside"]
    also = {each.layout.channel: _framing_entry(each) for each in asides}
    return entry | _framing_entry(sketched) | ({"also": also} if also else {})


def _framing_entry(sketched: CommandSketch) -> Object:
    keys = {key for s in sketched.sketches if s.kind for key in s.kind.tags}
    is_open = keys and sketched.layout.is_stream
    return sketched.layout.entry() | ({"open": {"by": keys.pop()}} if is_open else {})


def _take_shared(
    sketched_commands: Mapping[str, CommandSketch],
) -> tuple[list[Sketch], set[str]]:
    """Move out of the commands the one failure that most of them have in common."""
    groups: dict[object, list[tuple[str, Sketch]]] = {}
    for command, sketched in sketched_commands.items():
        is_plain = sketched.layout.channel == "stdout" and not sketched.layout.is_stream
        own = sketched.sketches if is_plain else []
        for sketch in own:
            kind = sketch.kind
            if kind and sketch.exit == "nonzero" and not (kind.tags or sketch.twin):
                look = frozenset(kind.required), *sketch.verdict.items()
                group = groups.setdefault(look, [])
                # It will be tried last, so none of the command's own may take it.
                free = not any(takes(o, sketch) for o in own if o is not sketch)
                if free and (not group or same_keys(group[0][1], sketch)):
                    group.append((command, sketch))
    members = max(groups.values(), key=len, default=[])
    if len(members) < 2:
        return [], set()
    for command, sketch in members:
        sketched_commands[command].sketches.remove(sketch)
    sketches = [sketch for _, sketch in members]
    objects = [value for sketch in sketches for value in sketch.values]
    exits = {code for sketch in sketches for code in sketch.exits}
    failure = Sketch(objects, exits, Kind(objects), verdict=sketches[0].verdict)
    return [failure], {command for command, _ in members}


def _suits(failure: Sketch, sketched: CommandSketch) -> bool:
    """Whether a command can have the shared failure, and still read its own runs."""
    by_exit = not sketched.layout.is_stream
    return sketched.layout.channel == "stdout" and not any(
        (sketch.prints == "text" and bool(sketch.values))
        or (sketch.kind is None and dict in map(type, sketch.values))
        or takes(sketch, failure, by_exit)
        for sketch in sketched.sketches
    )
