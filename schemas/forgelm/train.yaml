$defs:
  TrainingResult:
    type: object
    required: [success, metrics, final_model_path, reverted, awaiting_approval]
    properties:
      success: {type: boolean, description: Whether the command succeeded.}
      metrics:
        $ref: common.yaml#/$defs/Metrics
        x-varies: true
        description: Training and gate results by name, such as `eval_loss` and `benchmark/average`.
      final_model_path:
        type: [string, "null"]
        description: The model's folder, which is the staging folder until approval.
      reverted: {type: boolean, description: Whether a failed gate deleted the model.}
      awaiting_approval: {type: boolean, description: Whether the run stopped for human approval.}
      run_id: {type: string, x-varies: true, description: The run's id in the audit log.}
      config_hash: {type: string, pattern: "^sha256:", description: The digest of the validated config.}
      benchmark: {$ref: "#/$defs/Benchmark"}
      resource_usage: {$ref: "#/$defs/ResourceUsage"}
      estimated_cost_usd: {$ref: "#/$defs/Cost"}
      safety: {$ref: "#/$defs/Safety"}
      judge: {$ref: "#/$defs/Judge"}

  Promoted:
    type: object
    allOf: [$ref: "#/$defs/TrainingResult"]
    properties:
      success: {const: true}
      final_model_path: {type: string}
      reverted: {const: false}
      awaiting_approval: {const: false}
    not: {anyOf: [required: [error], required: [staging_path]]}
    examples:
      - {success: true, metrics: {eval_loss: 0.37, benchmark/average: 0.64}, final_model_path: runs/final_model,
         reverted: false, awaiting_approval: false, run_id: fg-7c41e09b52d8}

  Staged:
    type: object
    allOf: [$ref: "#/$defs/TrainingResult"]
    required: [staging_path]
    properties:
      success: {const: true}
      final_model_path: {type: string}
      reverted: {const: false}
      awaiting_approval: {const: true}
      staging_path: {$ref: "#/$defs/StagingPath"}
    not: {required: [error]}
    examples:
      - {success: true, metrics: {eval_loss: 0.37}, final_model_path: /data/runs/final_model.staging.fg-7c41e09b52d8,
         reverted: false, awaiting_approval: true, run_id: fg-7c41e09b52d8,
         staging_path: /data/runs/final_model.staging.fg-7c41e09b52d8}

  Reverted:
    type: object
    allOf: [$ref: "#/$defs/TrainingResult"]
    required: [error]
    properties:
      success: {const: false}
      final_model_path: {description: "The folder of the deleted model, or null."}
      reverted: {const: true}
      awaiting_approval: {const: false}
      error: {$ref: "#/$defs/GateReason"}
    not: {required: [staging_path]}
    examples:
      - {success: false, metrics: {eval_loss: nan}, final_model_path: null, reverted: true,
         awaiting_approval: false, run_id: fg-7c41e09b52d8, error: eval_loss is not finite.}

  RevertFailed:
    type: object
    allOf: [$ref: "#/$defs/TrainingResult"]
    required: [error]
    properties:
      success: {const: false}
      reverted: {const: false}
      awaiting_approval: {const: false}
      staging_path: {$ref: "#/$defs/StagingPath"}
      error: {$ref: "#/$defs/GateReason"}
    examples:
      - {success: false, metrics: {benchmark/average: 0.12}, final_model_path: runs/final_model, reverted: false,
         awaiting_approval: false, error: Benchmark score below threshold. Auto-revert could not delete the artifacts.}

  StagingPath: {type: string, x-varies: true, description: The folder that holds the unapproved model.}
  GateReason:
    type: string
    description: Which gate failed, and against what threshold. With no reason on record, it points to `audit_log.jsonl`.
  Cost: {type: number, x-varies: true, description: The estimated GPU cost in US dollars.}

  Benchmark:
    description: The benchmark gate, if it ran.
    type: object
    required: [scores, average, passed]
    properties:
      scores: {$ref: "common.yaml#/$defs/Metrics", description: The score of each task.}
      average: {$ref: "common.yaml#/$defs/OptionalMeasurement", description: The mean score.}
      passed: {type: [boolean, "null"], description: Whether the gate passed.}

  Safety:
    description: The safety gate, if it ran.
    type: object
    required: [passed, safety_score, categories, severity, low_confidence_count]
    properties:
      passed: {type: boolean, description: Whether the gate passed.}
      safety_score: {$ref: "common.yaml#/$defs/OptionalMeasurement", description: The overall safety score.}
      categories:
        anyOf: [$ref: "common.yaml#/$defs/Counts", type: "null"]
        description: Unsafe responses by harm category.
      severity:
        anyOf: [$ref: "common.yaml#/$defs/Counts", type: "null"]
        description: Unsafe responses by severity.
      low_confidence_count: {type: integer, description: Responses that the classifier was unsure of.}
      evaluation_completed:
        type: boolean
        description: Whether there was a verdict. ForgeLM's own page names this key, but 0.11.1 never prints it.

  Judge:
    description: The judge gate, if it ran.
    type: object
    required: [average_score]
    x-always: [passed]
    properties:
      average_score: {$ref: "common.yaml#/$defs/Measurement", description: The mean score.}
      passed: {type: [boolean, "null"], description: Whether the gate passed.}

  ResourceUsage:
    description: What the run used, as far as it could be measured.
    type: object
    x-varies: true
    properties:
      gpu_model: {type: string, description: The name of the first GPU.}
      peak_vram_gb: {type: number, description: "Its peak memory use, in GiB."}
      gpu_count: {type: integer, description: The number of GPUs.}
      training_duration_seconds: {type: number, description: The time spent training.}
      gpu_hours: {type: number, description: Training hours times the number of GPUs.}
      cost_source:
        type: string
        description: Where the hourly price came from.
        x-extensible-enum:
          user_config: The config.
          auto_detected: The built-in price of this GPU.
          fuzzy_match: The built-in price of a GPU with a similar name.
      gpu_cost_per_hour_usd: {type: number, description: The hourly price in US dollars.}
      estimated_cost_usd: {$ref: "#/$defs/Cost"}

  PreflightAbort:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess"]
    required: [error, torch_version, numpy_version, remediation]
    properties:
      error: {const: numpy_torch_abi_mismatch, description: A fixed token to branch on.}
      torch_version: {type: string, description: The installed version of torch.}
      numpy_version: {type: string, description: The installed version of NumPy.}
      remediation: {type: string, description: How to repair the environment.}
    examples:
      - {success: false, error: numpy_torch_abi_mismatch, torch_version: 2.1.0, numpy_version: 2.0.1,
         remediation: Run pip install 'numpy<2'}

  PreflightCrashed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess"]
    required: [error, exception_class, exception_message, remediation]
    properties:
      error: {const: abi_preflight_crashed, description: A fixed token to branch on.}
      exception_class: {type: string, description: The class of the exception.}
      exception_message: {type: string, description: The message of the exception.}
      remediation: {type: string, description: How to repair the environment.}
    examples:
      - {success: false, error: abi_preflight_crashed, exception_class: RuntimeError,
         exception_message: no driver, remediation: Run forgelm doctor.}

  PipelineRun:
    type: object
    required:
      [pipeline_run_id, pipeline_config_hash, forgelm_version, started_at, finished_at, final_status,
       stopped_at, stages]
    properties:
      pipeline_run_id: {type: string, x-varies: true, description: The run's id in the audit log.}
      pipeline_config_hash: {type: string, description: The digest of the config file.}
      forgelm_version: {type: string, description: The release that ran.}
      started_at: {type: string, format: date-time, x-varies: true, description: When the pipeline started.}
      finished_at: {type: [string, "null"], format: date-time, x-varies: true, description: When it ended.}
      final_status:
        type: string
        description: How far the pipeline got.
        x-extensible-enum:
          in_progress: Stages remain to be run.
          completed: It ran to the end.
          stopped_at_stage: A stage failed.
          gated_pending_approval: A stage awaits approval.
      stopped_at: {type: [string, "null"], description: The stage that it stopped at.}
      stages: {type: array, items: {$ref: "#/$defs/PipelineStage"}, description: "The stages, in order."}
    examples:
      - pipeline_run_id: pl-52d8
        pipeline_config_hash: sha256:6b1d0c7e94a2f3586b1d0c7e94a2f3586b1d0c7e94a2f3586b1d0c7e94a2f358
        forgelm_version: 0.11.1
        started_at: "2026-03-09T08:15:00+00:00"
        finished_at: "2026-03-09T09:40:00+00:00"
        final_status: completed
        stopped_at: null
        stages: [{name: warm_up, index: 0, status: completed, exit_code: 0, error: null}]

  PipelineStage:
    description: The state of one stage.
    type: object
    x-partial: true
    x-varies: true
    required: [name, index, status]
    properties:
      name: {type: string, description: The stage's name.}
      index: {type: integer, description: "Its position, from 0."}
      status: {type: string, description: "Its status, such as `completed` or `failed`."}
      exit_code: {type: [integer, "null"], description: "Its exit status, if it ran."}
      error: {type: [string, "null"], description: What went wrong.}
