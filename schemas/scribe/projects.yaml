# Projects: a parent repository and the components mounted in it. Revisions here are strings.
$defs:
  ProjectStatus:
    type: object
    required: [configuration, exit, components]
    properties:
      configuration:
        enum: [working_copy, publication_journal]
        description: Where the project's configuration was read from.
        x-meanings:
          working_copy: The file in the working copy.
          publication_journal: The journal, because an interrupted replacement has left the file missing for now.
      exit: {type: integer, description: The exit status.}
      components: {type: array, items: {$ref: "#/$defs/Component"}, description: The project's components.}
      publication: {x-partial: true, description: "The pending publication, if there is one."}
    examples:
      - configuration: working_copy
        exit: 0
        components:
          - {name: engine, path: vendor/engine, selected: false, problem: null, submitted: "207",
             mount: {repository: b62d40fe, branch: 1a9c73d8, revision: "207"}}

  Component:
    type: object
    required: [name, path, selected, problem, submitted]
    properties:
      name: {type: string, description: The component's name.}
      path: {type: string, description: Its path in the project.}
      selected: {type: boolean, description: Whether it is selected.}
      problem: {x-partial: true, description: "What went wrong, if anything."}
      mount: {$ref: "#/$defs/MountPin", description: What is mounted there.}
      submitted:
        anyOf: [{$ref: "common.yaml#/$defs/DecimalRevision"}, {type: "null"}]
        description: The submitted revision, or null.
      status: {$ref: "#/$defs/ComponentStatus", description: The state of its working copy.}

  MountPin:
    type: object
    required: [repository, branch, revision]
    properties:
      repository: {type: string, description: The repository ID.}
      branch: {type: string, description: The branch ID.}
      revision: {$ref: "common.yaml#/$defs/DecimalRevision", description: The revision.}

  ComponentStatus:
    type: object
    x-partial: true
    x-notes:
      - Pending operation IDs, the state of a branch operation or switch, and project ownership are also here, under keys that are not documented.
    required: [repository, branch, synced, scope]
    properties:
      repository: {type: string, description: The repository ID.}
      branch: {type: string, description: The branch ID.}
      synced: {$ref: "common.yaml#/$defs/DecimalRevision", description: The change that it is synced to (the local watermark).}
      scope: {$ref: "status.yaml#/$defs/Scope", description: How much was inspected.}
      remote: {$ref: "#/$defs/ComponentRemote", description: "What the server said, if it was asked."}
      view: {$ref: "workspaces.yaml#/$defs/View"}
      pending_view: {$ref: "workspaces.yaml#/$defs/PendingViewOrNull"}
      paths: {type: array, items: {$ref: "status.yaml#/$defs/PathStatus"}, description: "Rows as in `status`, with the same types."}
      moves: {x-partial: true, description: Pending moves.}
      sync_target: {x-partial: true, description: "The target of an unfinished sync, or null."}
      resolution: {x-partial: true, description: The active merge or cherry-pick.}

  ComponentRemote:
    type: object
    x-partial: true
    required: [state]
    properties:
      state:
        enum: [not_checked, available, unavailable]
        description: The result of the remote check.
        x-meanings:
          not_checked: The server was not asked.
          available: The server answered.
          unavailable: The remote check failed.
      head: {$ref: "common.yaml#/$defs/DecimalRevision", description: The head on the server.}
      policy_change: {$ref: "common.yaml#/$defs/DecimalRevision", description: The revision of the lock policy.}

  Publication:
    type: object
    required: [id, complete, aborted, problem, components]
    properties:
      id: {type: string, description: The publication's ID.}
      complete: {type: boolean, description: Whether it has finished.}
      aborted: {type: boolean, description: True after a successful abort. Changes already accepted stay in history.}
      problem: {x-partial: true, description: "What went wrong, if anything."}
      components: {type: array, items: {$ref: "#/$defs/Participant"}, description: "The participants, in order."}
    x-invariants:
      - rule: components[-1].path == '.'
        description: The parent comes last, with the path `.`.
    examples:
      - id: d5a2907c
        complete: true
        aborted: false
        problem: null
        components:
          - {name: engine, path: vendor/engine, repository: b62d40fe, branch: 1a9c73d8, revision: "208", operation: 3fb8e61a, state: accepted}
          - {name: atlas, path: ".", repository: a3f09d12, branch: 5c2e88b7, revision: "45", operation: 8c04d7b9, state: accepted}

  Participant:
    type: object
    allOf: [{$ref: "#/$defs/MountPin"}]
    required: [name, path, operation, state]
    properties:
      name: {type: string, description: The component's name.}
      path: {type: string, description: Its path in the project.}
      operation: {type: string, description: The operation ID.}
      state:
        enum: [planned, prepared, outcome_pending, accepted, unchanged, rejected, retired_after_restore]
        description: How far its submit has come.
        x-meanings:
          planned: It is planned.
          prepared: It is ready to send.
          outcome_pending: Its result is not yet known.
          accepted: The server accepted it.
          unchanged: There was nothing to submit.
          rejected: The server refused it.
          retired_after_restore: It was retired after a restore.

  Confirmation:
    type: object
    x-partial: true
    required: [message]
    properties:
      message: {type: string, description: "What was done, for people."}
    examples:
      - {message: engine is now pinned to 208}
