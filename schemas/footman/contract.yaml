format: 1
name: footman
version: 1
version_key: schema
checked_against: footman 0.52.1
program: [fm]
languages: [en, tr]
description: |
  footman runs Python functions as tasks. Put `--json` before the first task, and stdout is one
  JSON document, whether the tasks pass, fail or never start. What tasks print goes inside it.
compatibility: |
  `schema` rises only if a key changes its meaning. From footman 1.0 on, releases only add, so skip
  the keys that you do not know. This covers the JSON of `--dry-run`, but not its text.
notes:
  - "`--help` prints text even with `--json`; use `list` for the same facts as data. Help on an unknown name gives a `refusal`."
  - "`--where=TASK` prints a plain `file:line` even with `--json`."
exit_codes:
  0: Success.
  1: A task or hook raised an exception, or a task failed with a code outside 1 to 255.
  64: footman rejected the command line, the configuration, the tasks file or a task's input.
  124: A task or step ran out of time.
  129: Stopped by SIGHUP.
  130: Interrupted by Ctrl-C.
  143: Stopped by SIGTERM, or by Ctrl-Break on Windows.

outcomes:
  refusal:
    description: footman declined to start, or a signal stopped it. Stderr has the same message.
    exit: [64, 129, 130, 143]
    exit_key: error.code
    schema: {$ref: "common.yaml#/$defs/Refusal"}

scenarios:
  bad-argument:
    description: A bad argument still gives one JSON document.
    # A flag takes no value. An unknown option would not do, as --describe and --version ignore it.
    args: [--no-uv, --quiet=yes]
    outcome: refusal
    exit: 64

