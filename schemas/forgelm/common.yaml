$defs:
  Success:
    type: object
    required: [success]
    properties:
      success: {const: true, description: Whether the command succeeded.}

  NoSuccess:
    type: object
    required: [success]
    properties:
      success: {const: false, description: Whether the command succeeded.}

  Failure:
    description: The command could not do its work.
    type: object
    allOf: [$ref: "#/$defs/NoSuccess"]
    required: [error]
    properties:
      error: {type: string, description: What went wrong.}
      exit_code: {type: integer, description: The exit status. Rely on the status of the process instead.}
      error_type: {type: string, description: The kind of error.}
      details: {x-partial: true, description: More about the error.}
    examples:
      - {success: false, error: Permission denied.}

  Measurement:
    description: A number, or a token for a result that is not finite.
    anyOf:
      - type: number
      - enum: [nan, inf, -inf]
        x-meanings: {nan: Not a number., inf: Positive infinity., -inf: Negative infinity.}

  OptionalMeasurement:
    anyOf: [$ref: "#/$defs/Measurement", type: "null"]

  Metrics: {type: object, additionalProperties: {$ref: "#/$defs/Measurement"}}
  Counts: {type: object, additionalProperties: {type: integer}}
  Strings: {type: array, items: {type: string}}
  Digest: {type: string, pattern: "^[0-9a-f]{64}$"}
