"""A contract: its commands, their outcomes, and the scenarios that show them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from envelopegen.contract.model.releases import Release
from envelopegen.contract.model.shapes import About, Example, Invariant, Shape
from envelopegen.contract.read.schema import Schema
from envelopegen.findings import Finding, Place
from envelopegen.runtime import Channel, Exit, OutputFile, Run

Framing = Literal["document", "ndjson", "concatenated"]
Role = Literal["own", "fallback", "aside"]
Prints = Literal["json", "empty", "text"]


class Recipe(NamedTuple):
    description: str
    shell: str


class Waiver(NamedTuple):
    rule: str
    path: str
    reason: str
    place: Place


class Group(NamedTuple):
    name: str
    about: About


class RunExample(NamedTuple):
    """A whole run, shown on a command's page."""

    description: str
    command_line: str
    exit: int
    printed: Mapping[Channel, str]
    place: Place


class Step(NamedTuple):
    """An earlier run of the program, which sets a scenario up."""

    args: tuple[str, ...]
    env: Mapping[str, str]
    save: Mapping[str, str]
    """For each name, the JMESPath of a value in the step's output."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    name: str
    place: Place
    description: str
    args: tuple[str, ...]
    files: Mapping[str, bytes]
    copy: tuple[Path, ...]
    """Folders inside the contract's, whose contents start the run's folder."""
    inputs: tuple[str, ...]
    """Paths of the project, which the run's folder gets copies of."""
    env: Mapping[str, str]
    """The contract's variables, then the scenario's."""
    stdin: str
    setup: tuple[Step, ...]
    timeout: float
    stop_after: int | None
    outcome: str | None
    exit: int | None
    violates: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """One thing that a command can print. Commands that share it hold the same object."""

    name: str
    place: Place
    about: About
    channel: Channel | None = None
    """None for the channel of whichever command has it."""
    prose: bool = False
    prints: Prints = "json"
    shape: Shape | None = None
    """Nothing unless `prints` is "json"."""
    when: Shape | None = None
    exit: Exit = "any"
    exit_key: tuple[str, ...] = ()
    final: bool = False
    """Always true of a shared outcome."""
    shared: bool = False
    invariants: tuple[Invariant, ...] = ()
    examples: tuple[Example, ...] = ()
    schema: Schema | None = None
    """The source of `shape`, for targets that publish it. Nothing is decided from it."""
    when_schema: Schema | None = None

    @property
    def stdout(self) -> Prints:
        """The name of `prints` in users' templates."""
        return self.prints


