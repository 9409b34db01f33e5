$defs:
  Hits:
    description: What was found in one snapshot.
    type: object
    required: [matches, hits, snapshot]
    properties:
      matches: {type: array, items: {$ref: "#/$defs/Match"}, description: The entries that fit a pattern.}
      hits: {$ref: "common.yaml#/$defs/Count", description: How many there are.}
      snapshot: {$ref: "common.yaml#/$defs/Id", description: The snapshot that has them.}
    x-invariants:
      - rule: hits == length(matches)
        description: "`hits` counts the matches."

  Match:
    $ref: "common.yaml#/$defs/Entry"
    required: [path]
    properties:
      path: {type: string, description: "Its path in the snapshot, from `/`."}
      permissions: {type: string, description: "`mode` as text, such as `-rw-r--r--`."}
      inode: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: Its number on the disk., x-since: "0.18"}

  Use:
    description: One place where a snapshot uses the object.
    type: object
    required: [object_type, id, path, snapshot, time]
    properties:
      object_type:
        type: string
        description: What was found.
        x-extensible-enum: {blob: A piece of file content., tree: A folder listing.}
      id: {$ref: "common.yaml#/$defs/Id", description: The object.}
      path: {type: string, description: The file or folder that it belongs to.}
      parent_tree: {$ref: "common.yaml#/$defs/Id", description: "For a blob, the listing of its file's folder."}
      snapshot: {$ref: "common.yaml#/$defs/Id", description: The snapshot.}
      time: {$ref: "common.yaml#/$defs/Time", description: When that snapshot's backup began.}
