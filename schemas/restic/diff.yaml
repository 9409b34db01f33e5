$defs:
  Change:
    description: One path differs.
    type: object
    required: [message_type, path, modifier]
    properties:
      message_type: {const: change, description: The kind of record.}
      path: {type: string, description: That of a folder ends in `/`.}
      modifier: {type: string, description: "One or more marks: `+` (added), `-` (removed), `M` (other content), `T` (another type), `U` (other metadata) or `?` (content that may be damaged)."}
    examples:
      - {message_type: change, path: /data/sub/b.txt, modifier: "+"}

  Statistics:
    description: The comparison has ended.
    type: object
    required: [message_type, source_snapshot, target_snapshot, changed_files, added, removed]
    properties:
      message_type: {const: statistics, description: The kind of record.}
      source_snapshot: {type: string, x-varies: true, description: The first snapshot.}
      target_snapshot: {type: string, x-varies: true, description: The second snapshot.}
      changed_files: {$ref: "common.yaml#/$defs/Count", description: Files that both have with other content.}
      added: {$ref: "#/$defs/Amounts", description: What only the second has.}
      removed: {$ref: "#/$defs/Amounts", description: What only the first has.}

  Amounts:
    type: object
    required: [files, dirs, others, data_blobs, tree_blobs, bytes]
    properties:
      files: {$ref: "common.yaml#/$defs/Count", description: Files.}
      dirs: {$ref: "common.yaml#/$defs/Count", description: Folders.}
      others: {$ref: "common.yaml#/$defs/Count", description: Links and other entries.}
      data_blobs: {$ref: "common.yaml#/$defs/Count", description: Pieces of file content.}
      tree_blobs: {$ref: "common.yaml#/$defs/Count", description: Folder listings.}
      bytes: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: The size of those pieces and listings.}
