$defs:
  Detached:
    description: Further launch details, which are not documented, appear when they are known.
    type: object
    x-partial: true
    required: [schema_version, name, pid, cursor]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      name: {$ref: "common.yaml#/$defs/Name"}
      pid: {$ref: "processes.yaml#/$defs/ProcessId"}
      cursor: {type: integer, description: The output cursor at launch.}
    examples:
      - {schema_version: 1, name: worker, pid: 5120, cursor: 0}

  Launch:
    description: Its other keys depend on `outcome`, and are not all documented.
    type: object
    x-partial: true
    allOf: [{$ref: "processes.yaml#/$defs/Supervision"}]
    required: [schema_version, name, outcome, restart, relaunches]
    not: {$ref: "common.yaml#/$defs/ErrorRecord"}
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      name: {$ref: "common.yaml#/$defs/Name"}
      outcome:
        description: How the launch went.
        type: string
        x-partial: true
        x-extensible-enum:
          completed: "A process declared with `ready: {exit: 0}` exited successfully."
          exited_before_ready: It ended before it was ready. With readiness by exit, that is a nonzero status, a signal or a stop.
    examples:
      - schema_version: 1
        name: migrate
        outcome: completed
        restart: "..."
        relaunches: 0
        readiness: ready
        readiness_method: exit

  StopResult:
    type: object
    required: [schema_version, name, status]
    not: {$ref: "common.yaml#/$defs/ErrorRecord"}
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      name: {$ref: "common.yaml#/$defs/Name"}
      status: {$ref: "#/$defs/RequestStatus"}
      process: {type: object, x-partial: true, description: The process concerned.}
      message: {$ref: "common.yaml#/$defs/Message"}
    examples:
      - {schema_version: 1, name: worker, status: "..."}

  SignalReceipt:
    type: object
    required: [schema_version, name, status, signal]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      name: {$ref: "common.yaml#/$defs/Name"}
      status: {$ref: "#/$defs/RequestStatus"}
      signal: {x-partial: true, description: The signal that was sent.}
    examples:
      - {schema_version: 1, name: worker, status: "...", signal: "..."}

  InputReceipt:
    type: object
    required: [schema_version, name, bytes, launch_cursor]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      name: {$ref: "common.yaml#/$defs/Name"}
      bytes: {type: integer, description: How many bytes were sent.}
      launch_cursor: {type: integer, description: The cursor of the launch that received it.}
    examples:
      - {schema_version: 1, name: worker, bytes: 6, launch_cursor: 0}

  ShutdownResult:
    type: object
    required: [schema_version, status]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      status: {$ref: "#/$defs/RequestStatus"}
    examples:
      - {schema_version: 1, status: "..."}

  RequestStatus: {type: string, description: What came of the request. The values are not documented.}
