$defs:
  LogPage:
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/LogWindow"}]
    required: [schema_version, op, ok]
    not: {$ref: "common.yaml#/$defs/ErrorRecord"}
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      op: {$ref: "common.yaml#/$defs/Operation"}
      ok: {$ref: "processes.yaml#/$defs/Succeeded"}
    examples:
      - schema_version: 1
        op: output
        ok: true
        entries: [{cursor: 7, stream: stdout, time: "2026-05-11T08:30:04Z", text: "job 12 done\n"}]
        next: 7
        oldest: 0
        latest: 7

  Output:
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/StreamRecord"}, {$ref: "#/$defs/LogWindow"}]
    properties:
      type: {const: output}
    examples:
      - schema_version: 1
        op: "..."
        type: output
        name: worker
        entries: [{cursor: 1, stream: stdout, time: "2026-05-11T08:30:01Z", text: "polling\n"}]

  ProcessExit:
    type: object
    allOf: [{$ref: "#/$defs/StreamRecord"}]
    required: [cursor, exit]
    properties:
      type: {const: exit}
      cursor: {type: integer, description: The output cursor at the exit.}
      exit: {$ref: "processes.yaml#/$defs/ExitDetails"}
    examples:
      - {schema_version: 1, op: "...", type: exit, name: worker, cursor: 7, exit: "..."}

  Notice:
    type: object
    allOf: [{$ref: "#/$defs/StreamRecord"}]
    required: [warnings]
    properties:
      type: {const: warning}
      warnings: {$ref: "processes.yaml#/$defs/Warnings"}
    examples:
      - {schema_version: 1, op: "...", type: warning, warnings: ["..."]}

  Lifecycle:
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/StreamRecord"}]
    properties:
      type:
        type: string
        x-partial: true
        x-extensible-enum:
          completed: "A process declared with `ready: {exit: 0}` exited successfully."
          exited_before_ready: It ended before it was ready.
    examples:
      - {schema_version: 1, op: "...", type: completed, name: migrate}

  StreamRecord:
    type: object
    required: [schema_version, op, type]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      op: {$ref: "common.yaml#/$defs/Operation"}
      type: {type: string, description: The kind of record.}
      name: {type: string, description: "The process that the record is about, if there is one."}

  LogWindow:
    type: object
    required: [entries]
    properties:
      entries:
        description: The output that was read. An array even when there is none.
        type: array
        items: {$ref: "#/$defs/LogEntry"}
      next:
        description: The last cursor that this read consumed, unlike a process's `next_cursor`, which is not yet assigned.
        type: integer
      oldest: {type: integer, description: The oldest cursor still kept.}
      latest: {type: integer, description: The newest cursor.}
    x-invariants:
      - rule: entries[].cursor == sort(entries[].cursor)
        description: Entries are in ascending cursor order.

  LogEntry:
    description: One piece of a process's output.
    type: object
    x-partial: true
    required: [cursor, stream, time, text]
    properties:
      cursor: {type: integer, description: Its position in the process's output.}
      stream:
        description: Where it was written.
        type: string
        x-partial: true
        x-extensible-enum: {stdout: Standard output.}
      time: {$ref: "common.yaml#/$defs/Timestamp", description: When it was written.}
      text: {type: string, description: "The text, with its line ending."}
