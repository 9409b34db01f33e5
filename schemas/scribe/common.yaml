# Values and envelopes that several programs print.
$defs:
  Revision:
    description: A JSON number.
    type: integer
    minimum: 0

  RevisionOrNull:
    anyOf: [{$ref: "#/$defs/Revision"}, {type: "null"}]

  DecimalRevision:
    description: A string of decimal digits.
    type: string
    pattern: "^[0-9]+$"

  HexId:
    description: Hexadecimal, never shortened.
    type: string
    pattern: "^[0-9a-fA-F]+$"

  UnixMillis:
    description: Milliseconds since the Unix epoch.
    type: integer

  UsageError:
    type: object
    required: [ok, code, error, exit]
    properties:
      ok: {const: false, description: Always false.}
      code: {const: usage, description: Marks an argument error.}
      error: {type: string, description: "What was wrong. It quotes no argument values, in case one is a secret."}
      exit: {const: 2, description: The exit status.}
    examples:
      - {ok: false, code: usage, error: a required argument is missing, exit: 2}

  HelpText:
    type: object
    required: [ok, content, exit]
    properties:
      ok: {const: true, description: Always true.}
      content: {type: string, description: The help or version text.}
      exit: {const: 0, description: The exit status.}
    examples:
      - {ok: true, content: "Usage: scribe [OPTIONS] COMMAND", exit: 0}

  ClientErrorCode:
    type: string
    x-partial: true
    x-extensible-enum:
      merge_incomplete: A submitted merge leaves out some of the source's changes.
      logging: Logging could not be set up.

  ClientFailure:
    type: object
    required: [error, code, exit]
    properties:
      ok: {const: false, description: "False, if it is there at all."}
      error:
        type: string
        description: "What went wrong. A semantic refusal reads `name (number): detail`, where text mode prints `detail (name)`."
      code:
        anyOf: [{$ref: "#/$defs/ClientErrorCode"}, {type: "null"}]
        description: The domain error code, or null if there is none.
      exit: {type: integer, description: The exit status.}
    examples:
      - {error: two source changes are not covered, code: merge_incomplete, exit: 1}
      - {error: the connection was refused, code: null, exit: 1}

  FailureCode:
    description: The kind of failure.
    enum: [command_failed, logging]
    x-meanings:
      command_failed: The command itself failed.
      logging: Logging could not be set up.

  CommandFailure:
    type: object
    required: [error, code, exit]
    properties:
      ok: {const: false, description: "False, if it is there at all."}
      error: {type: string, description: What went wrong.}
      code: {$ref: "#/$defs/FailureCode"}
      exit: {type: integer, description: The exit status.}
    examples:
      - {error: another process owns the data directory, code: command_failed, exit: 1}

  BuildInfo:
    type: object
    required: [executable, version, build, target, formats]
    properties:
      executable:
        enum: [scribe, scribe-server, scribe-auth, scribe-gateway, scribe-runner, scribe-ctl]
        description: The program that answered.
      version: {type: string, description: The package version.}
      build: {type: string, description: "The value of `SCRIBE_BUILD_ID` when it was compiled, or else the version."}
      target: {$ref: "#/$defs/BuildTarget", description: The platform that it was compiled for.}
      formats: {$ref: "#/$defs/FormatVersions", description: The version of each stored format and protocol that this program uses.}
    examples:
      - executable: scribe-gateway
        version: 0.1.0
        build: nightly-412
        target: {os: linux, arch: riscv64}
        formats: {tcp_protocol: 2, tls_protocol: 4, auth_protocol: 2, route_store_schema: 2}

  BuildTarget:
    description: Names are spelt as in Rust's `std::env::consts`.
    type: object
    required: [os, arch]
    properties:
      os: {type: string, description: The operating system.}
      arch: {type: string, description: The processor architecture.}

  FormatVersions:
    type: object
    x-partial: true
    properties:
      tcp_protocol: {type: integer, description: The version of the plaintext `tcp://` protocol.}
      tls_protocol: {type: integer, description: The version of the mutual-TLS `tls://` protocol.}
      auth_protocol: {type: integer, description: The version of the authentication protocol.}
      route_store_schema: {type: integer, description: The version of the route store's schema.}
    additionalProperties: {type: integer, description: The version of another format.}
