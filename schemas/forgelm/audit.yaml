$defs:
  DataAudit:
    type: object
    required:
      [report_path, generated_at, source_input, total_samples, splits, pii_summary, pii_severity,
       secrets_summary, secrets_gate, pii_gate, quality_summary, near_duplicate_pairs_per_split,
       near_duplicate_summary, cross_split_leakage_pairs, croissant, notes]
    properties:
      report_path: {type: string, description: The full report on disk. Relative unless `--output` is absolute.}
      generated_at: {type: string, format: date-time, x-varies: true, description: When the audit ran.}
      source_input: {type: string, description: "The input path, as it was given."}
      total_samples: {type: integer, description: Rows in all splits.}
      splits: {$ref: "common.yaml#/$defs/Counts", description: Rows in each split.}
      pii_summary: {$ref: "common.yaml#/$defs/Counts", description: PII findings by kind. Empty if there are none.}
      pii_severity: {$ref: "#/$defs/PiiSeverity"}
      secrets_summary: {$ref: "common.yaml#/$defs/Counts", description: Credentials found by kind. Empty if there are none.}
      secrets_gate: {$ref: "#/$defs/SecretsGate"}
      pii_gate: {$ref: "#/$defs/PiiGate"}
      quality_summary: {$ref: "#/$defs/QualitySummary"}
      near_duplicate_pairs_per_split: {$ref: "common.yaml#/$defs/Counts", description: Near-duplicate pairs in each split.}
      near_duplicate_summary: {$ref: "#/$defs/NearDuplicates"}
      cross_split_leakage_pairs:
        $ref: common.yaml#/$defs/Strings
        description: Pairs of splits that were compared for overlap, such as `train__test`.
      croissant: {type: object, x-partial: true, x-varies: true, description: Croissant metadata. Empty without `--croissant`.}
      notes: {$ref: "common.yaml#/$defs/Strings", description: Findings and advice for people.}
    x-invariants:
      - rule: success == (secrets_gate.status != 'failed' && pii_gate.status != 'failed')
        description: "`success` is false exactly when a gate failed."
      - rule: total_samples == sum(values(splits))
        description: The splits add up to `total_samples`.
      - rule: pii_severity.total == sum(values(pii_summary))
        description: "`pii_summary` adds up to `pii_severity.total`."
      - rule: near_duplicate_pairs_per_split == near_duplicate_summary.pairs_per_split
        description: Both counts of near-duplicates agree.

  GatesPassed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/DataAudit"]
    examples:
      - success: true
        report_path: audit/data_audit_report.json
        generated_at: "2026-03-09T08:15:00+00:00"
        source_input: tides.jsonl
        total_samples: 40
        splits: {train: 40}
        pii_summary: {phone: 2}
        pii_severity:
          total: 2
          by_tier: {critical: 0, high: 0, medium: 0, low: 2}
          by_type: {phone: {count: 2, tier: low}}
          worst_tier: low
        secrets_summary: {}
        secrets_gate: {status: passed, severity: null, critical_total: 0, critical_types: {}, allow_secrets: false}
        pii_gate: {status: passed, severity: null, critical_total: 0, critical_types: {}, advisory_total: 2,
                   advisory_types: {phone: 2}, allow_pii: false}
        quality_summary: {samples_flagged: 4, samples_evaluated: 40, by_check: {low_alpha_ratio: 4}, overall_quality_score: 0.9}
        near_duplicate_pairs_per_split: {train: 1}
        near_duplicate_summary: {method: simhash, pairs_per_split: {train: 1}, hamming_threshold: 3}
        cross_split_leakage_pairs: []
        croissant: {}
        notes: []

  GateFailed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/DataAudit"]
    examples:
      - success: false
        report_path: audit/data_audit_report.json
        generated_at: "2026-03-09T08:15:00+00:00"
        source_input: tickets.jsonl
        total_samples: 12
        splits: {train: 12}
        pii_summary: {}
        pii_severity: {total: 0, by_tier: {critical: 0, high: 0, medium: 0, low: 0}, by_type: {}, worst_tier: null}
        secrets_summary: {github_token: 2}
        secrets_gate: {status: failed, severity: critical, critical_total: 2, critical_types: {github_token: 2},
                       allow_secrets: false}
        pii_gate: {status: passed, severity: null, critical_total: 0, critical_types: {}, advisory_total: 0,
                   advisory_types: {}, allow_pii: false}
        quality_summary: {}
        near_duplicate_pairs_per_split: {train: 0}
        near_duplicate_summary: {method: simhash, pairs_per_split: {train: 0}, hamming_threshold: 3}
        cross_split_leakage_pairs: []
        croissant: {}
        notes: []

  PiiSeverity:
    description: The PII findings, ranked.
    type: object
    required: [total, by_tier, by_type, worst_tier]
    properties:
      total: {type: integer, description: The number of findings.}
      by_tier: {$ref: "#/$defs/TierCounts"}
      by_type: {type: object, additionalProperties: {$ref: "#/$defs/PiiFinding"}, description: Findings by kind.}
      worst_tier:
        anyOf: [$ref: "#/$defs/Tier", type: "null"]
        description: The highest tier found, or null with no findings.
    x-invariants:
      - rule: (worst_tier == `null`) == (total == `0`)
        description: "`worst_tier` is null exactly when nothing was found."

  Tier:
    enum: [critical, high, medium, low]
    x-meanings:
      critical: "`credit_card` and `iban`, which pass a checksum. Only this tier fails the gate."
      high: "National ids: `tr_id`, `de_id`, `fr_ssn` and `us_ssn`."
      medium: "`email`, and `person` with `--pii-ml`."
      low: "`phone`, and `organization` and `location` with `--pii-ml`."

  TierCounts:
    description: Findings by tier.
    type: object
    required: [critical, high, medium, low]
    properties:
      critical: {type: integer, description: Findings in this tier.}
      high: {type: integer, description: Findings in this tier.}
      medium: {type: integer, description: Findings in this tier.}
      low: {type: integer, description: Findings in this tier.}

  PiiFinding:
    description: The findings of one kind.
    type: object
    required: [count, tier]
    properties:
      count: {type: integer, description: The number of findings.}
      tier: {$ref: "#/$defs/Tier", description: How serious this kind is.}

  Gate:
    type: object
    required: [status, severity, critical_total, critical_types]
    properties:
      status:
        enum: [passed, failed, suppressed]
        description: The gate's verdict.
        x-meanings:
          passed: Nothing critical was found.
          failed: Something critical was found.
          suppressed: Something critical was found, and this gate's `--allow` flag let it through.
      severity: {enum: [critical, null], description: Null unless something critical was found.}
      critical_total: {type: integer, description: The number of critical findings.}
      critical_types: {$ref: "common.yaml#/$defs/Counts", description: Critical findings by kind.}
    x-invariants:
      - rule: critical_total == sum(values(critical_types)) && (status == 'passed') == (critical_total == `0`)
        description: "`critical_types` adds up to `critical_total`, which is 0 exactly when the gate passed."

  SecretsGate:
    description: The gate on credentials. Every credential is critical.
    type: object
    allOf: [$ref: "#/$defs/Gate"]
    required: [allow_secrets]
    properties:
      allow_secrets: {type: boolean, description: Whether `--allow-secrets` was given.}

  PiiGate:
    description: The gate on PII.
    type: object
    allOf: [$ref: "#/$defs/Gate"]
    required: [advisory_total, advisory_types, allow_pii]
    properties:
      advisory_total: {type: integer, description: The number of findings that never fail the gate.}
      advisory_types: {$ref: "common.yaml#/$defs/Counts", description: Those findings by kind.}
      allow_pii: {type: boolean, description: Whether `--allow-pii` was given.}
    x-invariants:
      - rule: length(keys(critical_types)[?@ != 'credit_card' && @ != 'iban']) == `0`
        description: Only `credit_card` and `iban` are critical.

  QualitySummary:
    description: The quality checks, on by default since 0.6.0. Empty with `--no-quality-filter`.
    type: object
    properties:
      samples_flagged: {type: integer, description: Rows that failed a check.}
      samples_evaluated: {type: integer, description: Rows checked.}
      by_check: {$ref: "common.yaml#/$defs/Counts", description: Failures by check.}
      overall_quality_score: {type: number, minimum: 0, maximum: 1, description: The share of rows that passed.}

  NearDuplicates:
    description: How near-duplicates were found.
    type: object
    required: [method, pairs_per_split]
    properties:
      method: {enum: [simhash, minhash], description: The algorithm.}
      pairs_per_split: {$ref: "common.yaml#/$defs/Counts", description: Near-duplicate pairs in each split.}
      hamming_threshold: {type: integer, description: "For `simhash`, the most bits in which a pair may differ."}
      jaccard_threshold: {type: number, description: "For `minhash`, the least similarity of a pair."}
      num_perm: {type: integer, description: "For `minhash`, the number of permutations."}
