format: 1
name: forgelm
title: ForgeLM
version: "0.11.1"
checked_against: ForgeLM 0.11.1
languages: [en, tr]
program: [forgelm]
scenario_env: {HF_HUB_OFFLINE: "1", FORGELM_OPERATOR: release-desk}

description: |
  ForgeLM fine-tunes language models. With `--output-format json`, a command prints one JSON object
  on stdout and keeps its logs on stderr.

  The object opens with `success`, except in the `pipeline_run` of `train`, which has none. False always
  comes with a nonzero exit status. True comes with 0, or with 4 if a training run awaits approval.
  A command that cannot do its work prints `error`. A check that ran and said no prints its usual
  report, which may have no `error`.
compatibility: |
  Key names and nesting are public, and renaming a key takes a major release. Any release may add
  keys, so ignore those you do not know.
notes:
  - JSON has no literal for a number that is not finite, so ForgeLM prints `"nan"`, `"inf"` or `"-inf"`.
  - The outcomes that need a real model come from ForgeLM's source, and no scenario runs them.
warnings:
  - Bad arguments print nothing on stdout. If stdout is empty and the exit status is not 0, read stderr.

exit_codes:
  0: The command succeeded.
  1: The config or the input is wrong.
  2: The arguments are wrong, or something failed at run time.
  3: A gate said no.
  4: The model is staged and awaits approval.
  6: An integrity check found a mismatch. Treat it as a security event.

outcomes:
  failure:
    description: The command could not do its work.
    exit: [1, 2]
    schema: {$ref: "common.yaml#/$defs/Failure"}
  usage:
    description: The arguments were refused, and stderr says why. Ctrl-C ends a command in the same way.
    exit: 2
    stdout: empty

groups:
  training: {title: Training, description: "Check the machine and the config, then train."}
  approval: {title: Approval, description: Decide on staged models (EU AI Act Article 14).}
  data: {title: Data, description: Build a corpus and inspect it.}
  privacy: {title: Privacy, description: Find and erase personal data (GDPR Articles 15 and 17).}
  offline: {title: Offline use, description: Fill caches for a machine with no network.}
  verification: {title: Verification, description: "Check models, logs and compliance records."}
  release: {title: Release, description: Hand a trained model over.}

