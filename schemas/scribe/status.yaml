# The report of `status` and `scan`.
$defs:
  StatusReport:
    type: object
    required: [workspace, synced, scope, exit, paths, remote, summary, workflows, pending_submits, moves, hints,
               ignored, skipped_links, invalid_names, problems, files_scanned]
    properties:
      workspace: {$ref: "#/$defs/StatusWorkspace", description: The working copy that was inspected.}
      synced: {$ref: "common.yaml#/$defs/Revision", description: The change that it is synced to (the local watermark).}
      scope: {$ref: "#/$defs/Scope", description: How much was inspected.}
      exit: {enum: [0, 1], description: The exit status.}
      paths: {type: array, items: {$ref: "#/$defs/PathStatus"}, description: One row for each path.}
      remote:
        oneOf: [{$ref: "#/$defs/RemoteNotChecked"}, {$ref: "#/$defs/RemoteAvailable"}, {$ref: "#/$defs/RemoteUnavailable"}]
        description: What the server said, if it was asked.
      summary: {$ref: "#/$defs/StatusSummary", description: Counts of rows. One row can count in several.}
      workflows: {$ref: "#/$defs/Workflows", description: Work that was started and is not finished.}
      pending_submits: {type: array, items: {type: string}, description: The operation IDs of submits whose result is unknown.}
      moves: {type: array, items: {$ref: "#/$defs/PendingMove"}, description: "Pending moves, in operation order."}
      hints: {type: array, items: {type: string}, description: Advice for people. Do not branch on it.}
      ignored: {type: [array, integer], x-partial: true, description: "What the ignore rules left out, as a list or a count."}
      skipped_links: {type: [array, integer], x-partial: true, description: "Links that the scan passed over, as a list or a count."}
      invalid_names: {type: array, items: {$ref: "files.yaml#/$defs/PathReason"}, description: Files whose names are not allowed.}
      problems: {type: array, x-partial: true, description: Problems met during the scan.}
      files_scanned: {type: integer, minimum: 0, description: Tracked paths that the scan checked on top of those that local workflows needed.}
    x-invariants:
      - rule: summary.paths == length(paths)
        description: The summary counts every row.
      - rule: remote.state != 'unavailable' || exit == `1`
        description: A failed remote check exits 1.
      - rule: remote.state != 'unavailable' || length(paths[?lock != `null`]) == `0`
        description: A failed remote check keeps the local rows and reports no locks.
      - description: Rows are sorted by canonical path, and no path appears twice.
    examples:
      - workspace: {id: 7be1c04a, repository: a3f09d12, repository_name: atlas, branch: 5c2e88b7, branch_name: main,
                    view: [], view_profile: null, pending_view: null}
        synced: 41
        scope: opened
        exit: 0
        paths:
          - {path: maps/harbor.lvl, tracked: true, untracked: false, action: edit, state: modified, problem: null,
             needs_reconcile: false, deferred: false, moved_from: null, moved_to: [], move_operations: [],
             resolution: null, lock: null}
        remote: {state: not_checked}
        summary: {paths: 1, opened: 1, unresolved: 0, awaiting_application: 0, needs_reconcile: 0, deferred: 0}
        workflows: {project_publication: null, resolution: null, cherry_pick: false, sync_target: null,
                    switching: false, branch_operation_pending: false}
        pending_submits: []
        moves: []
        hints: []
        ignored: []
        skipped_links: []
        invalid_names: []
        problems: []
        files_scanned: 0

  StatusWorkspace:
    type: object
    allOf: [{$ref: "workspaces.yaml#/$defs/WorkingCopy"}]
    required: [id]
    properties:
      id: {type: string, description: The workspace ID.}

  Scope:
    enum: [opened, scan, scan+verify]
    x-meanings:
      opened: Opened paths only.
      scan: The working copy was scanned.
      scan+verify: The working copy was scanned and verified.

  PathStatus:
    type: object
    required: [path, tracked, untracked, action, problem, needs_reconcile, deferred, moved_from, moved_to,
               move_operations, resolution, lock]
    properties:
      path: {type: string, description: The file's path.}
      tracked: {type: boolean, description: Whether the path is tracked.}
      untracked: {type: boolean, description: Whether it is an untracked file.}
      action: {$ref: "files.yaml#/$defs/ActionOrNull"}
      state:
        enum: [unchanged, modified, missing, present, not_file, null]
        description: The local file's state. Null if it was not inspected, if inspection failed, or if the row only reports a lock.
        x-meanings:
          unchanged: The file has not changed.
          modified: The file has changed.
          missing: Nothing is at the path.
          present: A file is at the path.
          not_file: Something other than a file is at the path.
        x-notes: ["The name of this key is not certain, so readers do not require it."]
      problem: {x-partial: true, description: "Why inspection failed, or null."}
      needs_reconcile: {type: boolean, description: "Whether the path awaits `reconcile`, whatever its action and state. False does not prove that you hold its lock."}
      deferred: {type: boolean, description: "Whether the path is deferred, whatever its action and state."}
      moved_from:
        anyOf: [{$ref: "history.yaml#/$defs/MoveOrigin"}, {type: "null"}]
        description: Where the file was moved from, or null.
      moved_to: {type: [array, "null"], items: {type: string}, description: The paths that the file was moved to.}
      move_operations: {type: [array, "null"], x-partial: true, description: The IDs of pending moves. Accepted moves are recorded apart from these.}
      resolution:
        anyOf: [{$ref: "#/$defs/PathResolution"}, {type: "null"}]
        description: The path's part in a merge or cherry-pick, or null.
      lock:
        anyOf: [{$ref: "#/$defs/LockStatus"}, {type: "null"}]
        description: The lock, as a successful remote check saw it.
        x-warnings: [Null means that the lock is unknown. It never means unlocked.]

  PathResolution:
    type: object
    allOf: [{$ref: "history.yaml#/$defs/Resolution"}]
    required: [state]
    properties:
      state:
        enum: [unresolved, awaiting_application, applied]
        description: How far the path's resolution has come.
        x-meanings:
          unresolved: No choice has been made.
          awaiting_application: A choice is saved but not yet applied.
          applied: The choice has been applied.

  LockStatus:
    type: object
    required: [required, rule, ownership, holder]
    properties:
      required: {type: boolean, description: Whether the path needs a lock.}
      rule: {$ref: "files.yaml#/$defs/LockRuleOrNull", description: "The lock rule that matches, or null."}
      ownership:
        enum: [unlocked, ours, other]
        description: Who holds the lock, judged by workspace ID.
        x-meanings:
          unlocked: Nobody.
          ours: This workspace.
          other: Another workspace, even one of your own.
      holder:
        anyOf: [{$ref: "#/$defs/LockHolder"}, {type: "null"}]
        description: The holder, or null.

  LockHolder:
    type: object
    required: [author, workspace, branch, generation]
    properties:
      author: {type: string, description: Who took the lock.}
      workspace: {type: string, description: The workspace ID.}
      branch: {type: string, description: The branch that it was taken on.}
      generation: {x-partial: true, description: The lock's generation.}

  RemoteNotChecked:
    type: object
    required: [state]
    properties:
      state: {const: not_checked, description: The server was not asked.}

  RemoteAvailable:
    type: object
    required: [state, head, policy_change, incarnation_matches]
    properties:
      state: {const: available, description: The server answered.}
      head: {$ref: "common.yaml#/$defs/Revision", description: The head on the server.}
      policy_change: {$ref: "common.yaml#/$defs/Revision", description: The revision of the lock policy.}
      incarnation_matches: {type: boolean, description: Whether the server's incarnation is the one that the working copy knows.}

  RemoteUnavailable:
    type: object
    required: [state, error]
    properties:
      state: {const: unavailable, description: The remote check failed.}
      error: {type: string, description: What went wrong.}

  StatusSummary:
    type: object
    required: [paths, opened, unresolved, awaiting_application, needs_reconcile, deferred]
    properties:
      paths: {type: integer, minimum: 0, description: All rows.}
      opened: {type: integer, minimum: 0, description: Opened paths.}
      unresolved: {type: integer, minimum: 0, description: Paths with no choice made.}
      awaiting_application: {type: integer, minimum: 0, description: Paths whose choice is not yet applied.}
      needs_reconcile: {type: integer, minimum: 0, description: Paths that await `reconcile`.}
      deferred: {type: integer, minimum: 0, description: Deferred paths.}

  Workflows:
    type: object
    required: [project_publication, resolution, cherry_pick, sync_target, switching, branch_operation_pending]
    properties:
      project_publication: {type: [string, "null"], description: "The operation ID of a pending `project publish`, or null."}
      resolution:
        enum: [planning, aborting, conflicts, applying, resolved, null]
        description: The stage of the active merge or cherry-pick, or null.
        x-meanings:
          planning: It is being planned.
          aborting: It is being abandoned.
          conflicts: Conflicts remain.
          applying: Choices are being applied.
          resolved: Every path is resolved.
      cherry_pick: {type: boolean, description: "True while a cherry-pick, not a merge, is being resolved."}
      sync_target: {x-partial: true, description: "The target of an unfinished sync, or null."}
      switching: {type: boolean, description: Whether a branch switch is under way.}
      branch_operation_pending: {type: boolean, description: Whether a branch operation is pending.}

  PendingMove:
    type: object
    required: [id, dependencies, source, destination, complete, aborting, files]
    properties:
      id: {x-partial: true, description: The move's ID.}
      dependencies: {type: array, x-partial: true, description: The moves that this one depends on.}
      source: {type: string, description: The old path.}
      destination: {type: string, description: The new path.}
      complete: {type: boolean, description: Whether the move has finished.}
      aborting: {type: boolean, description: Whether the move is being abandoned.}
      files: {type: integer, minimum: 0, description: How many files it moves.}
