$defs:
  Group:
    description: Snapshots that the policy judged together.
    type: object
    required: [host, paths, tags, keep, remove, reasons]
    properties:
      host: {type: string, description: The machine that made them. It is empty unless they are grouped by host.}
      paths: {type: [array, "null"], items: {type: string}, description: What they saved. It is null unless they are grouped by paths.}
      tags: {type: [array, "null"], items: {type: string}, description: "Their tags. It is null if they have none, or are not grouped by tags."}
      keep: {type: [array, "null"], items: {$ref: "common.yaml#/$defs/Snapshot"}, description: "Those that stay, newest first. It is null if none does."}
      remove: {type: [array, "null"], items: {$ref: "common.yaml#/$defs/Snapshot"}, description: "Those that go, or would go without `--dry-run`. It is null if none does."}
      reasons: {type: [array, "null"], items: {$ref: "#/$defs/Reason"}, description: Why each snapshot of `keep` stays.}

  Reason:
    type: object
    required: [snapshot, matches]
    properties:
      snapshot: {$ref: "common.yaml#/$defs/Snapshot", description: The snapshot that stays.}
      matches: {type: array, items: {type: string}, description: "The rules that keep it, in words such as `last snapshot`."}
