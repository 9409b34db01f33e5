"""Gives a loss its path, and the line of the contract where the edit was made."""

from __future__ import annotations

from envelopegen.contract.model.shapes import Record, Shape
from envelopegen.diff.gaps import Gap, Loss, between
from envelopegen.diff.walk import Pair, Walk, key_step
from envelopegen.findings import Place, Steps
from envelopegen.runtime.shapes import leaves


class Locator:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._parts: dict[Shape, dict[tuple[str, Steps], Place]] = {}

    def uses(self, pair: Pair, loss: Loss) -> list[Pair]:
        """Each place where the loss is a finding of its own."""
        return self._walk.uses(pair) if loss.key is None else [pair]

    def gap(self, loss: Loss, use: Pair, route: Pair) -> Gap:
        """`route` is the way to `use` that the path shows."""
        edit, read_at, written_at = loss.edit, loss.read_at, loss.written_at
        if loss.key is None and (keys := use.repointed):
            edit, (read_at, written_at) = (edit, between("use", *keys)), keys
        else:
            for writer in leaves(use.writer):
                if writer.place == loss.written_at:
                    written_at = self._part_of(writer, read_at)
        last = "" if loss.key is None else key_step(loss.key).shown
        path, subject = route.located(last)
        return Gap(
            rule=loss.rule,
            edit=edit,
            path=path,
            subject=subject,
            read_at=read_at,
            written_at=written_at,
            read=loss.read,
            written=loss.written,
            commands=self._walk.commands_of(use),
            hint=loss.hint,
        )

    def _part_of(self, shape: Shape, gone: Place) -> Place:
        """The place of the `allOf` part of a record that used to hold `gone`."""
        if shape not in self._parts:
            fields = shape.fields.values() if isinstance(shape, Record) else ()
            self._parts[shape] = {
                (file.path.name, steps[:-2]): Place(file, steps[:-2])
                for file, steps in (field.place for field in fields)
                if steps[-2:-1] == ("properties",)
            }
        for length in range(len(gone.steps), -1, -1):
            key = gone.file.path.name, gone.steps[:length]
            if key in self._parts[shape]:
                return self._parts[shape][key]
        return shape.place
