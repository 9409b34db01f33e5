format: 1
name: hum
title: Hum
version: 1
version_key: schema_version
checked_against: false
program: [hum]
languages: [en, tr, ja]
description: |
  Hum supervises a project's processes. With `--json`, or `-j` where a command has it, stdout holds
  UTF-8 JSON objects, each on a line that ends in `\n`. A command with one result prints one object.
  Others print one for each name or event, with no array around them: read each as it arrives.

  Keys come in any order, and optional ones appear only when they apply. Only top-level objects
  have `schema_version`. Times are RFC 3339 strings. Durations are integer nanoseconds unless they
  are described as strings. Errors go to stdout and are not repeated on stderr.
compatibility: |
  Version 1 can gain optional keys and new values, and clients must accept both. Until `schema_version`
  rises, each documented key keeps its name, type and meaning, and an existing outcome stays
  readable without its optional keys. Each command keeps to one object or to a stream, and a
  newline follows every record.

  The promise does not extend to text output, attached runs, MCP schemas or the daemon's protocol.
notes:
  - "`--json` does not change what an exit status means. Which nonzero status a failure gives is not documented."
  - Usage lines are outlines, and leave out most options.
  - Hum's documentation gives few types. A key has one here if an example shows it or its name implies it, as with `pid`.
  - In examples, `"..."` stands for a value that Hum's documentation does not show. It need not be a string where the key's type is not documented.
  - |
    Every top-level object has `schema_version`. The table lists the other keys that it must have. A stream record about one process also has `name`.

    | Command | Outcome | Required keys |
    | --- | --- | --- |
    | `version` | `version` | `version`, `build_time` |
    | `doctor` | `healthy`, `unhealthy` | `ok`, `checks`, `summary` |
    | `init` | `manifest` | `path`, `outcome`, `next_command`, `candidates` |
    | `run` | `detached` | `name`, `pid`, `cursor` |
    | `start`, `up`, `restart` | `launch` | `name`, `outcome`, `restart`, `relaunches` |
    | `stop`, `down`, `remove` | `stop_result` | `name`, `status` |
    | `signal` | `signal_receipt` | `name`, `status`, `signal` |
    | `input` | `input_receipt` | `name`, `bytes`, `launch_cursor` |
    | `shutdown` | `shutdown_result` | `status` |
    | `list`, `status` | `process_list` | `processes` |
    | `status` | `process_status` | `name`, `scope`, `tty`, `pid`, `pgid`, `cwd`, `argv`, `started_at`, `state`, `exit_status`, `restart_count`, `followers`, `restart`, `relaunches`, `stop_grace`, `stop_grace_inherited`, `next_cursor` |
    | `wait` | `wait_result` | `op`, `ok`, `outcome`, `cursor`, `process_observed` |
    | `logs` | `log_page` | `op`, `ok`, `entries` |
    | `start`, `up`, `logs` | `output` | `op`, `type`, `entries` |
    | `start`, `up`, `logs` | `process_exit` | `op`, `type`, `cursor`, `exit` |
    | `start`, `up`, `logs` | `notice` | `op`, `type`, `warnings` |
    | `start`, `up`, `logs` | `lifecycle` | `op`, `type` |
    | `events` | `event` | `type`, `cursor`, `time`, `kind`, `name`, `event` |
    | `events` | `metadata` | `type`, `next_cursor`, `truncated`, `has_more` |
    | `start`, `up`, `restart`, `stop`, `down`, `remove`, `logs`, `events` | `stream_failure` | `op`, `type`, `error` |
    | Any | `failure` | `error` |
warnings:
  - Call the command line, never the daemon's socket, whose protocol is private. MCP tools are versioned separately, even where their keys look the same.
exit_codes:
  0: Success, perhaps with warnings.

outcomes:
  stream_failure:
    description: The command failed after it had begun to print records.
    exit: nonzero
    when: {required: [type], properties: {type: {const: error}}}
    schema: {$ref: "common.yaml#/$defs/StreamFailure"}
  failure:
    description: The command failed before it printed anything else.
    exit: nonzero
    schema: {$ref: "common.yaml#/$defs/Failure"}

