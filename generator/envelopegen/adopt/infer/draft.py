"""Drafts the entries of contract.yaml, and the files of shapes that they refer to."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from envelopegen.adopt.infer.definitions import ONLY_NULL, Definitions
from envelopegen.adopt.infer.kinds import Kind
from envelopegen.adopt.infer.naming import name_outcomes
from envelopegen.adopt.infer.objects import Object
from envelopegen.adopt.infer.outcomes import Sketch, guard, same_keys, takes
from envelopegen.adopt.infer.runs import Framing
from envelopegen.adopt.infer.sharing import learn
from envelopegen.adopt.infer.structure import Form, Learner
from envelopegen.runtime import Exit, overlap
from envelopegen.words import slugs

MANIFEST = "contract.yaml"


class CommandSketch(NamedTuple):
    """The outcomes of one command."""

    framing: Framing
    sketches: list[Sketch]


class Draft(NamedTuple):
    shared: Object
    commands: Object
    files: dict[str, Object]


def draft(plans: Mapping[str, CommandSketch], *, values: bool) -> Draft:
    """Draft a whole contract, in which a failure that several commands print is shared."""
    shared, members = _take_shared(plans)
    name_outcomes(shared, "document")
    names = [sketch.name for sketch in shared]
    guard(shared, [], by_exit=True)
    chosen = {}
    for command, (framing, sketches) in plans.items():
        chosen[command] = [
            s for s in shared if command in members or _suits(s, plans[command])
        ]
        name_outcomes(sketches, framing, names)
        guard(sketches, chosen[command], by_exit=framing == "document")
    drafted = draft_commands(plans, shared, (), values=values)
    for command, entry in drafted.commands.items():
        if chosen[command] != shared:
            entry["shared"] = [sketch.name for sketch in chosen[command]]
    return drafted


def draft_commands(
    plans: Mapping[str, CommandSketch],
    shared: Sequence[Sketch],
    taken: Collection[str],
    *,
    values: bool,
) -> Draft:
    """Draft outcomes that have names. `taken` holds the stems of files already there."""
    stems = slugs(plans, {"contract", "common", *taken})
    common = slugs(["common"], {*taken, *stems.values()})["common"] + ".yaml"
    owners = {f"{stems[name]}.yaml": (name, plans[name].sketches) for name in plans}
    owners[common] = "common", list(shared)

    unrivalled = {
        sketch
        for plan in plans.values()
        for sketch in plan.sketches
        if not any(
            other is not sketch
            and other.kind
            and (plan.framing == "ndjson" or overlap(other.exit, sketch.exit))
            for other in (*plan.sketches, *shared)
        )
    }

    def lesson(learner: Learner) -> dict[Sketch, Form]:
        forms: dict[Sketch, Form] = {}
        for holder, sketches in owners.values():
            for sketch in sketches:
                if sketch.twin in forms and sketch.twin:
                    forms[sketch] = forms[sketch.twin]
                elif sketch.stdout == "json":
                    alone = sketch in unrivalled
                    forms[sketch] = form_of(sketch, holder, learner, alone=alone)
        return forms

    forms = learn(lesson)
    users = {
        file: [forms[sketch] for sketch in sketches if sketch in forms]
        for file, (_, sketches) in owners.items()
    }
    definitions = Definitions(users, common, values=values)
    schemas = {s: definitions.schema(form, MANIFEST) for s, form in forms.items()}

    def entries(sketches: Sequence[Sketch]) -> Object:
        return {
            sketch.name: outcome_entry(sketch, schemas.get(sketch, {}), values=values)
            for sketch in sketches
        }

    commands = {name: _framing_entry(plan) for name, plan in plans.items()}
    for name, plan in plans.items():
        if plan.sketches:
            commands[name]["outcomes"] = entries(plan.sketches)
    return Draft(entries(shared), commands, definitions.files())


def form_of(sketch: Sketch, holder: str, learner: Learner, *, alone: bool) -> Form:
    if sketch.kind is None:
        return learner.form(sketch.values, holder, holder)
    if sketch.twin and sketch.twin.kind:
        kind = sketch.kind.joined(sketch.twin.kind)
        return Form(node=learner.record(kind, holder, f"{holder} report", alone=False))
    kind = Kind(sketch.kind.objects, sketch.kind.tags | sketch.verdict)
    return Form(node=learner.record(kind, holder, sketch.name, alone=alone))


def outcome_entry(sketch: Sketch, schema: Object, *, values: bool) -> Object:
    entry: Object = {"final": True} if sketch.final else {}
    if sketch.exit != "any":
        entry["exit"] = exit_entry(sketch.exit)
    if sketch.stdout != "json":
        return entry | {"stdout": sketch.stdout}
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


def _framing_entry(plan: CommandSketch) -> Object:
    if plan.framing == "document":
        return {}
    keys = {key for s in plan.sketches if s.kind for key in s.kind.tags}
    return {"framing": "ndjson"} | ({"open": {"by": keys.pop()}} if keys else {})


def _take_shared(plans: Mapping[str, CommandSketch]) -> tuple[list[Sketch], set[str]]:
    """Move out of the commands the one failure that most of them have in common."""
    groups: dict[object, list[tuple[str, Sketch]]] = {}
    for command, plan in plans.items():
        own = plan.sketches if plan.framing == "document" else []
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
        plans[command].sketches.remove(sketch)
    sketches = [sketch for _, sketch in members]
    objects = [value for sketch in sketches for value in sketch.values]
    exits = {code for sketch in sketches for code in sketch.exits}
    failure = Sketch(objects, exits, Kind(objects), verdict=sketches[0].verdict)
    return [failure], {command for command, _ in members}


def _suits(failure: Sketch, plan: CommandSketch) -> bool:
    """Whether a command can have the shared failure, and still read its own runs."""
    by_exit = plan.framing == "document"
    return not any(
        (sketch.stdout == "text" and bool(sketch.values))
        or (sketch.kind is None and dict in map(type, sketch.values))
        or takes(sketch, failure, by_exit)
        for sketch in plan.sketches
    )
