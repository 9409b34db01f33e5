# export, deploy and compliance-export.
$defs:
  Export:
    type: object
    required: [output_path, format, quant, sha256, size_bytes, error]
    x-always: [requested_quant, manual_step_required, followup_command]
    properties:
      output_path: {type: [string, "null"], description: "The file that was written, or null if none was."}
      format: {type: [string, "null"], description: The file format. `gguf` is the only one.}
      quant: {type: [string, "null"], description: The quantisation of the file.}
      requested_quant: {type: [string, "null"], description: The value of `--quant`. Null on failure.}
      manual_step_required: {type: boolean, description: Whether the file still has to be quantised.}
      followup_command: {type: [string, "null"], description: The command line that does so.}
      sha256: {type: [string, "null"], description: The digest of the file.}
      size_bytes: {type: [integer, "null"], description: Its size in bytes.}
      error: {type: [string, "null"], description: What went wrong. Null on success.}
    x-invariants:
      - rule: (manual_step_required == `true`) == (followup_command != `null`)
        description: There is a `followup_command` exactly when a manual step is required.

  Exported:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/Export"]
    properties:
      output_path: {type: string}
      sha256: {type: string}
      size_bytes: {type: integer}
      error: {type: "null"}
    examples:
      - {success: true, output_path: tern.gguf, format: gguf, quant: q8_0, requested_quant: q8_0,
         manual_step_required: false, followup_command: null,
         sha256: 71b3f9d20e58ca4671b3f9d20e58ca4671b3f9d20e58ca4671b3f9d20e58ca46, size_bytes: 1170378752, error: null}

  ExportFailed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/Export"]
    properties:
      error: {type: string}
    examples:
      - {success: false, output_path: null, format: gguf, quant: q8_0, requested_quant: null, manual_step_required: false,
         followup_command: null, sha256: null, size_bytes: null, error: The converter is not installed.}

  Deployment:
    type: object
    required: [target, output_path, error]
    properties:
      target:
        type: [string, "null"]
        description: The server that the config is for.
        x-extensible-enum:
          ollama: Ollama.
          vllm: vLLM.
          tgi: Text Generation Inference.
          hf-endpoints: Hugging Face Inference Endpoints.
      output_path: {type: [string, "null"], description: "The file that was written, or null if none was."}
      error: {type: [string, "null"], description: What went wrong. Null on success.}

  ConfigWritten:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/Deployment"]
    properties:
      output_path: {type: string}
      error: {type: "null"}
    examples:
      - {success: true, target: vllm, output_path: serve.yaml, error: null}

  DeployFailed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/Deployment"]
    properties:
      output_path: {type: "null"}
      error: {type: string}
    examples:
      - {success: false, target: tgi, output_path: null, error: The model path is not a folder.}

  BundleWritten:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [files, output_dir]
    properties:
      files: {$ref: "common.yaml#/$defs/Strings", description: The files that were written.}
      output_dir: {type: string, description: "Their folder, as it was given."}
    examples:
      - {success: true, files: [bundle/compliance_report.json, bundle/training_manifest.yaml], output_dir: bundle}
