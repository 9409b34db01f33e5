$defs:
  RowErasure:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [mode, dry_run, row_id_hash, salt_source, corpus_path, matches, first_line, warnings]
    properties:
      mode: {const: row, description: What is erased.}
      dry_run: {type: boolean, description: Whether `--dry-run` was given.}
      row_id_hash:
        $ref: common.yaml#/$defs/Digest
        x-varies: true
        description: SHA-256 of the salt and the row id, in hex with no prefix. The id itself is never printed.
      salt_source:
        enum: [per_dir, env_var]
        description: Where the salt came from.
        x-meanings:
          per_dir: The salt file of the output folder.
          env_var: That file, mixed with `FORGELM_AUDIT_SECRET`.
      corpus_path: {type: string, description: The absolute path of the corpus.}
      matches: {type: integer, minimum: 1, description: Rows with that id.}
      first_line: {type: integer, minimum: 1, description: "The line of the first one, from 1, before the erasure."}
      warnings:
        type: array
        description: Where the data may survive, as names of audit events. Empty on a dry run.
        items:
          type: string
          x-extensible-enum:
            data.erasure_warning_memorisation: A trained model may have memorised the row.
            data.erasure_warning_synthetic_data_present: Synthetic data may derive from it.
            data.erasure_warning_external_copies: A webhook's receiver may hold a copy.

  RowErased:
    type: object
    allOf: [$ref: "#/$defs/RowErasure"]
    required: [bytes_freed]
    properties:
      dry_run: {const: false}
      bytes_freed: {type: integer, description: Bytes removed.}
    examples:
      - {success: true, mode: row, dry_run: false,
         row_id_hash: 3e8a51c07d9b26f43e8a51c07d9b26f43e8a51c07d9b26f43e8a51c07d9b26f4, salt_source: per_dir,
         corpus_path: /data/tides.jsonl, matches: 1, first_line: 7, bytes_freed: 96, warnings: []}

  RowPreview:
    type: object
    allOf: [$ref: "#/$defs/RowErasure"]
    properties:
      dry_run: {const: true}
    not: {required: [bytes_freed]}
    x-invariants:
      - {rule: "length(warnings) == `0`", description: A dry run has no warnings.}
    examples:
      - {success: true, mode: row, dry_run: true,
         row_id_hash: 3e8a51c07d9b26f43e8a51c07d9b26f43e8a51c07d9b26f43e8a51c07d9b26f4, salt_source: per_dir,
         corpus_path: /data/tides.jsonl, matches: 1, first_line: 7, warnings: []}

  RunErasure:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [mode, kind, dry_run, run_id]
    properties:
      mode: {const: run, description: What is erased.}
      kind:
        enum: [staging, artefacts]
        description: Which of the run's files.
        x-meanings:
          staging: Its staged model.
          artefacts: The compliance files that carry its id.
      dry_run: {type: boolean, description: Whether `--dry-run` was given.}
      run_id: {type: string, description: The run that was named.}

  RunErased:
    type: object
    allOf: [$ref: "#/$defs/RunErasure"]
    required: [deleted, bytes_freed]
    properties:
      dry_run: {const: false}
      deleted: {$ref: "common.yaml#/$defs/Strings", description: The paths removed.}
      bytes_freed: {type: integer, description: Bytes removed.}
    not: {required: [would_delete]}
    examples:
      - {success: true, mode: run, kind: staging, dry_run: false, run_id: fg-7c41e09b52d8,
         deleted: [runs/final_model.staging.fg-7c41e09b52d8], bytes_freed: 73400320}

  RunPreview:
    type: object
    allOf: [$ref: "#/$defs/RunErasure"]
    required: [would_delete]
    properties:
      dry_run: {const: true}
      would_delete: {$ref: "common.yaml#/$defs/Strings", description: The paths that a real run would remove.}
    not: {anyOf: [required: [deleted], required: [bytes_freed]]}
    examples:
      - {success: true, mode: run, kind: staging, dry_run: true, run_id: fg-7c41e09b52d8,
         would_delete: [runs/final_model.staging.fg-7c41e09b52d8]}

  PolicyCheck:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [violations]
    properties:
      violations: {type: array, items: {$ref: "#/$defs/RetentionViolation"}, description: What has been kept too long.}

  PolicyReport:
    type: object
    allOf: [$ref: "#/$defs/PolicyCheck"]
    required: [count]
    properties:
      count: {type: integer, description: The number of violations.}
    not: {required: [note]}
    x-invariants:
      - {rule: count == length(violations), description: "`count` is the length of `violations`."}
    examples:
      - success: true
        violations: [{artefact_kind: compliance_bundle, path: runs/compliance, age_days: 41.2, horizon_days: 30, age_source: mtime}]
        count: 1

  NoPolicy:
    type: object
    allOf: [$ref: "#/$defs/PolicyCheck"]
    required: [note]
    properties:
      violations: {maxItems: 0}
      note: {type: string, description: Why nothing was checked.}
    not: {required: [count]}
    examples:
      - {success: true, violations: [], note: The config has no retention block.}

  RetentionViolation:
    description: A file or folder that is older than the policy allows.
    type: object
    required: [artefact_kind, path, age_days, horizon_days, age_source]
    properties:
      artefact_kind:
        type: string
        description: "`audit_log`, `staging_dir`, `staging_dir[RUN_ID]`, `compliance_bundle`, `data_audit_report` or `raw_documents[FOLDER]`."
      path: {type: string, description: Where it is.}
      age_days: {type: number, x-varies: true, description: Its age in days.}
      horizon_days: {type: integer, description: The age that the policy allows.}
      age_source:
        enum: [audit, mtime]
        description: Where its age came from.
        x-meanings: {audit: The audit log., mtime: Its modification time.}