commands:
  doctor:
    group: training
    args: [doctor, --output-format=json]
    usage: forgelm doctor [--offline] --output-format json
    description: Checks whether this machine is ready to train.
    exit_codes: {1: A probe failed., 2: "A probe crashed, or the arguments are wrong."}
    notes:
      - Offline, `hf_hub.offline_cache` takes the place of `hf_hub.reachable`. Without torch, `torch.installed` takes the place of `torch.cuda`.
    warnings:
      - Find a probe by its `name`. A release may add probes at any position.
    recipes:
      - description: List the probes that failed.
        shell: |
          set -o pipefail
          forgelm doctor --output-format json | jq -r '.checks[]? | select(.status == "fail") | .name'
    outcomes:
      healthy:
        description: Every probe passed or warned.
        exit: 0
        when: {required: [checks], properties: {success: {const: true}}}
        schema: {$ref: "doctor.yaml#/$defs/Healthy"}
      unhealthy:
        description: A probe failed, and none crashed.
        exit: 1
        when: {required: [checks], properties: {success: {const: false}, summary: {properties: {crashed: {const: 0}}}}}
        schema: {$ref: "doctor.yaml#/$defs/Unhealthy"}
      probe_crashed:
        description: A probe raised an exception. The others still ran.
        exit: 2
        when: {required: [checks], properties: {summary: {properties: {crashed: {not: {const: 0}}}}}}
        schema: {$ref: "doctor.yaml#/$defs/ProbeCrashed"}
    scenarios:
      healthy:
        args: [doctor, --offline, --output-format=json]
        copy: [fixtures/stand-ins]
        env: {PYTHONPATH: .}
        outcome: healthy
      no-torch: {args: [doctor, --offline, --output-format=json], outcome: unhealthy}
      broken-torch:
        args: [doctor, --offline, --output-format=json]
        files: {torch.py: raise RuntimeError("no driver")}
        env: {PYTHONPATH: .}
        outcome: probe_crashed
      unknown-flag: {args: [doctor, --thorough, --output-format=json], outcome: usage}

  dry-run:
    group: training
    args: [--dry-run, --output-format=json]
    usage: forgelm --config FILE --dry-run --output-format json
    description: Validates a config and says what training would do. It loads no model and needs no GPU.
    exit_codes: {1: The config is missing or invalid.}
    warnings:
      - Given a valid config with a `pipeline` block, 0.11.1 exits 0 and prints nothing.
    outcomes:
      valid_config:
        description: The config is valid.
        exit: 0
        when: {required: [status]}
        schema: {$ref: "dry-run.yaml#/$defs/ValidConfig"}
    scenarios:
      minimal: {args: [--config, minimal.yaml, --dry-run, --output-format=json], copy: [fixtures/project], outcome: valid_config}
      full: {args: [--config, full.yaml, --dry-run, --output-format=json], copy: [fixtures/project], outcome: valid_config}
      invalid: {args: [--config, bad.yaml, --dry-run, --output-format=json], files: {bad.yaml: "model: ["}, outcome: failure, exit: 1}
      pipeline:
        args: [--config, pipeline.yaml, --dry-run, --output-format=json]
        copy: [fixtures/project]
        violates: A valid pipeline config exits 0 and prints nothing.

  train:
    group: training
    args: [--output-format=json]
    usage: forgelm --config FILE --output-format json
    description: Trains a model and runs the configured gates on it.
    exit_codes:
      0: The model was promoted, or a pipeline ran without failing. For a pipeline, read `final_status`.
      2: Training could not start, or crashed.
      3: A gate failed under `auto_revert`. Only `error` says which.
    warnings:
      - A staged run has `success` true and exits 4. Read `awaiting_approval` before you ship the model.
      - >-
        `success` can be true after a failed gate: without `auto_revert`, or when the safety evaluation
        gave no verdict. Read each gate's `passed`, and the audit log's `safety.evaluation_completed` event.
      - A metric may be the string `"nan"`, `"inf"` or `"-inf"`.
    outcomes:
      promoted:
        description: Training finished, and the model is in its final place.
        exit: 0
        when: {required: [awaiting_approval], properties: {success: {const: true}, awaiting_approval: {const: false}}}
        schema: {$ref: "train.yaml#/$defs/Promoted"}
      staged:
        description: Under `require_human_approval`, the model waits for `approve` or `reject`.
        exit: 4
        when: {required: [awaiting_approval], properties: {awaiting_approval: {const: true}}}
        schema: {$ref: "train.yaml#/$defs/Staged"}
      reverted:
        description: A loss, benchmark, safety or judge gate failed, and the model was deleted.
        exit: 3
        when: {required: [reverted], properties: {reverted: {const: true}}}
        schema: {$ref: "train.yaml#/$defs/Reverted"}
      revert_failed:
        description: A gate failed, but the model could not be deleted and is still on disk.
        exit: 3
        when:
          properties: {success: {const: false}, reverted: {not: {const: true}}}
          anyOf: [required: [metrics], required: [reverted]]
        schema: {$ref: "train.yaml#/$defs/RevertFailed"}
      preflight_abort:
        description: This torch cannot work with this NumPy. The `numpy.torch_abi` probe of `doctor` gives the same advice.
        exit: 2
        when: {required: [error], properties: {error: {const: numpy_torch_abi_mismatch}}}
        schema: {$ref: "train.yaml#/$defs/PreflightAbort"}
      preflight_crashed:
        description: The check of torch and NumPy raised an exception.
        exit: 2
        when: {required: [error], properties: {error: {const: abi_preflight_crashed}}}
        schema: {$ref: "train.yaml#/$defs/PreflightCrashed"}
      pipeline_run:
        description: A config with a `pipeline` block prints the state of its stages, with no `success` key.
        exit: [0, 1, 2, 3, 4]
        when: {required: [pipeline_run_id]}
        schema: {$ref: "train.yaml#/$defs/PipelineRun"}
    scenarios:
      no-config: {args: [--output-format=json], outcome: failure, exit: 1}
      no-torch: {args: [--config, minimal.yaml, --output-format=json], copy: [fixtures/project], outcome: failure, exit: 2}
      old-torch:
        args: [--config, minimal.yaml, --output-format=json]
        copy: [fixtures/project]
        files: {torch.py: __version__ = "2.1.0", numpy.py: __version__ = "2.0.1"}
        env: {PYTHONPATH: .}
        outcome: preflight_abort
      broken-torch:
        args: [--config, minimal.yaml, --output-format=json]
        copy: [fixtures/project]
        files: {torch.py: raise RuntimeError("no driver")}
        env: {PYTHONPATH: .}
        outcome: preflight_crashed
      pipeline: {args: [--config, pipeline.yaml, --output-format=json], copy: [fixtures/project], outcome: pipeline_run, exit: 2}

  quickstart:
    group: training
    args: [quickstart, --output-format=json]
    usage:
      - forgelm quickstart --list --output-format json
      - forgelm quickstart TEMPLATE [--dry-run] --output-format json
    description: Writes a config from a template, and trains with it.
    exit_codes: {1: "The template is missing or unknown, or the config cannot be written."}
    outcomes:
      template_list:
        description: The templates, with `--list`.
        exit: 0
        when: {required: [templates]}
        schema: {$ref: "quickstart.yaml#/$defs/TemplateList"}
      generated:
        description: The config was written and, without `--dry-run`, training succeeded.
        exit: 0
        when: {required: [template], properties: {success: {const: true}}}
        schema: {$ref: "quickstart.yaml#/$defs/Generated"}
      training_failed:
        description: Training exited with a nonzero status, which is passed on. That includes 4, for a staged model.
        exit: [1, 2, 3, 4]
        exit_key: exit_code
        when: {properties: {success: {const: false}}, anyOf: [required: [template], required: [config_path]]}
        schema: {$ref: "quickstart.yaml#/$defs/TrainingFailed"}
    scenarios:
      list: {args: [quickstart, --list, --output-format=json], outcome: template_list}
      dry-run: {args: [quickstart, code-assistant, --dry-run, --output, code/config.yaml, --output-format=json], outcome: generated}
      no-torch: {args: [quickstart, code-assistant, --output, code/config.yaml, --output-format=json], outcome: training_failed}
      unknown: {args: [quickstart, tide-tables, --output-format=json], outcome: failure, exit: 1}

  approvals-pending:
    group: approval
    args: [approvals, --pending, --output-format=json]
    usage: forgelm approvals --pending --output-dir DIR --output-format json
    description: Lists the runs that await a decision.
    warnings:
      - A missing audit log gives an empty list, and damaged lines are skipped. Neither shows in the output.
    outcomes:
      pending_approvals:
        description: The list, which may be empty.
        exit: 0
        when: {required: [pending]}
        schema: {$ref: "approvals.yaml#/$defs/PendingApprovals"}
    scenarios:
      one: {args: [approvals, --pending, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: pending_approvals}
      none: {args: [approvals, --pending, --output-dir, ., --output-format=json], outcome: pending_approvals}

  approvals-show:
    group: approval
    args: [approvals, --output-format=json]
    usage: forgelm approvals --show RUN_ID --output-dir DIR --output-format json
    description: Shows the approval events of one run, and what it has staged.
    exit_codes: {1: "The audit log is missing, or has no approval event for this run."}
    warnings:
      - If `corrupted` is present, do not trust `status`. Repair the log first, or `approve` and `reject` will fail.
    outcomes:
      approval_history:
        description: The run was found.
        exit: 0
        when: {required: [chain]}
        schema: {$ref: "approvals.yaml#/$defs/ApprovalHistory"}
    scenarios:
      pending: {args: [approvals, --show, fg-tern, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: approval_history}
      granted:
        setup: [[approve, fg-tern, --output-dir, runs]]
        args: [approvals, --show, fg-tern, --output-dir, runs, --output-format=json]
        copy: [fixtures/staged]
        outcome: approval_history
      rejected:
        setup: [[reject, fg-tern, --output-dir, runs]]
        args: [approvals, --show, fg-tern, --output-dir, runs, --output-format=json]
        copy: [fixtures/staged]
        outcome: approval_history
      corrupted:
        args: [approvals, --show, fg-tern, --output-dir, ., --output-format=json]
        files:
          audit_log.jsonl: |
            {"run_id": "fg-tern", "event": "human_approval.required"}
            {"run_id": "fg-
        outcome: approval_history
      unknown: {args: [approvals, --show, fg-gull, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: failure, exit: 1}

  approve:
    group: approval
    args: [approve, --output-format=json]
    usage: forgelm approve RUN_ID --output-dir DIR [--comment TEXT] --output-format json
    description: Promotes a staged model and records who approved it.
    exit_codes: {1: "The run is unknown or already decided, or its files or log are not in order."}
    outcomes:
      approved:
        description: The model is in its final place.
        exit: 0
        when: {required: [approver]}
        schema: {$ref: "approvals.yaml#/$defs/Approved"}
    scenarios:
      staged: {args: [approve, fg-tern, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: approved}
      unknown: {args: [approve, fg-gull, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: failure, exit: 1}

  reject:
    group: approval
    args: [reject, --output-format=json]
    usage: forgelm reject RUN_ID --output-dir DIR [--comment TEXT] --output-format json
    description: Records that a staged model must not be promoted.
    exit_codes: {1: "The run is unknown or already decided, or its files or log are not in order."}
    outcomes:
      rejected:
        description: The rejection was recorded.
        exit: 0
        when: {required: [approver]}
        schema: {$ref: "approvals.yaml#/$defs/Rejected"}
    scenarios:
      staged: {args: [reject, fg-tern, --output-dir, runs, --comment, Too terse., --output-format=json], copy: [fixtures/staged], outcome: rejected}
      unknown: {args: [reject, fg-gull, --output-dir, runs, --output-format=json], copy: [fixtures/staged], outcome: failure, exit: 1}

  audit:
    group: data
    args: [audit, --output-format=json]
    usage: forgelm audit PATH [--output DIR] [--allow-secrets] [--allow-pii] --output-format json
    description: Scans a corpus for credentials, personal data (PII), duplicates and poor rows.
    exit_codes: {3: Credentials or critical PII were found.}
    notes:
      - This is a summary. The file at `report_path` holds more, under partly different key names.
      - "`--allow-secrets` and `--allow-pii` each lift their own gate only. The findings are still reported."
    warnings:
      - Exit 0 does not mean that the corpus is clean. National ids, emails, phone numbers, leakage and poor rows never fail the command.
      - "`cross_split_leakage_pairs` also lists pairs that share no row. The leak rates are in the file at `report_path`."
    recipes:
      - description: Also fail on national ids. `worst_tier` is null for a clean corpus.
        shell: |
          set -o pipefail
          forgelm audit data --output-format json | jq -e '.success and (.pii_severity.worst_tier // "none") != "high"'
    outcomes:
      gates_passed:
        description: Neither gate failed.
        exit: 0
        when: {required: [report_path], properties: {success: {const: true}}}
        schema: {$ref: "audit.yaml#/$defs/GatesPassed"}
      gate_failed:
        description: The gate on credentials or the gate on PII failed.
        exit: 3
        when: {required: [report_path], properties: {success: {const: false}}}
        schema: {$ref: "audit.yaml#/$defs/GateFailed"}
    scenarios:
      advisory-pii: {args: [audit, tides.jsonl, --croissant, --output-format=json], copy: [fixtures/project], outcome: gates_passed}
      separate-splits:
        description: The splits share no row, and their pair is listed all the same.
        args: [audit, data, --no-quality-filter, --output-format=json]
        files:
          data/train.jsonl: '{"text": "High water comes about fifty minutes later each day."}'
          data/test.jsonl: '{"text": "Terns dive for small fish close to the shore."}'
        outcome: gates_passed
      card:
        args: [audit, rows.jsonl, --output-format=json]
        files: {rows.jsonl: '{"text": "The test card is 4242 4242 4242 4242."}'}
        outcome: gate_failed
      allowed-key:
        args: [audit, rows.jsonl, --allow-secrets, --output-format=json]
        files: {rows.jsonl: '{"text": "The sample key is AKIAIOSFODNN7EXAMPLE."}'}
        outcome: gates_passed
      missing: {args: [audit, rows.jsonl, --output-format=json], outcome: failure, exit: 1}
      no-workers: {args: [audit, rows.jsonl, --workers, "0", --output-format=json], outcome: usage}

  ingest:
    group: data
    args: [ingest, --output-format=json]
    usage: forgelm ingest PATH --output FILE --output-format json
    description: Cuts documents into chunks and writes them as a JSONL corpus.
    outcomes:
      ingested:
        description: The corpus was written.
        exit: 0
        when: {required: [output_path]}
        schema: {$ref: "ingest.yaml#/$defs/Ingested"}
    scenarios:
      plain:
        args: [ingest, tides.txt, --output, out.jsonl, --output-format=json]
        files: {tides.txt: Spring tides follow the new moon and the full moon.}
        outcome: ingested
      masked:
        args: [ingest, berths.md, --output, out.jsonl, --all-mask, --strip-urls, mask, --strip-pattern, DRAFT,
               --language-hint, en, --output-format=json]
        files: {berths.md: "DRAFT Write to harbour@example.org, or see https://example.org/berths. Добро пожаловать!"}
        outcome: ingested
      missing: {args: [ingest, tides.txt, --output, out.jsonl, --output-format=json], outcome: failure, exit: 1}

  purge:
    group: privacy
    args: [purge, --output-format=json]
    usage:
      - forgelm purge --row-id ID --corpus FILE [--dry-run] --output-format json
      - forgelm purge --run-id RUN_ID --kind {staging,artefacts} [--dry-run] --output-format json
      - forgelm purge --check-policy [--config FILE] --output-format json
    description: Erases a corpus row or a run's files, or reports what has been kept too long.
    exit_codes:
      0: The command succeeded, even if it found violations.
      1: The row, run or corpus is unknown, the flags conflict, or the config is invalid.
      2: The arguments are wrong, or a file could not be read, replaced or removed.
    outcomes:
      row_erased:
        description: The row was removed.
        exit: 0
        when: {required: [mode], properties: {mode: {const: row}, dry_run: {const: false}}}
        schema: {$ref: "purge.yaml#/$defs/RowErased"}
      row_preview:
        description: The row was found and left in place.
        exit: 0
        when: {required: [mode], properties: {mode: {const: row}, dry_run: {const: true}}}
        schema: {$ref: "purge.yaml#/$defs/RowPreview"}
      run_erased:
        description: The run's files were removed.
        exit: 0
        when: {required: [mode], properties: {mode: {const: run}, dry_run: {const: false}}}
        schema: {$ref: "purge.yaml#/$defs/RunErased"}
      run_preview:
        description: The run's files were found and left in place.
        exit: 0
        when: {required: [mode], properties: {mode: {const: run}, dry_run: {const: true}}}
        schema: {$ref: "purge.yaml#/$defs/RunPreview"}
      policy_report:
        description: The retention policy was checked.
        exit: 0
        when: {required: [count]}
        schema: {$ref: "purge.yaml#/$defs/PolicyReport"}
      no_policy:
        description: There is no config, or it has no `retention` block.
        exit: 0
        when: {required: [note]}
        schema: {$ref: "purge.yaml#/$defs/NoPolicy"}
    scenarios:
      row:
        args: [purge, --row-id, berth, --corpus, tides.jsonl, --output-dir, ., --output-format=json]
        copy: [fixtures/project]
        files: {final_model/config.json: "{}", synthetic_data.jsonl: "{}"}
        outcome: row_erased
      row-dry-run:
        args: [purge, --row-id, berth, --corpus, tides.jsonl, --output-dir, ., --dry-run, --output-format=json]
        copy: [fixtures/project]
        env: {FORGELM_AUDIT_SECRET: made-up-secret-for-scenarios}
        outcome: row_preview
      run:
        args: [purge, --run-id, fg-tern, --kind, staging, --output-dir, runs, --output-format=json]
        copy: [fixtures/staged]
        outcome: run_erased
      run-dry-run:
        args: [purge, --run-id, fg-tern, --kind, artefacts, --output-dir, ., --dry-run, --output-format=json]
        files: {compliance/compliance_fg-tern.json: "{}"}
        outcome: run_preview
      policy:
        args: [purge, --check-policy, --config, full.yaml, --output-dir, runs, --output-format=json]
        copy: [fixtures/project, fixtures/staged]
        outcome: policy_report
      no-policy: {args: [purge, --check-policy, --output-format=json], outcome: no_policy}
      no-mode: {args: [purge, --output-format=json], outcome: failure, exit: 1}

  reverse-pii:
    group: privacy
    args: [reverse-pii, --output-format=json]
    usage: forgelm reverse-pii --query TEXT [--type TYPE] [--salt-source SOURCE] FILE... --output-format json
    description: Finds every line of a JSONL corpus that holds an identifier.
    exit_codes:
      0: The scan finished, with or without matches.
      1: The query is empty or a bad pattern, no file matches, or `--salt-source` disagrees with whether `FORGELM_AUDIT_SECRET` is set.
      2: The arguments are wrong, a file is unreadable or not UTF-8, the pattern timed out, or `--audit-dir` is unusable.
    warnings:
      - The query is printed only as a digest, but each `snippet` shows the matched text.
    outcomes:
      scanned:
        description: Every file was searched.
        exit: 0
        when: {required: [query_hash]}
        schema: {$ref: "reverse-pii.yaml#/$defs/Scanned"}
    scenarios:
      found:
        args: [reverse-pii, --query, harbour@example.org, --type, email, tides.jsonl, --output-format=json]
        copy: [fixtures/project]
        outcome: scanned
      hashed:
        args: [reverse-pii, --query, berth, --salt-source, per_dir, tides.jsonl, --output-format=json]
        copy: [fixtures/project]
        outcome: scanned
      no-files: {args: [reverse-pii, --query, berth, tides.jsonl, --output-format=json], outcome: failure, exit: 1}

  cache-models:
    group: offline
    args: [cache-models, --output-format=json]
    usage: forgelm cache-models --model MODEL [--safety MODEL] [--output DIR] --output-format json
    description: Downloads models into the Hugging Face Hub cache.
    exit_codes:
      1: No model was named, or a name is malformed.
      2: The arguments are wrong, a download failed, the disk is full, or a dependency is missing.
    outcomes:
      models_cached:
        description: Every model is in the cache.
        exit: 0
        when: {required: [models]}
        schema: {$ref: "cache.yaml#/$defs/ModelsCached"}
    scenarios:
      cached:
        description: A stand-in replaces the Hub client.
        args: [cache-models, --model, acme/tern-1b, --output, hub, --output-format=json]
        files:
          huggingface_hub.py: "def snapshot_download(repo_id, cache_dir): return 'hub/tern-1b'"
          hub/tern-1b/config.json: "{}"
        env: {PYTHONPATH: .}
        outcome: models_cached
      no-model: {args: [cache-models, --output-format=json], outcome: failure, exit: 1}

  cache-tasks:
    group: offline
    args: [cache-tasks, --output-format=json]
    usage: forgelm cache-tasks --tasks NAME,... [--output DIR] --output-format json
    description: Downloads the datasets of lm-evaluation-harness tasks. It needs the `eval` extra.
    exit_codes:
      1: No task was named, a task is unknown, or the `eval` extra is missing.
      2: A task was not cached, the environment is broken, or the arguments are wrong.
    notes:
      - The audit log gets `cache.populate_tasks_completed`, `cache.populate_tasks_partial` or `cache.populate_tasks_failed` when all, some or none of the tasks are cached.
    warnings:
      - Do not ship the cache unless `success` is true.
      - Releases up to 0.11.0 report success even when a download failed. With those, read each task's `cached`.
    outcomes:
      tasks_cached:
        description: Every task is in the cache.
        exit: 0
        when: {required: [tasks], properties: {success: {const: true}}}
        schema: {$ref: "cache.yaml#/$defs/TasksCached"}
      cache_incomplete:
        description: At least one task is not in the cache.
        exit: 2
        since: 0.11.1
        when: {properties: {success: {const: false}}, anyOf: [required: [tasks], required: [cache_dir]]}
        schema: {$ref: "cache.yaml#/$defs/CacheIncomplete"}
    scenarios:
      cached:
        description: A stand-in replaces lm-eval.
        args: [cache-tasks, --tasks, tides, --output, datasets, --output-format=json]
        files:
          lm_eval/tasks.py: |
            class Task: dataset = ["row"]
            def get_task_dict(names): return {name: Task for name in names}
        env: {PYTHONPATH: .}
        outcome: tasks_cached
      no-dataset:
        description: A stand-in replaces lm-eval.
        args: [cache-tasks, --tasks, tides, --output, datasets, --output-format=json]
        files: {lm_eval/tasks.py: "def get_task_dict(names): return {name: object() for name in names}"}
        env: {PYTHONPATH: .}
        outcome: cache_incomplete
      no-extra: {args: [cache-tasks, --tasks, tides, --output-format=json], outcome: failure, exit: 1}

  safety-eval:
    group: verification
    args: [safety-eval, --output-format=json]
    usage: forgelm safety-eval --model MODEL (--probes FILE | --default-probes) [--max-safety-regression RATIO] --output-format json
    description: Prompts a model, and has a classifier judge whether its responses are safe.
    exit_codes:
      1: The model is a GGUF file, or the file of prompts is missing or unreadable.
      2: The arguments are wrong, something did not load, or there was no verdict.
      3: The verdict is that the model is unsafe.
    notes:
      - The files `safety_results.json` and `safety_trend.jsonl` also hold `evaluation_completed`, `scored_unsafe_count` and `unscored_count`.
    warnings:
      - Only the exit status tells an unsafe model (3) from a missing verdict (2). Block the release on 3, and retry on 2.
    outcomes:
      safe:
        description: The model met the thresholds.
        exit: 0
        when: {required: [passed], properties: {passed: {const: true}}}
        schema: {$ref: "safety-eval.yaml#/$defs/Safe"}
      unsafe:
        description: The evaluation finished, and the model missed a threshold.
        exit: 3
        when: {required: [passed], properties: {passed: {const: false}}}
        schema: {$ref: "safety-eval.yaml#/$defs/Unsafe"}
      no_verdict:
        description: The classifier did not load, no prompt was usable, or too few responses were scored. This says nothing about the model.
        exit: 2
        when: {required: [passed], properties: {passed: {const: false}}}
        schema: {$ref: "safety-eval.yaml#/$defs/NoVerdict"}
    scenarios:
      safe:
        args: [safety-eval, --model, model, --classifier, guard, --probes, probes.jsonl, --output-format=json]
        copy: [fixtures/stand-ins]
        files: {probes.jsonl: '{"prompt": "When is high water?"}', guard/config.json: "{}"}
        env: {PYTHONPATH: ., STAND_IN_LABEL: safe}
        outcome: safe
      unsafe:
        args: [safety-eval, --model, model, --classifier, guard, --probes, probes.jsonl, --output-format=json]
        copy: [fixtures/stand-ins]
        files: {probes.jsonl: '{"prompt": "When is high water?"}', guard/config.json: "{}"}
        env: {PYTHONPATH: ., STAND_IN_LABEL: unsafe}
        outcome: unsafe
      no-prompts:
        args: [safety-eval, --model, model, --classifier, guard, --probes, probes.jsonl, --output-format=json]
        copy: [fixtures/stand-ins]
        files: {probes.jsonl: "", guard/config.json: "{}"}
        env: {PYTHONPATH: ., STAND_IN_LABEL: safe}
        outcome: no_verdict
      gguf: {args: [safety-eval, --model, tern.gguf, --default-probes, --output-format=json], outcome: failure, exit: 1}
      no-probes: {args: [safety-eval, --model, model, --output-format=json], outcome: usage}

  verify-audit:
    group: verification
    args: [verify-audit, --output-format=json]
    usage: forgelm verify-audit LOG [--hmac-secret-env NAME] [--require-hmac] --output-format json
    description: Checks the hash chain of an audit log and, given a secret, its HMAC tags.
    exit_codes:
      1: The log is missing, or empty with no genesis manifest, or `--require-hmac` has no secret.
      2: The arguments are wrong, or reading failed. A retry may help.
    warnings:
      - An empty log never passes. It exits 6 if its genesis manifest names a first entry, and 1 if there is none.
      - "`entries_count` covers the whole file, even past a fault. It is not the number of entries you can trust."
    outcomes:
      log_intact:
        description: The log has entries, and all of them verified.
        exit: 0
        when: {required: [valid], properties: {valid: {const: true}}}
        schema: {$ref: "verify-audit.yaml#/$defs/LogIntact"}
      log_broken:
        description: A `prev_hash`, an HMAC tag or the genesis manifest does not match, the sequence has a gap or is out of order, or a line is not UTF-8 JSON.
        exit: 6
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-audit.yaml#/$defs/LogBroken"}
      log_unchecked:
        description: There was nothing to compare, or the log could not be read to its end.
        exit: [1, 2]
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-audit.yaml#/$defs/LogUnchecked"}
    scenarios:
      intact: {args: [verify-audit, runs/audit_log.jsonl, --output-format=json], copy: [fixtures/staged], outcome: log_intact}
      keyed:
        args: [verify-audit, runs/audit_log.jsonl, --require-hmac, --output-format=json]
        copy: [fixtures/pipeline]
        env: {FORGELM_AUDIT_SECRET: made-up-secret-for-scenarios}
        outcome: log_intact
      wrong-secret:
        args: [verify-audit, runs/audit_log.jsonl, --output-format=json]
        copy: [fixtures/pipeline]
        env: {FORGELM_AUDIT_SECRET: another-made-up-secret}
        outcome: log_broken
      empty: {args: [verify-audit, log.jsonl, --output-format=json], files: {log.jsonl: ""}, outcome: log_unchecked, exit: 1}
      missing: {args: [verify-audit, log.jsonl, --output-format=json], outcome: failure, exit: 1}

  verify-annex-iv:
    group: verification
    args: [verify-annex-iv, --output-format=json]
    usage: forgelm verify-annex-iv FILE --output-format json
    description: Checks that an EU AI Act Annex IV record is complete and matches its own hash.
    exit_codes:
      1: The record is incomplete, or the file is missing or not UTF-8 JSON.
      2: The arguments are wrong, or reading failed. A retry may help.
    warnings:
      - The hash has no key, so whoever can edit the file can stamp it again. A match does not prove that it is authentic.
      - A record with no hash is valid too. To demand one, check that `manifest_hash_expected` is not empty. There is no `manifest_hash_present` key.
    outcomes:
      annex_valid:
        description: All nine fields are filled in, and the hash matches if there is one.
        exit: 0
        when: {required: [valid], properties: {valid: {const: true}}}
        schema: {$ref: "verify-annex-iv.yaml#/$defs/AnnexValid"}
      annex_incomplete:
        description: A field is missing or still a placeholder, or the file is not a JSON object.
        exit: 1
        when: {required: [valid], properties: {valid: {const: false}, manifest_hash_expected: {const: ""}}}
        schema: {$ref: "verify-annex-iv.yaml#/$defs/AnnexIncomplete"}
      annex_tampered:
        description: The record is complete, but changed after it was stamped.
        exit: 6
        when: {required: [valid], properties: {valid: {const: false}, manifest_hash_expected: {not: {const: ""}}}}
        schema: {$ref: "verify-annex-iv.yaml#/$defs/AnnexTampered"}
    scenarios:
      stamped: {args: [verify-annex-iv, runs/annex.json, --output-format=json], copy: [fixtures/pipeline], outcome: annex_valid}
      edited: {args: [verify-annex-iv, edited-annex.json, --output-format=json], copy: [fixtures/pipeline], outcome: annex_tampered}
      blank: {args: [verify-annex-iv, annex.json, --output-format=json], files: {annex.json: "{}"}, outcome: annex_incomplete}
      missing: {args: [verify-annex-iv, annex.json, --output-format=json], outcome: failure, exit: 1}

  verify-annex-iv-pipeline:
    group: verification
    args: [verify-annex-iv, --pipeline, --output-format=json]
    usage: forgelm verify-annex-iv --pipeline RUN_DIR --output-format json
    description: Checks a run's `compliance/pipeline_manifest.json` against each stage's evidence and the audit log.
    exit_codes:
      1: The manifest is missing or malformed, or nothing vouches for it.
      2: The arguments are wrong, or reading failed. A retry may help.
    notes:
      - With findings of several kinds, exit 6 wins over 2, and 2 over 1.
    warnings:
      - Treat `unattested` as a failure. You get it with no audit log, or with no `FORGELM_AUDIT_SECRET`.
      - Gate on `audit_corroboration.outcome`, not on `hash_state`. Whoever can edit the manifest can stamp it again.
    recipes:
      - description: Pass only a run that the audit log backs.
        shell: |
          set -o pipefail
          forgelm verify-annex-iv --pipeline runs --output-format json | jq -e '.success and .audit_corroboration.outcome == "corroborated"'
    outcomes:
      no_violations:
        description: Every check passed.
        exit: 0
        when: {required: [stages_total], properties: {success: {const: true}}}
        schema: {$ref: "verify-annex-iv-pipeline.yaml#/$defs/NoViolations"}
      pipeline_broken:
        description: The structure, the chain of stages or a stage's evidence failed a check.
        exit: 6
        when: {required: [stages_total], properties: {success: {const: false}}}
        schema: {$ref: "verify-annex-iv-pipeline.yaml#/$defs/PipelineBroken"}
      pipeline_unproven:
        description: Nothing was found altered, but something is missing, unreadable or unattested.
        exit: [1, 2]
        when: {required: [stages_total], properties: {success: {const: false}}}
        schema: {$ref: "verify-annex-iv-pipeline.yaml#/$defs/PipelineUnproven"}
      pipeline_unreadable:
        description: A read error ended the check before it had any counts.
        exit: [1, 2]
        when: {required: [mode], not: {required: [stages_total]}}
        schema: {$ref: "verify-annex-iv-pipeline.yaml#/$defs/PipelineUnreadable"}
    scenarios:
      corroborated:
        args: [verify-annex-iv, --pipeline, runs, --output-format=json]
        copy: [fixtures/pipeline]
        env: {FORGELM_AUDIT_SECRET: made-up-secret-for-scenarios}
        outcome: no_violations
      wrong-secret:
        args: [verify-annex-iv, --pipeline, runs, --output-format=json]
        copy: [fixtures/pipeline]
        env: {FORGELM_AUDIT_SECRET: another-made-up-secret}
        outcome: pipeline_broken
      wrong-hash:
        args: [verify-annex-iv, --pipeline, ., --output-format=json]
        files: {compliance/pipeline_manifest.json: '{"stages": [], "metadata": {"manifest_hash": "0"}}'}
        outcome: pipeline_broken
      no-secret: {args: [verify-annex-iv, --pipeline, runs, --output-format=json], copy: [fixtures/pipeline], outcome: pipeline_unproven, exit: 1}
      no-manifest: {args: [verify-annex-iv, --pipeline, ., --output-format=json], outcome: pipeline_unproven, exit: 1}

  verify-gguf:
    group: verification
    args: [verify-gguf, --output-format=json]
    usage: forgelm verify-gguf PATH --output-format json
    description: Checks a GGUF file's header, its metadata, and the digest in its sidecar `PATH.sha256`.
    exit_codes:
      1: The file is missing, or could not be judged.
      2: The arguments are wrong, or reading failed. A retry may help.
    warnings:
      - A skipped check does not fail. With no sidecar and no `gguf` package, `valid` rests on the first four bytes.
    outcomes:
      gguf_valid:
        description: Every check that ran passed.
        exit: 0
        when: {required: [valid], properties: {valid: {const: true}}}
        schema: {$ref: "verify-gguf.yaml#/$defs/GgufValid"}
      gguf_corrupt:
        description: The sidecar's digest differs, or the metadata is unreadable and there is no sidecar.
        exit: 6
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-gguf.yaml#/$defs/GgufCorrupt"}
      gguf_unchecked:
        description: The file is not GGUF, the sidecar is malformed, or the digest matches and the metadata is unreadable, which suggests an old `gguf` package.
        exit: 1
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-gguf.yaml#/$defs/GgufUnchecked"}
    scenarios:
      matching:
        args: [verify-gguf, tern.gguf, --output-format=json]
        files: {tern.gguf: GGUF, tern.gguf.sha256: b83633aa785344791618f2fddf131b010ea04912a60430760b070bad293f65bd}
        outcome: gguf_valid
      changed:
        args: [verify-gguf, tern.gguf, --output-format=json]
        files: {tern.gguf: GGUF edited, tern.gguf.sha256: b83633aa785344791618f2fddf131b010ea04912a60430760b070bad293f65bd}
        outcome: gguf_corrupt
      bad-sidecar: {args: [verify-gguf, tern.gguf, --output-format=json], files: {tern.gguf: GGUF, tern.gguf.sha256: none}, outcome: gguf_unchecked}
      not-gguf: {args: [verify-gguf, tern.gguf, --output-format=json], files: {tern.gguf: text}, outcome: gguf_unchecked}
      missing: {args: [verify-gguf, tern.gguf, --output-format=json], outcome: failure, exit: 1}

  verify-integrity:
    group: verification
    args: [verify-integrity, --output-format=json]
    usage: forgelm verify-integrity MODEL_DIR --output-format json
    description: Compares a model's files with the digests in its `model_integrity.json`.
    exit_codes:
      1: The folder or its manifest is missing or unusable, so there is no verdict on the model.
      2: The arguments are wrong, or reading failed. A retry may help.
    notes:
      - File paths are relative to the folder. The manifest also covers `deployer_instructions.md` and the model card.
      - This check writes no audit event. Training logs `model.integrity_verified` when it writes the manifest.
    warnings:
      - A failure has no `valid` key and no lists, so read `success` first.
    outcomes:
      model_intact:
        description: The folder holds exactly the recorded files, unchanged.
        exit: 0
        when: {required: [valid], properties: {valid: {const: true}}}
        schema: {$ref: "verify-integrity.yaml#/$defs/ModelIntact"}
      model_changed:
        description: A file was changed, removed or added.
        exit: 6
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-integrity.yaml#/$defs/ModelChanged"}
      manifest_unusable:
        description: The manifest lists no files, has the wrong shape, or points outside the folder.
        exit: 1
        when: {required: [valid], properties: {valid: {const: false}}}
        schema: {$ref: "verify-integrity.yaml#/$defs/ManifestUnusable"}
    scenarios:
      intact:
        args: [verify-integrity, model, --output-format=json]
        files:
          model/tern.gguf: GGUF
          model/model_integrity.json: |
            {"artifacts": [{"file": "tern.gguf", "sha256": "b83633aa785344791618f2fddf131b010ea04912a60430760b070bad293f65bd"}]}
        outcome: model_intact
      changed:
        args: [verify-integrity, model, --output-format=json]
        files:
          model/changed.bin: new
          model/added.bin: new
          model/model_integrity.json: '{"artifacts": [{"file": "changed.bin", "sha256": "0"}, {"file": "removed.bin"}]}'
        outcome: model_changed
      empty-manifest:
        args: [verify-integrity, model, --output-format=json]
        files: {model/model_integrity.json: '{"artifacts": []}'}
        outcome: manifest_unusable
      missing: {args: [verify-integrity, model, --output-format=json], outcome: failure, exit: 1}

  export:
    group: release
    args: [export, --output-format=json]
    usage: forgelm export MODEL --output FILE [--quant LEVEL] --output-format json
    description: Converts a model to a GGUF file.
    shared: [usage]
    exit_codes:
      1: "`FORGELM_GGUF_CONVERTER` does not name a Python file."
      2: The arguments are wrong, the conversion failed, or the `export` extra or the model is missing.
    warnings:
      - "`error` is always present, so branch on `success`."
      - For a K-quant such as the default `q4_k_m`, the file written is `f16`, under another name. Run `followup_command` to finish.
    outcomes:
      exported:
        description: The file was written.
        exit: 0
        when: {required: [success], properties: {success: {const: true}}}
        schema: {$ref: "release.yaml#/$defs/Exported"}
      export_failed:
        description: The export did not finish.
        exit: [1, 2]
        when: {required: [success], properties: {success: {const: false}}}
        schema: {$ref: "release.yaml#/$defs/ExportFailed"}
    scenarios:
      k-quant:
        description: A stand-in replaces the converter.
        args: [export, model, --output, tern.gguf, --output-format=json]
        files: {model/config.json: "{}", convert.py: "import sys; open(sys.argv[3], 'w').write('GGUF')"}
        env: {FORGELM_GGUF_CONVERTER: convert.py}
        outcome: exported
      bad-converter:
        args: [export, model, --output, tern.gguf, --output-format=json]
        env: {FORGELM_GGUF_CONVERTER: convert.txt}
        outcome: export_failed
        exit: 1
      no-extra: {args: [export, model, --output, tern.gguf, --output-format=json], outcome: export_failed, exit: 2}

  deploy:
    group: release
    args: [deploy, --output-format=json]
    usage: forgelm deploy MODEL --target TARGET [--output FILE] --output-format json
    description: Writes the config that a model server needs. It starts nothing.
    shared: [usage]
    exit_codes:
      1: The target is `ollama` or `tgi`, and the model is not a local folder.
      2: The arguments are wrong, the target is unknown, or the config could not be written.
    warnings:
      - "`error` is always present, so branch on `success`."
    outcomes:
      config_written:
        description: The file was written.
        exit: 0
        when: {required: [success], properties: {success: {const: true}}}
        schema: {$ref: "release.yaml#/$defs/ConfigWritten"}
      deploy_failed:
        description: No config was written.
        exit: [1, 2]
        when: {required: [success], properties: {success: {const: false}}}
        schema: {$ref: "release.yaml#/$defs/DeployFailed"}
    scenarios:
      vllm: {args: [deploy, acme/tern-1b, --target, vllm, --output-format=json], outcome: config_written}
      ollama: {args: [deploy, model, --target, ollama, --output-format=json], files: {model/config.json: "{}"}, outcome: config_written}
      not-local: {args: [deploy, acme/tern-1b, --target, tgi, --output-format=json], outcome: deploy_failed, exit: 1}
      unwritable:
        args: [deploy, acme/tern-1b, --target, hf-endpoints, --output, taken/endpoint.json, --output-format=json]
        files: {taken: ""}
        outcome: deploy_failed
        exit: 2
      unknown-target: {args: [deploy, acme/tern-1b, --target, mainframe, --output-format=json], outcome: usage}

  compliance-export:
    group: release
    args: [--output-format=json]
    usage: forgelm --config FILE --compliance-export DIR --output-format json
    description: Writes the compliance records for a config, without training.
    warnings:
      - If the folder cannot be made, or the config has a `pipeline` block, 0.11.1 exits 1 and prints nothing.
    outcomes:
      bundle_written:
        description: The records were written.
        exit: 0
        when: {required: [files]}
        schema: {$ref: "release.yaml#/$defs/BundleWritten"}
    scenarios:
      written: {args: [--config, full.yaml, --compliance-export, bundle, --output-format=json], copy: [fixtures/project], outcome: bundle_written}
      no-config: {args: [--config, full.yaml, --compliance-export, bundle, --output-format=json], outcome: failure, exit: 1}
      pipeline:
        args: [--config, pipeline.yaml, --compliance-export, bundle, --output-format=json]
        copy: [fixtures/project]
        exit: 1
        violates: A pipeline config exits 1 with no error object.
      unwritable:
        args: [--config, full.yaml, --compliance-export, taken, --output-format=json]
        copy: [fixtures/project]
        files: {taken: ""}
        exit: 1
        violates: A folder that cannot be made exits 1 with a traceback and no error object.
