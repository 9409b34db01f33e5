"""Makes up finished runs of a command, for tests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from ._errors import ChannelName, ContractError, attempt, spell
from ._json import ABSENT, Records, dumps, in_order, loads
from ._outcomes import Outcome
from ._tools import Tool
from .calling import Finished
from .printing import Printable, Printer, outcomes_of, print_run

_TEXT = "Some text.\n"


class Example(NamedTuple):
    """A value of an outcome."""

    json: str
    keys: Sequence[str] = ()
    """Those that the outcome knows."""
    attributes: Mapping[str, str] = {}
    """The key of each attribute that has another name."""


def process(
    tool: Tool[Any, Any], print_all: Callable[[Printer], int], exit_code: int | None
) -> Finished[str]:
    """The finished process of a run, checked as a whole."""
    printed: dict[ChannelName, str] = {}

    def write(channel: ChannelName, text: str) -> None:
        printed[channel] = printed.get(channel, "") + text

    status = print_all(Printer(tool, write, exit_code, None))
    argv = [*(tool.program or [tool.name]), *tool.args]
    finished = Finished(
        argv, status, printed.get("stdout", ""), printed.get("stderr", "")
    )
    if tool.file and "file" in printed:
        name = tool.file.name_in(argv)
        if not name:
            name = "output.json"
            finished.args = [*argv, tool.file.options[0], name]
        finished.files = {name: printed["file"]}
    tool.parse(finished)
    return finished


def of_models(
    tool: Tool[Any, Any], outcomes: Iterable[Any], exit_code: int | None
) -> Finished[str]:
    values = Records(value for given in outcomes for value in in_order(given))
    return process(tool, lambda printer: print_run(printer, tool, values), exit_code)


def of_example(
    tool: Tool[Any, Any],
    examples: Mapping[str, Example],
    name: str | None,
    changes: dict[str, Any],
) -> Finished[str]:
    """A run that shows one outcome, with as little else as the contract demands."""
    every = {}
    for reader in tool.every_reader:
        for outcome in outcomes_of(reader):
            data = _example(outcome.prints, examples.get(outcome.name))
            every[outcome.name] = Printable(reader, outcome, data)
    if name is None:
        name = _usual_outcome(list(every.values()), tool).name
    if name not in every:
        hint = _hint(name, every)
        raise ValueError(f"{spell(tool.name)} has no outcome {spell(name)}{hint}")
    example = examples.get(name, Example(""))
    is_key = "exit_code" in (*example.keys, *example.attributes)
    exit_code = None if is_key else changes.pop("exit_code", None)
    wanted = _changed(every[name], example, changes)
    others = [one for one in every.values() if one.data is not ABSENT]
    errors = []
    for printables in _runs_with(wanted, others, tool):
        try:
            return process(tool, partial(_print_all, printables), exit_code)
        except ContractError as error:
            errors.append(error)
    raise errors[0]


def _usual_outcome(every: Sequence[Printable], tool: Tool[Any, Any]) -> Outcome[Any]:
    """On the command's own channel: the record that ends a good run, or else the first."""
    own = [one for one in every if one.reader is tool.readers[0]]
    outcomes = [one.outcome for one in own or every]
    return next((o for o in outcomes if o.final and o.allows(0)), outcomes[0])


def _print_all(printables: Iterable[Printable], printer: Printer) -> int:
    for printable in printables:
        printer.print_as(printable)
    return printer.status()


def _example(prints: str, example: Example | None) -> Any:
    if prints != "json":
        return _TEXT if prints == "text" else ""
    return loads(example.json) if example and example.json else ABSENT


def _runs_with(
    wanted: Printable, others: Sequence[Printable], tool: Tool[Any, Any]
) -> Iterator[list[Printable]]:
    """The outcome alone, then with a document or a last record on each channel."""
    choices: list[list[Printable | None]] = []
    for reader in tool.readers:
        own = [o for o in others if o.reader in (reader, *reader.fallbacks)]
        endings = [
            o
            for o in own
            if o.outcome.final or not o.reader.is_stream or o.outcome.prints != "json"
        ]
        choices.append([None, *endings])
    for chosen in product(*choices):
        yield [wanted, *(printable for printable in chosen if printable)]


def _changed(
    printable: Printable, example: Example, changes: dict[str, Any]
) -> Printable:
    _, outcome, data, _ = printable
    whole = "value" if outcome.prints == "json" else "text"
    known = {key: key for key in example.keys} | dict(example.attributes)
    if whole in changes and whole not in known:
        data = loads(dumps([changes.pop(whole)]))[0]
    if data is ABSENT:
        raise ValueError(
            f"{spell(outcome.name)} has no example: add one to the contract, or pass value="
        )
    for name in changes:
        if not isinstance(data, dict) or (known and name not in known):
            hint = _hint(name, known or [whole])
            raise TypeError(f"{spell(outcome.name)} has no key {spell(name)}{hint}")
    if changes:
        data = data | {known.get(name, name): value for name, value in changes.items()}
        data = loads(
            dumps({k: value for k, value in data.items() if value is not ABSENT})
        )
    # As in the models, None stands for an absent key where null is not allowed.
    while isinstance(error := attempt(outcome.read, data), ContractError):
        key = error.path[0] if len(error.path) == 1 else None
        if not (changes and key in data and data[key] is None):
            error.command = printable.reader.name
            raise outcome.blame(error)
        del data[key]
    return printable._replace(data=data)


def _hint(name: str, names: Iterable[str]) -> str:
    names = list(names)
    return f": try {', '.join(get_close_matches(name, names) or names)}"
