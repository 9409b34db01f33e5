# scribe-ctl: its envelope, and the reports on running clusters.
$defs:
  ControllerResult:
    type: object
    required: [command, ok]
    properties:
      command: {type: string, description: The command that ran.}
      ok: {type: boolean, description: Whether the command succeeded.}
      cluster: {type: [string, "null"], description: "The selected cluster, if there is one."}

  ControllerFailure:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}]
    required: [error]
    properties:
      ok: {const: false, description: Always false.}
      error: {type: string, description: What went wrong.}
      code: {$ref: "common.yaml#/$defs/FailureCode"}
      exit: {type: integer, description: The exit status.}
    examples:
      - {command: up, ok: false, error: the port is already in use}

  ClusterState:
    type: object
    required: [status, generation, services, logs_dir, warnings]
    properties:
      cluster: {type: [string, "null"], description: The cluster's name.}
      status: {type: string, x-partial: true, description: The cluster's lifecycle status.}
      generation: {x-partial: true, description: The cluster's generation.}
      services:
        anyOf:
          - {type: array, items: {$ref: "#/$defs/Service"}}
          - {type: object, additionalProperties: {$ref: "#/$defs/Service"}}
        description: The cluster's services. Whether they form a list or a map is not documented.
      logs_dir: {type: string, description: The directory of the logs.}
      warnings:
        type: array
        items: {$ref: "#/$defs/ExpiryWarning"}
        description: Credentials and certificates that have expired, will within 30 days, or have an unreadable expiry.

  Service:
    type: object
    x-partial: true
    x-warnings:
      - A process ID or endpoint can be left from an earlier run. Read the lifecycle status before you rely on it.
    properties:
      pid: {type: [integer, "null"], description: The process ID.}
      endpoint: {type: [string, "null"], description: The address that it listens on.}

  ExpiryWarning:
    type: object
    required: [what, path, expires_ms, message]
    properties:
      what: {type: string, description: Which credential or certificate it is.}
      path: {type: string, description: The file's path.}
      expires_ms:
        anyOf: [{$ref: "common.yaml#/$defs/UnixMillis"}, {type: "null"}]
        description: When it expires, if that could be read.
      message: {type: string, description: An explanation for people.}

  ClusterSnapshot:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}, {$ref: "#/$defs/ClusterState"}]

  ClusterSnapshots:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}]
    required: [clusters]
    properties:
      clusters: {type: array, items: {$ref: "#/$defs/ClusterState"}, description: One entry for each cluster.}
    examples:
      - command: status
        ok: true
        clusters:
          - {cluster: studio, status: running, generation: 3, services: [], logs_dir: /srv/studio/logs, warnings: []}
          - {cluster: trial, status: stopped, generation: 1, services: [], logs_dir: /srv/trial/logs, warnings: []}

  Locations:
    type: object
    required: [endpoints, sections, web_tls, next, warnings]
    properties:
      cluster: {type: [string, "null"], description: The cluster's name.}
      endpoints:
        anyOf:
          - {type: array, items: {$ref: "#/$defs/Endpoint"}}
          - {type: object, additionalProperties: {$ref: "#/$defs/Endpoint"}}
        description: The cluster's endpoints. Whether they form a list or a map is not documented.
      sections: {type: array, items: {$ref: "#/$defs/FileSection"}, description: "The cluster's files, in sections."}
      web_tls: {x-partial: true, description: The TLS setup for the web.}
      next: {type: array, x-partial: true, description: Commands to run next.}
      warnings: {type: array, x-partial: true, description: Warnings about the cluster.}

  Endpoint:
    type: object
    x-partial: true
    properties:
      ca_fingerprints: {type: [array, "null"], items: {type: string}, description: "For a `tls://` endpoint, the CA fingerprints that clients check it against."}

  FileSection:
    type: object
    x-partial: true
    properties:
      files: {type: array, items: {$ref: "#/$defs/ClusterFile"}, description: The section's files.}

  ClusterFile:
    type: object
    required: [path, purpose, exists]
    properties:
      path: {type: string, description: The file's path.}
      purpose: {type: string, description: What it is for.}
      exists: {type: boolean, description: Whether it exists.}

  WhereReport:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}, {$ref: "#/$defs/Locations"}]
    examples:
      - command: where
        ok: true
        cluster: studio
        endpoints: [{ca_fingerprints: [d2c85f17a90b]}]
        sections: [{files: [{path: /srv/studio/ca.pem, purpose: CA certificate, exists: true}]}]
        web_tls: null
        next: [scribe-ctl up]
        warnings: []

  WhereReports:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}]
    required: [clusters]
    properties:
      clusters: {type: array, items: {$ref: "#/$defs/Locations"}, description: One entry for each cluster.}
    examples:
      - command: where
        ok: true
        clusters:
          - {cluster: studio, endpoints: [], sections: [], web_tls: null, next: [], warnings: []}
          - {cluster: trial, endpoints: [], sections: [], web_tls: null, next: [], warnings: []}

  ServiceLog:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}]
    required: [service, lines]
    properties:
      service: {type: string, description: The service whose log this is.}
      lines: {type: array, items: {type: string}, description: "The log's lines, as they were written."}
    examples:
      - {command: logs, ok: true, cluster: studio, service: gateway, lines: [listening on port 7400]}

  Inventory:
    type: object
    allOf: [{$ref: "#/$defs/ControllerResult"}]
    required: [cluster, clusters]
    properties:
      clusters: {type: array, items: {$ref: "#/$defs/ClusterInventory"}, description: One entry for each cluster.}

  ClusterInventory:
    type: object
    required: [cluster, ok, servers, totals, lifecycle]
    properties:
      cluster: {type: string, description: The cluster's name.}
      ok: {type: boolean, description: Whether every server answered.}
      servers: {type: array, items: {$ref: "#/$defs/ServerInventory"}, description: The cluster's servers.}
      totals: {$ref: "#/$defs/InventoryTotals", description: "Sums over the servers. Free space is not summed, since servers can share a file system."}
      lifecycle: {x-partial: true, description: The lifecycle state with `status --storage`. Otherwise null.}
    x-invariants:
      - rule: totals.complete || !ok
        description: A cluster with incomplete totals has `ok` false.

  ServerInventory:
    type: object
    required: [name, endpoint, ok, error, instance, used_bytes, available_bytes, repositories]
    properties:
      name: {type: string, description: The server's name.}
      endpoint: {type: [string, "null"], description: The server's address.}
      ok: {type: boolean, description: Whether it answered.}
      error: {type: [string, "null"], description: "What went wrong, if anything."}
      instance: {x-partial: true, description: "The server's instance, or null on failure."}
      used_bytes: {type: [integer, "null"], minimum: 0, description: "Bytes in use, or null on failure."}
      available_bytes: {type: [integer, "null"], minimum: 0, description: "Bytes free, or null on failure or if unknown."}
      repositories: {type: array, items: {$ref: "#/$defs/RepositoryUsage"}, description: The repositories.}
    x-invariants:
      - rule: ok || (instance == `null` && used_bytes == `null` && available_bytes == `null` && length(repositories) == `0`)
        description: A server that failed has no instance, sizes or repositories.

  RepositoryUsage:
    type: object
    required: [id, name, head, bytes]
    properties:
      id: {type: string, description: The repository ID.}
      name: {type: string, description: The repository's name.}
      head: {$ref: "common.yaml#/$defs/Revision", description: Its latest change.}
      bytes: {type: integer, minimum: 0, description: Bytes in use.}

  InventoryTotals:
    type: object
    required: [servers, responding_servers, repositories, used_bytes, complete]
    properties:
      servers: {type: integer, minimum: 0, description: All servers.}
      responding_servers: {type: integer, minimum: 0, description: Servers that answered.}
      repositories: {type: integer, minimum: 0, description: Repositories found.}
      used_bytes: {type: integer, minimum: 0, description: Bytes in use.}
      complete: {type: boolean, description: Whether every server answered.}
