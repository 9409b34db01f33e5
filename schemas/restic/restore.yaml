$defs:
  Counts:
    type: object
    properties:
      seconds_elapsed: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: The time since the start.}
      total_files: {$ref: "common.yaml#/$defs/Count", description: "The files, folders and other entries that are to be written."}
      files_restored: {$ref: "common.yaml#/$defs/Count", description: The entries that were written.}
      files_skipped: {$ref: "common.yaml#/$defs/Count", description: "The files that were left as they are, being up to date or spared by `--overwrite`."}
      files_deleted: {$ref: "common.yaml#/$defs/Count", description: The entries that `--delete` removed.}
      total_bytes: {$ref: "common.yaml#/$defs/Count", description: The size of the files that are to be written.}
      bytes_restored: {$ref: "common.yaml#/$defs/Count", description: The bytes that were written.}
      bytes_skipped: {$ref: "common.yaml#/$defs/Count", description: The size of the skipped files.}

  Progress:
    description: A count that is still 0 is left out.
    $ref: "#/$defs/Counts"
    required: [message_type, percent_done]
    properties:
      message_type: {const: status, description: The kind of record.}
      percent_done: {type: number, minimum: 0, description: "A fraction, despite its name: 1 means done."}
    examples:
      - {message_type: status, percent_done: 0.5, total_files: 4, files_restored: 1, total_bytes: 8, bytes_restored: 4}

  ItemRestored:
    type: object
    required: [message_type, action, item, size]
    properties:
      message_type: {const: verbose_status, description: The kind of record.}
      action:
        type: string
        description: What was done to it.
        x-extensible-enum:
          restored: It was created.
          updated: A file that was there got other content.
          unchanged: A file that was there stays as it is.
          deleted: "`--delete` removed it, as the snapshot lacks it."
      item: {type: string, description: Its path.}
      size: {$ref: "common.yaml#/$defs/Count", description: The size of a file. Otherwise 0.}

  Summary:
    description: The restore has ended. A count of 0 is left out.
    $ref: "#/$defs/Counts"
    required: [message_type]
    properties:
      message_type: {const: summary, description: The kind of record.}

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
          message: {type: string, description: "The reason, for people."}
      during: {const: restore, description: When it went wrong.}
      item: {type: string, description: Its path in the snapshot.}
