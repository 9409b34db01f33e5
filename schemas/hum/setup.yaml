$defs:
  Version:
    type: object
    required: [schema_version, version, build_time]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      version: {type: string, description: Hum's release.}
      build_time: {$ref: "common.yaml#/$defs/Timestamp", description: When it was built.}
    examples:
      - {schema_version: 1, version: 1.2.3, build_time: "2026-05-01T12:00:00Z"}

  Healthy:
    type: object
    allOf: [{$ref: "#/$defs/Diagnosis"}]
    properties:
      ok: {const: true}
    examples:
      - schema_version: 1
        ok: true
        checks: [{name: daemon, status: WARN, message: not started yet}]
        summary: {pass: 0, warn: 1, fail: 0, info: 0}

  Unhealthy:
    type: object
    allOf: [{$ref: "#/$defs/Diagnosis"}]
    properties:
      ok: {const: false}
    examples:
      - schema_version: 1
        ok: false
        checks: [{name: manifest, status: FAIL, message: hum.yaml could not be read}]
        summary: {pass: 0, warn: 0, fail: 1, info: 0}

  Diagnosis:
    type: object
    required: [schema_version, ok, checks, summary]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      ok: {type: boolean, description: Whether no check failed.}
      checks: {type: array, items: {$ref: "#/$defs/Check"}, description: "The checks, in order."}
      summary: {$ref: "#/$defs/CheckCounts"}
    x-invariants:
      - rule: ok == (length(checks[?status == 'FAIL']) == `0`)
        description: "`ok` is false if and only if a check has the status `FAIL`."

  Check:
    type: object
    required: [name, status, message]
    properties:
      name: {type: string, description: What was checked.}
      status:
        description: The verdict.
        type: string
        x-extensible-enum:
          PASS: All is well.
          WARN: Worth a look, but the exit status stays 0.
          FAIL: A problem, which makes `ok` false.
          INFO: For information only.
      message: {$ref: "common.yaml#/$defs/Message"}
      details:
        description: More about the check. It never reveals the environment, its values or a list of its keys.
        x-partial: true

  CheckCounts:
    description: The number of checks with each status.
    type: object
    required: [pass, warn, fail, info]
    properties:
      pass: {type: integer, description: Checks with `PASS`.}
      warn: {type: integer, description: Checks with `WARN`.}
      fail: {type: integer, description: Checks with `FAIL`.}
      info: {type: integer, description: Checks with `INFO`.}

  Manifest:
    type: object
    required: [schema_version, path, outcome, next_command, candidates]
    properties:
      schema_version: {$ref: "common.yaml#/$defs/SchemaVersion"}
      path: {type: string, description: Where the manifest is.}
      outcome: {type: string, description: What `init` did.}
      next_command: {type: string, description: The command to run next.}
      candidates: {type: array, x-partial: true, description: The candidates found for the manifest.}
    examples:
      - {schema_version: 1, path: /srv/shop/hum.yaml, outcome: "...", next_command: hum up, candidates: []}
