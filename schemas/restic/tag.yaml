$defs:
  Changed:
    description: One snapshot was replaced by a copy with other tags.
    type: object
    required: [message_type, old_snapshot_id, new_snapshot_id]
    properties:
      message_type: {const: changed, description: The kind of record.}
      old_snapshot_id: {$ref: "common.yaml#/$defs/Id", description: The snapshot that is gone.}
      new_snapshot_id: {$ref: "common.yaml#/$defs/Id", description: The copy.}

  Summary:
    description: All snapshots have been looked at.
    type: object
    required: [message_type, changed_snapshots]
    properties:
      message_type: {const: summary, description: The kind of record.}
      changed_snapshots: {$ref: "common.yaml#/$defs/Count", description: How many were replaced.}
