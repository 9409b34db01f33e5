$defs:
  Counted:
    type: object
    required: [total_size, snapshots_count]
    properties:
      total_size: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: "The size of what `--mode` counts. By default, that of all files once restored."}
      total_file_count: {$ref: "common.yaml#/$defs/Count", description: The entries that were counted. It is left out if 0.}
      total_blob_count: {$ref: "common.yaml#/$defs/Count", description: "The pieces of content and listings, in the modes `raw-data` and `blobs-per-file`."}
      snapshots_count: {$ref: "common.yaml#/$defs/Count", description: The snapshots that were looked at.}
      total_uncompressed_size: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: "In the mode `raw-data`, `total_size` before compression.", x-since: "0.18"}
      compression_ratio: {type: number, x-varies: true, description: "In the mode `raw-data`, how many times larger the compressed part was before.", x-since: "0.18"}
      compression_progress: {type: number, description: "In the mode `raw-data`, the percentage of the data that is stored compressed.", x-since: "0.18"}
      compression_space_saving: {type: number, x-varies: true, description: "In the mode `raw-data`, the percentage of space that compression saves.", x-since: "0.18"}
