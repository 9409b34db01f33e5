$defs:
  Version:
    description: Which build of restic this is.
    type: object
    required: [message_type, version, go_version, go_os, go_arch]
    properties:
      message_type: {const: version, description: The kind of record.}
      version: {type: string, x-varies: true, description: "The release, such as `0.18.1`. A build may add words after it."}
      go_version: {type: string, x-varies: true, description: "The compiler that built it, such as `go1.25.1`."}
      go_os: {type: string, x-varies: true, description: "The system that it is built for, such as `linux`."}
      go_arch: {type: string, x-varies: true, description: "The processor that it is built for, such as `amd64`."}
