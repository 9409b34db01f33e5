$defs:
  ProcessList:
    type: object
    required: [schema_version, processes]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      processes:
        description: The processes. An array even when there are none.
        type: array
        items: {$ref: "#/$defs/Process"}
      warnings: {$ref: "#/$defs/Warnings"}
    examples:
      - {schema_version: 1, processes: [{name: worker, scope: project, state: exited, exit_status: 2}]}

  ProcessStatus:
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/Process"}]
    required:
      [schema_version, name, scope, tty, pid, pgid, cwd, argv, started_at, state, exit_status,
       restart_count, followers, restart, relaunches, stop_grace, stop_grace_inherited, next_cursor]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
    examples:
      - schema_version: 1
        name: worker
        source: ad_hoc
        scope: project
        tty: false
        pid: 5120
        pgid: 5120
        cwd: /srv/shop
        argv: [./worker]
        started_at: "2026-05-11T08:30:00Z"
        state: exited
        exit_status: 2
        restart_count: 0
        followers: 0
        restart: "..."
        relaunches: 0
        stop_grace: 5s
        stop_grace_inherited: true
        next_cursor: 8

  Process:
    description: A supervised process. Which keys it has inside a list is not documented.
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/Supervision"}]
    properties:
      name: {$ref: "common.yaml#/$defs/Name"}
      source:
        description: Where its definition came from.
        type: string
        x-partial: true
        x-extensible-enum: {ad_hoc: "The command line, not the manifest."}
      scope:
        description: The scope that its name belongs to.
        type: string
        x-partial: true
        x-extensible-enum: {project: One project.}
      tty: {type: boolean, description: Whether it has a terminal.}
      pid: {$ref: "#/$defs/ProcessId"}
      pgid: {type: integer, x-varies: true, description: Its process group id.}
      cwd: {type: string, description: Its working directory.}
      argv: {type: array, items: {type: string}, description: Its command and arguments.}
      started_at: {$ref: "common.yaml#/$defs/Timestamp", description: When it started.}
      state:
        description: Where it is in its life.
        type: string
        x-partial: true
        x-extensible-enum: {exited: It has ended.}
      exit_status:
        description: The status that it exited with. The value before it exits is not documented, so null is accepted.
        type: [integer, "null"]
      restart_count: {type: integer, description: How often it has been restarted.}
      followers: {type: [integer, array], x-partial: true, description: "The followers of its output, as a count or a list."}
      stop_grace: {type: string, description: "The time that it gets to stop, written with a unit: `5s`."}
      stop_grace_inherited: {type: boolean, description: Whether `stop_grace` is inherited.}
      next_cursor: {type: integer, description: The cursor that its next output entry will get.}

  Supervision:
    type: object
    properties:
      restart: {x-partial: true, description: Its restart setting.}
      relaunches: {type: integer, description: How often it has been relaunched.}
      readiness:
        description: Whether it is ready for use.
        type: string
        x-partial: true
        x-extensible-enum:
          ready: "It is ready. With `ready: {exit: 0}`, it exited successfully."
      readiness_method:
        description: How readiness is decided.
        type: string
        x-extensible-enum:
          match: By matching its output.
          exec: By running a command.
          http: By an HTTP request.
          tcp: By a TCP connection.
          exit: By its own successful exit.
      readiness_target:
        description: For `http` and `tcp`, the target as written. Variables in it are never expanded.
        type: string
    x-invariants:
      - rule: (readiness_method != 'http' && readiness_method != 'tcp') || readiness_target != `null`
        description: The methods `http` and `tcp` come with a `readiness_target`.

  WaitResult:
    type: object
    required: [schema_version, op, ok, outcome, cursor, process_observed]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      op: {$ref: "common.yaml#/$defs/Operation"}
      ok: {$ref: "#/$defs/Succeeded"}
      outcome: {type: string, description: "Why the wait ended. It decides whether `exit`, `message` and `error` appear."}
      cursor: {type: integer, description: The output cursor that the wait reached.}
      process_observed: {type: boolean, description: Whether the wait saw the process.}
      exit: {$ref: "#/$defs/ExitDetails"}
      message: {$ref: "common.yaml#/$defs/Message"}
      error: {$ref: "common.yaml#/$defs/ErrorInfo"}
    examples:
      - {schema_version: 1, op: "...", ok: true, outcome: "...", cursor: 7, process_observed: true}

  ProcessId: {type: integer, x-varies: true, description: The process id.}
  ExitDetails: {x-partial: true, description: How the process ended.}
  Succeeded: {type: boolean, description: Whether the operation succeeded.}
  Warnings: {type: array, x-partial: true, description: Problems that did not stop the command.}