commands:
  run:
    args: [--json]
    usage:
      - fm --json TASK [ARG...] [TASK [ARG...]]...
      - fm --json --dry-run TASK [ARG...]
    description: Runs tasks, and reports each task and each of its steps.
    outcomes:
      run_report:
        description: The tasks were attempted. The exit status is 0, or the `code` of the first task that failed of its own accord.
        when: {required: [total_ms]}
        schema: {$ref: "run.yaml#/$defs/RunReport"}
    notes:
      - Under `--dry-run`, task bodies still execute and only their steps are simulated. Such a step has an empty `audit`, a `duration_ms` of 0 and no `at_ms`.
      - A task annotated `Stdout[T]` has no claim on stdout under `--json`, and its value goes to `returned`. Naming two such tasks on one line gives a `refusal`.
      - |
        Without `--json`, the value of a `Stdout[T]` task is all of stdout, and other output moves to
        stderr. A string gains a newline, bytes stay raw, and anything else is JSON, encoded like
        `returned`: indented on a terminal, one line in a pipe. Text and JSON are UTF-8. Nothing is
        printed if the task fails, returns `None` or was not named on the command line. Such a task
        cannot be interactive.
      - Without `--json`, `Stdout[int]` prints its number, and a plain `int` return sets the exit code. Other tasks' return values are not printed.
      - A `Stdout[T]` task that another task calls just returns its value. In a test, read a return value from `Runner.invoke(...).results[n].returned`.
    warnings:
      - A `refusal` has no items, so a test that every item is `ok` passes on it. Test `error` first.
      - Exit status 64 can also come with a `run_report`, as when a task is unavailable or its stdin does not fit.
      - In 0.52.1, a direct write to file descriptor 1, such as one by a raw `subprocess` child, lands before the document and breaks it. Start programs with `run()`.
      - In 0.52.1, a returned float that is not finite is printed as a bare `NaN` or `Infinity`, which is not JSON.
      - In 0.52.1, the number from a `Stdout[int]` task is missing from the report.
    recipes:
      - description: Fail a CI job unless footman started and every task passed in the end.
        shell: |
          set -o pipefail
          fm --json test | jq -e '.error == null and all(.items[] | select(.task and .state != "retried"); .ok)'
      - description: Read what one task returned.
        shell: |
          set -o pipefail
          fm --json bundle | jq '.items[]? | select(.task == "bundle") | .returned'
    scenarios:
      passed: {args: [--no-uv, --json, --jobs=1, publish], copy: [fixtures/runs], outcome: run_report, exit: 0}
      dry-run: {args: [--no-uv, --json, --dry-run, bundle], copy: [fixtures/runs], outcome: run_report, exit: 0}
      skipped: {args: [--no-uv, --json, --jobs=1, upload], copy: [fixtures/runs], outcome: run_report, exit: 3}
      crashed: {args: [--no-uv, --json, crash], copy: [fixtures/runs], outcome: run_report, exit: 1}
      retried: {args: [--no-uv, --json, flaky], copy: [fixtures/runs], outcome: run_report, exit: 0}
      timed-out: {args: [--no-uv, --json, overdue], copy: [fixtures/runs], outcome: run_report, exit: 124}
      cancelled: {args: [--no-uv, --json, --jobs=2, linger, abort], copy: [fixtures/runs], outcome: run_report, exit: 5}
      reviewed: {args: [--no-uv, --json, --jobs=1, --keep-going, vetoed, watched], copy: [fixtures/runs], outcome: run_report, exit: 4}
      lane-wait: {args: [--no-uv, --json, --jobs=3, hold, queue], copy: [fixtures/runs], outcome: run_report, exit: 0}
      profiled: {args: [--no-uv, --json, profiled], copy: [fixtures/runs], outcome: run_report, exit: 0}
      noted: {args: [--no-uv, --json, noted], copy: [fixtures/runs], outcome: run_report, exit: 1}
      bad-returns: {args: [--no-uv, --json, --jobs=1, opaque, mistyped], copy: [fixtures/runs], outcome: run_report, exit: 0}
      return-shapes: {args: [--no-uv, --json, inventory], copy: [fixtures/catalog], outcome: run_report, exit: 0}
      unavailable: {args: [--no-uv, --json, sign], copy: [fixtures/catalog], outcome: run_report, exit: 64}
      unknown-task: {args: [--no-uv, --json, bundel], copy: [fixtures/runs], outcome: refusal, exit: 64}
      hung-up: {args: [--no-uv, --json, stop, SIGHUP], copy: [fixtures/runs], outcome: refusal, exit: 129}
      interrupted: {args: [--no-uv, --json, interrupt], copy: [fixtures/runs], outcome: refusal, exit: 130}
      terminated: {args: [--no-uv, --json, stop, SIGTERM], copy: [fixtures/runs], outcome: refusal, exit: 143}
      raw-write:
        args: [--no-uv, --json, raw-write]
        copy: [fixtures/faults]
        violates: Text written to file descriptor 1 comes before the document.
      not-a-number:
        args: [--no-uv, --json, not-a-number]
        copy: [fixtures/faults]
        violates: A returned NaN is printed bare, which is not JSON.

  list:
    args: [--json, --list]
    usage: [fm --json --list, fm --json --tree, fm --json]
    description: Lists every task and group that can be reached from here, with their parameters.
    outcomes:
      catalog:
        description: The task tree. With no tasks file it holds only global tasks.
        exit: 0
        schema: {$ref: "list.yaml#/$defs/Catalog"}
    recipes:
      - description: Name the top-level tasks that are not hidden.
        shell: |
          set -o pipefail
          fm --json --list | jq -r '.tree.tasks // {} | to_entries[] | select(.value.hidden | not) | .key'
    scenarios:
      project: {args: [--no-uv, --json, --list], copy: [fixtures/catalog], outcome: catalog}
      shadowed: {args: [--no-uv, --json, --directory=nested, --list], copy: [fixtures/catalog], files: {.git/HEAD: ""}, outcome: catalog}
      no-tasks-file: {args: [--no-uv, --json, --list], outcome: catalog}
      broken-tasks-file: {args: [--no-uv, --json, --list], files: {tasks.py: "def (\n"}, outcome: refusal, exit: 64}

  describe:
    args: [--json, --describe]
    usage: [fm --json --describe, fm --json --describe=ADDRESS]
    description: |
      Prints what tasks accept and return, and runs none of them. An address selects one task, or
      all that lies under a group; there are no wildcards. A group's default task is `GROUP.default`.
    outcomes:
      task_contracts:
        description: The inputs and outputs of the selected tasks.
        exit: 0
        schema: {$ref: "describe.yaml#/$defs/TaskContracts"}
    notes:
      - The document is meant to be committed and compared. It leaves out availability and the values of completers, and footman's changelog lists any change to how schemas are rendered.
      - A successful call prints the same with or without `--json`.
    warnings:
      - In 0.52.1, an unknown address exits 64 with nothing on stdout, where a `refusal` is promised.
    recipes:
      - description: Fail when the tasks no longer match a committed snapshot.
        shell: fm --json --describe | diff tasks.snapshot.json -
    scenarios:
      everything: {args: [--no-uv, --json, --describe], copy: [fixtures/catalog], outcome: task_contracts}
      one-group: {args: [--no-uv, --json, --describe=site], copy: [fixtures/catalog], outcome: task_contracts}
      broken-tasks-file: {args: [--no-uv, --json, --describe], files: {tasks.py: "def (\n"}, outcome: refusal, exit: 64}
      unknown-address:
        args: [--no-uv, --json, --describe=missing]
        copy: [fixtures/catalog]
        exit: 64
        violates: The refusal has no envelope, and stdout is empty.

  version:
    args: [--json, --version]
    usage: fm --json --version
    description: Prints the runner's name and release.
    outcomes:
      version:
        description: The installed release.
        exit: 0
        schema: {$ref: "common.yaml#/$defs/Version"}
    scenarios:
      installed: {args: [--no-uv, --json, --version], outcome: version}
