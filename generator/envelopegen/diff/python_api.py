"""Which names of the generated Python package a change takes away."""

from __future__ import annotations

from collections.abc import Iterator

from envelopegen.diff.commands import Paired
from envelopegen.diff.gaps import Gap, Loss
from envelopegen.diff.placing import Placing
from envelopegen.diff.routes import Walk
from envelopegen.model.contract import Command, Contract
from envelopegen.model.python_names import (
    attribute_names,
    class_name,
    outcome_names,
    package_name,
)
from envelopegen.model.shapes import Record
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.plan import Plan


def renames(old: Contract, new: Contract, pairs: Paired, walk: Walk) -> Iterator[Gap]:
    """`walk` pairs the old contract's shapes with the new one's."""
    plans = Plan(old), Plan(new)
    placing = Placing(walk)
    yield from _modules(old, new, pairs)

    def survives(was: str, now: set[str]) -> bool:
        # Two bare schemas are compared as versions of one file, whatever they are called.
        stems = (class_name(old.name), class_name(new.name))
        return was in now or (old.bare and was.replace(*stems, 1) in now)

    told: set[Unit] = set()
    for pair in walk:
        reader, writers = pair.reader, pair.writers
        was = plans[0].names.get(reader)
        if pair.jointly:  # the others only check the value, and are not its class
            writers = tuple(w for w in writers if plans[1].names.get(w) == was)
        if isinstance(reader, Record) and reader in plans[0].classes:
            for writer in (w for w in writers if isinstance(w, Record)):
                losses = _attributes(reader, writer)
                yield from (placing.gap(loss, pair, pair) for loss in losses)
        now = [plans[1].names[w] for w in writers if w in plans[1].names]
        if was and now and not survives(was, set(now)):
            told.add(reader)
            path, subject = pair.located()
            yield Gap(
                rule="python-class-renamed",
                edit=("class", reader, *now),
                path=path,
                subject=subject,
                read_at=reader.place,
                written_at=pair.writer.place,
                read=f"`{was}`",
                written=" or ".join(f"`{name}`" for name in now),
                commands=walk.commands_of(pair),
            )
    for before_command, command in pairs:
        kept = _names(plans[1], command)
        for unit in plans[0].reached[before_command]:
            name = plans[0].names[unit]
            if unit not in told and not survives(name, kept):
                yield Gap(
                    rule="python-class-removed",
                    edit=("class", unit),
                    path=name if new.bare else f"{command.name}/{name}",
                    subject=f"`{name}`",
                    read_at=unit.place,
                    written_at=command.place,
                    read=f"`{name}`",
                    commands=[command.name],
                )


def _attributes(reader: Record, writer: Record) -> Iterator[Loss]:
    after = attribute_names(writer)
    for key, was in attribute_names(reader).items():
        if after.get(key, was) != was:
            places = reader.fields[key].place, writer.fields[key].place
            edit, words = ("attribute", places[0], key), (f"`{was}`", f"`{after[key]}`")
            yield Loss("python-attribute-renamed", edit, *places, *words, key=key)


def _names(plan: Plan, command: Command) -> set[str]:
    reached = (plan.names[unit] for unit in plan.reached[command])
    return {*reached, *outcome_names(command).values()}


def _modules(old: Contract, new: Contract, pairs: Paired) -> Iterator[Gap]:
    modules = [
        (package_name(old), package_name(new), old.place, new.place, new.commands)
    ]
    modules += [(a.slug, b.slug, a.place, b.place, (b,)) for a, b in pairs]
    for was, now, read_at, written_at, commands in modules:
        if was != now and not (old.bare or new.bare):
            yield Gap(
                rule="python-module-renamed",
                edit=("module", read_at),
                path=was,
                subject=f"`{was}`",
                read_at=read_at,
                written_at=written_at,
                read=f"`{was}`",
                written=f"`{now}`",
                commands=[command.name for command in commands],
            )
