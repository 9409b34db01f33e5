$defs:
  Comparison:
    $ref: "common.yaml#/$defs/Envelope"
    required: [contracts]
    properties:
      findings: {items: {$ref: "#/$defs/Change"}}
      contracts:
        description: An entry for each contract that was compared.
        type: array
        items: {$ref: "#/$defs/Compared"}

  Compared:
    description: One contract, before and after.
    type: object
    required: [name, old_version, new_version, breaking]
    properties:
      name: {type: string, description: The contract's name.}
      old_version: {type: [string, "null"], description: "Null for a new contract, or a bare schema."}
      new_version: {type: [string, "null"], description: "Null for a removed contract, or a bare schema."}
      breaking: {type: boolean, description: "Whether any change is breaking, allowed or not."}

  Change:
    description: |
      A finding of a comparison. One that has `breaking` is a change to the contract. The others, such
      as a stale waiver, have none of the keys that follow `contract`, but for `names` and `mentions`.
    $ref: "common.yaml#/$defs/Finding"
    dependentRequired:
      breaking: [contract, path, commands, old_readers, new_readers, python_api]
    properties:
      contract: {type: string, description: The contract's name.}
      path: {type: string, description: "What has changed, spelt as a waiver's `path` is."}
      commands: {type: array, items: {type: string}, description: The commands that it concerns.}
      breaking: {type: boolean, description: True unless `old_readers` is `safe`.}
      old_readers: {$ref: "#/$defs/Effect", description: The effect on old readers of new output.}
      new_readers: {$ref: "#/$defs/Effect", description: The effect on new readers of old output.}
      python_api: {$ref: "#/$defs/Effect", description: The effect on code that uses the generated models.}
      announced: {type: boolean, description: "For a removed key, outcome or command: whether the old contract had deprecated it."}
      allowed_by:
        description: Why a breaking change does not fail.
        enum: [version, waiver, unstable]
        x-meanings:
          version: The major version rose, or the minor under 1.0, or the old version was a pre-release of the new.
          waiver: The contract has a waiver for it.
          unstable: It concerns only unstable commands.
      names: {type: array, items: {type: string}, description: "From `vendor`: what the models call it, such as `TaskRow.duration_ms`."}
      mentions: {type: array, items: {type: string}, description: "From `vendor`: up to ten lines of this project that mention those names, as `file:line: text`, and then a count of the rest."}
      reason: {type: string, description: The waiver's reason.}
      witness: {description: Output that the new contract allows and an old reader refuses., x-partial: true}
      witness_exit: {type: integer, description: The exit status that goes with `witness`.}
      misread: {description: Output that the new contract allows and an old reader takes for another outcome., x-partial: true}
      misread_exit: {type: integer, description: The exit status that goes with `misread`.}
      old_output: {description: Output that the old contract allows and a new reader refuses., x-partial: true}
      old_output_exit: {type: integer, description: The exit status that goes with `old_output`.}

  Effect:
    enum: [safe, breaks, undecided]
    x-meanings:
      safe: They go on working.
      breaks: Some of them fail.
      undecided: Neither could be shown.
