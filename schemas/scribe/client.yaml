# What the client says about itself.
$defs:
  Identity:
    type: object
    required: [server, status, verified]
    properties:
      server: {type: [string, "null"], description: The server's address.}
      status:
        enum: [active, expired, login_pending, logout_pending, anonymous, credential_file, plaintext, none]
        description: The state of the login.
        x-meanings:
          active: Logged in.
          expired: The login has run out.
          login_pending: A login is unfinished.
          logout_pending: A logout is unfinished.
          anonymous: Access is anonymous.
          credential_file: The identity is in the file that `--credential-file` or `SCRIBE_CREDENTIAL_FILE` names.
          plaintext: The connection is plaintext.
          none: There is no login.
      username: {type: [string, "null"], description: "The user, when `status` is `active`, `expired` or `login_pending`."}
      expires_ms:
        anyOf: [{$ref: "common.yaml#/$defs/UnixMillis"}, {type: "null"}]
        description: When the login runs out. Set only when `status` is `active`.
      verified: {const: false, description: "Always false, since the server is not asked."}
    x-invariants:
      - rule: "!contains(['active', 'expired', 'login_pending'], status) || username != `null`"
        description: An active, expired or pending login names its user.
      - rule: status == 'active' || expires_ms == `null`
        description: Only an active login has an expiry.
    examples:
      - {server: "tls://vcs.example:7400", status: active, username: builder, expires_ms: 1800000000000, verified: false}

  Diagnostics:
    description: A value that is unavailable or not configured is null.
    type: object
    required: [ok, offline, versions, platform, connection, paths, workspace, issues]
    properties:
      ok: {type: boolean, description: Whether no problem was found.}
      offline: {type: boolean, description: Whether the report was made without the server.}
      versions: {$ref: "#/$defs/ClientVersions", description: The versions of the client and its formats.}
      platform: {x-partial: true, description: The platform that the client runs on.}
      connection: {x-partial: true, description: The connection settings.}
      paths: {x-partial: true, description: The paths that the client uses.}
      workspace: {x-partial: true, description: The current workspace.}
      issues: {type: array, x-partial: true, description: The problems found.}
    examples:
      - ok: true
        offline: true
        versions: {client: 0.1.0, tcp_protocol: 2, tls_protocol: 4, workspace_schema: null, server: not checked (offline)}
        platform: null
        connection: null
        paths: null
        workspace: null
        issues: []

  ClientVersions:
    type: object
    required: [client, tcp_protocol, tls_protocol, workspace_schema, server]
    properties:
      client: {type: string, description: The client's version.}
      tcp_protocol: {type: integer, description: "The version of the plaintext `tcp://` protocol, now 2."}
      tls_protocol: {type: integer, description: "The version of the mutual-TLS `tls://` protocol, now 4."}
      workspace_schema: {type: [integer, "null"], description: The version of the workspace's schema.}
      server: {const: not checked (offline), description: "Always this text, since the server is not asked."}