@dataclass(frozen=True, eq=False, kw_only=True)
class Command:
    """A command, and what it prints on its own channel.

    Each other channel that it uses is a `Command` too, in `fallbacks` or `asides`. It has
    the same name, and only that channel's framing and outcomes.
    """

    name: str
    slug: str
    """The stem of its files: safe on any disk, and unique even on a case-blind one."""
    place: Place
    about: About
    outcomes: tuple[Outcome, ...]
    """Those on `channel`: its own, then the shared ones."""
    usage: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    group: str | None = None
    like: str | None = None
    channel: Channel = "stdout"
    file: OutputFile | None = None
    """Which file the channel "file" is."""
    framing: Framing = "document"
    prose: bool = False
    fallbacks: tuple[Command, ...] = ()
    """Channels with outcomes that come in place of a result, such as errors on stderr."""
    asides: tuple[Command, ...] = ()
    """Channels that hold JSON at the same time, such as a log on stderr."""
    role: Role = "own"
    open_by: str | None = None
    unknown: Outcome | None = None
    """How a record is read when its `open_by` key has an unlisted value."""
    exit_codes: Mapping[int, str]
    """Only the meanings that are particular to this command."""
    known_exits: tuple[int, ...] | None = None
    """If there are any, `verify` reports a status that the contract names nowhere."""
    invariants: tuple[Invariant, ...] = ()
    """Over the list of a stream's records."""
    examples: tuple[RunExample, ...] = ()
    recipes: tuple[Recipe, ...] = ()
    unstable: bool = False
    program: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    """The fixed words after `program`, for generated runners. A scenario has its own."""
    env: Mapping[str, str] = field(default_factory=dict)
    """The variables that generated runners set."""
    scenarios: tuple[Scenario, ...] = ()
    definitions: tuple[Shape, ...] = ()
    """A bare schema's `$defs`, which get classes even if nothing refers to them."""
    definition_places: tuple[Place, ...] = ()
    """Where each is written. One that only refers to another has that one's shape."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    @property
    def is_stream(self) -> bool:
        return self.framing != "document"

    @property
    def location(self) -> str:
        """Its channel in words, such as "on stderr"."""
        return f"in {self.file}" if self.channel == "file" else f"on {self.channel}"

    @property
    def is_aside(self) -> bool:
        return self.role == "aside"

    @property
    def parts(self) -> tuple[Command, ...]:
        """The command on each channel that it uses."""
        return self, *self.fallbacks, *self.asides

    def part(self, channel: Channel | None) -> Command | None:
        return next((part for part in self.parts if part.channel == channel), None)

    def part_of(self, outcome: Outcome) -> Command:
        return next(part for part in self.parts if outcome in part.every_outcome)

    def schema_file(self, part: Command) -> str:
        """The name of the JSON Schema that is published for one of its parts."""
        return (
            f"{self.slug}.json" if part is self else f"{self.slug}.{part.channel}.json"
        )

    def run_of(
        self, printed: Mapping[Channel, Any], exit: int | None, file_name: str = ""
    ) -> Run:
        """A run of the command that prints this, and nothing on its other channels."""
        name = file_name or str(self.file or "")
        files = {name: printed["file"]} if "file" in printed else {}
        run = Run(printed.get("stdout", ""), exit, printed.get("stderr", ""), files)
        run.file_name = name
        return run

    @property
    def all_outcomes(self) -> tuple[Outcome, ...]:
        """The listed outcomes on all channels."""
        return tuple(outcome for part in self.parts for outcome in part.outcomes)

    @property
    def gives_prose(self) -> bool:
        """Whether lines of prose may come with its own outcomes or a fallback's."""
        return any(part.prose for part in (self, *self.fallbacks))

    @property
    def every_outcome(self) -> tuple[Outcome, ...]:
        """The outcomes on `channel`, and `unknown` if the stream is open."""
        return (*self.outcomes, self.unknown) if self.unknown else self.outcomes

    def goes_on_after(self, outcome: Outcome) -> bool:
        """Whether an outcome is a record of a stream that other records may follow."""
        return self.is_stream and bool(outcome.shape) and not outcome.final

    @property
    def ends(self) -> bool:
        """Whether a stream without a final record is cut off."""
        return any(o.final and not o.shared and o.shape for o in self.outcomes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Contract:
    name: str
    slug: str
    """The stem of its outputs, a Python identifier: the package is `<slug>_output`."""
    source: Path
    """Its folder, or the file of a bare schema."""
    place: Place
    about: About
    """`about.title` is never empty."""
    commands: tuple[Command, ...]
    bare: bool = False
    version: str | None = None
    program: tuple[str, ...] = ()
    """That of the commands which name no other."""
    compatibility: str = ""
    checked_against: str | bool | None = None
    languages: tuple[str, ...] = ("en",)
    in_progress: tuple[str, ...] = ()
    exit_codes: Mapping[int, str]
    shared: tuple[Outcome, ...] = ()
    groups: tuple[Group, ...] = ()
    recipes: tuple[Recipe, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    releases: tuple[Release, ...] = ()
    """The newest comes first."""
    files: tuple[Path, ...] = ()
    """Its contract.yaml and schemas."""
    warnings: tuple[Finding, ...] = ()
    """Likely mistakes, which `generate` prints and `check` fails on."""

    @property
    def all_outcomes(self) -> list[Outcome]:
        """The listed outcomes of all commands, each once."""
        return list(dict.fromkeys(o for c in self.commands for o in c.all_outcomes))

    @property
    def outcome_shapes(self) -> list[Shape]:
        return [outcome.shape for outcome in self.all_outcomes if outcome.shape]

    def documented_exits(self, command: Command) -> set[int]:
        return {*self.exit_codes, *command.exit_codes, *(command.known_exits or ())}

    def named_exits(self, command: Command) -> set[int]:
        """The documented statuses, and those that an outcome lists."""
        listed = (o.exit for o in command.all_outcomes if isinstance(o.exit, tuple))
        return self.documented_exits(command).union(*listed)

    def command(self, name: str) -> Command | None:
        """Find a command by its name or an alias."""
        return next((c for c in self.commands if name in c.names), None)
