$defs:
  Envelope:
    type: object
    required: [schema_version, ok, findings]
    properties:
      schema_version: {type: integer, const: 1, description: The version of this format.}
      ok: {type: boolean, description: False if any finding is an error.}
      findings: {type: array, description: All that there is to report.}
    x-invariants:
      - rule: ok == (length(findings[?severity == 'error']) == `0`)
        description: "`ok` is true just when no finding is an error."

  Passed:
    properties:
      ok: {const: true}

  Failed:
    properties:
      ok: {const: false}

  Finding:
    description: One thing to report.
    type: object
    required: [rule, severity, message]
    dependentRequired: {file: [line, column], line: [file], column: [file]}
    properties:
      rule: {type: string, description: "What kind of finding it is, such as `missing-key`. Ids are stable."}
      severity: {$ref: "#/$defs/Severity"}
      message: {type: string, description: A sentence or more for people. The wording may change.}
      file: {type: string, description: "Where it is. Absent, with `line` and `column`, for a finding that has no place."}
      line: {type: integer, minimum: 1, description: "The line in `file`, from 1."}
      column: {type: integer, minimum: 1, description: "The column in that line, from 1."}

  Severity:
    description: How much it matters.
    enum: [error, warning, note]
    x-meanings:
      error: The command fails.
      warning: Likely a mistake, though the command passes.
      note: For information.

  Written:
    description: The files that were created or replaced.
    type: array
    items: {type: string}

  Removed:
    description: The files that were deleted.
    type: array
    items: {type: string}

  Stopped:
    $ref: "#/$defs/Envelope"
    properties:
      ok: {const: false}
      findings: {items: {$ref: "#/$defs/Cause"}}

  Cause:
    description: Why the command could not do its work.
    $ref: "#/$defs/Finding"
    properties:
      diff: {$ref: "outputs.yaml#/$defs/OutputFinding/properties/diff"}
      left_out: {$ref: "adopt.yaml#/$defs/RunFinding/properties/left_out"}
      language: {$ref: "outputs.yaml#/$defs/OutputFinding/properties/language"}
      source: {$ref: "outputs.yaml#/$defs/OutputFinding/properties/source"}
      done: {$ref: "outputs.yaml#/$defs/Done"}
      total: {$ref: "outputs.yaml#/$defs/Total"}
