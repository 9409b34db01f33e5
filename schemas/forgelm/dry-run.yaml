$defs:
  ValidConfig:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required:
      [status, model, backend, load_in_4bit, trust_remote_code, dora, lora_rank, lora_alpha, dataset,
       epochs, batch_size, output_dir, offline, distributed, rope_scaling, neftune_noise_alpha,
       webhook_configured, galore_enabled, galore_optim, galore_rank, auto_revert, safety_enabled,
       safety_scoring, compliance_configured, risk_classification]
    properties:
      status: {const: valid, description: Kept for consumers from before 0.7.1. Read `success` instead.}
      model: {type: string, description: The id or path of the base model.}
      backend:
        type: string
        description: The library that loads the model.
        x-extensible-enum: [transformers, unsloth]
      load_in_4bit: {type: boolean, description: Whether the model is loaded in 4 bits.}
      trust_remote_code: {type: boolean, description: Whether the model's own code may run.}
      dora: {type: boolean, description: Whether DoRA is on.}
      lora_rank: {type: integer, description: The LoRA rank.}
      lora_alpha: {type: integer, description: The LoRA alpha.}
      dataset: {type: string, description: The id or path of the dataset.}
      epochs: {type: integer, description: The number of epochs.}
      batch_size: {type: integer, description: The batch size for each device.}
      output_dir:
        type: string
        description: "Where the final model goes: `training.final_model_dir` under `training.output_dir`."
      offline: {type: boolean, description: Whether the run stays off the network.}
      distributed:
        type: [string, "null"]
        description: The distributed strategy, or null for none.
        x-extensible-enum: [deepspeed, fsdp]
      rope_scaling: {type: [object, "null"], description: "The RoPE scaling settings, or null if unset."}
      neftune_noise_alpha: {type: [number, "null"], description: "The NEFTune noise, or null if unset."}
      webhook_configured: {type: boolean, description: Whether a webhook has a `url` or a `url_env`.}
      galore_enabled: {type: boolean, description: Whether GaLore is on.}
      galore_optim: {type: [string, "null"], description: The GaLore optimizer.}
      galore_rank: {type: [integer, "null"], description: The GaLore rank.}
      auto_revert: {type: boolean, description: Whether a failed gate deletes the model.}
      safety_enabled: {type: boolean, description: Whether the safety evaluation runs.}
      safety_scoring:
        type: [string, "null"]
        description: How safety is scored, or null if the config has no `safety` block.
        x-extensible-enum:
          binary: Each response is safe or unsafe.
          confidence_weighted: Responses are weighted by the classifier's confidence.
      compliance_configured: {type: boolean, description: Whether the `compliance` block names a provider.}
      risk_classification:
        type: [string, "null"]
        description: The EU AI Act risk tier, or null if the config has no `compliance` block.
        x-extensible-enum: [unknown, minimal-risk, limited-risk, high-risk, unacceptable]
    x-invariants:
      - rule: galore_enabled == (galore_optim != `null`) && galore_enabled == (galore_rank != `null`)
        description: "`galore_optim` and `galore_rank` are null exactly when GaLore is off."
    examples:
      - {success: true, status: valid, model: acme/tern-1b, backend: transformers, load_in_4bit: true,
         trust_remote_code: false, dora: false, lora_rank: 8, lora_alpha: 16, dataset: tides.jsonl,
         epochs: 2, batch_size: 4, output_dir: runs/final_model, offline: true, distributed: null,
         rope_scaling: null, neftune_noise_alpha: null, webhook_configured: false, galore_enabled: false,
         galore_optim: null, galore_rank: null, auto_revert: true, safety_enabled: true,
         safety_scoring: binary, compliance_configured: false, risk_classification: null}
