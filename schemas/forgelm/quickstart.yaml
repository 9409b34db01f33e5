$defs:
  TemplateList:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [templates, count]
    properties:
      templates: {type: array, items: {$ref: "#/$defs/Template"}, description: Every template.}
      count: {type: integer, description: The number of templates.}
    x-invariants:
      - {rule: count == length(templates), description: "`count` is the length of `templates`."}
    examples:
      - success: true
        templates:
          - {name: tide-tables, title: Tide tables, description: Answers questions about tides.,
             primary_model: acme/tern-7b, fallback_model: acme/tern-1b, trainer_type: sft, estimated_minutes: 12,
             min_vram_for_primary_gb: 10.5, bundled_dataset: true, license_note: CC0}
        count: 1

  Template:
    description: A ready-made training setup.
    type: object
    required:
      [name, title, description, primary_model, fallback_model, trainer_type, estimated_minutes,
       min_vram_for_primary_gb, bundled_dataset, license_note]
    properties:
      name: {type: string, description: The name to pass as `TEMPLATE`.}
      title: {type: string, description: Its name for people.}
      description: {type: string, description: What it trains.}
      primary_model: {type: string, description: The model for a large enough GPU.}
      fallback_model: {type: string, description: The model for any other machine.}
      trainer_type: {type: string, description: "The training method, such as `sft` or `grpo`."}
      estimated_minutes: {type: integer, description: Roughly how long training takes.}
      min_vram_for_primary_gb: {type: number, description: "The GPU memory that the primary model needs, in GB."}
      bundled_dataset: {type: boolean, description: Whether a dataset comes with it.}
      license_note: {type: [string, "null"], description: The licence of that dataset.}

  TemplateRun:
    type: object
    required: [template, config_path]
    properties:
      template: {type: string, description: The chosen template.}
      config_path: {type: string, description: The config that was written.}

  Generated:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/TemplateRun"]
    required: [model, dataset, selection_reason, dry_run, chat_launched, notes]
    properties:
      model: {type: string, description: The chosen model.}
      dataset: {type: string, description: The path of the dataset.}
      selection_reason: {type: string, description: Why that model was chosen.}
      dry_run: {type: boolean, description: True if the config was written and nothing was trained.}
      chat_launched: {const: false, description: JSON mode never opens the chat. Run `forgelm chat` yourself.}
      notes: {$ref: "common.yaml#/$defs/Strings", description: Remarks for people.}
    examples:
      - {success: true, template: tide-tables, config_path: tides/config.yaml, model: acme/tern-1b,
         dataset: tides/tide-tables.jsonl, selection_reason: no GPU detected, dry_run: true,
         chat_launched: false, notes: []}

  TrainingFailed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/TemplateRun"]
    required: [error, exit_code]
    properties:
      error: {type: string, description: What went wrong.}
      exit_code: {type: integer, description: The exit status of the training process.}
    examples:
      - {success: false, error: Training subprocess failed with exit code 2., exit_code: 2,
         template: tide-tables, config_path: tides/config.yaml}
