# What verify-audit, verify-annex-iv, verify-gguf and verify-integrity share.
$defs:
  Valid:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [valid]
    properties:
      valid: {const: true, description: Whether the check passed.}

  Invalid:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess"]
    required: [valid]
    properties:
      valid: {const: false, description: Whether the check passed.}

  Verdict:
    type: object
    required: [reason, path]
    properties:
      reason: {type: string, description: The result in one line.}
      path: {type: string, description: The absolute path of what was checked.}
