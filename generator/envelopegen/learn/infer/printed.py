"""Reads what a run printed on one channel, in that channel's framing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from envelopegen.contract.fitting.outcomes import framing_of
from envelopegen.contract.read.captures import holds_data
from envelopegen.findings import Finding, place_at
from envelopegen.learn.infer.layouts import Layout, prints_key
from envelopegen.learn.infer.runs import RunFile
from envelopegen.runtime import (
    ChannelName,
    ContractError,
    ProseLine,
    fits,
    holds_json,
    is_blank,
    loads,
)
from envelopegen.runtime.framing import Concatenated, Unreadable, among_prose


class Printed(NamedTuple):
    run: RunFile
    text: str
    values: list[Any]
    problem: ContractError | None = None
    """Why the text is not JSON."""
    is_prose: bool = False
    """Whether it is only prose, on a channel that allows prose."""


def printed_by_layout(
    runs: Sequence[RunFile], layouts: Sequence[Layout]
) -> list[list[Printed]]:
    """For each layout, the outputs that its outcomes must account for."""
    own, *others = [[_printed(run, layout) for run in runs] for layout in layouts]
    answered = set()
    for layout, outputs in zip(layouts[1:], others, strict=True):
        if layout.role == "fallback":
            outputs[:] = [
                o for o in outputs if holds_json(o.text) or holds_data(o.text)
            ]
            answered |= {output.run.path for output in outputs}
        elif layout.is_stream and layout.channel != "file":
            outputs[:] = [o for o in outputs if o.text.strip() and not o.is_prose]
    return [[o for o in own if o.text.strip() or o.run.path not in answered], *others]


def _printed(run: RunFile, layout: Layout) -> Printed:
    text = layout.text(run)
    if is_blank(text):
        return Printed(run, text, [])
    if layout.prose and not holds_json(text):
        if hidden := _hidden_record(text):
            return Printed(run, text, [], hidden)
        return Printed(run, text, [], ContractError("it is only prose"), is_prose=True)
    try:
        if layout.is_stream:
            return Printed(run, text, _records(text, layout))
        if layout.prose:
            _, (value, _, _), _ = among_prose(text)
            return Printed(run, text, [value])
        return Printed(run, text, [loads(text)])
    except ContractError as error:
        if not (error.line or run.captured):
            error.line = getattr(error.__context__, "lineno", None)
        return Printed(run, text, [], _hidden_record(text) or error)


def _hidden_record(text: str) -> ContractError | None:
    """The error for data that is mixed with other text. Any object may be a record."""
    if not holds_data(text):
        return None
    framing = Concatenated(prose=True, may_be_record=lambda value: type(value) is dict)
    for value, _, line in framing.whole(text):
        if isinstance(value, Unreadable):
            value.error.line = line
            return value.error if value.error.kind == "mixed" else None
    return None


def _records(text: str, layout: Layout) -> list[Any]:
    framing = framing_of(layout.framing)(layout.prose)
    values = []
    for value, _, line in framing.whole(text):
        if isinstance(value, Unreadable):
            value.error.line = line
            raise value.error
        if not isinstance(value, ProseLine):
            values.append(value)
    return values


def not_json(output: Printed, channel: ChannelName, *, left_out: bool) -> Finding:
    assert output.problem
    run, line = output.run, output.problem.line
    key = prints_key(channel)
    consequence = "It is left out." if left_out else f'It counts as "{key}: text".'
    subject = {"stdout": "The output", "stderr": "Stderr", "file": "The file"}[channel]
    where = f" on line {line}" if line and run.captured else ""
    cause, advice = output.problem.problem, _advice(output.text)
    message = f"{subject} is not JSON{where}: {cause}. {advice}{consequence}"
    place = place_at(run.path, 1 if run.captured else line or 1)
    return Finding(
        "not-json",
        message,
        place,
        "error" if left_out else "warning",
        {"left_out": left_out},
    )


def _advice(text: str) -> str:
    if "\x1b[" in text:
        return "It holds colour codes: save it again with colour off. "
    if fits(loads, text):
        return "It is one value on several lines. For that, give --framing document. "
    return ""
