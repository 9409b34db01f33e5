$defs:
  RunReport:
    type: object
    required: [schema, total_ms, items]
    properties:
      schema: {$ref: "common.yaml#/$defs/SchemaVersion"}
      total_ms: {$ref: "#/$defs/Milliseconds", description: Elapsed time of the whole run.}
      items:
        description: Tasks and steps in one flat list. A task has `task`, and a step has `command`.
        type: array
        items:
          anyOf: [{$ref: "#/$defs/TaskRow"}, {$ref: "#/$defs/StepRow"}]
      error: {type: "null", description: Absent or null. Only a `refusal` gives it a value.}
    x-invariants:
      - description: Items come in the order in which the work was created, each task followed by its steps.
      - description: Every planned task has a row. A skipped one comes right after its cause.
    examples:
      - schema: 1
        total_ms: 231.6
        items:
          - task: bundle
            address: bundle
            ok: true
            state: ok
            cancelled: false
            code: 0
            duration_ms: 228.9
            output: "packing\n"
            error: null
            thread: MainThread
            thread_id: 4107
            returned: {archives: 2}
          - command: tar -cf site.tar site
            address: bundle/tar
            code: 0
            duration_ms: 224.3
            at_ms: 0.2
            stdout: ""
            stderr: ""
            audit: [[body, tar -cf site.tar site, 0]]
            failed_at: null

  TaskRow:
    description: One request for a task. A name can have several rows.
    type: object
    required: [task, address, ok, code, duration_ms, output, error]
    x-always: [state, cancelled]
    dependentRequired: {thread: [thread_id], thread_id: [thread]}
    properties:
      task: {type: string, description: The task's dotted name.}
      address: {$ref: "#/$defs/Address"}
      ok: {type: boolean, description: Whether the task succeeded.}
      state:
        description: What became of the request.
        type: string
        x-extensible-enum:
          ok: It ran and succeeded.
          failed: It failed, or could not start.
          cancelled: It was cut short because another task failed.
          shared: Another execution in this run answered it. The row stands where that happened.
          skipped: It never started; see `blocked_by`.
          retried: This attempt failed and another followed. It does not affect the exit status.
      cancelled: {type: boolean, description: Whether another task's failure cut it short.}
      code:
        description: The task's exit code, which an `int` return value sets. A skipped task has 0, so test `ok`.
        type: integer
      duration_ms: {$ref: "#/$defs/Milliseconds", description: How long the task took.}
      output: {type: string, description: What the task's body printed. Steps have their own rows.}
      error: {type: [string, "null"], description: "The exception's text, or null if there was none."}
      traceback:
        description: The stack of an unexpected exception, less footman's frames. A failed command, a timeout and `fail()` give none.
        type: string
        x-varies: true
      title: {type: string, description: A label that a reviewer hook gave the row.}
      audit: {$ref: "#/$defs/Audit", description: "Who shaped the verdict, if a hook took part."}
      failed_at: {$ref: "#/$defs/FailedAt"}
      blocked_by: {type: string, description: The task that kept this one from starting.}
      after: {type: array, items: {type: string}, description: The addresses of its prerequisites.}
      queued_ms:
        $ref: "#/$defs/Milliseconds"
        description: The wait for a worker after the last prerequisite ended. Not counted in `duration_ms`.
      lane_waits:
        description: The lanes that it had to wait for. A lane that was free is not listed.
        type: array
        items: {$ref: "#/$defs/LaneWait"}
      thread: {type: string, x-varies: true, description: "The worker's permanent name, if the task executed."}
      thread_id:
        description: The worker's OS thread id, for matching with a profiler. During the task the thread is named `fm:TASK`, plus `[serial]` or `[exclusive]` in those lanes.
        type: integer
        x-varies: true
      docs_url: {type: string, description: "The task's documentation, if the project sets `docs_url`."}
      notes:
        description: Every note raised on how the task used the process, even those that the terminal hides.
        type: array
        items: {$ref: "#/$defs/Note"}
      sections:
        description: Timings that the task recorded itself.
        type: array
        items: {$ref: "#/$defs/Section"}
      returned:
        description: The task's return value, of any JSON type. Absent for `None` and for an `int`; a `bool` is kept.
        x-notes:
          - Paths, UUIDs and decimals become strings, dates and times ISO strings, dataclasses objects, and sets sorted arrays. An enum member becomes its token, and a `Secret` is redacted.
      returned_error:
        description: Why the return value could not be written as JSON. This warns on stderr and leaves the exit status alone.
        type: string
      returned_schema:
        $ref: "returns.yaml#/$defs/ReturnShape"
        description: The shape that the return annotation declares, even if nothing was returned.
      returned_mismatch:
        description: The first place where the value departs from its declared shape, by a missing key, an extra key or a wrong type. Stderr gets a warning; the value and the exit status are unaffected.
        type: string
    x-invariants:
      - rule: state != 'ok' || ok
        description: A row in state `ok` has `ok` true.
      - rule: state != 'shared' || blocked_by == `null`
        description: A shared row is blocked by nothing.
      - rule: returned == `null` || returned_error == `null`
        description: A row never has both `returned` and `returned_error`.

  StepRow:
    description: One call to `run()`, `step()` or a tool.
    type: object
    required: [command, address, code, duration_ms, stdout, stderr, audit, failed_at]
    properties:
      command: {type: string, description: "The command line or the step's label, with secrets redacted."}
      address: {$ref: "#/$defs/Address"}
      code: {type: integer, description: The step's exit code after any review.}
      duration_ms: {$ref: "#/$defs/Milliseconds", description: How long the step took.}
      at_ms: {$ref: "#/$defs/Offset"}
      stdout: {type: string, description: What the step wrote to stdout.}
      stderr: {type: string, description: What the step wrote to stderr.}
      audit: {$ref: "#/$defs/Audit", description: "Who shaped the verdict, in order."}
      failed_at: {$ref: "#/$defs/FailedAt"}
    x-invariants:
      - rule: code != `0` || failed_at == `null`
        description: A step that ends with code 0 has a null `failed_at`, even if a reviewer cleared a failure.

  Address:
    description: The chain of requests that led here, such as `bundle/tar`, or `bundle/tar#2` for a repeat. It is the same in every run, and a prefix selects a subtree. It can be empty if the task could not start.
    type: string

  Milliseconds: {type: number, minimum: 0, x-varies: true}

  Offset:
    description: When it began, counted from the start of its task. Can be negative.
    type: number
    x-varies: true

  Audit:
    type: array
    items: {$ref: "#/$defs/AuditEntry"}

  AuditEntry:
    description: One act on a verdict, as `[moment, actor, code]`.
    type: array
    minItems: 3
    maxItems: 3
    prefixItems:
      - {$ref: "#/$defs/Moment", description: A stage in the life of a task or step.}
      - {type: string, description: "The command, task or hook that acted."}
      - {type: [integer, "null"], description: "The code that it set, or null if it set none."}

  FailedAt:
    description: The stage that caused the failure, or null on success. Comes with `audit`.
    anyOf: [{$ref: "#/$defs/Moment"}, {type: "null"}]

  Moment:
    type: string
    x-extensible-enum:
      body: The work itself.
      review: A `pre_record` hook, which may change the verdict.
      observe: A hook that saw the finished record and failed.

  LaneWait:
    type: object
    required: [lane, waited_ms]
    properties:
      lane: {type: string, description: "`serial`, `exclusive`, `console` or the name of a lane."}
      waited_ms: {$ref: "#/$defs/Milliseconds", description: How long the task waited.}

  Note:
    type: object
    required: [kind, level, site, text]
    properties:
      kind: {type: string, description: "A family and perhaps a subject, such as `environ-write:LANG`."}
      level:
        description: How seriously the project takes this kind.
        type: string
        enum: [trace, info, warning, error]
        x-meanings:
          trace: Printed only with `-v`.
          info: Printed as information.
          warning: Printed as a warning.
          error: Printed, and fails the task.
      site: {type: string, description: "Where it arose, as `file:line`."}
      text: {type: string, description: An explanation for people.}

  Section:
    type: object
    required: [name, at_ms, duration_ms]
    properties:
      name: {type: string, description: The label that the task gave it.}
      stream: {type: string, description: "The parallel timeline that it is on, if any."}
      at_ms: {$ref: "#/$defs/Offset"}
      duration_ms: {type: number, x-varies: true, description: How long it lasted. A mark has 0.}
