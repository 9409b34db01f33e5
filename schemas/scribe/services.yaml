# scribe-server, scribe-auth, scribe-gateway and scribe-perf.
$defs:
  Shutdown:
    type: object
    required: [ok, state]
    properties:
      ok: {const: true, description: Always true.}
      state: {const: stopped, description: The service has shut down normally.}
    examples:
      - {ok: true, state: stopped}

  MaintenanceReport:
    description: Findings stand beside these keys. Counts and sizes among them are numbers.
    type: object
    x-partial: true
    required: [ok, exit]
    properties:
      ok: {type: boolean, description: Whether no problem was found.}
      exit: {enum: [0, 1], description: The exit status.}
    examples:
      - {ok: true, exit: 0}

  LocatorReport:
    type: object
    allOf: [{$ref: "#/$defs/MaintenanceReport"}]
    additionalProperties:
      description: One entry for each repository, in a list whose key is not documented.
      anyOf:
        - {type: array, items: {$ref: "#/$defs/RebuiltLocator"}}
        - {x-partial: true}
    examples:
      - {ok: false, exit: 1}

  RebuiltLocator:
    type: object
    x-partial: true
    required: [indexed, packed, loose, packs, skipped]
    properties:
      indexed: {type: integer, minimum: 0, description: Entries indexed.}
      packed: {type: integer, minimum: 0, description: Entries found in packs.}
      loose: {type: integer, minimum: 0, description: Entries found as loose files.}
      packs: {type: integer, minimum: 0, description: The number of packs.}
      skipped: {type: array, items: {$ref: "#/$defs/SkippedEntry"}, description: Entries that were left out.}
      problems: {x-partial: true, description: What verification found wrong.}

  SkippedEntry:
    type: object
    required: [pack, offset, id, detail]
    properties:
      pack: {x-partial: true, description: "The pack, or null for a loose file."}
      offset: {type: [integer, "null"], minimum: 0, description: "The offset in the pack, or null for a loose file."}
      id: {x-partial: true, description: The entry's ID.}
      detail: {type: string, description: An explanation for people.}

  BackupReport:
    type: object
    required: [files, bytes, destination, manifest, catalog_needs_recovery, warnings, findings]
    properties:
      files: {type: integer, minimum: 0, description: Files copied.}
      bytes: {type: integer, minimum: 0, description: Bytes copied.}
      destination: {type: string, description: Where the backup was written.}
      manifest: {x-partial: true, description: Metadata about the manifest.}
      catalog_needs_recovery: {type: boolean, description: "True if the root catalog had not been closed cleanly, so that the directory supplied the list of repositories."}
      warnings: {type: array, x-partial: true, description: Warnings about the backup.}
      findings: {type: array, items: {$ref: "#/$defs/BackupFinding"}, description: One entry for each repository copied.}
    examples:
      - files: 312
        bytes: 73400320
        destination: /srv/backups/monday
        manifest: {}
        catalog_needs_recovery: false
        warnings: []
        findings:
          - {repository: atlas, id: a3f09d12, open_pack: null, uncommitted_tail_bytes: 0, uncommitted_packs: 0,
             staging_leftovers: 0, needs_recovery: false}

  BackupFinding:
    type: object
    x-warnings:
      - Leftovers above zero come from an interrupted publication. The backup copies them as they are and repairs nothing.
    required: [repository, id, open_pack, uncommitted_tail_bytes, uncommitted_packs, staging_leftovers, needs_recovery]
    properties:
      repository: {type: string, description: The repository.}
      id: {type: string, description: The repository ID.}
      open_pack: {x-partial: true, description: "The pack that is still open, or null."}
      uncommitted_tail_bytes: {type: integer, minimum: 0, description: Trailing bytes that were never committed.}
      uncommitted_packs: {type: integer, minimum: 0, description: Packs that were never committed.}
      staging_leftovers: {type: integer, minimum: 0, description: Leftovers in staging.}
      needs_recovery:
        type: boolean
        description: True if its database had not been closed cleanly, as after a kill. Its head is then unknown, and a restored server recovers it on first start.

  ServerMigration:
    type: object
    required: [ok, dry_run, target, changed, pending, repositories]
    properties:
      ok: {type: boolean, description: Whether the command succeeded.}
      dry_run: {type: boolean, description: Whether this was a dry run.}
      target: {x-partial: true, description: What the data is migrated to.}
      changed: {type: boolean, description: Whether work was applied.}
      pending: {type: boolean, description: Whether the plan had any work at the start.}
      repositories: {type: array, items: {$ref: "#/$defs/RepositoryMigration"}, description: The plan for each repository.}
    x-invariants:
      - rule: "!(dry_run && changed)"
        description: A dry run changes nothing.
      - description: After a success, another run has `changed` and `pending` false, and no steps.
    examples:
      - {ok: true, dry_run: false, target: 6, changed: false, pending: false, repositories: [{repository: a3f09d12, schema: 6, steps: []}]}

  RepositoryMigration:
    type: object
    required: [repository, schema, steps]
    properties:
      repository: {type: string, description: The repository ID.}
      schema: {type: integer, description: The schema of its descriptor before the run.}
      steps: {type: array, x-partial: true, description: "The steps that preflight chose, in order."}

  StagingReport:
    type: object
    required: [ok, data_dir, staging, repositories, abandoned]
    properties:
      ok: {type: boolean, description: Whether the command succeeded.}
      data_dir: {type: string, description: The server's data directory.}
      staging: {type: integer, minimum: 0, description: How many unfinished branches there are in all.}
      repositories: {type: array, items: {$ref: "#/$defs/StagingRepository"}, description: "The repositories, as the command left them."}
      abandoned:
        anyOf: [{$ref: "#/$defs/AbandonedBranch"}, {type: "null"}]
        description: The branch that `--abandon` removed, or null for a listing.
    x-invariants:
      - rule: staging == length(repositories[].staging[])
        description: The total counts the branches of every repository.
    examples:
      - ok: true
        data_dir: /srv/scribe/data
        staging: 1
        repositories:
          - staging:
              - {name: winter, branch: 9d47f3c0, operations: [6ab1f58d], rows: 240, source: null, source_change: null,
                 created_change: 44, age_at_most_ms: 5400000}
        abandoned: null

  StagingRepository:
    type: object
    x-partial: true
    required: [staging]
    properties:
      staging: {type: array, items: {$ref: "#/$defs/StagingBranch"}, description: Its unfinished branches.}

  UnfinishedBranch:
    type: object
    required: [name, branch, operations]
    properties:
      name: {type: string, description: The branch's name.}
      branch: {type: string, description: The branch ID.}
      operations: {type: array, items: {type: string}, description: The IDs of its pending branch operations.}

  StagingBranch:
    type: object
    allOf: [{$ref: "#/$defs/UnfinishedBranch"}]
    required: [rows, source, source_change, created_change, age_at_most_ms]
    properties:
      rows: {type: integer, minimum: 0, description: Metadata rows staged.}
      source: {x-partial: true, description: "What it was branched from, or null."}
      source_change: {$ref: "common.yaml#/$defs/RevisionOrNull", description: "The change that it was branched from, or null."}
      created_change: {$ref: "common.yaml#/$defs/Revision", description: The change at which it was created.}
      age_at_most_ms:
        type: [integer, "null"]
        description: An upper bound on its age in milliseconds, or null. No creation time is kept, so this counts from the commit that its snapshot is pinned to.

  AbandonedBranch:
    type: object
    allOf: [{$ref: "#/$defs/UnfinishedBranch"}]
    required: [repository, repository_id, rows_removed]
    properties:
      repository: {type: string, description: The repository.}
      repository_id: {type: string, description: The repository ID.}
      rows_removed: {type: integer, minimum: 0, description: Metadata rows removed.}

  AdminRows:
    type: object
    required: [ok, rows]
    properties:
      ok: {const: true, description: Always true.}
      rows:
        type: array
        items: {type: array, items: {type: string}}
        description: The rows of text mode, each split at its tabs, with pagination cursors. There may be none.
    examples:
      - {ok: true, rows: [[4d8a21fc, builder]]}

  ExpiringResult:
    type: object
    x-partial: true
    required: [expires]
    properties:
      ok: {type: boolean, description: Whether the command succeeded.}
      expires: {$ref: "#/$defs/AdminExpiry"}
    examples:
      - {ok: true, expires: 1800000000000}

  AdminExpiry:
    $ref: "common.yaml#/$defs/UnixMillis"
    description: An expiry time. Which results carry it is not documented.

  NewCredential:
    type: object
    required: [ok, rows]
    properties:
      ok: {const: true, description: Always true.}
      rows:
        type: array
        minItems: 1
        maxItems: 1
        items: {type: array, minItems: 2, maxItems: 2, items: {type: string}}
        description: One row, with the credential's ID and then its file.
    examples:
      - {ok: true, rows: [[c97e30ab, /srv/keys/builder.cred]]}

  AuthMigration:
    type: object
    required: [from, to, users, servers, dropped]
    properties:
      ok: {type: boolean, description: Whether the command succeeded.}
      dry_run: {type: boolean, description: "If true, the counts say what a real run would do."}
      from: {enum: [3, 4], description: The schema before the run.}
      to: {const: 4, description: The schema after it.}
      users: {type: integer, minimum: 0, description: Accounts kept.}
      servers: {type: integer, minimum: 0, description: Servers that were given an ID.}
      dropped: {type: integer, minimum: 0, description: Token and session records removed.}
    x-invariants:
      - rule: from != `4` || (users == `0` && servers == `0` && dropped == `0`)
        description: If the directory was already at schema 4, every count is zero.
    examples:
      - {ok: true, dry_run: false, from: 3, to: 4, users: 18, servers: 2, dropped: 57}

  AuthRestore:
    type: object
    x-partial: true
    x-notes:
      - Keys that are not documented say which credentials were disabled, which ones `--keep-server-credentials` spared, and which one the recovery administrator has.
    required: [revision, incarnation]
    properties:
      ok: {type: boolean, description: Whether the command succeeded.}
      revision: {type: integer, minimum: 0, description: The new revision.}
      incarnation: {$ref: "common.yaml#/$defs/HexId", minLength: 32, maxLength: 32, description: "The new incarnation, in 32 digits."}
      expires: {$ref: "#/$defs/AdminExpiry"}
    examples:
      - {ok: true, revision: 96, incarnation: b40f6c19d7a2483e95c1f08a6d3b72ec}

  PerformanceReport:
    type: object
    x-partial: true
    x-notes:
      - These keys are documented for performance reports. Whether stdout is such a report is not, so none is required.
    properties:
      schema: {const: 2, description: The version of the report's format.}
      kind: {const: performance, description: Marks a performance report.}
    additionalProperties:
      description: Compared metrics, whose key and nesting are not documented.
      anyOf:
        - {type: array, items: {$ref: "#/$defs/MetricComparison"}}
        - {x-partial: true}
    examples:
      - {schema: 2, kind: performance}

  MetricComparison:
    type: object
    x-partial: true
    required: [regressed]
    properties:
      ratio:
        type: [number, "null"]
        description: The current value over the baseline. Null stands for infinity, when only the baseline is zero.
        x-notes: ["The name of this key is not certain, so readers do not require it."]
      regressed: {type: boolean, description: "The verdict of the regression policy, even where the ratio is null."}
