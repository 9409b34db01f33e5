$defs:
  Group:
    type: object
    required: [group_key, snapshots]
    properties:
      group_key:
        description: What the snapshots have in common. A key that they were not grouped by is empty or null.
        type: object
        required: [hostname, paths, tags]
        properties:
          hostname: {type: string, description: The machine that made them.}
          paths: {type: [array, "null"], items: {type: string}, description: What they saved.}
          tags: {type: [array, "null"], items: {type: string}, description: Their tags.}
      snapshots: {type: array, items: {$ref: "common.yaml#/$defs/Snapshot"}, description: The members of the group.}
