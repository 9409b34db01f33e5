$defs:
  Config:
    type: object
    required: [version, id, chunker_polynomial]
    properties:
      version: {type: integer, description: The repository's format. Format 2 has compression.}
      id: {$ref: "common.yaml#/$defs/Id", description: Tells this repository from all others.}
      chunker_polynomial: {type: string, description: "Decides where files are cut into pieces, in hexadecimal."}

  Tree:
    type: object
    required: [nodes]
    properties:
      nodes: {type: array, items: {$ref: "#/$defs/TreeNode"}, description: The folder's entries.}

  TreeNode:
    $ref: "common.yaml#/$defs/Entry"
    required: [name, content]
    properties:
      name: {type: string, description: Its name in the folder.}
      inode: {$ref: "common.yaml#/$defs/Count", x-varies: true, description: Its number on the disk.}
      content: {type: [array, "null"], items: {$ref: "common.yaml#/$defs/Id"}, description: "The pieces of a file, in order. Otherwise null."}
      subtree: {$ref: "common.yaml#/$defs/Id", description: The listing of a folder.}

  Index:
    type: object
    required: [packs]
    properties:
      packs: {type: array, items: {$ref: "#/$defs/Pack"}, description: The files of data that it covers.}
    examples:
      - packs:
          - id: a86a5974c0ffee00c0ffee00c0ffee00c0ffee00c0ffee00c0ffee00c0ffee00
            blobs:
              - {id: 2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806, type: data, offset: 0, length: 45, uncompressed_length: 4}

  Pack:
    type: object
    required: [id, blobs]
    properties:
      id: {$ref: "common.yaml#/$defs/Id", description: The file's name.}
      blobs: {type: array, items: {$ref: "#/$defs/Blob"}, description: What it holds.}

  Blob:
    type: object
    required: [id, type, offset, length]
    properties:
      id: {$ref: "common.yaml#/$defs/Id", description: The hash of its content.}
      type:
        type: string
        description: What it is.
        x-extensible-enum: {data: A piece of file content., tree: A folder listing.}
      offset: {$ref: "common.yaml#/$defs/Count", description: Where it starts in the file.}
      length: {$ref: "common.yaml#/$defs/Count", description: Its size as stored.}
      uncompressed_length: {$ref: "common.yaml#/$defs/Count", description: "Its own size, if it is stored compressed."}

  Key:
    type: object
    required: [created, username, hostname, kdf, "N", r, p, salt, data]
    properties:
      created: {$ref: "common.yaml#/$defs/Time", description: When it was added.}
      username: {type: string, description: The user who added it.}
      hostname: {type: string, description: The machine where it was added.}
      kdf: {type: string, x-extensible-enum: [scrypt], description: The function that turns the password into a key.}
      "N": {type: integer, description: scrypt's cost.}
      r: {type: integer, description: scrypt's block size.}
      p: {type: integer, description: scrypt's number of parallel runs.}
      salt: {type: string, description: "scrypt's salt, in Base64."}
      data: {type: string, description: "The master key, encrypted under the password, in Base64."}

  MasterKey:
    type: object
    required: [mac, encrypt]
    properties:
      mac:
        type: object
        description: The key that shows whether data was altered.
        required: [k, r]
        properties:
          k: {type: string, description: "Its half for AES, in Base64."}
          r: {type: string, description: "Its half for Poly1305, in Base64."}
      encrypt: {type: string, description: "The key that encrypts all data, in Base64."}
    examples:
      - mac: {k: AAAAAAAAAAAAAAAAAAAAAA==, r: AAAAAAAAAAAAAAAAAAAAAA==}
        encrypt: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=

  Lock:
    type: object
    required: [time, exclusive, hostname, username, pid]
    properties:
      time: {$ref: "common.yaml#/$defs/Time", description: When it was taken or last renewed.}
      exclusive: {type: boolean, description: Whether it keeps all other commands out.}
      hostname: {type: string, description: The machine that holds it.}
      username: {type: string, description: The user who holds it.}
      pid: {type: integer, description: The process that holds it.}
      uid: {$ref: "common.yaml#/$defs/Count", description: That user's number. It is left out if 0.}
      gid: {$ref: "common.yaml#/$defs/Count", description: The number of that user's group. It is left out if 0.}
    examples:
      - {time: "2027-01-31T08:00:00Z", exclusive: false, hostname: example, username: ada, pid: 4711}
