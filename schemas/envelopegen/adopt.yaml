$defs:
  Writing:
    $ref: "common.yaml#/$defs/Envelope"
    required: [written]
    properties:
      findings: {items: {$ref: "common.yaml#/$defs/Finding"}}
      written: {$ref: "common.yaml#/$defs/Written"}

  Inference:
    $ref: "common.yaml#/$defs/Envelope"
    required: [written, commands, diff]
    properties:
      findings: {items: {$ref: "#/$defs/RunFinding"}}
      written: {$ref: "common.yaml#/$defs/Written"}
      commands:
        description: Each command of the contract, with the names of its outcomes.
        type: object
        additionalProperties: {type: array, items: {type: string}}
      diff:
        description: The changes, as a unified diff. Empty for a new contract, unless this is a `--dry-run`.
        type: string

  RunFinding:
    description: A finding about one of the runs that were read.
    $ref: "common.yaml#/$defs/Finding"
    properties:
      left_out:
        description: For `not-json`. True if the run was ignored, and false if it became an outcome that prints text.
        type: boolean
