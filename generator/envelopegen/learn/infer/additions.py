"""Adds to a contract what new runs show, as small edits to the maintainer's files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.contract.fitting.judge import accepts
from envelopegen.contract.fitting.outcomes import table_of
from envelopegen.contract.lower.channels import arranged
from envelopegen.contract.model.contract import Channel, Command, Framing, Outcome
from envelopegen.findings import Finding
from envelopegen.learn.edits import Editor
from envelopegen.learn.infer.command_lines import with_command_lines
from envelopegen.learn.infer.draft import (
    CommandSketch,
    draft_commands,
    exit_entry,
    form_of,
    outcome_entry,
    sketch_command,
)
from envelopegen.learn.infer.endings import list_new_exits, take_back_finals
from envelopegen.learn.infer.kinds import Kind
from envelopegen.learn.infer.layouts import Layout, layouts_of
from envelopegen.learn.infer.matching import Matcher
from envelopegen.learn.infer.objects import Object
from envelopegen.learn.infer.outcomes import Sketch, sketch_outcomes
from envelopegen.learn.infer.printed import Printed, printed_by_layout
from envelopegen.learn.infer.proposal import Proposal
from envelopegen.learn.infer.reuse import Reuse
from envelopegen.learn.infer.runs import RunFile, kept
from envelopegen.learn.infer.widening import widened
from envelopegen.learn.unsaved import UnsavedContract
from envelopegen.learn.yaml_writer import to_yaml
from envelopegen.runs.verify.inspection import Difference, Inspector
from envelopegen.runtime import allows, spell
from envelopegen.runtime.shapes import keys_only_required


class Options(NamedTuple):
    framing: Framing | None = None
    values: bool = False
    """Whether to copy examples and sets of strings."""


def additions(
    unsaved: UnsavedContract,
    runs: Sequence[RunFile],
    options: Options,
    findings: list[Finding],
    *,
    loosen_first: bool,
) -> dict[Path, str]:
    """The new text of each file that changes.

    With `loosen_first`, a channel whose outcomes are loosened gets no new one yet, since
    they may then take its values.
    """
    found = _Additions(unsaved, findings, options.values, loosen_first)
    groups: dict[Command | str, list[RunFile]] = {}
    for run in runs:
        known = unsaved.contract.command(run.command)
        groups.setdefault(known or run.command, []).append(run)
    for command, some in groups.items():
        if isinstance(command, str):
            found.add_command(command, some, options.framing)
        else:
            found.extend_command(command, some, options.framing)
    return found.files()


class _Additions:
    def __init__(
        self,
        unsaved: UnsavedContract,
        findings: list[Finding],
        values: bool,
        loosen_first: bool,
    ) -> None:
        self.contract = unsaved.contract
        self.loosen_first = loosen_first
        self.proposal = Proposal(unsaved, findings)
        self.findings = findings
        self.values = values
        self.inspector = Inspector(learning=True)
        self.differences: list[Difference] = []
        self.sketched_commands: dict[str, CommandSketch] = {}
        self.exits: dict[Outcome, set[int]] = {}

    def add_command(
        self, name: str, runs: list[RunFile], framing: Framing | None
    ) -> None:
        shared = self.contract.shared
        own, *_ = arranged(name, self.contract.place, shared, {}, {}, [])
        layouts = layouts_of(runs, framing)
        is_plain = layouts[0].channel == "stdout" and all(
            one.role != "aside" for one in layouts
        )
        new = [run for run in runs if not (is_plain and _reads(own, run))]
        sketched = sketch_command(new, layouts, self.findings)
        if sketched.every_sketch or len(new) < len(runs):
            sketched.settle_names(outcome.name for outcome in shared)
            self.sketched_commands[name] = sketched._replace(
                runs=kept(runs, self.findings)
            )

    def extend_command(
        self, command: Command, runs: list[RunFile], framing: Framing | None
    ) -> None:
        channels = widened(command, runs, framing, self.proposal)
        outputs = printed_by_layout(runs, [layout for _, layout in channels])
        for channel, layout in channels:
            if (
                layout.role == "aside"
                and command.channel(channel.name) in command.own.fallbacks
            ):
                # Its outcomes no longer account for a failure that prints nothing.
                silent = RunFile(runs[0].path, command.name, 1, "")
                outputs[0].append(Printed(silent, "", []))
        taken = [outcome.name for outcome in command.outcomes]
        for (channel, layout), some in zip(channels, outputs, strict=True):
            sketched = CommandSketch(layout, self._new_outcomes(channel, layout, some))
            sketched.settle_names(taken)
            taken += [sketch.name for sketch in sketched.sketches]
            alone = (
                layout.role == "fallback"
                and not channel.outcomes
                and len(sketched.sketches) == 1
            )
            for sketch in sketched.sketches:
                self._add_outcome(command, layout, sketch, alone)
        runs = kept(runs, self.findings)
        take_back_finals(command, runs, self.proposal)
        list_new_exits(command, runs, self.proposal)

    def _new_outcomes(
        self, channel: Channel, layout: Layout, outputs: list[Printed]
    ) -> list[Sketch]:
        """Extend the outcomes that are there, and sketch those that are not."""
        new, matcher = [], Matcher(channel)
        for output in outputs:
            if output.values:
                place = partial(self._place, matcher, channel, output)
                strange = [value for value in output.values if not place(value)]
                new += [output._replace(values=strange)] if strange else []
            elif not _reads(replace(channel, fallbacks=()), output.run):
                kind = "text" if output.problem else "empty"
                own = (outcome for outcome in channel.outcomes if not outcome.shared)
                same = [outcome for outcome in own if outcome.prints == kind]
                if same and not allows(same[0].exit, output.run.exit):
                    self._allow_exit(same[0], output.run.exit)
                else:
                    new.append(output)
        if self.loosen_first and matcher.loosens:
            new = [output for output in new if not output.values]
        sketches = sketch_outcomes(new, layout, self.findings)
        for sketch in sketches:  # a few of a stream's records cannot show how it ends
            sketch.final = False
        by = table_of(channel).by
        sketches = [tagged for sketch in sketches for tagged in _by_tag(sketch, by)]
        # Once an earlier `when` holds, readers try only outcomes that have one.
        for keys in filter(
            None, (keys_only_required(o.when) for o in channel.outcomes)
        ):
            for sketch in sketches:
                if sketch.kind and sketch.kind.required.issuperset(keys):
                    sketch.when = {"required": list(keys)}
        return sketches

    def _place(
        self, matcher: Matcher, channel: Channel, output: Printed, value: Any
    ) -> bool:
        exit = output.run.exit
        outcome = matcher.outcome_of(value, exit)
        if outcome and outcome.shape:
            fits = accepts(outcome.shape, value)
            self.differences += self.inspector.differences(outcome.shape, value, fits)
            is_last = value is output.values[-1]
            if (is_last and outcome.final) or not channel.ends:
                self._allow_exit(outcome, exit)
        return outcome is not None

    def _allow_exit(self, outcome: Outcome, exit: int | None) -> None:
        if exit is not None and not allows(outcome.exit, exit):
            self.exits.setdefault(outcome, set()).add(exit)

    def _add_outcome(
        self, command: Command, layout: Layout, sketch: Sketch, alone: bool
    ) -> None:
        def add(schema: Object) -> None:
            entry = outcome_entry(sketch, layout, schema, values=self.values)
            said = f"{spell(command.name)} gains the outcome {spell(sketch.name)}."
            at = command.place.at("outcomes", sketch.name)
            self.proposal.edit(at, Editor.add, entry, "new-outcome", said)

        if sketch.prints == "json":
            form = partial(form_of, sketch, command.name, alone=alone)
            self.proposal.schemas.append((command.place, form, add))
        else:
            add({})

    def files(self) -> dict[Path, str]:
        self.proposal.allow(self.differences)
        for outcome, codes in self.exits.items():
            old = outcome.exit
            wider = tuple(sorted({*old, *codes})) if isinstance(old, tuple) else None
            listed = ", ".join(map(str, sorted(codes)))
            said = f"{spell(outcome.name)} may exit {listed}."
            at, exit = outcome.place.at("exit"), exit_entry(wider or "any")
            self.proposal.edit(at, Editor.replace, exit, "new-exit", said)
        unsaved, reuse = self.proposal.unsaved, Reuse(self.contract)
        folder, taken = unsaved.folder, unsaved.stems()
        drafted = draft_commands(
            self.sketched_commands, [], taken, values=self.values, reuse=reuse
        )
        documents = drafted.files
        for name, entry in drafted.commands.items():
            at = self.contract.place.at("commands", name)
            said = f"{spell(name)} is a new command."
            entry = with_command_lines(
                entry, name, self.sketched_commands[name], self.contract.program
            )
            self.proposal.edit(at, Editor.add, entry, "new-command", said)
        taken |= {Path(file).stem for file in documents}
        files = {folder / name: to_yaml(value) for name, value in documents.items()}
        return files | self.proposal.files(taken, reuse, values=self.values)


def _reads(channel: Channel, run: RunFile) -> bool:
    return run.refusal(channel) is None


def _by_tag(sketch: Sketch, key: str | None) -> list[Sketch]:
    """Give new outcomes the tag that the command's others have."""
    if not (key and sketch.kind):
        return [sketch]
    if any(type(value.get(key)) is not str for value in sketch.values):
        return [sketch]
    groups: dict[str, list[Object]] = {}
    for value in sketch.values:
        groups.setdefault(value[key], []).append(value)
    return [
        replace(sketch, values=group, kind=Kind(group, {key: tag}), twin=None)
        for tag, group in groups.items()
    ]
