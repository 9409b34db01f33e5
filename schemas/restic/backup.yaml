$defs:
  Progress:
    description: A count that is still 0 is left out.
    type: object
    required: [message_type, percent_done]
    properties:
      message_type: {const: status, description: The kind of record.}
      percent_done: {type: number, minimum: 0, description: "A fraction, despite its name: 1 means done.", x-varies: true}
      seconds_elapsed: {$ref: "common.yaml#/$defs/Count", description: The time so far.}
      seconds_remaining: {$ref: "common.yaml#/$defs/Count", description: An estimate of the time left.}
      total_files: {$ref: "common.yaml#/$defs/Count", description: The files found so far.}
      files_done: {$ref: "common.yaml#/$defs/Count", description: The files saved so far.}
      total_bytes: {$ref: "common.yaml#/$defs/Count", description: The size of the files found.}
      bytes_done: {$ref: "common.yaml#/$defs/Count", description: The size of the files saved.}
      error_count: {$ref: "common.yaml#/$defs/Count", description: The errors so far.}
      current_files: {type: array, items: {type: string}, description: The files that are being read., x-varies: true}
    examples:
      - {message_type: status, percent_done: 0.5, total_files: 2, files_done: 1, total_bytes: 8, bytes_done: 4}

  ItemSaved:
    type: object
    required: [message_type, action, item, duration, data_size, data_size_in_repo, metadata_size,
      metadata_size_in_repo, total_files]
    properties:
      message_type: {const: verbose_status, description: The kind of record.}
      action:
        type: string
        description: How it compares with the parent snapshot.
        x-extensible-enum:
          new: The parent snapshot lacks it.
          modified: It differs from the parent's.
          unchanged: It is as in the parent.
          scan_finished: All files have been counted. `item` is empty.
      item: {type: string, description: Its path in the snapshot. That of a folder ends in `/`.}
      duration: {type: number, x-varies: true, description: Seconds.}
      data_size: {$ref: "common.yaml#/$defs/Count", description: New bytes of content.}
      data_size_in_repo: {$ref: "common.yaml#/$defs/Count", description: "The same, as stored."}
      metadata_size: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: New bytes of folder listings.}
      metadata_size_in_repo: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: "The same, as stored."}
      total_files: {$ref: "common.yaml#/$defs/Count", description: "For `scan_finished`, the number of files. Otherwise 0."}

  Summary:
    description: The backup has ended.
    $ref: "common.yaml#/$defs/Totals"
    required: [message_type, total_duration]
    properties:
      message_type: {const: summary, description: The kind of record.}
      total_duration:
        type: number
        x-varies: true
        description: Seconds.
        x-warnings:
          - If `--skip-if-unchanged` makes no snapshot, this is a large negative number, and `backup_end` is in the year 1.
      snapshot_id: {$ref: "common.yaml#/$defs/Id", description: The new snapshot. It is left out if `--skip-if-unchanged` makes none.}
      dry_run: {const: true, description: "Nothing was stored, so `snapshot_id` names no snapshot."}
    x-invariants:
      - rule: total_files_processed == sum([files_new, files_changed, files_unmodified])
        description: Each file is new, changed or unmodified.

  ItemFailed:
    type: object
    required: [message_type, error, during, item]
    properties:
      message_type: {const: error, description: The kind of record.}
      error:
        type: object
        description: What went wrong.
        required: [message]
        properties:
          message: {type: string, description: "The reason, for people.", x-since: "0.18"}
      during:
        type: string
        description: When it went wrong.
        x-extensible-enum: {scan: While counting the files., archival: While saving them.}
      item: {type: string, description: Its path.}
    examples:
      - message_type: error
        error: {message: "open data/locked: permission denied"}
        during: archival
        item: /project/data/locked
