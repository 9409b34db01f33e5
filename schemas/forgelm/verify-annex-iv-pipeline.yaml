$defs:
  PipelineFindings:
    type: object
    required: [mode, path, violations]
    properties:
      mode: {const: pipeline, description: Marks the report of `--pipeline`.}
      path: {type: string, description: The absolute path of what was checked.}
      violations: {$ref: "common.yaml#/$defs/Strings", description: Everything found wrong.}
    x-invariants:
      - rule: success == (length(violations) == `0`)
        description: "`success` is true exactly when there are no violations."

  PipelineCheck:
    type: object
    allOf: [$ref: "#/$defs/PipelineFindings"]
    required:
      [stages_total, stages_examined, evidence_verified, evidence_unverified, hash_state, status_census,
       stage_dispositions, audit_corroboration]
    properties:
      stages_total: {type: integer, description: Stages in the manifest.}
      stages_examined: {type: integer, description: Stages whose evidence was read. Compare it with `stages_total`.}
      evidence_verified: {type: integer, description: Stages whose evidence matched its hash.}
      evidence_unverified: {type: integer, description: Stages whose evidence nothing vouches for.}
      hash_state:
        enum: [verified, mismatch, absent]
        description: How the manifest compares with its own hash, which has no key.
        x-meanings:
          verified: They agree.
          mismatch: They differ.
          absent: There is no hash.
      status_census: {$ref: "common.yaml#/$defs/Counts", description: Stages by status.}
      stage_dispositions: {type: array, items: {$ref: "#/$defs/StageDisposition"}, description: "The stages, in order."}
      audit_corroboration:
        anyOf: [$ref: "#/$defs/Corroboration", type: "null"]
        description: What the audit log says of the manifest. Null if no manifest could be read.
    x-invariants:
      - rule: stages_total == length(stage_dispositions) && stages_total == sum(values(status_census))
        description: Every stage appears in `stage_dispositions` and in `status_census`.

  StageDisposition:
    description: What the check did with one stage.
    type: object
    required: [index, name, status, disposition]
    properties:
      index: {type: integer, description: "Its position, from 0."}
      name: {type: string, description: The stage's name.}
      status: {type: string, description: "Its status, such as `completed` or `failed`."}
      disposition:
        type: string
        description: Whether its evidence was read, or why not.
        x-extensible-enum:
          examined: It completed, and its evidence was read.
          "not_applicable:pending": It has not started.
          "not_applicable:running": It is still running.
          "not_applicable:failed": It failed.
          "not_applicable:gated": It awaits a decision.
          "not_applicable:filtered": A filter left it out.
          "not_applicable:chain_broken": An earlier stage was reverted.
          "violation:unrecognised_status": ForgeLM writes no such status.
          "violation:gate_passed_but_not_completed": Its gate passed, yet it is not marked completed.
          "violation:not_an_object": Its entry is not a JSON object.

  Corroboration:
    description: The manifest, held against the keyed audit log.
    type: object
    required: [outcome, reason, events_examined, stages_asserted]
    properties:
      outcome:
        enum: [corroborated, contradicted, unattested]
        description: The log's verdict.
        x-meanings:
          corroborated: The log is authentic and agrees.
          contradicted: The log disagrees, or is not authentic.
          unattested: No keyed record backs the manifest. This is never a pass.
      reason: {type: string, description: "A token for the cause, such as `no_audit_secret` or `audit_log_absent`."}
      events_examined: {type: integer, description: This run's events in the log.}
      stages_asserted: {type: integer, description: Stages that the log shows as passed.}

  NoViolations:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/PipelineCheck"]
    examples:
      - {success: true, mode: pipeline, path: /data/runs, violations: [], stages_total: 1, stages_examined: 1,
         evidence_verified: 1, evidence_unverified: 0, hash_state: verified, status_census: {completed: 1},
         stage_dispositions: [{index: 0, name: warm_up, status: completed, disposition: examined}],
         audit_corroboration: {outcome: corroborated, reason: stage_census_agrees, events_examined: 4, stages_asserted: 1}}

  PipelineBroken:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/PipelineCheck"]
    examples:
      - {success: false, mode: pipeline, path: /data/runs, violations: [manifest hash mismatch], stages_total: 1,
         stages_examined: 0, evidence_verified: 0, evidence_unverified: 0, hash_state: mismatch, status_census: {failed: 1},
         stage_dispositions: [{index: 0, name: warm_up, status: failed, disposition: "not_applicable:failed"}],
         audit_corroboration: {outcome: unattested, reason: no_audit_secret, events_examined: 0, stages_asserted: 0}}

  PipelineUnproven:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/PipelineCheck"]
    examples:
      - {success: false, mode: pipeline, path: /data/runs, violations: [pipeline_manifest.json is zero bytes],
         stages_total: 0, stages_examined: 0, evidence_verified: 0, evidence_unverified: 0, hash_state: absent,
         status_census: {}, stage_dispositions: [], audit_corroboration: null}

  PipelineUnreadable:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/PipelineFindings"]
    not: {anyOf: [required: [stages_total], required: [hash_state]]}
    examples:
      - {success: false, mode: pipeline, path: /data/runs, violations: ["[Errno 5] Input/output error"]}
