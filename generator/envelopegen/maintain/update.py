"""`update`: records the tool again, learns what is new, generates, and gives `diff`'s verdict."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from envelopegen.adopt.infer.additions import Options
from envelopegen.adopt.infer.learning import faults_by_run, learn_runs, stored_captures
from envelopegen.adopt.infer.runs import Run, alive
from envelopegen.adopt.infer.varying import mark_what_differs
from envelopegen.adopt.unsaved import Edits, UnsavedContract
from envelopegen.diff.comparison import Comparison
from envelopegen.diff.history import contract_at
from envelopegen.diff.report import result_of
from envelopegen.findings import Finding, Result, bad_input, counted, shown, spot
from envelopegen.generation import outputs_of, refuse_edited, write_outputs
from envelopegen.maintain.baseline import (
    baseline_file,
    ref_of_last_release,
    stored_baseline,
)
from envelopegen.maintain.expectations import follow_new_endings, sign_of_failure
from envelopegen.maintain.running import Request, rerun, run_scenarios
from envelopegen.maintain.unseen import no_longer_shown
from envelopegen.maintain.verdict import called_for, changes_since, in_numbers
from envelopegen.model.contract import Command, Contract, Scenario
from envelopegen.output.write import write_files
from envelopegen.read.captures import Capture
from envelopegen.record import replacements
from envelopegen.record.recorded_runs import RecordedRun, capture_name
from envelopegen.record.saving import PendingCaptures
from envelopegen.run.scenarios import ReadyScenario, full_name
from envelopegen.settings import Settings
from envelopegen.sources import load_contracts, project_settings
from envelopegen.verify import selection
from envelopegen.verify.checker import Checker


def update(request: Request) -> Result:
    settings = project_settings(request.sources)
    contracts = load_contracts(request.sources, settings)
    chosen = selection.choose([c for c in contracts if not c.bare], request.commands)
    trials = selection.trials(chosen, (), request.programs, settings.root)
    findings: list[Finding] = []
    updates = [
        _Update(
            contract,
            commands,
            [t for t in trials if t.contract is contract],
            request,
            settings,
            findings,
        )
        for contract, commands in chosen.items()
    ]
    _demand_something_to_run(updates, request)
    for each in updates:
        each.work_out()
    if not Result(findings).ok:
        errors = [finding for finding in findings if finding.severity == "error"]
        return Result(
            errors, "Nothing was written.", {"contracts": [], "written": [], "diff": ""}
        )
    return _finish(updates, contracts, request, settings, findings)


def _demand_something_to_run(updates: Sequence[_Update], request: Request) -> None:
    has_lines = any(each.lines for each in updates)
    if not any(each.trials for each in updates) and not (has_lines and request.rerun):
        advice = (
            "To run the command lines of the captures, in the project's folder, add --rerun."
            if has_lines
            else "Add some, or record a command line."
        )
        raise bad_input("nothing-to-record", f'No command has "scenarios". {advice}')


class _Update:
    """The update of one contract. Nothing is written here."""

    def __init__(
        self,
        contract: Contract,
        commands: Sequence[Command],
        trials: Sequence[ReadyScenario],
        request: Request,
        settings: Settings,
        findings: list[Finding],
    ) -> None:
        self.old, self.trials = contract, trials
        self._request, self._project, self._findings = request, settings.root, findings
        self.unsaved = UnsavedContract(contract.source, settings, contract)
        self._stored = {capture.path: capture for capture in stored_captures(contract)}
        covered = {capture_name(trial.command, trial.scenario) for trial in trials}
        self.lines = [
            c
            for c in self._stored.values()
            if c.argv
            and c.path.name not in covered
            and "scenario" not in c.keys
            and contract.command(c.command) in commands
        ]
        """The captures of command lines that no scenario runs."""
        self._outdated: set[Path] = set()
        self.pending = self._scrubbed([])

    def work_out(self) -> None:
        request, findings = self._request, self._findings
        by_trial = run_scenarios(self.trials, request, findings)
        runs = list(by_trial.values())
        if request.rerun:
            runs += rerun(self.old, self.lines, request, self._project, findings)
        fresh = self._scrubbed(runs, finds_json=True).newest
        self._refuse_accidents(
            runs, fresh, {run.path: t.scenario for t, run in by_trial.items()}
        )
        if not Result(findings).ok:
            return
        refused = faults_by_run(self.old, list(map(Run.of, fresh.values())))
        self._outdated = {
            run.path
            for run, _ in refused
            if run.capture and run.capture.violates is None
        }
        self._learn(fresh)
        if not Result(findings).ok:
            return
        self.pending = self._scrubbed(runs)
        if self._mark_varying(
            {t: run for t, run in by_trial.items() if run.path in self.pending.files}
        ):
            self.pending = self._scrubbed(runs)
        findings += self.pending.findings
        earlier = [self._stored[path] for path in fresh if path in self._stored]
        findings += no_longer_shown(
            self.unsaved.contract, earlier, list(self.pending.newest.values())
        )

    def _scrubbed(
        self, runs: Iterable[RecordedRun], *, finds_json: bool = False
    ) -> PendingCaptures:
        """The runs as captures of the contract as it now is."""
        pending = PendingCaptures(
            (),
            (),
            bool(self._request.mask_text),
            force=False,
            replaces=True,
            outdated=self._outdated,
        )
        checker = Checker(self.unsaved.contract)
        for run in runs:
            pending.add(
                run.to_save(
                    checker.contract.command(run.keys["command"]), finds_json=finds_json
                ),
                checker,
            )
        return pending

    def _refuse_accidents(
        self,
        runs: Iterable[RecordedRun],
        fresh: Mapping[Path, Capture],
        scenarios: Mapping[Path, Scenario],
    ) -> None:
        checker = Checker(self.old)
        for run in () if self._request.force else runs:
            scenario = scenarios.get(run.path)
            if sign := sign_of_failure(
                checker,
                fresh[run.path],
                self._stored.get(run.path),
                scenario,
                run.printed[1],
            ):
                subject = (
                    f"The scenario {run.keys['command']}/{scenario.name}"
                    if scenario
                    else "This command line"
                )
                message = f"{subject} seems to have failed. {sign}{run.last_words} If the tool now does that on purpose, add --force."
                self._findings.append(
                    Finding(
                        "run-failed",
                        message,
                        scenario.place if scenario else spot(run.path),
                    )
                )

    def _learn(self, fresh: Mapping[Path, Capture]) -> None:
        findings = self._findings
        others = (c for path, c in self._stored.items() if path not in fresh)
        runs, stored = (
            alive([Run.of(c) for c in some if c.violates is None], findings)
            for some in (fresh.values(), others)
        )
        findings += learn_runs(self.unsaved, runs, stored, Options(), findings)
        edits = Edits(self.unsaved, findings)
        follow_new_endings(edits, self.old, fresh.values(), force=self._request.force)
        edits.apply()

    def _mark_varying(self, changed: Mapping[ReadyScenario, RecordedRun]) -> bool:
        """A second run tells what varies from what the new release has changed."""
        again = run_scenarios(list(changed), self._request, self._findings)
        second = self._scrubbed(again.values()).newest
        for trial, run in again.items():
            if run.exit != changed[trial].exit:
                message = f"The scenario {full_name(trial.command, trial.scenario)} exited {changed[trial].exit}, and {run.exit} when it was repeated.{run.last_words}"
                self._findings.append(
                    Finding("run-failed", message, trial.scenario.place)
                )
        edits = Edits(self.unsaved, self._findings)
        mark_what_differs(
            edits, ((self.pending.newest[path], second[path]) for path in second)
        )
        return edits.apply()


def _finish(
    updates: Sequence[_Update],
    contracts: Sequence[Contract],
    request: Request,
    settings: Settings,
    findings: list[Finding],
) -> Result:
    files: dict[Path, str] = {}
    comparisons: list[Comparison] = []
    lines: list[str] = []
    for each in updates:
        old = stored_baseline(each.old)
        if not old and (ref := ref_of_last_release(each.old)):
            old = contract_at(ref, each.old, settings)
        if (
            not old and each.unsaved.files
        ):  # or `release` could not tell what has changed
            files |= baseline_file(each.old, settings)
        comparisons.append(changes_since(old or each.old, each.unsaved.contract))
        files |= each.pending.files | each.unsaved.files
        lines += replacements.as_lines(each.pending.scrubbed)
    updated = {each.old: each.unsaved.contract for each in updates}
    outputs = outputs_of(
        [updated.get(c, c) for c in contracts], settings, are_all=not request.sources
    )
    refuse_edited(outputs)
    changes = "".join(each.unsaved.diff() for each in updates)
    captures = counted(sum(len(each.pending.files) for each in updates), "capture")
    edited = counted(sum(len(each.unsaved.files) for each in updates), "file")
    written = []
    if request.dry_run:
        lines.append(
            f"{changes}Nothing was written. It would save {captures}, and edit {edited} of the contract."
        )
    else:
        write_files(files)
        generated = write_outputs(outputs)
        findings += generated.findings
        written = [*map(shown, files), *generated.data["written"]]
        lines += [
            f"Saved {captures}, and edited {edited} of the contract.",
            generated.summary,
        ]
    if (left := sum(len(each.lines) for each in updates)) and not request.rerun:
        lines.append(
            f"{counted(left, 'stored command line')} with no scenario did not run. To run them in the project's folder, add --rerun."
        )
    verdict = result_of(comparisons)
    # The verdict names each addition again.
    findings = [f for f in findings if not f.rule.startswith(("new-", "now-"))]
    entries = [
        entry | {"calls_for": called_for(c)}
        for entry, c in zip(verdict.data["contracts"], comparisons, strict=True)
    ]
    lines += (
        _verdict_line(c, each.old, len(contracts) > 1)
        for c, each in zip(comparisons, updates, strict=True)
    )
    return Result(
        [*findings, *verdict.findings],
        "\n".join(lines),
        {"contracts": entries, "written": written, "diff": changes},
    )


def _verdict_line(
    comparison: Comparison, contract: Contract, needs_source: bool
) -> str:
    line = f"{comparison.name}: {in_numbers(comparison)}."
    if not comparison.changes:
        return line
    version = called_for(comparison)
    words = [
        "envelopegen",
        "release",
        version or "VERSION",
        *([shown(contract.source)] if needs_source else []),
    ]
    calls_for = f" That calls for version {version}." if version else ""
    return f"{line}{calls_for} When it ships: {shlex.join(words)}"
