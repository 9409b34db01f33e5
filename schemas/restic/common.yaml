$defs:
  Count: {type: integer, minimum: 0}
  Id:
    type: string
    pattern: "^[0-9a-f]{64}$"
    x-varies: true
  Time: {type: string, format: date-time, x-varies: true}

  Fatal:
    type: object
    required: [message_type, code, message]
    properties:
      message_type: {const: exit_error, description: The kind of record.}
      code: {type: integer, description: The exit status.}
      message: {type: string, description: "The reason, for people."}
    examples:
      - {message_type: exit_error, code: 12, message: "Fatal: wrong password or no key found"}

  Totals:
    description: What one backup did.
    type: object
    required: [backup_start, backup_end, files_new, files_changed, files_unmodified, dirs_new,
      dirs_changed, dirs_unmodified, data_blobs, tree_blobs, data_added, data_added_packed,
      total_files_processed, total_bytes_processed]
    properties:
      backup_start: {$ref: "#/$defs/Time", description: When it began., x-since: "0.18"}
      backup_end: {$ref: "#/$defs/Time", description: When it ended., x-since: "0.18"}
      files_new: {$ref: "#/$defs/Count", description: Files that the parent snapshot lacks.}
      files_changed: {$ref: "#/$defs/Count", description: Files that differ from the parent's.}
      files_unmodified: {$ref: "#/$defs/Count", description: Files that are as in the parent.}
      dirs_new: {$ref: "#/$defs/Count", description: Folders that the parent lacks.}
      dirs_changed: {$ref: "#/$defs/Count", description: Folders that differ from the parent's.}
      dirs_unmodified: {$ref: "#/$defs/Count", description: Folders that are as in the parent.}
      data_blobs: {$ref: "#/$defs/Count", description: New pieces of file content.}
      tree_blobs: {$ref: "#/$defs/Count", description: New folder listings.}
      data_added: {$ref: "#/$defs/Count", x-varies: true, description: "New bytes, before compression."}
      data_added_packed: {$ref: "#/$defs/Count", x-varies: true, description: "New bytes, as stored.", x-since: "0.18"}
      total_files_processed: {$ref: "#/$defs/Count", description: "All files that were looked at. In a copy that `restic rewrite` made, only those that it kept."}
      total_bytes_processed: {$ref: "#/$defs/Count", description: Their size.}

  StoredSnapshot:
    description: A snapshot as its file in the repository has it, with no id.
    type: object
    required: [time, tree, paths]
    properties:
      time: {$ref: "#/$defs/Time", description: When the backup began.}
      parent: {$ref: "#/$defs/Id", description: The snapshot that files were compared with.}
      original: {$ref: "#/$defs/Id", description: "The snapshot that this is an edited copy of, as after `restic tag` or `restic rewrite`."}
      tree: {$ref: "#/$defs/Id", description: The listing of the top folder.}
      paths: {type: array, items: {type: string}, description: "What was saved, as absolute paths."}
      hostname: {type: string, description: The machine that made it.}
      username: {type: string, x-varies: true, description: The user who made it.}
      uid: {$ref: "#/$defs/Count", x-varies: true, description: That user's number. It is left out if 0.}
      gid: {$ref: "#/$defs/Count", x-varies: true, description: The number of that user's group. It is left out if 0.}
      excludes: {type: array, items: {type: string}, description: The patterns of `--exclude`.}
      tags: {type: array, items: {type: string}, description: The values of `--tag`.}
      program_version: {type: string, x-varies: true, description: The release that made it., x-since: "0.18"}
      summary: {$ref: "#/$defs/Totals", description: Snapshots of older releases have none., x-since: "0.18"}

  Snapshot:
    description: The state of some files at one time.
    $ref: "#/$defs/StoredSnapshot"
    required: [id, short_id]
    properties:
      id: {$ref: "#/$defs/Id", description: Names the snapshot in other commands.}
      short_id: {type: string, x-varies: true, description: The first eight characters of `id`.}
    x-invariants:
      - rule: starts_with(id, short_id)
        description: "`short_id` is the start of `id`."

  EntryType: {type: string, x-extensible-enum: [file, dir, symlink, dev, chardev, fifo, socket, irregular]}

  Entry:
    description: What a snapshot knows of a file, a folder or another entry.
    type: object
    x-partial: true
    required: [type, mtime, atime, ctime, uid, gid]
    properties:
      type: {$ref: "#/$defs/EntryType", description: What it is.}
      mode: {$ref: "#/$defs/Count", description: "Its type and permissions, as Go's `FileMode`."}
      mtime: {$ref: "#/$defs/Time", description: When its content last changed.}
      atime: {$ref: "#/$defs/Time", description: "When it was last read. It equals `mtime` unless the backup had `--with-atime`."}
      ctime: {$ref: "#/$defs/Time", description: When its metadata last changed.}
      uid: {$ref: "#/$defs/Count", x-varies: true, description: Its owner's number.}
      gid: {$ref: "#/$defs/Count", x-varies: true, description: Its group's number.}
      user: {type: string, x-varies: true, description: Its owner's name.}
      group: {type: string, x-varies: true, description: Its group's name.}
      device_id: {$ref: "#/$defs/Count", x-varies: true, description: The number of the file system that held it.}
      size: {$ref: "#/$defs/Count", description: The size of a file that is not empty.}
      links: {$ref: "#/$defs/Count", description: How many hard links it had.}
      linktarget: {type: string, description: Where a symbolic link points.}
