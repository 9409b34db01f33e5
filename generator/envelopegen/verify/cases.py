"""A case is one scenario, capture or piped output, with all that was found in it."""

from __future__ import annotations

import io
import signal
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from envelopegen.findings import Finding, Place, shown, spot, suggestion
from envelopegen.model.contract import Command, Contract, Scenario
from envelopegen.read.captures import Capture
from envelopegen.runtime._errors import spell
from envelopegen.verify.breaches import Breach
from envelopegen.verify.checker import Checker, OnRead, Output, Verdict
from envelopegen.verify.running import Run

Kind = Literal["scenario", "capture", "output"]
_CRASH_SIGNS = ("empty-stdout", "not-json", "cut-off", "wrong-outcome", "wrong-exit")
"""Rules that stderr is likely to explain."""


class Subject(NamedTuple):
    contract: Contract
    command: str
    kind: Kind
    name: str

    def __str__(self) -> str:
        if self.kind == "scenario":
            return f"scenario {self.command}/{self.name}"
        return f"capture {self.name}" if self.kind == "capture" else self.name

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"contract": self.contract.name}

    def finding(self, rule: str, message: str, place: Place) -> Finding:
        details = {"case": self.to_json()}
        return Finding(rule, f"{self}: {message}", place, details=details)


class Case(NamedTuple):
    subject: Subject
    findings: list[Finding]
    verdict: Verdict | None = None
    """Nothing if there was no output to judge."""
    seconds: float = 0

    @property
    def status(self) -> Literal["passed", "failed", "known-fault"]:
        if any(finding.severity == "error" for finding in self.findings):
            return "failed"
        return "known-fault" if self.findings else "passed"

    def to_json(self) -> dict[str, Any]:
        outcome = self.verdict and self.verdict.outcome
        return self.subject.to_json() | {
            "status": self.status,
            "outcome": outcome.name if outcome else None,
        }


class Wanted(NamedTuple):
    """What one run must give, on top of what the contract allows."""

    place: Place
    outcome: str | None = None
    exit: int | None = None
    violates: str | None = None

    @classmethod
    def of(cls, scenario: Scenario) -> Wanted:
        return cls(scenario.place, scenario.outcome, scenario.exit, scenario.violates)


def as_bytes(stdout: str) -> bytes:
    """In a capture, a byte that is not UTF-8 stands as a lone surrogate."""
    try:
        return stdout.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return stdout.encode(errors="surrogatepass")


def no_such_command(contract: Contract, name: str) -> str:
    names = [n for known in contract.commands for n in (known.name, *known.aliases)]
    return f"{contract.name} has no command {spell(name)}.{suggestion(name, names)}"


def judge(
    checker: Checker,
    subject: Subject,
    command: Command,
    output: Output,
    wanted: Wanted,
    on_read: OnRead | None = None,
) -> Case:
    started = time.monotonic()
    verdict = checker.check(command, output, on_read)
    verdict.breaches.add(_unmet(wanted, verdict, output))
    findings = verdict.breaches.findings(str(subject), {"case": subject.to_json()})
    if wanted.violates is not None and findings:
        findings = [
            replace(f, severity="note", message=f"{f.message} Known: {wanted.violates}")
            for f in findings
        ]
    elif wanted.violates is not None:
        message = (
            f'It keeps the contract, though "violates" says: {wanted.violates} If the '
            'program was mended, remove "violates". If not, the contract has grown too loose.'
        )
        place = wanted.place.at("violates")
        findings = [subject.finding("fault-not-caught", message, place)]
    return Case(subject, findings, verdict, time.monotonic() - started)


def _unmet(wanted: Wanted, verdict: Verdict, output: Output) -> list[Breach]:
    found = []
    name = verdict.outcome and verdict.outcome.name
    if verdict.readable and wanted.outcome not in (None, name):
        expected = f"the outcome {spell(wanted.outcome)}"
        actual, place = spell(name) if name else "no record", wanted.place.at("outcome")
        found.append(Breach("wrong-outcome", expected, actual, place))
    said = any(b.rule == "wrong-exit" for b in verdict.breaches.first.values())
    if wanted.exit not in (None, output.exit) and not (output.stopped or said):
        expected, place = f"exit status {wanted.exit}", wanted.place.at("exit")
        found.append(Breach("wrong-exit", expected, str(output.exit), place))
    return found


def judge_run(checker: Checker, run: Run, on_read: OnRead | None = None) -> Case:
    contract, command, scenario, _ = run.trial
    subject = Subject(contract, command.name, "scenario", scenario.name)
    if run.failure:
        failed = subject.finding(run.failure.rule, str(run.failure), scenario.place)
        return Case(subject, [failed], seconds=run.seconds)
    output = Output(run.stdout, run.exit, stopped=run.exit is None)
    case = judge(checker, subject, command, output, Wanted.of(scenario), on_read)
    findings = explained(case.findings, run.exit, run.last_words)
    return case._replace(findings=findings, seconds=run.seconds + case.seconds)


def explained(
    findings: list[Finding], exit: int | None, last_words: str
) -> list[Finding]:
    """Add how the program ended to the first finding that may come of a crash."""
    for index, finding in enumerate(findings):
        if finding.severity == "error" and finding.rule in _CRASH_SIGNS:
            ending = _ending(exit, is_said=finding.rule == "wrong-exit")
            told = replace(finding, message=finding.message + ending + last_words)
            return [*findings[:index], told, *findings[index + 1 :]]
    return findings


def _ending(exit: int | None, is_said: bool) -> str:
    with suppress(ValueError):
        return f" It was killed by {signal.Signals(-(exit or 0)).name}."
    return "" if exit is None or is_said else f" It exited {exit}."


def output_of(capture: Capture) -> Output:
    stopped = type(capture.keys.get("stopped_after")) is int
    return Output(io.BytesIO(as_bytes(capture.stdout)), capture.exit, stopped)


def judge_capture(
    checker: Checker, capture: Capture, on_read: OnRead | None = None
) -> Case:
    contract = checker.contract
    command = contract.command(capture.command)
    name = command.name if command else capture.command
    subject = Subject(contract, name, "capture", shown(capture.path))
    if command is None:
        message, place = no_such_command(contract, name), contract.place.at("commands")
        return Case(subject, [subject.finding("undocumented-command", message, place)])
    wanted = Wanted(spot(capture.path), violates=capture.violates)
    for scenario in command.scenarios if "scenario" in capture.keys else ():
        if scenario.name == capture.keys["scenario"] and capture.violates is None:
            wanted = Wanted.of(scenario)
    return judge(checker, subject, command, output_of(capture), wanted, on_read)
