$defs:
  PendingApprovals:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [pending, count]
    properties:
      pending: {type: array, items: {$ref: "#/$defs/ApprovalRequest"}, description: "The open requests, newest first."}
      count: {type: integer, description: The number of open requests.}
    x-invariants:
      - {rule: count == length(pending), description: "`count` is the length of `pending`."}
    examples:
      - success: true
        pending:
          - {run_id: fg-7c41e09b52d8, staging_path: /data/runs/final_model.staging.fg-7c41e09b52d8,
             staging_exists: true, requested_at: "2026-03-09T08:15:00+00:00", age_seconds: 912.4,
             metrics: {eval_loss: 0.37}, config_hash: null, reason: require_human_approval=true}
        count: 1

  ApprovalRequest:
    description: A run that awaits a decision.
    type: object
    required: [run_id, staging_path, staging_exists, requested_at, age_seconds, metrics, config_hash, reason]
    properties:
      run_id: {type: [string, "null"], description: The run's id in the audit log.}
      staging_path:
        type: [string, "null"]
        description: The staging folder. Null if none is known inside `--output-dir`.
      staging_exists: {type: boolean, description: Whether that folder exists.}
      requested_at: {type: [string, "null"], x-varies: true, description: "When approval was requested, in ISO 8601."}
      age_seconds: {type: [number, "null"], x-varies: true, description: Seconds since then. Null if the time is unreadable.}
      metrics: {$ref: "#/$defs/LoggedMetrics"}
      config_hash: {type: [string, "null"], description: "The digest of the config, if known."}
      reason: {type: [string, "null"], description: Why approval is needed.}
    x-invariants:
      - rule: staging_path != `null` || !staging_exists
        description: "`staging_exists` is false when there is no path."

  ApprovalHistory:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [run_id, status, chain, staging_contents]
    dependentRequired: {corrupted: [corruption_detail], corruption_detail: [corrupted]}
    properties:
      run_id: {type: string, description: The run that was named.}
      status:
        enum: [pending, granted, rejected, unknown]
        description: The state after the latest event. A run that is staged again is `pending` again.
        x-meanings:
          pending: It awaits a decision.
          granted: It was approved.
          rejected: It was rejected.
          unknown: The log shows no request and no decision.
      chain: {type: array, items: {$ref: "#/$defs/ApprovalEvent"}, description: "The run's approval events, oldest first."}
      staging_contents:
        $ref: common.yaml#/$defs/Strings
        description: The names in the staging folder. Empty if it is missing or unreadable.
      corrupted: {const: true, description: Present only if the audit log has a damaged line.}
      corruption_detail: {type: string, description: "The first damaged line, as `audit log corrupted at line N: REASON`."}
    x-invariants:
      - {rule: staging_contents == sort(staging_contents), description: "`staging_contents` is sorted."}
    examples:
      - success: true
        run_id: fg-7c41e09b52d8
        status: pending
        chain: [{timestamp: "2026-03-09T08:15:00+00:00", run_id: fg-7c41e09b52d8, event: human_approval.required}]
        staging_contents: [config.json, model.safetensors]

  ApprovalEvent:
    description: A line of the audit log, as it was written.
    type: object
    x-partial: true
    required: [event, run_id]
    properties:
      timestamp: {type: string, x-varies: true, description: "When it happened, in ISO 8601."}
      run_id: {type: string, description: The run's id in the audit log.}
      operator: {type: string, description: Who ran the command.}
      event:
        type: string
        description: What happened.
        x-extensible-enum:
          human_approval.required: The run was staged.
          human_approval.granted: It was approved.
          human_approval.rejected: It was rejected.
      prev_hash: {type: string, x-varies: true, description: "The digest of the line before, or `genesis`."}
      gate: {type: string, description: What the approval covers.}
      reason: {type: string, description: Why approval is needed.}
      metrics: {$ref: "#/$defs/LoggedMetrics"}
      staging_path: {type: string, description: The folder that holds the unapproved model.}
      config_hash: {type: [string, "null"], description: "The digest of the config, if known."}
      approver: {type: string, description: Who decided.}
      comment: {type: string, description: "The text of `--comment`, or an empty string."}
      promote_strategy: {$ref: "#/$defs/PromoteStrategy"}

  LoggedMetrics:
    description: The run's metrics, copied from the audit log unchecked. A value can have any type.
    type: object

  Decision:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [run_id, approver]
    properties:
      run_id: {type: string, description: The run that was named.}
      approver: {type: string, description: Who decided.}

  Approved:
    type: object
    allOf: [$ref: "#/$defs/Decision"]
    required: [final_model_path, promote_strategy]
    properties:
      final_model_path: {type: string, description: Where the model is now.}
      promote_strategy: {$ref: "#/$defs/PromoteStrategy"}
    examples:
      - {success: true, run_id: fg-7c41e09b52d8, approver: release-desk,
         final_model_path: /data/runs/final_model, promote_strategy: rename}

  Rejected:
    type: object
    allOf: [$ref: "#/$defs/Decision"]
    required: [staging_path, comment]
    properties:
      staging_path: {type: string, description: "The staging folder, which is kept for inspection."}
      comment: {type: string, description: "The text of `--comment`, or an empty string."}
    examples:
      - {success: true, run_id: fg-7c41e09b52d8, approver: release-desk,
         staging_path: /data/runs/final_model.staging.fg-7c41e09b52d8, comment: Worse on long prompts.}

  PromoteStrategy:
    enum: [rename, move]
    description: How the model was moved.
    x-meanings:
      rename: An atomic rename on one device.
      move: A copy to another device, then a deletion.
