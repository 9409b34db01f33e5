$defs:
  Header:
    $ref: "common.yaml#/$defs/Snapshot"
    required: [message_type, struct_type]
    properties:
      message_type: {const: snapshot, description: The kind of record., x-since: "0.18"}
      struct_type: {const: snapshot, description: The kind of record., x-deprecated: Use `message_type`.}

  Node:
    description: A file, a folder or another entry.
    type: object
    required: [message_type, struct_type, name, type, path, uid, gid, mtime, atime, ctime]
    properties:
      message_type: {const: node, description: The kind of record., x-since: "0.18"}
      struct_type: {const: node, description: The kind of record., x-deprecated: Use `message_type`.}
      name: {type: string, description: The last part of `path`.}
      type: {$ref: "common.yaml#/$defs/EntryType", description: What it is.}
      path: {type: string, description: "Its path in the snapshot, from `/`."}
      size: {$ref: "common.yaml#/$defs/Count", description: Only a file has one.}
      uid: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: Its owner's number.}
      gid: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: Its group's number.}
      mode: {$ref: "common.yaml#/$defs/Count", description: "Its type and permissions, as Go's `FileMode`."}
      permissions: {type: string, description: "`mode` as text, such as `-rw-r--r--`."}
      mtime: {$ref: "common.yaml#/$defs/Time", description: When its content last changed.}
      atime: {$ref: "common.yaml#/$defs/Time", description: "When it was last read. It equals `mtime` unless the backup had `--with-atime`."}
      ctime: {$ref: "common.yaml#/$defs/Time", description: When its metadata last changed.}
      inode: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: Its number on the disk., x-since: "0.18"}
