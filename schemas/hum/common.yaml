$defs:
  SchemaVersion: {type: integer, const: 1, description: The version of the JSON format.}
  Name: {type: string, description: The process's name.}
  Operation: {type: string, description: The operation that produced the record.}
  Message: {type: string, description: An explanation for people.}
  Timestamp: {type: string, format: date-time, x-varies: true}

  Failure:
    type: object
    required: [schema_version, error]
    properties:
      schema_version: {$ref: "#/$defs/SchemaVersion"}
      error: {$ref: "#/$defs/ErrorInfo"}
    examples:
      - {schema_version: 1, error: {code: manifest_invalid, message: hum.yaml could not be read}}

  StreamFailure:
    type: object
    required: [schema_version, op, type, error]
    properties:
      schema_version: {$ref: "#/$defs/SchemaVersion"}
      op: {$ref: "#/$defs/Operation"}
      type: {type: string, const: error, description: The kind of record.}
      name: {type: string, description: "The process concerned, if the failure belongs to one."}
      error: {$ref: "#/$defs/ErrorInfo"}
    examples:
      - schema_version: 1
        op: "..."
        type: error
        error: {code: daemon_unavailable, message: the daemon did not answer}

  # Such a record is a StreamFailure whatever other keys it has, so results rule it out.
  ErrorRecord: {required: [type], properties: {type: {const: error}}}

  ErrorInfo:
    description: What went wrong.
    type: object
    required: [code, message]
    properties:
      code:
        description: The kind of error. Those from the daemon keep its own codes, which are not listed.
        type: string
        x-partial: true
        x-extensible-enum:
          usage: The command line is wrong.
          daemon_unavailable: The daemon cannot be reached.
          manifest_missing: No manifest was found, and the search stops at the project root. The message points to `hum init` and `hum run`. If the search began below the root, it names both places.
          manifest_invalid: The manifest is not valid.
          internal: A fault inside Hum.
      message: {$ref: "#/$defs/Message"}
      details: {x-partial: true, description: More about the error.}
