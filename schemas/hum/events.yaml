$defs:
  Event:
    type: object
    required: [schema_version, type, cursor, time, kind, name, event]
    if: {required: [kind], properties: {kind: {const: operation}}}
    then: {required: [origin, outcome, operation_id]}
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      type: {type: string, const: event, description: The kind of record.}
      cursor: {type: integer, description: Its position in the event history.}
      time: {$ref: "common.yaml#/$defs/Timestamp", description: When it happened.}
      kind:
        description: The sort of event.
        type: string
        x-extensible-enum:
          operation: A request made of Hum. It has `origin`, `outcome` and `operation_id`.
          lifecycle: A change in the life of a process.
      name: {$ref: "common.yaml#/$defs/Name"}
      event:
        description: What happened.
        type: string
        x-partial: true
        x-extensible-enum:
          run: A run was requested.
          launch: The process was launched.
          exit: The process ended.
      origin:
        description: Where the request came from.
        type: string
        x-partial: true
        x-extensible-enum: {cli: The command line.}
      outcome:
        description: How the request ended.
        type: string
        x-partial: true
        x-extensible-enum: {success: It was carried out.}
      operation_id:
        description: Identifies the request. A lifecycle event has it if that request was its direct cause.
        type: string
        x-varies: true
      exit_code: {type: integer, description: The status that the process exited with.}
      log_cursor:
        description: A cursor in the process's output, not in the event history. 0 is a real position.
        type: integer
        x-notes:
          - On `launch` it is the entry that precedes the new output, most often the line `NAME launched`. On `exit` it is the last entry at that time. It is absent if there is no such entry.
          - Pass it to `hum logs NAME --after-cursor N`, or as `after` to the MCP tool `logs`, to read what follows.
      session_id:
        description: Identifies the session. A later addition to version 1, which earlier releases lack.
        type: string
        x-varies: true
    x-partial: true
    x-notes:
      - A lifecycle event may have further keys about the exit, which are not documented.
    x-invariants:
      - rule: log_cursor == `null` || (kind == 'lifecycle' && (event == 'launch' || event == 'exit'))
        description: Only the lifecycle events `launch` and `exit` have a `log_cursor`.
    examples:
      - schema_version: 1
        type: event
        cursor: 13
        time: "2026-05-11T08:30:05Z"
        kind: lifecycle
        name: worker
        event: exit
        exit_code: 2
        log_cursor: 7

  Metadata:
    type: object
    required: [schema_version, type, next_cursor, truncated, has_more]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      type: {type: string, const: metadata, description: The kind of record.}
      next_cursor:
        description: The last cursor returned if more pages remain, or else the high-water mark fixed for this read.
        type: integer
      truncated: {type: boolean, description: Whether evicted or discarded events left a gap in the cursors.}
      has_more: {type: boolean, description: Whether a later event matches too.}
    examples:
      - {schema_version: 1, type: metadata, next_cursor: 13, truncated: false, has_more: false}