groups:
  setup: {title: Setup, description: Check Hum and prepare a project., shared: [failure]}
  control: {title: Control, description: "Start, steer and stop processes."}
  inspect: {title: Inspection, description: See what processes are doing and have done.}

commands:
  version:
    group: setup
    args: [version, --json]
    usage: hum version --json
    description: Identifies this build. It needs no project, manifest or daemon, so call it first to test for JSON support.
    outcomes:
      version:
        description: The installed build.
        exit: 0
        schema: {$ref: "setup.yaml#/$defs/Version"}
    recipes:
      - description: Test that Hum speaks this contract.
        shell: |
          set -o pipefail
          hum version --json | jq -e '.schema_version == 1'

  doctor:
    group: setup
    args: [doctor, --json]
    usage: hum doctor --json
    description: Runs preflight checks.
    outcomes:
      healthy:
        description: No check failed, though some may have warned.
        exit: 0
        when: {required: [checks, ok], properties: {ok: {const: true}}}
        schema: {$ref: "setup.yaml#/$defs/Healthy"}
      unhealthy:
        description: At least one check failed.
        exit: nonzero
        when: {required: [checks, ok], properties: {ok: {const: false}}}
        schema: {$ref: "setup.yaml#/$defs/Unhealthy"}
    recipes:
      - description: Show the checks that failed.
        shell: |
          set -o pipefail
          hum doctor --json | jq '.checks[]? | select(.status == "FAIL")'

  init:
    group: setup
    args: [init, --json]
    usage: hum init --json
    description: Creates the project's manifest, `hum.yaml`.
    outcomes:
      manifest:
        description: What was done about the manifest.
        when: {required: [outcome]}
        schema: {$ref: "setup.yaml#/$defs/Manifest"}

  run:
    group: control
    shared: [failure]
    args: [run, --json]
    usage: hum run NAME [OPTION...] --json -- COMMAND...
    description: Launches a command under a name. Only a detached run prints JSON.
    outcomes:
      detached:
        description: The process was launched in the background.
        exit: 0
        schema: {$ref: "control.yaml#/$defs/Detached"}
    warnings:
      - An attached run is outside this contract. Its stdout, stderr and exit status are the child's own.
      - After `--`, `--json` is an argument of the child.

  start:
    group: control
    args: [start, --json]
    usage: hum start NAME... --json
    description: Starts the named processes.
    framing: ndjson
    outcomes:
      output: &output
        description: Lines that a process printed.
        when: {required: [type], properties: {type: {const: output}}}
        schema: {$ref: "streams.yaml#/$defs/Output"}
      process_exit: &process_exit
        description: A process ended.
        when: {required: [type], properties: {type: {const: exit}}}
        schema: {$ref: "streams.yaml#/$defs/ProcessExit"}
      notice: &notice
        description: Warnings, after which the stream goes on.
        when: {required: [type], properties: {type: {const: warning}}}
        schema: {$ref: "streams.yaml#/$defs/Notice"}
      launch: &launch
        description: The result of launching one process.
        schema: {$ref: "control.yaml#/$defs/Launch"}
      lifecycle: &lifecycle
        description: A record with any other `type`, which is the lifecycle outcome that a process reached.
        when: {required: [type], properties: {type: {not: {enum: [output, exit, warning, error]}}}}
        schema: {$ref: "streams.yaml#/$defs/Lifecycle"}
    invariants:
      - &observed_order
        description: Records arrive in the order observed, and each process's entries in ascending cursor order.
    examples:
      - description: One process that was meant to finish, and did.
        command_line: hum start migrate --json
        exit: 0
        stdout: |
          {"schema_version":1,"name":"migrate","outcome":"completed","restart":"...","relaunches":0,"readiness":"ready","readiness_method":"exit"}

  up:
    group: control
    like: start
    args: [up, --json]
    usage: hum up --json
    description: Starts the processes that the manifest declares.
    notes:
      - Results come in the lexical order of the declarations.
    examples:
      - description: A process prints a line, and then the daemon goes away. The exit status is only known to be nonzero, so 1 is an illustration.
        command_line: hum up --json
        exit: 1
        stdout: |
          {"schema_version":1,"op":"...","type":"output","name":"worker","entries":[{"cursor":1,"stream":"stdout","time":"2026-05-11T08:30:01Z","text":"polling\n"}]}
          {"schema_version":1,"op":"...","type":"error","error":{"code":"daemon_unavailable","message":"the daemon did not answer"}}

  restart:
    group: control
    args: [restart, --json]
    usage: hum restart NAME... --json
    description: Stops the named processes and launches them again.
    framing: ndjson
    outcomes:
      launch: *launch
    examples:
      - description: One record for each name.
        command_line: hum restart migrate seed --json
        exit: 0
        stdout: |
          {"schema_version":1,"name":"migrate","outcome":"completed","restart":"...","relaunches":0}
          {"schema_version":1,"name":"seed","outcome":"completed","restart":"...","relaunches":0}

  stop:
    group: control
    args: [stop, --json]
    usage: hum stop NAME... --json
    description: Stops the named processes.
    framing: ndjson
    outcomes:
      stop_result:
        description: The result for one process.
        schema: {$ref: "control.yaml#/$defs/StopResult"}
    examples:
      - description: One record for each name.
        command_line: hum stop worker mailer --json
        exit: 0
        stdout: |
          {"schema_version":1,"name":"worker","status":"..."}
          {"schema_version":1,"name":"mailer","status":"..."}

  down:
    group: control
    like: stop
    args: [down, --json]
    usage: hum down --json
    description: Stops the project's processes.

  remove:
    group: control
    like: stop
    args: [remove, --json]
    usage: hum remove NAME... --json
    description: Removes the named processes. Their output is lost, and their event history is kept.

  signal:
    group: control
    shared: [failure]
    args: [signal, --json]
    usage: hum signal NAME SIGNAL --json
    description: Sends a signal to a process.
    outcomes:
      signal_receipt:
        description: Hum acknowledged the signal.
        exit: 0
        schema: {$ref: "control.yaml#/$defs/SignalReceipt"}

  input:
    group: control
    shared: [failure]
    args: [input, --json]
    usage: hum input NAME --json
    description: Sends input to a process.
    outcomes:
      input_receipt:
        description: Hum acknowledged the input.
        exit: 0
        schema: {$ref: "control.yaml#/$defs/InputReceipt"}

  shutdown:
    group: control
    shared: [failure]
    args: [shutdown, --json]
    usage: hum shutdown --json
    description: Shuts the daemon down.
    outcomes:
      shutdown_result:
        description: The result of the request.
        when: {required: [status]}
        schema: {$ref: "control.yaml#/$defs/ShutdownResult"}

  list:
    group: inspect
    shared: [failure]
    args: [list, --json]
    usage: hum list --json
    description: Lists processes.
    outcomes:
      process_list: &process_list
        description: A snapshot of several processes.
        exit: 0
        when: {required: [processes]}
        schema: {$ref: "processes.yaml#/$defs/ProcessList"}

  status:
    group: inspect
    shared: [failure]
    args: [status, --json]
    usage: [hum status NAME --json, hum status --json]
    description: Shows the state of one process, or of all when no name is given.
    outcomes:
      process_list: *process_list
      process_status:
        description: A snapshot of the named process.
        exit: 0
        when: {required: [name, state]}
        schema: {$ref: "processes.yaml#/$defs/ProcessStatus"}

  wait:
    group: inspect
    shared: [failure]
    args: [wait, --json]
    usage: hum wait NAME --json
    description: Waits on a process.
    outcomes:
      wait_result:
        description: How the wait ended.
        when: {required: [outcome]}
        schema: {$ref: "processes.yaml#/$defs/WaitResult"}
    warnings:
      - A `wait_result` can have an `error` too. Tell it from a `failure` by its `outcome`.

  logs:
    group: inspect
    args: [logs, --json]
    usage: ["hum logs NAME [--tail N] [--after-cursor N] --json", hum logs NAME... --json]
    description: Reads what processes printed. A bounded read of one name gives a single `log_page`; several names, or following, give records with a `type`.
    framing: ndjson
    outcomes:
      output: *output
      process_exit: *process_exit
      notice: *notice
      lifecycle: *lifecycle
      log_page:
        description: The whole answer to a bounded read of one name.
        schema: {$ref: "streams.yaml#/$defs/LogPage"}
    invariants:
      - *observed_order
      - description: Results come in the order in which the names were given.
    notes:
      - A bounded read may have truncation flags, whose names are not documented.
    recipes:
      - description: Print the last 20 entries as text.
        shell: |
          set -o pipefail
          hum logs worker --tail 20 --json | jq -j '.entries[]?.text'
    examples:
      - description: A bounded read of one name.
        command_line: hum logs worker --tail 1 --json
        exit: 0
        stdout: |
          {"schema_version":1,"op":"output","ok":true,"entries":[{"cursor":7,"stream":"stdout","time":"2026-05-11T08:30:04Z","text":"job 12 done\n"}],"next":7,"oldest":0,"latest":7}
      - description: Two names at once.
        command_line: hum logs worker mailer --json
        exit: 0
        stdout: |
          {"schema_version":1,"op":"...","type":"output","name":"worker","entries":[{"cursor":1,"stream":"stdout","time":"2026-05-11T08:30:01Z","text":"polling\n"}]}
          {"schema_version":1,"op":"...","type":"output","name":"mailer","entries":[]}

  events:
    group: inspect
    args: [events, --json]
    usage: hum events --json
    description: Reads a page of the history of operations and lifecycle changes.
    framing: ndjson
    open: {by: type}
    outcomes:
      event:
        description: One thing that happened.
        when: {required: [type], properties: {type: {const: event}}}
        schema: {$ref: "events.yaml#/$defs/Event"}
      metadata:
        description: Closes the page, and says where the next one starts.
        final: true
        exit: 0
        when: {required: [type], properties: {type: {const: metadata}}}
        schema: {$ref: "events.yaml#/$defs/Metadata"}
    invariants:
      - rule: "[?type == 'event'].cursor == sort([?type == 'event'].cursor)"
        description: Events come in cursor order.
      - rule: "!([-1].has_more) || [-1].next_cursor == ([?type == 'event'].cursor | [-1])"
        description: When `has_more` is true, `next_cursor` is the cursor of the last event.
    notes:
      - Records are bounded in size, and are never cut to fit the terminal.
      - The MCP tool `events` has the same keys under its own versioning, and cannot follow.
    warnings:
      - A `log_cursor` holds only within its session. `hum remove`, or a new daemon, drops the output but keeps the events, and output cursors then start again. If unsure, compare the entry's `time` with the event's.
    recipes:
      - description: Find where each launch begins, to pass to `hum logs NAME --after-cursor N`.
        shell: |
          set -o pipefail
          hum events --json | jq -c 'select(.event == "launch") | {name, log_cursor}'
    examples:
      - description: A process is run, launches and exits.
        command_line: hum events --json
        exit: 0
        stdout: |
          {"schema_version":1,"type":"event","cursor":11,"time":"2026-05-11T08:30:00Z","kind":"operation","name":"worker","event":"run","origin":"cli","outcome":"success","operation_id":"7c01d2"}
          {"schema_version":1,"type":"event","cursor":12,"time":"2026-05-11T08:30:00Z","kind":"lifecycle","name":"worker","event":"launch","log_cursor":0,"operation_id":"7c01d2"}
          {"schema_version":1,"type":"event","cursor":13,"time":"2026-05-11T08:30:05Z","kind":"lifecycle","name":"worker","event":"exit","exit_code":2,"log_cursor":7}
          {"schema_version":1,"type":"metadata","next_cursor":13,"truncated":false,"has_more":false}
