# Opening, reconciling, moving, comparing and fetching files, and the rules for locking them.
$defs:
  Action:
    enum: [add, edit, delete, keep]
    x-meanings:
      add: Opened as a new file.
      edit: Opened for a change.
      delete: Opened for removal.
      keep: Opened to stay as it is.

  ActionOrNull:
    description: What the path is opened for, or null if it is not opened.
    anyOf: [{$ref: "#/$defs/Action"}, {type: "null"}]

  PathReason:
    type: object
    required: [path, reason]
    properties:
      path: {type: string, description: The file's path.}
      reason: {type: string, description: Why it is listed.}

  OpenReport:
    type: object
    required: [opened, skipped]
    properties:
      opened: {type: array, x-partial: true, description: The files that were opened.}
      skipped: {type: array, x-partial: true, description: The files that were not.}
      pending_reconciliation: {type: array, items: {type: string}, description: Paths opened locally that await `reconcile`.}

  EditReport:
    type: object
    allOf: [{$ref: "#/$defs/OpenReport"}]
    properties:
      check: {type: "null", description: "Always null, since taking the lock has already asked the server."}
    examples:
      - {opened: [maps/harbor.lvl], skipped: [], pending_reconciliation: [maps/harbor.lvl], check: null}

  CheckedOpenReport:
    type: object
    allOf: [{$ref: "#/$defs/OpenReport"}]
    required: [pending_reconciliation, check]
    properties:
      check:
        anyOf: [{$ref: "#/$defs/Readiness"}, {$ref: "#/$defs/SkippedCheck"}, {type: "null"}]
        description: The server's verdict on the paths just opened. Null with `--offline`, or if nothing was opened.
        x-warnings: [What the check finds has no effect on the exit status.]
    examples:
      - opened: [maps/quarry.lvl]
        skipped: []
        pending_reconciliation: [maps/quarry.lvl]
        check: {skipped: the server did not answer}

  SkippedCheck:
    type: object
    required: [skipped]
    properties:
      skipped: {type: string, description: "Why no check was made, such as an unreachable server."}

  Readiness:
    type: object
    required: [head, ready, paths]
    properties:
      head: {$ref: "common.yaml#/$defs/Revision", description: The head on the server.}
      ready: {type: boolean, description: Whether every opened path passed.}
      paths: {type: array, items: {$ref: "#/$defs/ReconciledPath"}, description: The opened paths.}

  ReconcileReport:
    type: object
    allOf: [{$ref: "#/$defs/Readiness"}]
    required: [policy_change, exit, discovery]
    properties:
      policy_change: {$ref: "common.yaml#/$defs/Revision", description: The revision of the lock policy.}
      exit: {enum: [0, 1], description: The exit status.}
      discovery:
        anyOf: [{$ref: "#/$defs/Discovery"}, {type: "null"}]
        description: What a scan found, or null.
    x-invariants:
      - rule: ready == (exit == `0`)
        description: The exit status is 0 exactly when the report is ready.
      - rule: ready == (length(paths[?!ready]) == `0`)
        description: The report is ready exactly when no opened path is blocked.
    examples:
      - head: 44
        policy_change: 12
        ready: false
        exit: 1
        paths:
          - {path: maps/harbor.lvl, action: edit, ready: false, base_change: 38, server_change: 43, lock_required: true,
             issues: [{code: server_changed, detail: change 43 is newer than your copy}]}
        discovery: null

  ReconciledPath:
    type: object
    required: [path, action, ready, base_change, server_change, lock_required, issues]
    properties:
      path: {type: string, description: The file's path.}
      action: {$ref: "#/$defs/Action", description: What the path is opened for.}
      ready: {type: boolean, description: Whether the path passed.}
      base_change: {$ref: "common.yaml#/$defs/RevisionOrNull", description: "The change that the local file is based on, or null."}
      server_change: {$ref: "common.yaml#/$defs/RevisionOrNull", description: "The file's change on the server, or null."}
      lock_required: {type: boolean, description: Whether the path needs a lock.}
      issues: {type: array, items: {$ref: "#/$defs/ReconcileIssue"}, description: What blocks the path.}

  ReconcileIssue:
    type: object
    required: [code, detail]
    properties:
      code:
        enum: [server_changed, locked, missing, unexpected_file, unresolved, move_source_blocked]
        description: The kind of obstacle.
        x-meanings:
          server_changed: The file has changed on the server.
          locked: A lock is in the way.
          missing: The file is missing.
          unexpected_file: A file is where none should be.
          unresolved: A conflict is not resolved.
          move_source_blocked: The source of the file's move is blocked.
      detail: {type: string, description: An explanation for people.}

  Discovery:
    type: object
    required: [tracked_modified, tracked_missing, untracked, ignored, skipped_links, invalid_names, problems]
    properties:
      tracked_modified: {type: array, x-partial: true, description: Tracked files found changed. They are now opened.}
      tracked_missing: {type: array, x-partial: true, description: Tracked files that are gone. They stay unopened.}
      untracked: {type: array, x-partial: true, description: Files that are not tracked. They stay unopened.}
      ignored: {type: [array, integer], x-partial: true, description: "What the ignore rules left out, as a list or a count."}
      skipped_links: {type: [array, integer], x-partial: true, description: "Links that the scan passed over, as a list or a count."}
      invalid_names: {type: array, items: {$ref: "#/$defs/PathReason"}, description: Files whose names are not allowed.}
      problems: {type: array, x-partial: true, description: Problems met during the scan.}

  SubmitReport:
    type: object
    x-partial: true
    examples:
      - {}

  RevertReport:
    type: object
    x-partial: true
    required: [displaced]
    properties:
      displaced: {$ref: "#/$defs/DisplacedFiles"}
    examples:
      - displaced: [{path: maps/harbor.lvl, recovery: .scribe/_state/recovery/harbor.lvl}]

  DisplacedFiles:
    description: Every local copy that was moved to `.scribe/_state/recovery`. Text mode lists them on stderr.
    type: array
    items: {$ref: "#/$defs/DisplacedFile"}

  DisplacedFile:
    type: object
    required: [path, recovery]
    properties:
      path: {type: string, description: Where the file was.}
      recovery: {type: string, description: Where it is now.}

  MoveDetection:
    type: object
    required: [dry_run, moves, unpaired, hashed]
    properties:
      dry_run: {type: boolean, description: Whether this was a dry run.}
      moves: {type: array, items: {$ref: "#/$defs/DetectedMove"}, description: The moves that were found.}
      unpaired: {type: array, items: {$ref: "#/$defs/PathReason"}, description: Missing tracked files with no certain match among the untracked ones.}
      hashed: {type: integer, minimum: 0, description: How many untracked files were hashed because their length matched.}
    x-invariants:
      - rule: "!dry_run || length(moves[?id != `null`]) == `0`"
        description: A dry run records no move.
    examples:
      - dry_run: true
        moves: [{source: sfx/gull.wav, destination: sfx/birds/gull.wav, size: 88244, id: null}]
        unpaired: []
        hashed: 1

  DetectedMove:
    type: object
    required: [source, destination, size, id]
    properties:
      source: {type: string, description: The old path.}
      destination: {type: string, description: The new path.}
      size: {type: integer, minimum: 0, description: The file's size.}
      id: {x-partial: true, description: "The ID of the recorded move, or null in a dry run."}

  DiffReport:
    type: object
    required: [revision, compared, changed, files]
    properties:
      revision: {$ref: "common.yaml#/$defs/RevisionOrNull", description: "The change compared with, or null for the baseline."}
      compared: {type: integer, minimum: 0, description: How many files were examined.}
      changed: {type: integer, minimum: 0, description: How many have a status other than `unchanged`.}
      files: {type: array, items: {$ref: "#/$defs/FileDiff"}, description: The result for each file.}
    x-invariants:
      - rule: changed == length(files[?status != 'unchanged'])
        description: The count of changed files agrees with the list.
    examples:
      - revision: null
        compared: 1
        changed: 1
        files:
          - {path: tides.ini, base_path: tides.ini, opened: edit, status: modified, added: 1, removed: 1,
             diff: "@@ -1 +1 @@\n-height=2\n+height=3\n"}

  FileDiff:
    type: object
    x-notes:
      - "`opened` and `action` are two possible names for one key. Which of them is printed is not documented."
    required: [path, base_path, status, added, removed, diff]
    properties:
      path: {type: string, description: The file's path.}
      base_path: {type: string, description: "Where a pending move started, or else the same as `path`."}
      opened: {$ref: "#/$defs/ActionOrNull"}
      action: {$ref: "#/$defs/ActionOrNull"}
      status:
        enum: [unchanged, modified, added, deleted, missing, binary, too_large]
        description: How the two sides compare.
        x-meanings:
          unchanged: They are the same.
          modified: Their text differs.
          added: The base has no such file.
          deleted: The working copy has no such file.
          missing: Neither side has the file.
          binary: One side has a NUL byte within its first 8 KiB.
          too_large: One side is larger than 2 MiB.
      added: {type: integer, minimum: 0, description: Lines added.}
      removed: {type: integer, minimum: 0, description: Lines removed.}
      diff: {type: [string, "null"], description: "Unified hunks, with no `---` and `+++` header. Null unless text changed."}

  Download:
    type: object
    required: [repository, branch, revision, path, file_change, destination, digest, size, bytes_fetched]
    properties:
      repository: {type: string, description: The repository ID.}
      branch: {type: string, description: The branch ID.}
      revision: {$ref: "common.yaml#/$defs/Revision", description: The revision asked for.}
      path: {type: string, description: The path asked for.}
      file_change: {$ref: "common.yaml#/$defs/Revision", description: The last change to the path as of that revision.}
      destination: {type: string, description: The absolute path of the file written.}
      digest: {type: string, description: The whole digest of the content.}
      size: {type: integer, minimum: 0, description: The file's size.}
      bytes_fetched: {type: integer, minimum: 0, description: Bytes of chunk payload downloaded.}
    examples:
      - {repository: a3f09d12, branch: 5c2e88b7, revision: 44, path: sfx/gull.wav, file_change: 17,
         destination: /srv/review/gull.wav, digest: c41d7f0b9a6e52d3, size: 88244, bytes_fetched: 61020}

  FileInfo:
    type: object
    x-partial: true
    x-notes:
      - The file's latest revision is also here, under a key that is not documented. Its `history_snapshot` and `in_ancestry` are null.
    required: [lock_required, lock_policy_change, lock_rule, needs_reconcile]
    properties:
      lock_required: {type: boolean, description: Whether the path needs a lock.}
      lock_policy_change: {$ref: "common.yaml#/$defs/Revision", description: The revision of the lock policy.}
      lock_rule: {$ref: "#/$defs/LockRuleOrNull", description: "The lock rule that matches, or null."}
      needs_reconcile: {type: [boolean, "null"], description: "Whether the path awaits `reconcile`, or null if it is not opened. False does not prove that you hold its lock."}
    examples:
      - {lock_required: true, lock_policy_change: 12, lock_rule: {line: 4, pattern: "*.lvl"}, needs_reconcile: null}

  LockPolicy:
    type: object
    required: [source, change, text, rules, path, required, rule]
    properties:
      source: {const: "main:.scribe/config.toml", description: The file that holds the rules.}
      change: {$ref: "common.yaml#/$defs/Revision", description: "That file's revision, which edits to profiles raise too. 0 if the file does not exist."}
      text: {type: string, description: "The whole accepted TOML file, or the one line `version = 1` if it does not exist."}
      rules: {type: array, items: {$ref: "#/$defs/LockRule"}, description: "The rules of the lock section, in order."}
      path: {type: [string, "null"], description: "The path asked about, or null."}
      required: {type: [boolean, "null"], description: "Whether that path needs a lock, or null."}
      rule: {$ref: "#/$defs/LockRuleOrNull", description: "The lock rule that matches, or null."}
    examples:
      - {source: "main:.scribe/config.toml", change: 0, text: "version = 1\n", rules: [], path: null, required: null, rule: null}

  LockRule:
    type: object
    required: [line, pattern]
    properties:
      line: {type: integer, minimum: 0, description: The rule's line in the TOML file.}
      pattern: {type: string, description: The paths that it covers.}

  LockRuleOrNull:
    anyOf: [{$ref: "#/$defs/LockRule"}, {type: "null"}]
