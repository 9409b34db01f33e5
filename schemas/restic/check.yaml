$defs:
  Summary:
    description: The check has ended, or could not begin.
    type: object
    required: [message_type, num_errors, broken_packs, suggest_repair_index, suggest_prune]
    properties:
      message_type: {const: summary, description: The kind of record.}
      num_errors: {$ref: "common.yaml#/$defs/Count", description: The faults found. A repository that cannot be opened counts as one.}
      broken_packs: {type: [array, "null"], items: {$ref: "common.yaml#/$defs/Id"}, description: "The damaged files, for `restic repair packs`. It is null if there are none."}
      suggest_repair_index: {type: boolean, description: Whether `restic repair index` would mend something.}
      suggest_prune: {type: boolean, description: Whether `restic prune` would tidy something.}

  Fault:
    type: object
    required: [message_type, message]
    properties:
      message_type: {const: error, description: The kind of record.}
      message: {type: string, description: "A line of the report, for people. One fault may take several."}
