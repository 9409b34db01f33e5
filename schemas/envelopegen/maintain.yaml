$defs:
  Updating:
    $ref: "#/$defs/Releasing"
    required: [diff]
    properties:
      contracts: {items: {$ref: "#/$defs/Updated"}}
      diff: {type: string, description: "The edits to the contracts, as a unified diff."}

  Releasing:
    $ref: "diff.yaml#/$defs/Comparison"
    required: [written]
    properties:
      findings: {items: {$ref: "#/$defs/AnyFinding"}}
      written: {$ref: "common.yaml#/$defs/Written"}

  AnyFinding:
    description: A change, or a finding with the keys that `verify` or `generate` gives it.
    $ref: "diff.yaml#/$defs/Change"
    x-partial: true

  Updated:
    $ref: "diff.yaml#/$defs/Compared"
    required: [calls_for]
    properties:
      calls_for:
        type: [string, "null"]
        description: The lowest version for the changes. Null if there are none, or the version is a date.
